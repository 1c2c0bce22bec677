import { literal, member } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Builder } from './builder.ts';
import { lastPart, scopeOf } from './symbols.ts';
import * as T from './types.ts';

/** An array stands for its address. */
export function decayed(builder: Builder, place: IR.Expression, written: T.CType | undefined): IR.Expression {
  const type = builder.typeOf(builder.typed(place, written));
  if (type.length === undefined) return place;
  // A last field of one byte is the old way to write one of any length.
  const bytes = T.isByte(type) && type.pointers === 0 && type.length > 1 ? type.length : undefined;
  return builder.typed({ kind: 'cast', start: place.start, end: place.end, value: place, address: true, bytes }, type);
}

export function memberOf(
  builder: Builder,
  object: IR.Expression,
  name: string,
  indirect: boolean,
  at: IR.Span,
): IR.Expression {
  const { symbols } = builder;
  const type = builder.typeOf(object);
  const owner = symbols.recordOf(indirect && T.isPlain(type) ? T.elementOf(type) : type);
  const found = symbols.memberOf(owner, name);
  const inPair = type.name.endsWith('pair') ? type.arguments?.[['first', 'second'].indexOf(name)] : undefined;
  const isPointer = (field: T.CType) => field.pointers > 0 && field.length === undefined;
  // The pointers in a union are one pointer.
  const shared =
    owner?.layout?.isUnion && found && isPointer(found.type)
      ? owner.layout.fields.find((field) => isPointer(field.type))
      : undefined;
  return decayed(builder, { ...member(object, shared?.name ?? name, at), indirect }, found?.type ?? inPair);
}

export function receiver(builder: Builder, at: IR.Span): IR.Name {
  const { owner } = builder.routine;
  return builder.typed({ kind: 'name', ...at, name: 'this' }, owner && { name: owner.name, pointers: 1 });
}

function classMember(builder: Builder, name: string, at: IR.Span): IR.Expression | undefined {
  const { symbols, routine, space } = builder;
  const [written, own] = [scopeOf(name), lastPart(name)];
  const owner = written ? symbols.recordOf({ name: written, scope: space, pointers: 0 }) : routine.owner;
  const found = symbols.memberOf(owner, own);
  if (!owner || !found || own === lastPart(owner.name)) return undefined;
  if (found.isStatic || !routine.owner) return builder.typed(member(builder.global(owner, at), own, at), found.type);
  if (found.isMethod && owner !== routine.owner)
    return builder.typed(member({ kind: 'super', ...at }, own, at), found.type);
  return memberOf(builder, receiver(builder, at), own, true, at);
}

/** What a name means where it is written. The type of a function is that of its result. */
export function lowerName(builder: Builder, name: string, at: IR.Span): IR.Expression {
  const { symbols, space } = builder;
  const constant = builder.constantOf(name);
  const local = builder.lookup(name);
  const own = local || !symbols.isCpp ? undefined : classMember(builder, name, at);
  if (own) return own;
  if (constant !== undefined) return builder.typed(literal(constant, at), T.NUMBER);
  if (local) return decayed(builder, { kind: 'name', ...at, name: local.local }, local.note?.type);
  const symbol = symbols.findValue(name, space);
  if (symbol) return decayed(builder, builder.global(symbol, at), symbol.type);
  return lastPart(name) === 'npos' ? literal(-1, at) : builder.outside(symbols.libraryName(name), at);
}
