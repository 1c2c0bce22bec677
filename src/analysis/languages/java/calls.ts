import { assign, member, named, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call as callOf, sequence } from '../shorthand.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { type Builder, OUTER } from './builder.ts';
import { lowerAnonymousClass } from './classes.ts';
import { lowerExpression } from './expressions.ts';
import { CONSTRUCTOR, madeFunction, returning } from './functions.ts';
import { isCapitalised } from './type-names.ts';
import { lowerClassName } from './types.ts';

export const lowerArguments = (builder: Builder, node: SyntaxNode): IR.Expression[] =>
  fieldOf(node, 'arguments')?.children.map((argument) => lowerExpression(builder, argument)) ?? [];

/** `super(…)` or `this(…)`. */
export function lowerConstructorCall(builder: Builder, node: SyntaxNode, keyword: SyntaxNode): IR.Call {
  const callee: IR.Expression =
    builder.textOf(keyword) === 'super'
      ? { kind: 'super', start: keyword.start, end: keyword.end }
      : member(builder.instanceOf(builder.owner, keyword), CONSTRUCTOR, keyword);
  return callOf(callee, lowerArguments(builder, node), node);
}

/** The entry that the map has, or else a new one, which is put there. */
function lowerComputeIfAbsent(
  builder: Builder,
  written: IR.Expression,
  given: IR.Expression,
  make: IR.Expression,
  at: IR.Span,
): IR.Expression {
  const [key, entry] = [builder.temporary(given), builder.temporary(at)];
  const map = written.kind === 'name' || written.kind === 'member' ? written : builder.temporary(written);
  const steps = [
    ...(map === written ? [] : [assign(map, written, written)]),
    assign(key, given, given),
    assign(entry, callOf(member(map, 'getOrDefault', at), [key, callOf(make, [key], make)], at), at),
    callOf(member(map, 'putIfAbsent', at), [key, entry], at),
  ];
  return sequence(
    steps.map((step) => statementOf(step, true)),
    entry,
    at,
  );
}

export function lowerCall(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const written = fieldOf(node, 'name') ?? node;
  const name = builder.textOf(written);
  const object = node.children[1]?.type === 'super' ? node.children[1] : fieldOf(node, 'object');
  if (!object) {
    if (name === 'super' || name === 'this') return lowerConstructorCall(builder, node, written);
    return callOf(builder.method(name, written), lowerArguments(builder, node), node);
  }
  const receiver = lowerExpression(builder, object);
  const values = lowerArguments(builder, node);
  if (name === 'charAt' && values[0]) return { kind: 'index', start, end, object: receiver, index: values[0] };
  if (name === 'computeIfAbsent' && values[0] && values[1] && builder.scope.key)
    return lowerComputeIfAbsent(builder, receiver, values[0], values[1], node);
  if (name === 'concat' && values.length === 1) return { kind: 'template', start, end, parts: [receiver, ...values] };
  const call = callOf(
    member(receiver, name === 'noneMatch' ? 'anyMatch' : name, { start, end: written.end }),
    values,
    node,
  );
  return name === 'noneMatch' ? { kind: 'unary', start, end, operator: 'not', operand: call } : call;
}

export function lowerNew(builder: Builder, node: SyntaxNode): IR.Expression {
  const type = fieldOf(node, 'type') ?? node;
  const made = { ...callOf(lowerClassName(builder, type), lowerArguments(builder, node), node), construct: true };
  const body = childOfType(node, 'class_body');
  if (body) return lowerAnonymousClass(builder, made, body);
  const own = builder.ownClass(builder.textOf(type.type === 'generic_type' ? type.children[0] : type));
  if (!own?.isInner || !builder.scope.key) return made;
  const [first = type] = node.children;
  const outer = first.field ? builder.instanceOf(own.parent, type) : lowerExpression(builder, first);
  const instance = builder.temporary(node);
  const steps = [assign(instance, made, node), assign(member(instance, OUTER, node), outer, node)];
  return sequence(
    steps.map((step) => statementOf(step, true)),
    instance,
    node,
  );
}

/** Only a class's declaration tells whether `Type::name` is static. For a library's, its name has to. */
function isInstanceMethod(type: string, name: string): boolean {
  if (type === 'String') return !/^(?:valueOf|copyValueOf|format|join)$/.test(name);
  const isHelper = /(?:Character|Utils?|Helper|Factory|Mapper|Converter|[^s]s)$/.test(type);
  return !isHelper && /^(?:get(?:[A-Z]|$)|is[A-Z]|to[A-Z]|stream$|normalize$|delete$|exists$)/.test(name);
}

export function lowerMethodReference(builder: Builder, node: SyntaxNode): IR.Expression {
  const [first = node] = node.children;
  const isType = /type/.test(first.type);
  const object = isType ? lowerClassName(builder, first) : lowerExpression(builder, first);
  const last = node.children.length > 1 ? node.children.at(-1) : undefined;
  if (last?.type !== 'identifier') return object;
  const [type, name] = [builder.textOf(first).replace(/.*\./s, ''), builder.textOf(last)];
  const isClass = isCapitalised(type) && (/\p{Ll}/u.test(type) || !builder.find(type));
  const isMember = builder.ownClass(type)?.methods.has(name) || !isInstanceMethod(type, name);
  if (isClass && isMember) return member(object, name, node);
  const { start, end } = node;
  const given = named('%given', node);
  const call = callOf(member(isClass ? given : object, name, node), [], node);
  const parameter: IR.Parameter = { start, end, name: given.name };
  if (!isClass) {
    parameter.rest = 'list';
    call.arguments.push({ value: given, spread: 'list' });
  } else if (type !== 'String' && type !== 'Object') parameter.type = { name: object };
  const [parameters, body] = [[parameter], [returning(call)]];
  return {
    kind: 'function',
    start,
    end,
    function: madeFunction(builder, builder.key(name), node, { parameters, body }),
  };
}
