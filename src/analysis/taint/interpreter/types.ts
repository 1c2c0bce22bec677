import type { Span, TypeRef } from '../../ir/nodes.ts';
import { HARMLESS } from '../domain/kinds.ts';
import { newInstance, type Obj, OLD, SLOT } from '../domain/objects.ts';
import type { Taint } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { evaluate } from './expressions.ts';
import { listOfAny, newCollection } from './heap.ts';
import { classCode } from './lineage.ts';
import type { Machine } from './machine.ts';
import { libraryValue } from './sources.ts';
import { returnSummary } from './summaries.ts';

export const isHarmlessPrimitive = ({ primitive }: TypeRef): boolean =>
  primitive === 'number' || primitive === 'boolean' || primitive === 'choice';

function instanceOf(machine: Machine, type: Obj): V.Value | undefined {
  // `ReturnType<typeof f>`
  if (type.kind === 'function') return returnSummary(machine, type).value;
  if (type.kind !== 'class') return undefined;
  return V.object(newInstance(OLD, type, true, true));
}

/** What is known of a value from its declared type alone. */
export function typedValue(machine: Machine, type: TypeRef | undefined, at: Span): V.Value {
  if (type?.primitive === 'list') {
    const element = typedValue(machine, type.arguments?.[0], at);
    return element === V.UNKNOWN ? element : V.doubted(listOfAny(machine, element), V.LIKELY);
  }
  if (type?.values) {
    const map = newCollection(machine, 'map', [[SLOT.rest, typedValue(machine, type.values, at)]]);
    map.epoch = -1;
    return V.doubted(V.object(map), V.LIKELY);
  }
  if (!type?.name) return V.UNKNOWN;
  const { names, objects } = evaluate(machine, type.name);
  const instances = [
    ...names.map((name) => libraryValue(machine, machine.library.resultName(name), at)),
    ...objects.map((item) => instanceOf(machine, item)),
  ];
  return V.doubted(V.joinAll(instances) ?? V.UNKNOWN, V.LIKELY);
}

/** Untrusted data of a declared type has that type's library names, or its class's methods. */
export function withTypeOfData(machine: Machine, data: V.Value, type: TypeRef | undefined, at: Span): V.Value {
  if (!type?.name || data.objects.length > 0 || data.names.some((name) => machine.library.knows(name))) return data;
  const { names, objects } = typedValue(machine, type, at);
  const [item] = objects;
  if (item?.kind !== 'instance') return names.length > 0 ? V.altered(data, { names }) : data;
  const form = classCode(machine, item.class)?.form;
  if (form === 'enum' && machine.language.semantics.typesAreEnforced) return harmless(data);
  if (form !== 'class') return data;
  const { underlying } = classCode(machine, item.class) ?? {};
  if (underlying) return V.altered(isHarmlessPrimitive(underlying) ? harmless(data) : data, { objects });
  // The name of the call that gave it says nothing once its class is known.
  return V.altered(data, {
    names: [],
    objects: [{ ...item, slots: new Map([[SLOT.spread, { value: V.tainted(data.taints) }]]) }],
  });
}

const declaredTexts = new WeakSet<Taint>();

/** Whether its untrusted data has been held in a place whose type is text. */
export const isDeclaredText = ({ taints, objects }: V.Value): boolean =>
  objects.length === 0 && taints.every((taint) => declaredTexts.has(taint));

const harmless = (data: V.Value): V.Value =>
  V.altered(data, { taints: data.taints.map((taint) => ({ ...taint, cleared: taint.cleared | HARMLESS })) });

/** Adds what a declaration says to what is known of a value. */
export function withType(machine: Machine, value: V.Value, type: TypeRef | undefined, at: Span): V.Value {
  if (!type) return value;
  const [literal] = value.objects;
  if (literal?.kind === 'function' && type.name) literal.types ??= evaluate(machine, type.name).names;
  if (value.taints.length > 0) {
    if (!machine.language.semantics.typesAreEnforced) return value;
    if (type.primitive === 'text') for (const taint of value.taints) declaredTexts.add(taint);
    if (!isHarmlessPrimitive(type)) return withTypeOfData(machine, value, type, at);
    return harmless(value);
  }
  const isKnown = value.objects.length > 0 || value.names.some((name) => machine.library.knows(name));
  if (isKnown || (value.doubt === V.EXACT && value.constants.some(Boolean))) return value;
  const typed = typedValue(machine, type, at);
  if (typed === V.UNKNOWN) return value;
  // A variable that starts empty holds an instance by the time that it is used.
  return V.altered(typed, {
    names: [...new Set([...typed.names, ...value.names])],
    ifTrue: value.ifTrue,
    ifFalse: value.ifFalse,
  });
}
