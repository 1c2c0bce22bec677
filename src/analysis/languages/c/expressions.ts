import { assign, literal, member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { calculate, numberOf, textOfLiteral } from './arithmetic.ts';
import { binary, call, isTarget, unknown } from '../shorthand.ts';
import { lowerInsertion, lowerSearchTest } from './algorithms.ts';
import type { Builder } from './builder.ts';
import { lowerCall, lowerDelete, lowerInitialiser, lowerNew } from './calls.ts';
import { lowerLambda } from './functions.ts';
import { decayed, lowerName, memberOf, receiver } from './names.ts';
import { markedReceiver, replaced } from './standard-types.ts';
import { lowerBlock } from './statements.ts';
import * as T from './types.ts';

const integerIn = (node: IR.Expression) =>
  node.kind === 'literal' && typeof node.value === 'number' ? node.value : NaN;

function isStream(builder: Builder, node: IR.Expression): boolean {
  if (node.kind === 'call') return node.callee.kind === 'member' && /^operator(?:<<|>>)$/.test(node.callee.name);
  return (
    builder.typeOf(node).name.endsWith('stream') || (node.kind === 'name' && /^w?c(?:in|out|err|log)$/.test(node.name))
  );
}

function combine(
  builder: Builder,
  sign: string,
  left: IR.Expression,
  right: IR.Expression,
  at: IR.Span,
): IR.Expression {
  if (/^(?:&&|\|\||and|or)$/.test(sign)) {
    // The result is a truth value, and not the last character that was looked at.
    const last =
      right.kind === 'index'
        ? combine(builder, '!=', right, literal(0, right), { start: right.start, end: right.end })
        : right;
    return { kind: 'logical', ...at, operator: sign === '&&' || sign === 'and' ? 'and' : 'or', left, right: last };
  }
  if ((sign === '<<' || sign === '>>') && isStream(builder, left)) {
    // Reading a number leaves no text in it.
    const isNumberRead = sign === '>>' && T.isNumber(builder.typeOf(right)) && isTarget(right);
    const operand = isNumberRead ? unknown(right, [assign(right, unknown(right), right)]) : right;
    return call(member(left, `operator${sign}`, { start: at.start, end: right.start }), [operand], at);
  }
  const asked = (sign === '==' || sign === '!=') && lowerSearchTest(builder, sign === '==', left, right, at);
  if (asked) return asked;
  const folded = calculate(sign, integerIn(left), integerIn(right));
  if (folded !== undefined) return builder.typed(literal(folded, at), T.NUMBER);
  const type = builder.typeOf(left);
  // Joining `std::filesystem` paths.
  if (
    sign === '/' &&
    builder.symbols.isCpp &&
    !T.isNumber(type) &&
    Number.isNaN(integerIn(right)) &&
    !T.isNumber(builder.typeOf(right))
  )
    return builder.typed({ kind: 'template', ...at, parts: [left, literal('/', at), right] }, type);
  const lowered: IR.Binary = { ...binary(sign, left, right, at), sign };
  if (sign === '+' && T.isString(builder.typeOf(right))) return builder.typed(lowered, T.STRING);
  const keepsType = sign === '+' || (sign === '-' && T.isPlain(builder.typeOf(right)));
  return builder.typed(
    lowered,
    keepsType ? (type.length === undefined ? type : T.pointerTo(T.elementOf(type))) : T.NUMBER,
  );
}

function lowerAssignment(builder: Builder, node: SyntaxNode, at: IR.Span, isUsed: boolean): IR.Expression {
  const target = lowerExpression(builder, fieldOf(node, 'left'));
  const type = builder.typeOf(target);
  const right = lowerInitialiser(builder, fieldOf(node, 'right'), type, at);
  const sign = node.tokens[0]?.type.slice(0, -1);
  if (!isTarget(target)) return unknown(at, [target, right]);
  const isFresh =
    right.kind === 'literal' ||
    (right.kind === 'call' && right.callee.kind === 'name' && right.callee.name === 'operator new');
  // What is moved into the new object has left the old pointer by then.
  if (!isUsed && isFresh && T.isUniquePointer(type) && builder.pending.length === 0)
    return replaced(builder, target, right, at);
  // `x = SAME(x)` is no mistake, whatever the macro is for now.
  const written = fieldOf(node, 'right') ?? node;
  const plain: IR.Expression =
    builder.isMade(written) && isTarget(right) ? { kind: 'cast', ...builder.span(written), value: right } : right;
  const value = sign ? combine(builder, sign, target, right, at) : plain;
  return builder.typed(
    {
      ...assign(target, value, at),
      compound: Boolean(sign),
      type: T.isNumber(type) && !T.isCharacter(builder.typeOf(right)) ? { primitive: 'number' } : undefined,
    },
    type,
  );
}

/** `isUsed` is off where `i++` means no more than `++i`. */
function lowerStep(builder: Builder, node: SyntaxNode, at: IR.Span, isUsed: boolean): IR.Expression {
  const target = lowerExpression(builder, node.children[0]);
  if (!isTarget(target)) return unknown(at, [target]);
  const [sign, undo] = node.tokens[0]?.type === '++' ? (['+', 'minus'] as const) : (['-', 'plus'] as const);
  const stepped = { ...assign(target, combine(builder, sign, target, literal(1, at), at), at), compound: true };
  const isAfter = isUsed && node.children[0]?.start === node.start;
  const result: IR.Expression = isAfter
    ? { kind: 'binary', ...at, operator: undo, left: stepped, right: literal(1, at) }
    : stepped;
  return builder.typed(result, builder.typeOf(target));
}

function lowerPointer(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Expression {
  const [inner] = node.children;
  const operand = lowerExpression(builder, inner);
  const type = builder.typeOf(operand);
  if (node.tokens[0]?.type === '*') {
    const fixed =
      inner?.type === 'identifier' ? builder.lookup(builder.source.textOf(inner))?.note?.pointsTo : undefined;
    const place: IR.Expression = fixed
      ? { ...fixed, ...at }
      : { kind: 'index', ...at, object: operand, index: literal(0, at), indirect: true };
    return decayed(builder, place, T.elementOf(type));
  }
  if (type.length !== undefined) return operand;
  if (operand.kind === 'index' && operand.indirect) return operand.object;
  if (operand.kind === 'index' && T.isCharacter(type)) return combine(builder, '+', operand.object, operand.index, at);
  return builder.typed({ kind: 'cast', ...at, value: operand, address: true }, T.pointerTo(type));
}

function lowerSize(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Expression {
  const [operand] = node.children;
  const value = operand?.type === 'type_descriptor' ? undefined : lowerExpression(builder, operand);
  if (value?.kind === 'literal' && typeof value.value === 'string') return literal(value.value.length + 1, at);
  const type = value ? builder.typeOf(value) : builder.symbols.resolved(T.declared(builder, operand ?? node).type);
  const size = T.isByte(type) && type.pointers === 0 ? (type.length ?? 1) : 0;
  return builder.typed(size > 0 ? literal(size, at) : call(builder.outside('sizeof', at), [], at), T.NUMBER);
}

export function converted(builder: Builder, value: IR.Expression, written: T.CType, at: IR.Span): IR.Expression {
  const type = builder.symbols.resolved(written);
  // What a negative number becomes depends on the type's width.
  if (integerIn(value) < 0 && T.isPlain(type) && !/^(?:int|long|ssize_t)$/.test(type.name))
    return builder.typed(unknown(at), type);
  if (value.kind === 'literal')
    return builder.typed(literal(value.value === 0 && type.pointers > 0 ? null : value.value, at), type);
  if (type.name === 'void' && type.pointers === 0) return { kind: 'unary', ...at, operator: 'void', operand: value };
  const isCharacter = T.isCharacter(builder.typeOf(value));
  return builder.typed({ kind: 'cast', ...at, value, type: isCharacter ? undefined : builder.typeRef(type, at) }, type);
}

function lowerUnary(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Expression {
  const operand = lowerExpression(builder, node.children[0]);
  const sign = node.tokens[0]?.type;
  if (sign === '+') return operand;
  if (sign === '-' && !Number.isNaN(integerIn(operand)))
    return builder.typed(literal(0 - integerIn(operand), at), T.NUMBER);
  return {
    kind: 'unary',
    ...at,
    operator: sign === '!' || sign === 'not' ? 'not' : sign === '-' ? 'negate' : 'other',
    operand,
  };
}

function lowerConditional(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Expression {
  const [test, consequent, alternate] = node.children.map((child) => lowerExpression(builder, child));
  if (!test || !consequent) return unknown(at);
  if (!alternate) return { kind: 'logical', ...at, operator: 'or', left: test, right: consequent };
  return builder.typed(
    { kind: 'conditional', ...at, test, consequent, alternate },
    { ...builder.typeOf(consequent), length: undefined },
  );
}

function lowerTexts(builder: Builder, pieces: SyntaxNode[], at: IR.Span): IR.Expression {
  return literal(pieces.map((piece) => textOfLiteral(builder.source.textOf(piece))).join(''), at);
}

export function lowerExpression(builder: Builder, node: SyntaxNode | undefined, isUsed = true): IR.Expression {
  if (!node) return unknown({ start: 0, end: 0 });
  const at = builder.span(node);
  const [first, second] = node.children;
  switch (node.type) {
    case 'identifier':
    case 'type_identifier':
    case 'qualified_identifier':
    case 'template_function':
      return lowerName(builder, T.nameOf(builder, node), at);
    case 'field_expression':
      return memberOf(
        builder,
        lowerExpression(builder, first),
        T.nameOf(builder, second),
        node.tokens[0]?.type === '->',
        at,
      );
    case 'call_expression':
      return isUsed ? lowerCall(builder, node, at) : lowerInsertion(builder, lowerCall(builder, node, at));
    case 'number_literal':
      return builder.typed(literal(numberOf(builder.source.textOf(node)), at), T.NUMBER);
    case 'char_literal':
      return literal(T.integerOf(builder, node), at);
    case 'string_literal':
    case 'raw_string_literal':
      return lowerTexts(builder, [node], at);
    case 'concatenated_string':
      return lowerTexts(builder, node.children, at);
    case 'true':
    case 'false':
      return literal(Number(node.type === 'true'), at);
    case 'null':
      return literal(null, at);
    case 'this':
      return receiver(builder, at);
    case 'binary_expression':
      return combine(
        builder,
        node.tokens[0]?.type ?? '',
        lowerExpression(builder, first),
        lowerExpression(builder, second),
        at,
      );
    case 'assignment_expression':
      return lowerAssignment(builder, node, at, isUsed);
    case 'update_expression':
      return lowerStep(builder, node, at, isUsed);
    case 'pointer_expression':
      return lowerPointer(builder, node, at);
    case 'unary_expression':
      return lowerUnary(builder, node, at);
    case 'subscript_expression': {
      const object = lowerExpression(builder, first);
      const index = lowerExpression(builder, second?.type === 'subscript_argument_list' ? second.children[0] : second);
      return decayed(
        builder,
        markedReceiver(builder, { kind: 'index', ...at, object, index }),
        T.elementOf(builder.typeOf(object)),
      );
    }
    case 'cast_expression':
      return converted(builder, lowerExpression(builder, second), T.declared(builder, first ?? node).type, at);
    case 'sizeof_expression':
      return lowerSize(builder, node, at);
    case 'conditional_expression':
      return lowerConditional(builder, node, at);
    case 'parenthesized_expression':
    case 'user_defined_literal':
    case 'parameter_pack_expansion':
    case 'co_await_expression':
      return lowerExpression(builder, first, isUsed);
    case 'comma_expression': {
      const body = [statementOf(lowerExpression(builder, first, false), true)];
      return { kind: 'sequence', ...at, body, result: lowerExpression(builder, second, isUsed) };
    }
    case 'compound_statement': {
      const body = lowerBlock(builder, node);
      const last = body.at(-1);
      const hasResult = last?.kind === 'expression';
      return {
        kind: 'sequence',
        ...at,
        body: hasResult ? body.slice(0, -1) : body,
        result: hasResult ? last.expression : unknown(at),
      };
    }
    case 'compound_literal_expression': {
      const type =
        first?.type === 'type_descriptor' ? T.declared(builder, first).type : T.specifiedType(builder, first);
      return lowerInitialiser(builder, second, type, at);
    }
    case 'initializer_list':
      return lowerInitialiser(builder, node, T.NO_TYPE, at);
    case 'new_expression':
      return lowerNew(builder, node, at);
    case 'delete_expression':
      return lowerDelete(builder, node, at);
    case 'lambda_expression':
      return lowerLambda(builder, node, at);
    default:
      return unknown(at);
  }
}
