import type { Cast } from '../../ir/nodes.ts';
import { type Invocation, isCollection, type Obj, ofKind, SLOT } from '../domain/objects.ts';
import { HARMLESS } from '../domain/kinds.ts';
import { mergeTaints, type Taint, withShape } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { addToSlot, copyEntries, partsOf, readSlot, writeSlot } from './heap.ts';
import { classCode } from './lineage.ts';
import type { Machine } from './machine.ts';
import { shapeOfClass } from './shapes.ts';

type Value = V.Value;

/** One of the several results of a call. */
export function resultOf(machine: Machine, value: Value, { position, isError }: Required<Cast>['result']): Value {
  const isResults = (item: Obj) => item.kind === 'list' && readSlot(machine, item, SLOT.results) !== undefined;
  const lists = value.objects.filter(isResults);
  const listed = lists.map((list) => readSlot(machine, list, String(position)) ?? V.UNKNOWN);
  const objects = value.objects.filter((item) => !lists.includes(item));
  if (lists.length > 0 && objects.length + value.taints.length + value.names.length === 0) {
    return V.doubted(V.joinAll(listed) ?? V.UNKNOWN, value.doubt);
  }
  const own = isError
    ? V.altered(V.UNKNOWN, { ifFalse: value.ifFalse })
    : V.doubted(V.altered(value, { objects }), position > 0 ? V.OPEN : V.EXACT);
  return V.joinAll([...listed, own]) ?? own;
}

/** Decodes data into an argument. An object is filled in place, with what its fields' types admit. */
export function fill(machine: Machine, invocation: Invocation, position: number, taints: readonly Taint[]): void {
  const target = invocation.positional[position] ?? V.UNKNOWN;
  const holders = [
    ...ofKind(target, 'instance').filter((item) => !classCode(machine, item.class)?.underlying),
    ...target.objects.filter(isCollection),
  ];
  for (const item of holders) {
    const shape = item.kind === 'instance' ? shapeOfClass(machine, item.class, true) : undefined;
    const data = V.tainted(shape ? taints.map((taint) => withShape(taint, shape)) : taints);
    if (item.kind === 'list') {
      addToSlot(machine, item, SLOT.rest, partsOf(data));
      writeSlot(machine, item, SLOT.size, V.UNKNOWN);
    } else copyEntries(machine, item, data);
  }
  if (holders.length > 0) return;
  const [start] = target.constants;
  const isText = typeof start === 'string';
  const cleared = typeof start === 'number' || typeof start === 'boolean' ? HARMLESS : 0;
  const stored = taints.map((taint) => ({
    ...taint,
    cleared: taint.cleared | cleared,
    form: isText ? undefined : taint.form,
  }));
  invocation.assignTo?.(
    position,
    V.altered(V.tainted(mergeTaints(target.taints, stored)), { objects: target.objects }),
  );
}

/** Code that is not followed may have written to the `out` arguments. Each is still the kind of thing that it was. */
export function overwriteOuts(invocation: Invocation, taints: readonly Taint[] = []): void {
  for (const position of invocation.outs ?? []) {
    const { objects, names } = invocation.positional[position] ?? V.UNKNOWN;
    invocation.assignTo?.(position, V.altered(V.tainted(taints), { objects, names }));
  }
}
