import { assign, literal, member, named } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { combine, index, isTarget, sequence, unescaped, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, THIS } from './builder.ts';
import {
  lowerAnonymous,
  lowerArguments,
  lowerCall,
  lowerCollection,
  lowerCreation,
  lowerTuple,
  lowerWith,
} from './calls.ts';
import { lowerClosure } from './functions.ts';
import { destructure, lowerIs, lowerSwitchExpression } from './patterns.ts';
import { lowerQuery } from './queries.ts';
import { classOf, isLibraryNamespace, isNamespaceWord, lowerType, pathOf } from './types.ts';

function lowerInterpolated(builder: Builder, node: SyntaxNode): IR.Expression {
  const isVerbatim = /^(?:@|\$@)/.test(builder.text.slice(node.start, node.start + 2));
  const parts = node.children.flatMap((child): IR.Expression | [] => {
    const written = builder.textOf(child);
    if (child.type === 'escape_sequence') return literal(unescaped(written), child);
    if (child.type === 'string_content')
      return literal(written.replaceAll(isVerbatim ? /(["{}])\1/g : /([{}])\1/g, '$1'), child);
    const inner = child.children.find(({ type }) => !type.startsWith('interpolation_'));
    return inner ? lowerExpression(builder, inner) : [];
  });
  return { kind: 'template', start: node.start, end: node.end, parts };
}

function lowerLiteral(builder: Builder, node: SyntaxNode): IR.Expression {
  const written = builder.textOf(node).replace(/(?<=")u8$/i, '');
  switch (node.type) {
    case 'string_literal':
    case 'character_literal':
      return literal(unescaped(written.slice(1, -1)), node);
    case 'verbatim_string_literal':
      return literal(written.slice(2, -1).replaceAll('""', '"'), node);
    case 'raw_string_literal':
      return literal(builder.textOf(childOfType(node, 'raw_string_content')).trim(), node);
    case 'boolean_literal':
      return literal(written === 'true', node);
    case 'null_literal':
      return literal(null, node);
    default: {
      const value = Number(written.replaceAll('_', '').replace(/^0x/i.test(written) ? /[ul]+$/i : /[ulfdm]+$/i, ''));
      return Number.isNaN(value) ? unknown(node) : literal(value, node);
    }
  }
}

const isOptional = (builder: Builder, object: IR.Span | undefined, link: IR.Span | undefined): boolean =>
  /\?\.?\s*$/.test(builder.text.slice(object?.end, link?.start));

function lowerMember(builder: Builder, node: SyntaxNode): IR.Expression {
  const [last, written] = [
    builder.nameOf(node.children.at(-1)),
    node.children.length > 1 ? node.children[0] : undefined,
  ];
  if (!written)
    return member(
      hasToken(node, 'base') ? { kind: 'super', start: node.start, end: node.start + 4 } : named(THIS, node),
      last,
      node,
    );
  if (last === 'Empty' && /^[sS]tring$/.test(builder.textOf(written))) return literal('', node);
  const path = /^(?:global::)?[A-Z]/.test(builder.text.slice(node.start, node.start + 9))
    ? pathOf(builder, written)
    : undefined;
  if (path && isLibraryNamespace(path) && !isNamespaceWord(last) && !builder.lookup(path[0] ?? ''))
    return builder.libraryType(last, node);
  const link = member(lowerExpression(builder, written), last, node);
  return isOptional(builder, written, node.children[1]) ? { ...link, optional: true } : link;
}

/** The grammar has `this` and `base` as tokens, so an operand may be missing from the children. */
export function lowerOperand(builder: Builder, node: SyntaxNode, field?: string, expected?: SyntaxNode): IR.Expression {
  const child = field ? fieldOf(node, field) : (node.children[0] ?? node.tokens.find(({ type }) => type === THIS));
  return child ? lowerExpression(builder, child, expected) : unknown(node);
}

function lowerElement(
  builder: Builder,
  object: IR.Expression,
  subscript: SyntaxNode | undefined,
  node: SyntaxNode,
): IR.Expression {
  const range = subscript?.children[0]?.children[0];
  if (range?.type === 'range_expression') {
    const bounds = range.children.map((bound) => lowerExpression(builder, bound));
    const isOpen = range.children[0]?.start !== range.start;
    return {
      kind: 'slice',
      start: node.start,
      end: node.end,
      object,
      from: isOpen ? undefined : bounds[0],
      to: bounds[isOpen ? 0 : 1],
    };
  }
  const keys = lowerArguments(builder, subscript).map(({ value }) => value);
  const optional = isOptional(builder, fieldOf(node, 'expression'), subscript);
  return keys.reduce((outer, key) => ({ ...index(outer, key, node), optional }), object);
}

function update(target: IR.Expression, sign: string, amount: IR.Expression, at: IR.Span): IR.Expression {
  const value = combine(sign, target, amount, at);
  return isTarget(target) ? { ...assign(target, value, at), compound: true } : value;
}

function lowerAssignment(builder: Builder, node: SyntaxNode): IR.Expression {
  const [left, right] = [fieldOf(node, 'left') ?? node, fieldOf(node, 'right')];
  const name = builder.nameOf(fieldOf(left, 'name') ?? left).slice(0, 40);
  const declared = builder.lookup(name)?.note?.type;
  const value = right ? lowerExpression(builder, right, declared, name) : unknown(node);
  if (left.type === 'tuple_expression') return sequence(destructure(builder, left, value, false), unknown(node), node);
  if (builder.textOf(left) === '_' && !builder.lookup('_')) return assign(builder.temporary(left), value, node);
  const target = lowerExpression(builder, left);
  const sign = fieldOf(node, 'operator')?.type.slice(0, -1);
  if (sign) return update(target, sign, value, node);
  if (!isTarget(target)) return value;
  const isText = left.type === 'identifier' && builder.textOf(declared) === 'string';
  return isText ? { ...assign(target, value, node), type: { primitive: 'text' } } : assign(target, value, node);
}

function lowerUnary(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const operand = lowerOperand(builder, node);
  const sign = node.tokens.find(({ type }) => type !== THIS)?.type;
  if (sign === '++' || sign === '--') {
    const updated = update(operand, sign.slice(1), literal(1, node), node);
    // Only where the value is used does it matter that `i++` gives what it was.
    const isUsed = node.type === 'postfix_unary_expression' && /^\s*[\],]/.test(builder.text.slice(end, end + 4));
    return isUsed ? combine(sign === '++' ? '-' : '+', updated, literal(1, node), node) : updated;
  }
  // `x!` silences the compiler, so `null!` says that something else will be put there.
  if (node.type === 'postfix_unary_expression')
    return operand.kind === 'literal' ? unknown(node) : { kind: 'cast', start, end, value: operand, nonNull: true };
  if (sign === '*' && operand.kind === 'binary' && operand.operator === 'plus')
    return index(operand.left, operand.right, node);
  // Kept in a variable, `^1` could not be told from a negative number.
  if (sign === '^' && /[=(,]\s*$/.test(builder.text.slice(Math.max(0, start - 4), start))) return unknown(node);
  if (sign === '&' || sign === '*') return operand;
  return {
    kind: 'unary',
    start,
    end,
    operator: sign === '!' ? 'not' : sign === '-' || sign === '^' ? 'negate' : 'other',
    operand,
  };
}

function lowerArray(builder: Builder, node: SyntaxNode): IR.Expression {
  const initializer = childOfType(node, 'initializer_expression');
  if (initializer) return lowerCollection(builder, initializer, fieldOf(node, 'type'));
  return {
    kind: 'list',
    start: node.start,
    end: node.end,
    type: 'list',
    elements: [{ value: unknown(node), spread: true }],
  };
}

/** `expected` is the type that its place wants, and `label` names a lambda. */
export function lowerExpression(builder: Builder, node: SyntaxNode, expected?: SyntaxNode, label = ''): IR.Expression {
  const { start, end, type } = node;
  switch (type) {
    case 'identifier':
    case 'generic_name':
      return builder.variable(builder.nameOf(node), node);
    case 'member_access_expression':
    case 'qualified_name':
      return lowerMember(builder, node);
    case 'invocation_expression':
      return node.children[0]?.type === 'is_pattern_expression' ? lowerIs(builder, node) : lowerCall(builder, node);
    case THIS:
    case 'base':
      return named(THIS, node);
    case 'predefined_type':
    case 'alias_qualified_name':
      return classOf(builder, node) ?? unknown(node);
    case 'typeof_expression':
      return classOf(builder, fieldOf(node, 'type')) ?? unknown(node);
    case 'interpolated_string_expression':
      return lowerInterpolated(builder, node);
    case 'binary_expression':
      return combine(
        fieldOf(node, 'operator')?.type ?? '',
        lowerOperand(builder, node, 'left'),
        lowerOperand(builder, node, 'right', expected),
        node,
      );
    case 'assignment_expression':
      return lowerAssignment(builder, node);
    case 'prefix_unary_expression':
    case 'postfix_unary_expression':
      return lowerUnary(builder, node);
    case 'parenthesized_expression':
    case 'checked_expression':
    case 'ref_expression':
      return lowerOperand(builder, node, undefined, expected);
    case 'await_expression':
      return { kind: 'await', start, end, value: lowerOperand(builder, node) };
    case 'element_access_expression':
      return lowerElement(builder, lowerOperand(builder, node, 'expression'), fieldOf(node, 'subscript'), node);
    case 'conditional_expression': {
      const test = lowerOperand(builder, node, 'condition');
      const consequent = lowerOperand(builder, node, 'consequence', expected);
      return {
        kind: 'conditional',
        start,
        end,
        test,
        consequent,
        alternate: lowerOperand(builder, node, 'alternative', expected),
      };
    }
    case 'cast_expression':
      return {
        kind: 'cast',
        start,
        end,
        value: lowerOperand(builder, node, 'value'),
        type: lowerType(builder, fieldOf(node, 'type')),
      };
    case 'as_expression':
      return {
        kind: 'cast',
        start,
        end,
        value: lowerOperand(builder, node, 'left'),
        type: lowerType(builder, fieldOf(node, 'right')),
      };
    case 'is_expression':
    case 'is_pattern_expression':
      return lowerIs(builder, node);
    case 'switch_expression':
      return lowerSwitchExpression(builder, node, expected);
    case 'object_creation_expression':
    case 'implicit_object_creation_expression':
      return lowerCreation(builder, node, expected);
    case 'anonymous_object_creation_expression':
      return lowerAnonymous(builder, node);
    case 'array_creation_expression':
    case 'implicit_array_creation_expression':
    case 'stackalloc_expression':
      return lowerArray(builder, node);
    case 'collection_expression':
    case 'initializer_expression':
      return lowerCollection(builder, node, expected);
    case 'tuple_expression':
      return lowerTuple(builder, node, expected);
    case 'with_expression':
      return lowerWith(builder, node);
    case 'query_expression':
      return lowerQuery(builder, node);
    case 'lambda_expression':
    case 'anonymous_method_expression':
      return lowerClosure(builder, node, label);
    case 'declaration_expression':
      return builder.declare(builder.nameOf(fieldOf(node, 'name')), node);
    case 'throw_expression':
      return sequence([{ kind: 'throw', start, end, value: lowerOperand(builder, node) }], unknown(node), node);
    default:
      return type.endsWith('_literal') ? lowerLiteral(builder, node) : unknown(node);
  }
}
