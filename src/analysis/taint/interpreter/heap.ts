import type { Span } from '../../ir/nodes.ts';
import { freeVariables } from '../../ir/variables.ts';
import {
  type Cell,
  type ClassObj,
  type Collection,
  type FunctionObj,
  isCollection,
  isKey,
  type Obj,
  SLOT,
} from '../domain/objects.ts';
import { type Checks, mergeTaints, partOf, type Taint } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { holdsData, thaw } from './freeze.ts';
import type { Machine } from './machine.ts';
import { libraryValue } from './sources.ts';

type Value = V.Value;

/** Longer lists are not followed element by element. */
const MOST_ELEMENTS = 32;
const SEARCH_DEPTH = 8;

export const isCurrent = (machine: Machine, item: Obj): boolean => item.epoch === machine.epoch;

/** Code that is not followed has been given the value, and may change it. */
export function letEscape(value: Value | undefined): void {
  for (const item of value?.objects ?? []) item.epoch = -1;
}

function cellOf(machine: Machine, item: Obj, key: string): Cell | undefined {
  let cell = item.slots.get(key);
  const frozen = !cell && item.frozen && Object.hasOwn(item.frozen, key) ? item.frozen[key] : undefined;
  if (frozen) item.slots.set(key, (cell = { value: thaw(machine, frozen) }));
  return cell;
}

export function readSlot(machine: Machine, item: Obj, key: string): Value | undefined {
  const value = cellOf(machine, item, key)?.value;
  return value && V.settled(isCurrent(machine, item) ? value : V.doubted(value, V.LIKELY), machine.state.checks);
}

export function writeSlot(machine: Machine, item: Obj, key: string, value: Value | undefined): void {
  let cell = cellOf(machine, item, key);
  if (!cell) item.slots.set(key, (cell = { value: undefined }));
  cell.born = item.born;
  machine.state.write(cell, value);
}

export function addToSlot(machine: Machine, item: Obj, key: string, value: Value): void {
  const old = readSlot(machine, item, key);
  writeSlot(machine, item, key, old ? V.join(old, value) : V.doubted(value, V.LIKELY));
}

export function slotsOf(machine: Machine, item: Obj): [key: string, value: Value][] {
  const keys = item.frozen ? new Set([...Object.keys(item.frozen), ...item.slots.keys()]) : item.slots.keys();
  const slots: [string, Value][] = [];
  for (const key of keys) {
    const value = readSlot(machine, item, key);
    if (value) slots.push([key, value]);
  }
  return slots;
}

export function newCollection(
  machine: Machine,
  kind: Collection['kind'],
  slots: Iterable<[string, Value]> = [],
): Collection {
  const item: Collection = { kind, slots: new Map(), epoch: machine.epoch, born: machine.state.clock };
  for (const [key, value] of slots) item.slots.set(key, { value });
  return item;
}

/** A buffer as the text that it holds. Any other value as it is. */
export function asText(machine: Machine, value: Value): Value {
  if (!value.objects.some(({ kind }) => kind === 'buffer')) return value;
  const contents = value.objects.map((item) =>
    item.kind === 'buffer' ? readSlot(machine, item, SLOT.text) : V.object(item),
  );
  const others = value.taints.length > 0 ? V.tainted(value.taints) : undefined;
  return V.doubted(V.joinAll([...contents, others]) ?? V.UNKNOWN, value.doubt === V.EXACT ? V.EXACT : V.LIKELY);
}

/** Elements in order where that is known, and whatever else there may be. */
export interface Sequence {
  known: Value[];
  rest: Value | undefined;
}

export const anyOf = ({ known, rest }: Sequence): Value | undefined => V.joinAll([...known, rest]);

