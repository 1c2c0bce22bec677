import type * as ES from 'oxc-parser';
import { assign, literal, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { combine } from '../shorthand.ts';
import type { Builder } from './builder.ts';
import { lowerClass } from './classes.ts';
import { lowerFunction } from './functions.ts';
import { lowerElement } from './jsx.ts';
import { destructure, lowerTarget } from './patterns.ts';
import { lowerType } from './types.ts';

const UNARY = {
  '!': 'not',
  '-': 'negate',
  '+': 'other',
  '~': 'other',
  typeof: 'typeof',
  void: 'void',
  delete: 'delete',
} as const;

export function lowerKey(builder: Builder, { key, computed }: { key: ES.PropertyKey; computed: boolean }) {
  if (key.type === 'PrivateIdentifier') return literal(`#${key.name}`, key);
  return key.type === 'Identifier' && !computed ? literal(key.name, key) : lowerExpression(builder, key);
}

function textIn(node: ES.Argument | undefined): string | undefined {
  if (node?.type === 'Literal' && typeof node.value === 'string') return node.value;
  const isPlain = node?.type === 'TemplateLiteral' && node.expressions.length === 0;
  return isPlain ? (node.quasis[0]?.value.cooked ?? undefined) : undefined;
}

function lowerImport(builder: Builder, specifier: string, { start, end }: IR.Span, lazy: boolean): IR.Expression {
  builder.imports.push({ start, end, specifier, names: [], lazy, optional: builder.tryDepth > 0 });
  return { kind: 'import', start, end, specifier };
}

function lowerCall(builder: Builder, node: ES.CallExpression | ES.NewExpression): IR.Expression {
  const text = textIn(node.arguments[0]);
  const isRequire = node.callee.type === 'Identifier' && node.callee.name === 'require' && node.arguments.length === 1;
  if (isRequire && text !== undefined) return lowerImport(builder, text, node, builder.isInFunction);

  const callee = lowerExpression(builder, node.callee);
  const calleeName = callee.kind === 'member' || callee.kind === 'name' ? callee.name : '';
  // A callback is keyed by its route or title, so that its key survives when another is added above it.
  const label = `${calleeName}(${text !== undefined && /^[\w/:.{}* -]{1,60}$/.test(text) ? text : ''})`;
  return {
    kind: 'call',
    start: node.start,
    end: node.end,
    callee,
    arguments: node.arguments.map((argument) =>
      argument.type === 'SpreadElement'
        ? { value: lowerExpression(builder, argument.argument), spread: 'list' }
        : { value: lowerExpression(builder, argument, label) },
    ),
    construct: node.type === 'NewExpression',
    optional: node.type === 'CallExpression' && node.optional,
  };
}

function lowerMember(builder: Builder, node: ES.MemberExpression): IR.Expression {
  const { start, end, optional } = node;
  const object = lowerExpression(builder, node.object);
  if (node.computed) {
    return { kind: 'index', start, end, object, index: lowerExpression(builder, node.property), optional };
  }
  const name = node.property.type === 'PrivateIdentifier' ? `#${node.property.name}` : node.property.name;
  const isExports = name === 'exports' && object.kind === 'name' && object.name === 'module';
  if (isExports && !builder.lookUp('module')) return builder.commonExports(node);
  return { kind: 'member', start, end, object, name, optional };
}

function lowerAssignment(builder: Builder, node: ES.AssignmentExpression): IR.Expression {
  const { start, end, left, operator } = node;
  if (left.type === 'ObjectPattern' || left.type === 'ArrayPattern') {
    const result = builder.temporary(node.right);
    const first = statementOf(assign(result, lowerExpression(builder, node.right), node, 'constant'), true);
    return { kind: 'sequence', start, end, body: [first, ...destructure(builder, left, result)], result };
  }
  const target = lowerTarget(builder, left);
  const value = lowerExpression(builder, node.right, target.kind === 'index' ? undefined : target.name);
  if (operator === '=') return assign(target, value, node);
  return { ...assign(target, combine(operator.slice(0, -1), target, value, node), node), compound: true };
}

function lowerTemplate(builder: Builder, node: ES.TemplateLiteral): IR.Expression {
  const parts: IR.Expression[] = [];
  for (const [position, quasi] of node.quasis.entries()) {
    if (quasi.value.cooked) parts.push(literal(quasi.value.cooked, quasi));
    const hole = node.expressions[position];
    if (hole) parts.push(lowerExpression(builder, hole));
  }
  if (node.expressions.length === 0) return literal(textIn(node) ?? '', node);
  return { kind: 'template', start: node.start, end: node.end, parts };
}

function lowerTagged(builder: Builder, { start, end, tag, quasi }: ES.TaggedTemplateExpression): IR.Expression {
  const elements = quasi.quasis.map((text) => ({ value: literal(text.value.cooked ?? '', text) }));
  const texts: IR.Expression = { kind: 'list', start: quasi.start, end, type: 'list', elements };
  const callee = lowerExpression(builder, tag);
  const values = [texts, ...quasi.expressions.map((hole) => lowerExpression(builder, hole))];
  return { kind: 'call', start, end, callee, arguments: values.map((value) => ({ value })), syntax: 'tag' };
}

function lowerEntry(builder: Builder, entry: ES.ObjectPropertyKind): IR.RecordLiteral['entries'][number] {
  if (entry.type === 'SpreadElement') return { value: lowerExpression(builder, entry.argument) };
  const key = lowerKey(builder, entry);
  const value = lowerExpression(builder, entry.value, key.kind === 'literal' ? String(key.value) : undefined);
  return { key, value, accessor: entry.kind !== 'init' };
}

/** `label` names a function or class that has no name of its own. */
export function lowerExpression(builder: Builder, node: ES.Expression, label?: string): IR.Expression {
  const { start, end } = node;
  const lower = (child: ES.Expression) => lowerExpression(builder, child);
  switch (node.type) {
    case 'Identifier':
      return node.name === 'undefined' ? literal(undefined, node) : builder.variable(node.name, node);
    case 'Literal':
      if ('regex' in node) return { kind: 'regex', start, end, ...node.regex };
      return literal('bigint' in node ? Number(node.bigint) : node.value, node);
    case 'MemberExpression':
      return lowerMember(builder, node);
    case 'CallExpression':
    case 'NewExpression':
      return lowerCall(builder, node);
    case 'ThisExpression':
      return named('this', node);
    case 'Super':
      return { kind: 'super', start, end };
    case 'TemplateLiteral':
      return lowerTemplate(builder, node);
    case 'TaggedTemplateExpression':
      return lowerTagged(builder, node);
    case 'ArrayExpression': {
      const elements = node.elements.map((element) => {
        if (element?.type === 'SpreadElement') return { value: lower(element.argument), spread: true };
        return { value: element ? lower(element) : literal(undefined, node) };
      });
      return { kind: 'list', start, end, type: 'list', elements };
    }
    case 'ObjectExpression':
      return { kind: 'record', start, end, entries: node.properties.map((entry) => lowerEntry(builder, entry)) };
    case 'BinaryExpression':
    case 'LogicalExpression': {
      const { left } = node;
      const first = left.type === 'PrivateIdentifier' ? literal(`#${left.name}`, left) : lower(left);
      return combine(node.operator, first, lower(node.right), node);
    }
    case 'UnaryExpression':
      return { kind: 'unary', start, end, operator: UNARY[node.operator], operand: lower(node.argument) };
    case 'UpdateExpression': {
      const target = lowerTarget(builder, node.argument);
      const value = combine(node.operator === '++' ? '+' : '-', target, literal(1, node), node);
      return { ...assign(target, value, node), compound: true };
    }
    case 'AssignmentExpression':
      return lowerAssignment(builder, node);
    case 'ConditionalExpression': {
      const test = lower(node.test);
      return {
        kind: 'conditional',
        start,
        end,
        test,
        consequent: lower(node.consequent),
        alternate: lower(node.alternate),
      };
    }
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
      return { kind: 'function', start, end, function: lowerFunction(builder, node, label) };
    case 'ClassExpression':
    case 'ClassDeclaration':
      return { kind: 'class', start, end, class: lowerClass(builder, node, label) };
    case 'AwaitExpression':
      return { kind: 'await', start, end, value: lower(node.argument) };
    case 'YieldExpression':
      return {
        kind: 'yield',
        start,
        end,
        value: node.argument ? lower(node.argument) : undefined,
        delegate: node.delegate,
      };
    case 'ChainExpression':
    case 'ParenthesizedExpression':
    case 'TSSatisfiesExpression':
    case 'TSInstantiationExpression':
      return lowerExpression(builder, node.expression, label);
    case 'TSAsExpression':
    case 'TSTypeAssertion': {
      const value = lowerExpression(builder, node.expression, label);
      const type = lowerType(builder, node.typeAnnotation);
      const isAsConst = type?.name?.kind === 'name' && type.name.name === 'const';
      return isAsConst ? value : { kind: 'cast', start, end, value, type };
    }
    case 'TSNonNullExpression':
      return { kind: 'cast', start, end, value: lower(node.expression), nonNull: true };
    case 'SequenceExpression': {
      const parts = node.expressions.map(lower);
      const result = parts.pop() ?? literal(undefined, node);
      return { kind: 'sequence', start, end, body: parts.map((part) => statementOf(part, true)), result };
    }
    case 'ImportExpression': {
      const specifier = textIn(node.source);
      if (specifier !== undefined) return lowerImport(builder, specifier, node, true);
      return { kind: 'call', start, end, callee: named('import', node), arguments: [{ value: lower(node.source) }] };
    }
    case 'MetaProperty':
      return member(named(node.meta.name, node.meta), node.property.name, node);
    case 'JSXElement':
    case 'JSXFragment':
      return lowerElement(builder, node);
    default:
      return { kind: 'unknown', start, end, operands: [] };
  }
}
