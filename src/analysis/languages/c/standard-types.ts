/** C++'s smart pointers as plain ones, and its containers by name. */
import { assign, literal, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { call, isTarget } from '../shorthand.ts';
import type { Builder } from './builder.ts';
import * as T from './types.ts';

const CONTAINER = /^(?:std::)?(string|vector|list|deque|queue|stack|(?:unordered_)?(?:multi)?(?:map|set))$/;

/** Methods that give a reference to what a container holds. */
export const GIVES_ELEMENT = /^(?:at|front|back|top|value)$/;

/** Casts the receiver of a container's method or `[]` to its type, which no later stage could work out. The type has one argument if its elements own what they point to. */
export function markedReceiver(builder: Builder, callee: IR.Expression): IR.Expression {
  if (callee.kind !== 'member' && callee.kind !== 'index') return callee;
  const { object } = callee;
  const type = builder.typeOf(object);
  const name = builder.symbols.recordOf(type) ? undefined : CONTAINER.exec(type.name)?.[1];
  if (name === undefined || (callee.kind === 'index' && (!T.isPlain(type) || name === 'string'))) return callee;
  const { start, end } = object;
  const marked: IR.Cast = {
    kind: 'cast',
    start,
    end,
    value: object,
    type: {
      name: builder.outside(name, object),
      arguments: T.isUniquePointer(builder.symbols.resolved(T.elementOf(type))) ? [{}] : [],
    },
  };
  return { ...callee, object: builder.typed(marked, type) };
}

/** `items.begin(), items.end()` is only the first. */
export function withRanges(builder: Builder, values: IR.Expression[]): IR.Expression[] {
  const isCallOf = (value: IR.Expression | undefined, name: RegExp) =>
    value?.kind === 'call' && name.test(builder.textOf(value.callee));
  return isCallOf(values[0], /begin$/) && isCallOf(values[1], /end$/) ? values.toSpliced(1, 1) : values;
}

/** `make().c_str()`, whose string is gone when the statement ends. */
export function pointsIntoTemporary(builder: Builder, node: IR.Expression): boolean {
  const method = node.kind === 'call' && node.callee.kind === 'member' ? node.callee : undefined;
  const text = method?.name === 'c_str' && method.object.kind === 'cast' ? method.object.value : undefined;
  if (text?.kind !== 'call' && text?.kind !== 'binary') return false;
  const isElement = text.kind === 'call' && text.callee.kind === 'member' && GIVES_ELEMENT.test(text.callee.name);
  const type = builder.typeOf(text);
  return T.isString(type) && !isElement && (text.kind === 'binary' || !type.isReference);
}

/** Gives a `unique_ptr` another object, which destroys the one that it had. */
export function replaced(builder: Builder, pointer: IR.Target, value: IR.Expression, at: IR.Span): IR.Expression {
  const old = builder.temporary(at);
  const body = [assign(old, pointer, at, 'variable'), assign(pointer, value, at)].map((each) =>
    statementOf(each, true),
  );
  return { kind: 'sequence', ...at, body, result: call(builder.outside('operator delete', at), [old], at) };
}

/** Gives the pointer, and leaves null in its place. */
function taken(builder: Builder, pointer: IR.Target, at: IR.Span): IR.Expression {
  const held = builder.temporary(at);
  const body = [assign(held, pointer, at, 'variable'), assign(pointer, literal(null, at), at)];
  return { kind: 'sequence', ...at, body: body.map((each) => statementOf(each, true)), result: held };
}

/** `get`, `release`, `reset` and `std::move`, of a smart pointer. */
export function lowerOwnership(
  builder: Builder,
  callee: IR.Expression,
  [first]: IR.Expression[],
  at: IR.Span,
): IR.Expression | undefined {
  const isMove = callee.kind === 'name' && callee.name === 'move';
  const pointer = isMove ? first : callee.kind === 'member' && !callee.indirect ? callee.object : undefined;
  const type = pointer && builder.typeOf(pointer);
  if (pointer && type?.name.endsWith('weak_ptr') && callee.kind === 'member' && callee.name === 'lock')
    return builder.typed(call(builder.outside('weak_ptr::lock', at), [pointer], at), { ...type, name: 'shared_ptr' });
  if (!pointer || !type || !T.isSmartPointer(type) || !isTarget(pointer)) return undefined;
  const plain = T.pointerTo(T.elementOf(type));
  if (isMove) {
    // The move itself comes after the statement's other operands have been read.
    builder.pending.push(statementOf(assign(pointer, literal(null, at), at), true));
    return builder.typed({ kind: 'cast', ...at, value: pointer }, type);
  }
  const method = callee.kind === 'member' ? callee.name : '';
  if (method === 'get') return builder.typed({ kind: 'cast', ...at, value: pointer }, plain);
  if (method === 'release') return builder.typed(taken(builder, pointer, at), plain);
  if (method !== 'reset') return undefined;
  const value = first ?? literal(null, at);
  return T.isUniquePointer(type) ? replaced(builder, pointer, value, at) : assign(pointer, value, at);
}