export function newList(machine: Machine, sequence: Sequence): Value {
  const known = sequence.known.slice(0, MOST_ELEMENTS);
  const rest = anyOf({ known: sequence.known.slice(MOST_ELEMENTS), rest: sequence.rest });
  const list = newCollection(
    machine,
    'list',
    known.map((value, position) => [String(position), value]),
  );
  list.slots.set(SLOT.size, { value: rest ? V.UNKNOWN : V.constant(known.length) });
  if (rest) list.slots.set(SLOT.rest, { value: rest });
  return V.object(list);
}

export const listOfAny = (machine: Machine, element: Value | undefined): Value =>
  newList(machine, { known: [], rest: element ?? V.UNKNOWN });

export function sizeOf(machine: Machine, list: Obj): number | undefined {
  const size = readSlot(machine, list, SLOT.size);
  return size && V.isExactConstant(size) ? Number(size.constants[0]) : undefined;
}

/** A list of what failed a test: when it is empty, `ifEmpty` has been checked. */
export function listOfFailures(machine: Machine, element: Value | undefined, ifEmpty: Checks | undefined): Value {
  const list = listOfAny(machine, element);
  list.objects[0]?.slots.set(SLOT.size, { value: V.altered(V.UNKNOWN, { ifFalse: ifEmpty }) });
  return list;
}

/** The value as a condition, for a language in which an empty list is false. */
export function asCondition(machine: Machine, value: Value): Value {
  const [list, other] = value.objects;
  if (list?.kind !== 'list' || other || machine.language.semantics.membersAreKeys) return value;
  return V.altered(value, { ifFalse: value.ifFalse ?? readSlot(machine, list, SLOT.size)?.ifFalse });
}

export function replaceElements(machine: Machine, list: Obj, { known, rest }: Sequence): void {
  for (const [key] of slotsOf(machine, list)) writeSlot(machine, list, key, undefined);
  for (const [position, value] of known.entries()) writeSlot(machine, list, String(position), value);
  writeSlot(machine, list, SLOT.rest, rest);
  writeSlot(machine, list, SLOT.size, rest ? V.UNKNOWN : V.constant(known.length));
}

export function append(machine: Machine, list: Collection, value: Value): void {
  const size = list.unordered ? undefined : sizeOf(machine, list);
  const fits = size !== undefined && size < MOST_ELEMENTS;
  if (fits) writeSlot(machine, list, String(size), value);
  else addToSlot(machine, list, SLOT.rest, value);
  writeSlot(machine, list, SLOT.size, fits ? V.constant(size + 1) : V.altered(V.UNKNOWN, { truth: true }));
}

export function concatenate(a: Sequence, b: Sequence): Sequence {
  if (a.rest) return { known: a.known, rest: V.joinAll([a.rest, anyOf(b)]) };
  return { known: [...a.known, ...b.known], rest: b.rest };
}

export const partsOf = (value: Value, key?: string): Value =>
  V.tainted(value.taints.map((taint) => partOf(taint, key)));

function sequenceIn(machine: Machine, item: Obj, part: 'keys' | 'values' | 'entries'): Sequence {
  const slot = (key: string) => readSlot(machine, item, key);
  const slots = slotsOf(machine, item).filter(([key]) => isKey(key));
  const spread = slot(SLOT.spread);
  const isWhole = isCurrent(machine, item) && (item.kind !== 'list' || sizeOf(machine, item) !== undefined);
  const unknown = isWhole ? undefined : V.UNKNOWN;
  const otherValues = V.joinAll([slot(SLOT.rest), spread && partsOf(spread), unknown]);
  const otherKeys =
    otherValues && (V.joinAll([slot(SLOT.keys), spread && partsOf(spread, SLOT.keys), V.UNKNOWN]) ?? V.UNKNOWN);
  const pick = (key: Value, value: Value) =>
    part === 'entries' ? newList(machine, { known: [key, value], rest: undefined }) : part === 'keys' ? key : value;
  if (item.kind === 'list') slots.sort(([a], [b]) => Number(a) - Number(b));
  return {
    known: slots.map(([key, value]) => pick(V.constant(item.kind === 'list' ? Number(key) : key), value)),
    rest: otherKeys && otherValues && pick(otherKeys, otherValues),
  };
}

