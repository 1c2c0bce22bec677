import { assign, literal, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { combine, isTarget, sequence, unknown } from '../shorthand.ts';
import { fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerCall, lowerMethodReference, lowerNew } from './calls.ts';
import { lowerLambda } from './functions.ts';
import { numberValue, textValue } from './literals.ts';
import { lowerInstanceOf, lowerSwitchExpression } from './patterns.ts';
import { isCapitalised } from './type-names.ts';
import { lowerAnnotation, lowerClassName, lowerType } from './types.ts';

const NOWHERE = { start: 0, end: 0 };
/** An array of arrays with more rows than this is not followed row by row. */
const MOST_ROWS = 8;

function lowerBinary(builder: Builder, node: SyntaxNode): IR.Expression {
  const { children } = node;
  const sign = node.tokens[0]?.type ?? '';
  const [left, right] = [lowerExpression(builder, children[0]), lowerExpression(builder, children[1])];
  const isWhole = sign === '/' && children.every(({ type }) => type === 'decimal_integer_literal');
  const quotient =
    isWhole && left.kind === 'literal' && right.kind === 'literal' && Number(left.value) / Number(right.value);
  return quotient && Number.isFinite(quotient) ? literal(Math.trunc(quotient), node) : combine(sign, left, right, node);
}

function lowerUnary(builder: Builder, node: SyntaxNode): IR.Expression {
  const operand = lowerExpression(builder, node.children[0]);
  const sign = node.tokens[0]?.type;
  if (sign === '-' && operand.kind === 'literal' && typeof operand.value === 'number')
    return literal(-operand.value, node);
  const operator = sign === '!' ? 'not' : sign === '-' ? 'negate' : 'other';
  return { kind: 'unary', start: node.start, end: node.end, operator, operand };
}

function lowerTarget(builder: Builder, node: SyntaxNode | undefined): IR.Target {
  const target = lowerExpression(builder, node);
  return isTarget(target) ? target : named(builder.textOf(node), target);
}

function lowerAssignment(builder: Builder, node: SyntaxNode): IR.Expression {
  const [left, right] = node.children;
  const sign = node.tokens[0]?.type.slice(0, -1);
  const [target, value] = [lowerTarget(builder, left), lowerExpression(builder, right)];
  if (sign) return { ...assign(target, combine(sign, target, value, node), node), compound: true };
  const name = builder.textOf(
    left?.type === 'field_access' && left.children[0]?.type === 'this' ? left.children[1] : left,
  );
  const found = left?.type === 'field_access' ? builder.owner : builder.find(name);
  const type = found && 'key' in found ? found.fields.get(name)?.type : found?.type;
  const assignment = assign(target, value, node);
  return type && type.primitive !== 'text' && value.kind !== 'name' ? { ...assignment, type } : assignment;
}

/** `i++`. Where its value is used, that is the one from before. */
export function lowerUpdate(builder: Builder, node: SyntaxNode, isUsed: boolean): IR.Expression {
  const target = lowerTarget(builder, node.children[0]);
  const [operator = node] = node.tokens;
  const [sign, back] = operator.type === '++' ? ['+', '-'] : ['-', '+'];
  const one = literal(1, operator);
  const update = { ...assign(target, combine(sign, target, one, node), node), compound: true };
  return isUsed && operator.start > node.start ? combine(back, update, one, node) : update;
}

/** The parts of `java.sql`, when that can only be a package. */
function packageIn(builder: Builder, node: SyntaxNode | undefined): string[] | undefined {
  const name = builder.textOf(node?.type === 'field_access' ? node.children.at(-1) : node);
  if (node?.type === 'identifier') return isCapitalised(name) || builder.find(name) ? undefined : [name];
  const outer =
    node?.type === 'field_access' && !isCapitalised(name) ? packageIn(builder, node.children[0]) : undefined;
  return outer && [...outer, name];
}

function lowerFieldAccess(builder: Builder, node: SyntaxNode): IR.Expression {
  const [object, field] = [node.children[0], node.children.at(-1)];
  const name = builder.textOf(field);
  if (field?.type === 'this') return builder.instanceOf(builder.ownClass(builder.textOf(object)), node);
  if (object?.type === 'this' || object?.type === 'super') {
    const { owner } = builder;
    return member(
      builder.instanceOf(owner, object),
      builder.fieldName(name, owner?.fields.has(name) ? owner : undefined),
      node,
    );
  }
  const parts = isCapitalised(name) ? packageIn(builder, object) : undefined;
  // `settings.LIMIT` is a constant of an inherited field.
  if (parts && (parts.length > 1 || /\p{Ll}/u.test(name))) return builder.types.qualified([...parts, name], node);
  return member(lowerExpression(builder, object), name === 'length' ? name : builder.fieldName(name), node);
}

function lowerNewArray(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const initial = fieldOf(node, 'value');
  if (initial) return { ...lowerExpression(builder, initial), start, end };
  const written = node.children.filter(({ type }) => type === 'dimensions_expr');
  const sizes = written.map((size) => lowerExpression(builder, size.children.at(-1)));
  const array = (depth: number): IR.List => {
    const size = sizes[depth];
    const count = size?.kind === 'literal' && Number(size.value) <= MOST_ROWS && depth < 2 ? Number(size.value) : 0;
    const list = (elements: IR.List['elements']): IR.List => ({ kind: 'list', start, end, type: 'list', elements });
    if (depth + 1 >= sizes.length) return list([{ value: unknown(node), spread: true }]);
    if (count === 0) return list([{ value: list([{ value: array(depth + 1) }]), spread: true }]);
    return list(Array.from({ length: count }, () => ({ value: array(depth + 1) })));
  };
  const computed = sizes.filter(({ kind }) => kind !== 'literal').map((size) => statementOf(size, true));
  return sequence(computed, array(0), node);
}

export function lowerExpression(builder: Builder, node: SyntaxNode | undefined): IR.Expression {
  if (!node) return unknown(NOWHERE);
  const { start, end, children } = node;
  const first = children[0];
  switch (node.type) {
    case 'identifier':
      return builder.variable(builder.textOf(node), node);
    case 'method_invocation':
      return lowerCall(builder, node);
    case 'string_literal':
    case 'character_literal':
      return literal(textValue(builder.textOf(node)), node);
    case 'field_access':
      return lowerFieldAccess(builder, node);
    case 'binary_expression':
      return lowerBinary(builder, node);
    case 'parenthesized_expression':
      return lowerExpression(builder, first);
    case 'assignment_expression':
      return lowerAssignment(builder, node);
    case 'object_creation_expression':
      return lowerNew(builder, node);
    case 'null_literal':
      return literal(null, node);
    case 'true':
    case 'false':
      return literal(node.type === 'true', node);
    case 'this':
      return builder.instanceOf(builder.owner, node);
    case 'super':
      return { kind: 'super', start, end };
    case 'unary_expression':
      return lowerUnary(builder, node);
    case 'update_expression':
      return lowerUpdate(builder, node, true);
    case 'array_access': {
      const object = lowerExpression(builder, first);
      return { kind: 'index', start, end, object, index: lowerExpression(builder, children[1]) };
    }
    case 'cast_expression':
      return {
        kind: 'cast',
        start,
        end,
        value: lowerExpression(builder, children.at(-1)),
        type: lowerType(builder, first),
      };
    case 'ternary_expression': {
      const [test, consequent] = [lowerExpression(builder, first), lowerExpression(builder, children[1])];
      return { kind: 'conditional', start, end, test, consequent, alternate: lowerExpression(builder, children[2]) };
    }
    case 'instanceof_expression':
      return lowerInstanceOf(builder, node);
    case 'lambda_expression':
      return lowerLambda(builder, node);
    case 'method_reference':
      return lowerMethodReference(builder, node);
    case 'array_creation_expression':
      return lowerNewArray(builder, node);
    case 'array_initializer':
    case 'element_value_array_initializer': {
      const elements = children.map((element) => ({ value: lowerExpression(builder, element) }));
      return { kind: 'list', start, end, type: 'list', elements };
    }
    case 'switch_expression':
      return lowerSwitchExpression(builder, node);
    case 'class_literal':
      return first?.type.endsWith('type_identifier') ? lowerClassName(builder, first) : unknown(node);
    case 'annotation':
    case 'marker_annotation':
      return lowerAnnotation(builder, node);
    default: {
      const value = node.type.endsWith('_literal') ? numberValue(builder.textOf(node)) : NaN;
      return Number.isNaN(value) ? unknown(node) : literal(value, node);
    }
  }
}
