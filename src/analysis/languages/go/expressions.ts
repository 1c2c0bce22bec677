import { literal, member } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, combine, index, list, unknown } from '../shorthand.ts';
import { fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerFunction } from './functions.ts';
import { lowerComposite, lowerNumber, textValue } from './literals.ts';
import { emptyMap, isPrimitiveName, isSequence, lowerType, plainType, zeroOf } from './types.ts';

export const operatorOf = (node: SyntaxNode | undefined): string => (node && fieldOf(node, 'operator')?.type) ?? '';

/** A channel is a list of what has been sent. Receiving lets the goroutines that are waiting run first. */
export function waitFor(channel: IR.Expression): IR.Expression {
  return { kind: 'await', start: channel.start, end: channel.end, value: channel };
}

function lowerUnary(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const operand = lowerField(builder, node, 'operand');
  const sign = operatorOf(node);
  if (sign === '<-') return index(waitFor(operand), unknown(node), node);
  // A pointer is what it points to.
  if (sign === '&' || sign === '*') return operand;
  return { kind: 'unary', start, end, operator: sign === '!' ? 'not' : sign === '-' ? 'negate' : 'other', operand };
}

function lowerArgument(builder: Builder, node: SyntaxNode, label: string): IR.Argument {
  if (node.type === 'variadic_argument')
    return { value: lowerExpression(builder, node.children[0] ?? node), spread: 'list' };
  const value = lowerExpression(builder, node, label);
  const isAddress =
    (node.type === 'unary_expression' && operatorOf(node) === '&') || builder.noteOf(node) === 'pointer';
  return isAddress && ['name', 'member', 'index'].includes(value.kind) ? { value, out: true } : { value };
}

function lowerBuiltIn(
  builder: Builder,
  node: SyntaxNode,
  callee: SyntaxNode,
  given: SyntaxNode[],
): IR.Expression | undefined {
  const { start, end } = node;
  const [first, size] = given;
  const name = builder.textOf(callee);
  if (!builder.isBuiltIn(callee, name)) return undefined;
  if (name === 'recover') return builder.context.panic ? { ...builder.context.panic, start, end } : unknown(node);
  if (!first) return undefined;
  if (isPrimitiveName(name)) return convert(builder, callee, first, node);
  if (name === 'new')
    return /_literal$|^(?:call|binary)_|^(?:true|false)$/.test(first.type)
      ? lowerExpression(builder, first)
      : zeroOf(builder, first, node);
  if (name !== 'make') return undefined;
  const type = plainType(first);
  if (type?.type === 'map_type') return emptyMap(node);
  if (type?.type === 'channel_type' || (isSequence(type) && builder.textOf(size) === '0')) return list([], node);
  if (!isSequence(type)) return zeroOf(builder, type, node);
  return { kind: 'list', start, end, type: 'list', elements: [{ value: unknown(node), spread: true }] };
}

function convert(
  builder: Builder,
  type: SyntaxNode | undefined,
  operand: SyntaxNode | undefined,
  node: SyntaxNode,
): IR.Expression {
  const value = operand ? lowerExpression(builder, operand) : unknown(node);
  return { kind: 'cast', start: node.start, end: node.end, value, type: lowerType(builder, type) };
}

function lowerCall(builder: Builder, node: SyntaxNode): IR.Expression {
  const written = fieldOf(node, 'function') ?? node;
  const given = fieldOf(node, 'arguments')?.children ?? [];
  const builtIn = lowerBuiltIn(builder, node, written, given);
  if (builtIn) return builtIn;
  const callee = lowerExpression(builder, written);
  const route = given[0]?.type.endsWith('string_literal') ? textValue(builder.textOf(given[0])).slice(0, 40) : '';
  const label = `${callee.kind === 'member' || callee.kind === 'name' ? callee.name : ''}(${route})`;
  return { ...call(callee, [], node), arguments: given.map((argument) => lowerArgument(builder, argument, label)) };
}

/** The grammar cannot tell `f[T](x)` and `table[key](x)` from a conversion to a generic type. */
function lowerConversion(builder: Builder, node: SyntaxNode): IR.Expression {
  const [type, operand] = [fieldOf(node, 'type'), fieldOf(node, 'operand')];
  if (type?.type !== 'generic_type' || !operand) return convert(builder, type, operand, node);
  return { ...call(lowerExpression(builder, type), [], node), arguments: [lowerArgument(builder, operand, '')] };
}

/** `a[b]`, where `b` may be a type argument. */
function lowerIndex(builder: Builder, node: SyntaxNode): IR.Expression {
  const [operand = node, subscript] = node.children;
  const object = lowerExpression(builder, operand);
  const key = subscript?.type === 'type_arguments' ? plainType(subscript.children[0]) : subscript;
  const isType =
    !key || (key.type.endsWith('_type') && key.type !== 'qualified_type') || isPrimitiveName(builder.textOf(key));
  if (isType || builder.noteOf(key) === 'type-parameter') return object;
  return { kind: 'index', start: node.start, end: node.end, object, index: lowerExpression(builder, key) };
}

export function lowerField(builder: Builder, node: SyntaxNode, field: string): IR.Expression {
  const child = fieldOf(node, field);
  return child ? lowerExpression(builder, child) : unknown(node);
}

/** `label` names a function literal. */
export function lowerExpression(builder: Builder, node: SyntaxNode, label = ''): IR.Expression {
  const { start, end, children } = node;
  switch (node.type) {
    case 'identifier':
    case 'type_identifier':
    case 'package_identifier':
      return builder.variable(builder.textOf(node), node);
    case 'selector_expression':
    case 'qualified_type':
      return member(lowerExpression(builder, children[0] ?? node), builder.textOf(children[1]), node);
    case 'call_expression':
      return lowerCall(builder, node);
    case 'interpreted_string_literal':
    case 'raw_string_literal':
    case 'rune_literal':
      return literal(textValue(builder.textOf(node)), node);
    case 'int_literal':
    case 'float_literal':
      return lowerNumber(builder, node);
    case 'true':
    case 'false':
      return literal(node.type === 'true', node);
    case 'nil':
      return literal(null, node);
    case 'binary_expression':
      return combine(operatorOf(node), lowerField(builder, node, 'left'), lowerField(builder, node, 'right'), node);
    case 'unary_expression':
      return lowerUnary(builder, node);
    case 'parenthesized_expression':
    case 'parenthesized_type':
    case 'pointer_type':
      return children[0] ? lowerExpression(builder, children[0], label) : unknown(node);
    case 'index_expression':
    case 'generic_type':
    case 'type_instantiation_expression':
      return lowerIndex(builder, node);
    case 'slice_expression': {
      const object = lowerField(builder, node, 'operand');
      const [from, to] = ['start', 'end'].map((field) => fieldOf(node, field) && lowerField(builder, node, field));
      return from || to ? { kind: 'slice', start, end, object, from, to } : object;
    }
    case 'composite_literal':
      return lowerComposite(builder, fieldOf(node, 'type'), fieldOf(node, 'body') ?? node, node);
    case 'type_assertion_expression':
      return convert(builder, fieldOf(node, 'type'), fieldOf(node, 'operand'), node);
    case 'type_conversion_expression':
      return lowerConversion(builder, node);
    case 'func_literal':
      return { kind: 'function', start, end, function: lowerFunction(builder, node, label) };
    default:
      return unknown(node);
  }
}