/** The keys, values or entries of anything. Without `part`, what a loop over it gives. */
export function sequenceOf(
  machine: Machine,
  value: Value,
  part?: 'keys' | 'values' | 'entries',
  at: Span = { start: 0, end: 0 },
): Sequence {
  const { mappingsYield } = machine.language.semantics;
  const sequences = value.objects
    .filter((item) => isCollection(item) || (part && item.kind === 'instance'))
    .map((item) => sequenceIn(machine, item, part ?? (item.kind === 'list' ? 'values' : mappingsYield)));
  const [only] = sequences;
  if (only && value.objects.length === 1 && value.doubt !== V.OPEN) {
    return value.doubt === V.EXACT ? only : { known: only.known, rest: only.rest ?? V.UNKNOWN };
  }
  const [keys, values] = [partsOf(value, SLOT.keys), partsOf(value)];
  const pair = () => newList(machine, { known: [keys, values], rest: undefined });
  const opaque = part === 'keys' ? keys : part === 'entries' && value.taints.length > 0 ? pair() : values;
  const indexed = part
    ? []
    : value.names
        .map((name) => machine.library.canonical(`${name}[]`) ?? '')
        .filter((name) => machine.library.knows(name));
  const elements = [...sequences.map(anyOf), ...indexed.map((name) => libraryValue(machine, name, at))];
  return { known: [], rest: V.joinAll([...elements, V.settled(opaque, machine.state.checks)]) };
}

export const elementOf = (machine: Machine, value: Value): Value => anyOf(sequenceOf(machine, value)) ?? V.UNKNOWN;

/** What a collection holds under a key, or under any key. */
export function readEntry(machine: Machine, item: Obj, given: string | undefined): Value | undefined {
  if (given === undefined) return anyOf(sequenceIn(machine, item, 'values'));
  let key = given;
  if (item.kind === 'list' && key.startsWith('-')) {
    const size = sizeOf(machine, item);
    if (size === undefined) return readEntry(machine, item, undefined);
    key = String(size + Number(key));
  }
  const [own, rest] = [readSlot(machine, item, key), readSlot(machine, item, SLOT.rest)];
  // What is added to a list goes after its known elements.
  if (own) return rest && item.kind !== 'list' ? V.join(own, rest) : own;
  const spread = readSlot(machine, item, SLOT.spread);
  return V.joinAll([rest, spread && V.settled(partsOf(spread, key), machine.state.checks)]);
}

const keysByToken = new WeakMap<Value, Value>();

/** Whether this very value, which is untrusted, has been made a key or an element of the collection on every path. */
export function certainlyHolds(machine: Machine, collection: Value, wanted: Value): boolean {
  const [item, other] = collection.objects;
  if (!item || other || collection.doubt !== V.EXACT || wanted.taints.length === 0) return false;
  if (item.kind !== 'list') return keysByToken.get(readSlot(machine, item, SLOT.lastKey) ?? V.UNKNOWN) === wanted;
  return sizeOf(machine, item) !== undefined && slotsOf(machine, item).some(([, element]) => element === wanted);
}

function addKey(machine: Machine, item: Obj, key: Value, isCertain: boolean): void {
  addToSlot(machine, item, SLOT.keys, key);
  if (!isCertain || item.kind !== 'map') return;
  // Doubt makes a copy of the token, which then stands for nothing.
  const token = V.constant(true);
  keysByToken.set(token, key);
  writeSlot(machine, item, SLOT.lastKey, token);
}

