import { assign, literal, member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { binary, unknown } from '../shorthand.ts';
import { fieldOf, fieldsOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerFunction } from './functions.ts';
import { lowerString } from './strings.ts';
import { bindVariable, namesIn } from './targets.ts';

const NOWHERE = { start: 0, end: 0 };

export const logical = (
  operator: 'and' | 'or' | 'coalesce',
  left: IR.Expression,
  right: IR.Expression,
): IR.Expression => ({
  kind: 'logical',
  start: left.start,
  end: right.end,
  operator,
  left,
  right,
});

/** `a < b < c` is `a < b and b < c`. */
function lowerComparison(builder: Builder, node: SyntaxNode): IR.Expression {
  let left = lowerExpression(builder, node.children[0]);
  let whole: IR.Expression | undefined;
  for (const [position, { type }] of node.tokens.entries()) {
    let right = lowerExpression(builder, node.children[position + 1]);
    let next = right;
    if (position < node.tokens.length - 1 && right.kind !== 'name' && right.kind !== 'literal') {
      next = builder.temporary(right);
      right = assign(next, right, right);
    }
    const link = binary(type, left, right, node);
    whole = whole ? logical('and', whole, link) : link;
    left = next;
  }
  return whole ?? left;
}

function lowerSubscript(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const object = lowerExpression(builder, node.children[0]);
  const keys = fieldsOf(node, 'subscript');
  const [key] = keys;
  if (keys.length > 1 || !key) {
    return { kind: 'index', start, end, object, index: lowerList(builder, node, 'tuple', keys) };
  }
  if (key.type !== 'slice') return { kind: 'index', start, end, object, index: lowerExpression(builder, key) };
  const bounds: (IR.Expression | undefined)[] = [];
  for (const bound of key.children) {
    bounds[key.tokens.filter((colon) => colon.start < bound.start).length] = lowerExpression(builder, bound);
  }
  const [from, to, step] = bounds;
  return { kind: 'slice', start, end, object, from: step ? unknown(key, from ? [from, step] : [step]) : from, to };
}

function lowerList(builder: Builder, node: SyntaxNode, type: IR.List['type'], parts = node.children): IR.List {
  const elements = parts.map((part) =>
    part.type.startsWith('list_splat')
      ? { value: lowerExpression(builder, part.children[0]), spread: true }
      : { value: lowerExpression(builder, part) },
  );
  return { kind: 'list', start: node.start, end: node.end, type, elements };
}

function lowerEntry(builder: Builder, node: SyntaxNode): IR.RecordLiteral['entries'][number] {
  const first = lowerExpression(builder, node.children[0]);
  return node.type === 'pair' ? { key: first, value: lowerExpression(builder, node.children[1]) } : { value: first };
}

export function lowerArguments(builder: Builder, node: SyntaxNode | undefined): IR.Argument[] {
  if (node?.type !== 'argument_list') return node ? [{ value: lowerExpression(builder, node) }] : [];
  return node.children.map((argument) => {
    const [first, second] = argument.children;
    switch (argument.type) {
      case 'keyword_argument':
        return { name: builder.textOf(first), value: lowerExpression(builder, second) };
      case 'list_splat':
        return { value: lowerExpression(builder, first), spread: 'list' };
      case 'dictionary_splat':
        return { value: lowerExpression(builder, first), spread: 'record' };
      default:
        return { value: lowerExpression(builder, argument) };
    }
  });
}

/** Built-in functions that other languages have syntax for. */
function asSyntax(name: string, { start, end, arguments: given }: IR.Call): IR.Expression | undefined {
  if (name === 'super') return { kind: 'super', start, end };
  const [first, second, third] = given.map(({ value }) => value);
  if (!first || !second || given.some((argument) => argument.spread ?? argument.name)) return undefined;
  if (name === 'isinstance') return { kind: 'binary', start, end, operator: 'instance', left: first, right: second };
  if (name === 'cast' && first.kind !== 'call') return { kind: 'cast', start, end, value: second, nonNull: true };
  if (second.kind !== 'literal' || typeof second.value !== 'string') return undefined;
  const field = member(first, second.value, { start, end });
  if (name === 'setattr' && third) return assign(field, third, field);
  if (name !== 'getattr') return undefined;
  return third ? { ...logical('coalesce', { ...field, optional: true }, third), start, end } : field;
}

function lowerCall(builder: Builder, node: SyntaxNode): IR.Expression {
  const callee = lowerExpression(builder, node.children[0]);
  const given = lowerArguments(builder, node.children[1]);
  const call: IR.Call = { kind: 'call', start: node.start, end: node.end, callee, arguments: given };
  if (callee.kind === 'name') return asSyntax(callee.name, call) ?? call;
  const isCast = callee.kind === 'member' && callee.name === 'cast' && /^t(?:yping)?\./.test(builder.textOf(callee));
  return (isCast && asSyntax('cast', call)) || call;
}

/** A comprehension is the loops that fill a new collection. A generator is taken for a list. */
function lowerComprehension(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const [element, ...clauses] = node.children;
  const result = builder.temporary(node);
  const isMapping = node.type === 'dictionary_comprehension';

  const add = (): IR.Expression => {
    if (!isMapping) {
      const value = lowerExpression(builder, element);
      return { kind: 'call', start, end, callee: member(result, 'append', node), arguments: [{ value }] };
    }
    const index = lowerExpression(builder, element?.children[0]);
    const value = lowerExpression(builder, element?.children[1]);
    return assign({ kind: 'index', start, end, object: result, index }, value, node);
  };
  const nest = (position: number): IR.Statement => {
    const clause = clauses[position];
    if (!clause) return statementOf(add(), true);
    const [first, second] = clause.children;
    if (clause.type === 'if_clause' || !first) {
      const test = lowerExpression(builder, first);
      return { kind: 'if', start, end, test, consequent: [nest(position + 1)], alternate: [], synthetic: true };
    }
    const iterable = lowerExpression(builder, second);
    for (const name of namesIn(builder, first)) builder.rename(name);
    const [variable, prologue] = bindVariable(builder, first);
    const body = [...prologue, nest(position + 1)];
    return { kind: 'each', start, end, iterable, over: 'values', variable, body, synthetic: true };
  };

  const empty: IR.Expression = isMapping
    ? { kind: 'record', start, end, entries: [] }
    : { kind: 'list', start, end, type: 'list', elements: [] };
  const loops = builder.with('renamed', new Map(builder.scope.renamed), () => nest(0));
  return { kind: 'sequence', start, end, body: [statementOf(assign(result, empty, node), true), loops], result };
}

function lowerNumber(builder: Builder, node: SyntaxNode): IR.Expression {
  const value = Number(builder.textOf(node).replaceAll('_', ''));
  return Number.isNaN(value) ? unknown(node) : literal(value, node);
}

function lowerUnary(builder: Builder, node: SyntaxNode): IR.Expression {
  const operand = lowerExpression(builder, node.children[0]);
  const operator = hasToken(node, '-') ? 'negate' : 'other';
  if (operator === 'negate' && operand.kind === 'literal' && typeof operand.value === 'number') {
    return literal(-operand.value, node);
  }
  return { kind: 'unary', start: node.start, end: node.end, operator, operand };
}

/** `label` names a lambda. */
export function lowerExpression(builder: Builder, node: SyntaxNode | undefined, label?: string): IR.Expression {
  if (!node) return unknown(NOWHERE);
  const { start, end, children } = node;
  const first = children[0];
  const second = children[1];
  switch (node.type) {
    case 'identifier':
      return builder.variable(builder.textOf(node), node);
    case 'attribute':
      return member(lowerExpression(builder, first), builder.textOf(second), node);
    case 'call':
      return lowerCall(builder, node);
    case 'string':
    case 'concatenated_string':
      return lowerString(builder, node);
    case 'integer':
    case 'float':
      return lowerNumber(builder, node);
    case 'true':
    case 'false':
      return literal(node.type === 'true', node);
    case 'none':
      return literal(null, node);
    case 'subscript':
      return lowerSubscript(builder, node);
    case 'list':
    case 'set':
      return lowerList(builder, node, node.type);
    case 'tuple':
    case 'expression_list':
    case 'pattern_list':
      return lowerList(builder, node, 'tuple');
    case 'dictionary':
      return { kind: 'record', start, end, entries: children.map((entry) => lowerEntry(builder, entry)) };
    case 'parenthesized_expression':
    case 'type':
      return lowerExpression(builder, first, label);
    case 'comparison_operator':
      return lowerComparison(builder, node);
    case 'binary_operator': {
      const sign = fieldOf(node, 'operator')?.type ?? '';
      return binary(sign, lowerExpression(builder, first), lowerExpression(builder, second), node);
    }
    case 'boolean_operator': {
      const operator = hasToken(node, 'and') ? 'and' : 'or';
      return { ...logical(operator, lowerExpression(builder, first), lowerExpression(builder, second)), start, end };
    }
    case 'not_operator':
      return { kind: 'unary', start, end, operator: 'not', operand: lowerExpression(builder, first) };
    case 'unary_operator':
      return lowerUnary(builder, node);
    case 'conditional_expression': {
      const [test, consequent] = [lowerExpression(builder, second), lowerExpression(builder, first)];
      return { kind: 'conditional', start, end, test, consequent, alternate: lowerExpression(builder, children[2]) };
    }
    case 'named_expression':
      return assign(builder.bind(builder.textOf(first), first ?? node), lowerExpression(builder, second), node);
    case 'await':
      return { kind: 'await', start, end, value: lowerExpression(builder, first) };
    case 'yield':
      builder.scope.yields = true;
      return {
        kind: 'yield',
        start,
        end,
        value: first && lowerExpression(builder, first),
        delegate: hasToken(node, 'from'),
      };
    case 'lambda':
      return { kind: 'function', start, end, function: lowerFunction(builder, node, { label }) };
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return lowerComprehension(builder, node);
    default:
      return unknown(
        node,
        children.map((child) => lowerExpression(builder, child)),
      );
  }
}
