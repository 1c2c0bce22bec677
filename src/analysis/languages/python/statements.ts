import { assign, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { childOfType, fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { binary } from '../shorthand.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { definitionOf, isOverload, lowerClass, lowerFunction } from './functions.ts';
import { lowerMatch } from './match.ts';
import { bindVariable, destructure, lowerTarget } from './targets.ts';
import { lowerAnnotation } from './types.ts';

const TYPE_ALIAS = /^(?:\w+\.)?(?:Annotated|Literal|Optional|Union)\[|^con(?:str|int)\(/;

export function lowerBlock(builder: Builder, block: SyntaxNode | undefined): IR.Statement[] {
  builder.checkIndentation(block);
  const statements: IR.Statement[] = [];
  for (const node of block?.children ?? [])
    for (const lowered of lowerStatement(builder, node)) statements.push(lowered);
  return statements;
}

const lowerClause = (builder: Builder, clause: SyntaxNode | undefined) =>
  clause && lowerBlock(builder, childOfType(clause, 'block'));

function lowerAssignment(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const targets: SyntaxNode[] = [];
  let right: SyntaxNode | undefined = node;
  for (; right?.type === 'assignment'; right = fieldOf(right, 'right')) targets.push(right.children[0] ?? right);
  const [first = node] = targets;
  const name = first.type === 'identifier' ? builder.textOf(first) : undefined;
  if (!right) {
    if (name) builder.bind(name, first);
    return [];
  }
  if (name && !builder.isInFunction && TYPE_ALIAS.test(builder.textOf(right))) builder.aliases.set(name, right);
  const value = lowerExpression(builder, right, name);
  const { type } = lowerAnnotation(builder, fieldOf(node, 'type'));
  if (type) return [statementOf({ ...assign(lowerTarget(builder, first), value, node), type })];
  if (targets.length === 1) return destructure(builder, first, value, node);
  const shared = builder.temporary(right);
  return [
    statementOf(assign(shared, value, node), true),
    ...targets.flatMap((target) => destructure(builder, target, shared)),
  ];
}

function lowerExpressionStatement(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const [left, right] = node.children;
  if (node.type === 'assignment') return lowerAssignment(builder, node);
  if (node.type === 'augmented_assignment' && left) {
    const target = lowerTarget(builder, left);
    const value = binary(
      fieldOf(node, 'operator')?.type.slice(0, -1) ?? '',
      target,
      lowerExpression(builder, right),
      node,
    );
    return [statementOf({ ...assign(target, value, node), compound: true })];
  }
  const isDocumentation = node.type === 'string' && !childOfType(node, 'interpolation');
  return isDocumentation || node.type === 'ellipsis' ? [] : [statementOf(lowerExpression(builder, node))];
}

function noteImport(builder: Builder, { start, end }: IR.Span, specifier: string, names: IR.Import['names']): void {
  const { isTypeChecking: typeOnly, isInFunction: lazy } = builder;
  builder.imports.push({ start, end, specifier, names, typeOnly, lazy, optional: builder.scope.tryDepth > 0 });
}

function lowerImport(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const from = builder.textOf(fieldOf(node, 'module_name')).replace(/[\s\\]/g, '');
  const names: IR.Import['names'] = [];
  if (from) noteImport(builder, node, from, names);
  if (childOfType(node, 'wildcard_import')) builder.wildcards.push({ specifier: from, exported: true, visible: true });
  return fieldsOf(node, 'name').map((entry) => {
    const alias = builder.textOf(fieldOf(entry, 'alias'));
    const name = builder.textOf(fieldOf(entry, 'name') ?? entry);
    if (from) names.push({ start: entry.start, end: entry.end, name });
    else noteImport(builder, node, name, []);
    // `import a.b` binds `a`.
    const local = alias || name.replace(/\..*/s, '');
    const source = from ? { specifier: from, name } : { specifier: alias ? name : local };
    return statementOf(assign(builder.bind(local, entry), { kind: 'import', start, end, ...source }, entry), true);
  });
}

function lowerIf(builder: Builder, node: SyntaxNode, later: SyntaxNode[]): IR.Statement[] {
  if (node.type === 'else_clause') return lowerClause(builder, node) ?? [];
  const test = lowerExpression(builder, node.children[0]);
  const wasTypeChecking = builder.isTypeChecking;
  builder.isTypeChecking ||= (test.kind === 'name' || test.kind === 'member') && test.name === 'TYPE_CHECKING';
  const consequent = lowerBlock(builder, fieldOf(node, 'consequence'));
  builder.isTypeChecking = wasTypeChecking;
  const [next, ...rest] = later;
  const alternate = next ? lowerIf(builder, next, rest) : [];
  return [{ kind: 'if', start: node.start, end: (later.at(-1) ?? node).end, test, consequent, alternate }];
}

function lowerHandler(builder: Builder, clause: SyntaxNode): IR.Try['handlers'][number] {
  let alias = fieldOf(clause, 'alias');
  const types = fieldsOf(clause, 'value').flatMap((written) => {
    if (written.type === 'as_pattern') alias = written.children[1];
    const type = lowerExpression(builder, written.type === 'as_pattern' ? written.children[0] : written);
    return type.kind === 'list' ? type.elements.map(({ value }) => value) : type;
  });
  const variable = alias && builder.bind(builder.textOf(alias), alias);
  return { start: clause.start, end: clause.end, types, variable, body: lowerClause(builder, clause) ?? [] };
}

function lowerTry(builder: Builder, node: SyntaxNode): IR.Statement {
  const body = builder.with('tryDepth', builder.scope.tryDepth + 1, () => lowerBlock(builder, fieldOf(node, 'body')));
  const handlers = node.children
    .filter(({ type }) => type === 'except_clause')
    .map((clause) => lowerHandler(builder, clause));
  const otherwise = lowerClause(builder, childOfType(node, 'else_clause'));
  const finalizer = lowerClause(builder, childOfType(node, 'finally_clause'));
  if (handlers.length === 0 && !finalizer) builder.fault ??= { error: 'Expected except or finally', offset: node.end };
  return { kind: 'try', start: node.start, end: node.end, body, handlers, otherwise, finalizer };
}

function lowerWith(builder: Builder, node: SyntaxNode, [item, ...rest]: SyntaxNode[]): IR.Statement[] {
  if (!item) return lowerBlock(builder, fieldOf(node, 'body'));
  let written = item.children[0];
  while (written?.type === 'parenthesized_expression') written = written.children[0];
  const [value, alias] = written?.type === 'as_pattern' ? written.children : [written];
  const resource = lowerExpression(builder, value);
  const target = alias?.children[0];
  const [variable, prologue] = target ? bindVariable(builder, target) : [undefined, []];
  const isSuppression = /^(?:contextlib\.)?suppress\(/.test(builder.textOf(value));
  const depth = builder.scope.tryDepth + Number(isSuppression);
  const body = [...prologue, ...builder.with('tryDepth', depth, () => lowerWith(builder, node, rest))];
  const { start, end } = node;
  if (!isSuppression || resource.kind !== 'call') return [{ kind: 'using', start, end, resource, variable, body }];
  const types = resource.arguments.map((argument) => argument.value);
  return [{ kind: 'try', start, end, body, handlers: [{ start, end, types, body: [] }], synthetic: true }];
}

function lowerDefinition(builder: Builder, written: SyntaxNode): IR.Statement[] {
  const definition = definitionOf(builder, written);
  if (isOverload(definition)) return [];
  const { node, name, decorators } = definition;
  const { start, end } = node;
  const value: IR.Expression =
    node.type === 'class_definition'
      ? lowerClass(builder, definition)
      : { kind: 'function', start, end, function: lowerFunction(builder, node, { decorators }) };
  return [statementOf(assign(builder.bind(name, fieldOf(node, 'name') ?? node), value, node))];
}

function lowerAssert(builder: Builder, node: SyntaxNode): IR.Statement {
  const { start, end } = node;
  const [condition, message] = node.children;
  const test = lowerExpression(builder, condition);
  const given = message ? [{ value: lowerExpression(builder, message) }] : [];
  const value: IR.Expression = { kind: 'call', start, end, callee: named('AssertionError', node), arguments: given };
  const failure: IR.Statement = { kind: 'throw', start, end, value, synthetic: true };
  return { kind: 'if', start, end, test, consequent: [], alternate: [failure], synthetic: true };
}

export function lowerStatement(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end, children } = node;
  const first = children[0];
  switch (node.type) {
    case 'expression_statement':
      return children.flatMap((child) => lowerExpressionStatement(builder, child));
    case 'return_statement':
      return [{ kind: 'return', start, end, value: first && lowerExpression(builder, first) }];
    case 'if_statement':
      return lowerIf(builder, node, fieldsOf(node, 'alternative'));
    case 'function_definition':
    case 'class_definition':
    case 'decorated_definition':
      return lowerDefinition(builder, node);
    case 'import_statement':
    case 'import_from_statement':
      return lowerImport(builder, node);
    case 'for_statement': {
      const iterable = lowerExpression(builder, fieldOf(node, 'right'));
      const [variable, prologue] = bindVariable(builder, first ?? node);
      const body = [...prologue, ...lowerBlock(builder, fieldOf(node, 'body'))];
      const otherwise = lowerClause(builder, fieldOf(node, 'alternative'));
      return [{ kind: 'each', start, end, iterable, over: 'values', variable, body, otherwise }];
    }
    case 'while_statement': {
      const [test, body] = [lowerExpression(builder, first), lowerBlock(builder, fieldOf(node, 'body'))];
      return [{ kind: 'loop', start, end, test, body, otherwise: lowerClause(builder, fieldOf(node, 'alternative')) }];
    }
    case 'try_statement':
      return [lowerTry(builder, node)];
    case 'with_statement':
      return lowerWith(builder, node, first?.children ?? []);
    case 'match_statement':
      return lowerMatch(builder, node);
    case 'raise_statement':
      return [{ kind: 'throw', start, end, value: first && lowerExpression(builder, first) }];
    case 'assert_statement':
      return [lowerAssert(builder, node)];
    case 'break_statement':
      return [{ kind: 'break', start, end }];
    case 'continue_statement':
      return [{ kind: 'continue', start, end }];
    case 'delete_statement':
      return (first?.type === 'expression_list' ? first.children : children).map((target) =>
        statementOf({ kind: 'unary', start, end, operator: 'delete', operand: lowerExpression(builder, target) }),
      );
    case 'global_statement':
    case 'nonlocal_statement': {
      const reach = node.type === 'global_statement' ? 'global' : 'nonlocal';
      for (const name of children) builder.scope.outer.set(builder.textOf(name), reach);
      return [];
    }
    case 'type_alias_statement': {
      const name = builder.textOf(first).replace(/\[.*/s, '');
      const right = children[1];
      // The grammar also reads `type(x).y = z` as one.
      if (!right || !/^\w+$/.test(name)) return [statementOf(lowerExpression(builder, right), true)];
      builder.aliases.set(name, right);
      const value = lowerAnnotation(builder, right).type?.name ?? { kind: 'unknown', start, end, operands: [] };
      return [statementOf(assign(builder.bind(name, node), value, node), true)];
    }
    case 'print_statement':
    case 'exec_statement':
      return [statementOf(lowerExpression(builder, node), true)];
    default:
      return [];
  }
}