export function writeEntry(machine: Machine, item: Obj, key: Value, value: Value, isOnlyTarget = true): void {
  const known = key.doubt === V.EXACT ? V.keyOf(key) : undefined;
  if (known === undefined || (item.kind === 'list' && known.startsWith('-'))) {
    for (const [slot] of item.kind === 'list' ? slotsOf(machine, item) : []) {
      if (isKey(slot)) addToSlot(machine, item, slot, value);
    }
    addToSlot(machine, item, SLOT.rest, value);
    if (key.taints.length > 0) addKey(machine, item, key, isOnlyTarget);
  } else if (isOnlyTarget) writeSlot(machine, item, known, value);
  else addToSlot(machine, item, known, value);
  const size = item.kind === 'list' ? sizeOf(machine, item) : undefined;
  if (size !== undefined && !(Number(known) < size)) writeSlot(machine, item, SLOT.size, V.UNKNOWN);
}

/** Copies the entries of `source` over those of `target`, as a spread does. */
export function copyEntries(machine: Machine, target: Obj, source: Value): void {
  const isCertain = source.objects.length === 1 && source.doubt === V.EXACT && source.constants.length === 0;
  if (source.taints.length > 0) {
    for (const [key] of slotsOf(machine, target)) if (isKey(key)) addToSlot(machine, target, key, partsOf(source, key));
    addToSlot(machine, target, SLOT.spread, V.tainted(source.taints));
  }
  if (!isCertain || source.objects.some((item) => !isCurrent(machine, item)))
    Object.assign(target, { epoch: -1, partial: true });
  for (const item of source.objects) {
    for (const [key, value] of slotsOf(machine, item)) {
      if (key !== SLOT.size) (isCertain && isKey(key) ? writeSlot : addToSlot)(machine, target, key, value);
    }
  }
}

function capturedBy(item: FunctionObj | ClassObj): Value[] {
  const captured = item.kind === 'function' && item.self ? [item.self] : [];
  const used = item.kind === 'function' && item.scope && item.code ? freeVariables(item.code) : undefined;
  for (let scope = item.scope; scope; scope = scope.parent) {
    for (const name of used ?? scope.cells.keys()) {
      const value = scope.cells.get(name)?.value;
      if (value) captured.push(value);
    }
  }
  return captured;
}

/** Calls `visit` on the value and on all that is inside it, until it returns true. */
function search(
  machine: Machine,
  value: Value,
  visit: (value: Value) => boolean,
  intoClosures: boolean,
  except?: string[],
): boolean {
  const seen = new Set<object>();
  const inCells = (cells: Map<string, Cell>, depth: number) => {
    if (seen.has(cells)) return false;
    seen.add(cells);
    for (const [key, cell] of cells)
      if (cell.value && !except?.includes(key) && enter(cell.value, depth + 1)) return true;
    return false;
  };
  const inObject = (item: Obj, depth: number): boolean => {
    if (item.frozen && holdsData(item.frozen)) slotsOf(machine, item);
    if (inCells(item.slots, depth)) return true;
    if (!intoClosures || (item.kind !== 'function' && item.kind !== 'class') || seen.has(item)) return false;
    seen.add(item);
    return capturedBy(item).some((captured) => enter(captured, depth + 3));
  };
  const enter = (inner: Value, depth: number): boolean =>
    visit(inner) || (depth < SEARCH_DEPTH && inner.objects.some((item) => inObject(item, depth)));
  return enter(value, 0);
}

export function deepTaints(machine: Machine, value: Value, except?: string[]): readonly Taint[] {
  if (value.objects.length === 0 || !machine.hasData) return value.taints;
  let taints: readonly Taint[] = [];
  const collect = (inner: Value) => {
    taints = mergeTaints(taints, V.settled(inner, machine.state.checks).taints);
    return false;
  };
  search(machine, value, collect, false, except);
  return taints;
}

/** Whether code that is given the value could get at untrusted data through it. */
export function carriesData(machine: Machine, value: Value | undefined): boolean {
  if (!value || !machine.hasData) return false;
  const isData = ({ taints, names }: Value) =>
    taints.some((taint) => machine.isHarmful(taint)) || names.some((name) => machine.library.leadsToSource(name));
  return value.objects.length === 0 ? isData(value) : search(machine, value, isData, true);
}
