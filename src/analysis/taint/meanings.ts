import type { Expression } from '../ir/nodes.ts';
import type { Meanings } from '../rule.ts';
import { type Obj, SLOT } from './domain/objects.ts';
import * as V from './domain/values.ts';
import { thaw } from './interpreter/freeze.ts';
import type { Machine, Observations } from './interpreter/machine.ts';

const constantIn = (value: V.Value | undefined) =>
  value && value.doubt !== V.OPEN && value.constants.length === 1 && value.objects.length === 0
    ? { value: value.constants[0] }
    : undefined;

export const newObservations = (): Observations => ({ values: new Map(), callees: new Map(), exits: new Map() });

/** Answers rules from what a machine sees. `run` is called when the first question needs it. */
export function meaningsOf(machine: Machine, run: () => void): Meanings {
  let observations: Observations | undefined;
  const seen = (): Observations => {
    if (!observations) {
      observations = machine.observations ??= newObservations();
      run();
    }
    return observations;
  };
  const valueOf = (node: Expression) => (node.kind === 'literal' ? V.constant(node.value) : seen().values.get(node));
  // The run is over and its writes are undone, so this is the last value that the slot had on any path.
  const slotOf = (item: Obj, key: string) => {
    const cell = item.slots.get(key);
    const frozen = item.frozen && Object.hasOwn(item.frozen, key) ? item.frozen[key] : undefined;
    return cell?.last ?? cell?.value ?? (frozen && thaw(machine, frozen));
  };

  return {
    namesOf: (node) => valueOf(node)?.names ?? [],
    constantOf: (node) => constantIn(valueOf(node)),
    fieldOf(node, ...path) {
      let value = valueOf(node);
      for (const key of path) {
        const [item, other] = value?.objects ?? [];
        if (!item || other || value?.doubt === V.OPEN) return 'unknown';
        // Where members are not keys, a collection keeps them behind a dot.
        value = slotOf(item, key) ?? slotOf(item, `.${key}`);
        const isOpen = item.partial || item.frozen || slotOf(item, SLOT.rest) || slotOf(item, SLOT.spread);
        if (!value) return (item.kind === 'record' || item.kind === 'map') && !isOpen ? 'absent' : 'unknown';
      }
      return constantIn(value) ?? 'unknown';
    },
    shapeOf(node) {
      const value = valueOf(node);
      if (value?.text !== undefined || typeof value?.constants[0] === 'string') return 'text';
      const [kind, other] = value && value.doubt !== V.OPEN ? new Set(value.objects.map((item) => item.kind)) : [];
      if (other) return undefined;
      if (kind === 'record') return machine.language.semantics.membersAreKeys ? undefined : 'map';
      return kind === 'list' || kind === 'map' || kind === 'regex' ? kind : undefined;
    },
    calleesOf: (call) => seen().callees.get(call) ?? [],
    neverReturns: (call) => seen().exits.get(call) ?? false,
  };
}
