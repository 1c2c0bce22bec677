import { settingsIn } from '../../index/settings-files.ts';
import type { Span } from '../../ir/nodes.ts';
import { KIND } from '../domain/kinds.ts';
import { type Collection, isCallable, isCollection, ofKind, SLOT } from '../domain/objects.ts';
import { derive } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { invoke } from '../interpreter/calls.ts';
import * as heap from '../interpreter/heap.ts';
import { harmlessFromPosition, lengthOf } from '../interpreter/lengths.ts';
import type { Machine } from '../interpreter/machine.ts';
import { readKey, readMember, removeEntry, writeIndex, writeMember } from '../interpreter/members.ts';
import { harmlessFrom, negate } from '../interpreter/operators.ts';
import type { Behaviours, Use } from './perform.ts';

type Value = V.Value;

const NOTHING: heap.Sequence = { known: [], rest: undefined };
const pair = (machine: Machine, ...known: Value[]) => heap.newList(machine, { known, rest: undefined });
const isData = (value: Value) => value.taints.length > 0 || value.objects.some(isCollection);

function exactNumber(value: Value | undefined): number | undefined {
  const number = value && V.isExactConstant(value) ? value.constants[0] : undefined;
  return typeof number === 'number' ? number : undefined;
}

/** The subject of a call that adds to it. Once untrusted data goes into an unknown variable, it is of that kind. */
export function adopted({ machine, subject, others, invocation, isFunction }: Use, kind: Collection['kind']): Value {
  const callee = invocation.node?.callee;
  const place = isFunction
    ? invocation.node?.arguments[0]?.value
    : callee?.kind === 'member'
      ? callee.object
      : undefined;
  const isUnknown = subject.objects.length === 0 && (place?.kind === 'name' || place?.kind === 'member');
  if (!isUnknown || !machine.language.semantics.typesAreEnforced) return subject;
  if (subject.taints.length === 0 && !others.some((value) => heap.carriesData(machine, value))) return subject;
  const content: [string, Value] =
    kind === 'buffer' ? [SLOT.text, V.tainted(subject.taints)] : [SLOT.rest, heap.partsOf(subject)];
  const made = V.altered(V.doubted(V.object(heap.newCollection(machine, kind, [content])), V.LIKELY), {
    names: subject.names,
  });
  invocation.assignTo?.(isFunction ? 0 : 'receiver', made);
  return made;
}

/** Changes each list that the subject may be. `undefined` when it is no list. */
function changeLists({ machine, subject }: Use, change: (list: Collection) => void): Value | undefined {
  const lists = ofKind(subject, 'list');
  const [only] = lists;
  if (only && lists.length === 1) change(only);
  else if (only) machine.state.either(lists.map((list) => () => change(list)));
  return only && V.UNKNOWN;
}

const elements = (machine: Machine, list: Collection) => heap.sequenceOf(machine, V.object(list));
const shuffled = (sequence: heap.Sequence): heap.Sequence => ({ known: [], rest: heap.anyOf(sequence) });

export function slice(machine: Machine, value: Value, from: Value | undefined, to: Value | undefined, at: Span): Value {
  if (ofKind(value, 'list').length === 0) {
    const mask = harmlessFromPosition(value, from);
    return V.tainted(
      value.taints.map((taint) => derive(taint, `@${at.end}`, { shape: taint.shape, cleared: taint.cleared | mask })),
    );
  }
  const { known, rest } = heap.sequenceOf(machine, value);
  const [start, end] = [from ? exactNumber(from) : 0, to ? exactNumber(to) : Infinity];
  if (start === undefined || end === undefined || (rest && (start < 0 || end < 0)))
    return heap.newList(machine, shuffled({ known, rest }));
  return heap.newList(machine, { known: known.slice(start, end), rest: end > known.length ? rest : undefined });
}

/** Removes what is under a key, or at an index, by default the last, and gives it. */
export function removeAt(machine: Machine, owner: Value, key: Value | undefined): Value | undefined {
  if (!owner.objects.some(isCollection) && ofKind(owner, 'instance').length === 0) return undefined;
  const removed = readKey(machine, owner, key ?? V.constant(-1), { start: 0, end: 0 });
  const [list] = owner.objects.length === 1 ? ofKind(owner, 'list') : [];
  if (list) {
    const sequence = elements(machine, list);
    const index = key ? exactNumber(key) : -1;
    const isKnown = index !== undefined && (index >= 0 || !sequence.rest);
    heap.replaceElements(
      machine,
      list,
      isKnown ? { ...sequence, known: sequence.known.toSpliced(index, 1) } : shuffled(sequence),
    );
  } else if (key) removeEntry(machine, owner, key);
  return removed;
}

function fillMap(machine: Machine, map: Collection, source: Value): void {
  if (ofKind(source, 'list').length === 0) return heap.copyEntries(machine, map, source);
  const { known, rest } = heap.sequenceOf(machine, source);
  for (const entry of rest ? [...known, rest] : known) {
    const part = (position: number) => readKey(machine, entry, V.constant(position), { start: 0, end: 0 });
    heap.writeEntry(machine, map, entry === rest ? V.doubted(part(0), V.OPEN) : part(0), part(1));
  }
  return undefined;
}

function extend(given: Use): Value | undefined {
  const use = { ...given, subject: adopted(given, ofKind(given.others[0], 'list').length > 0 ? 'list' : 'map') };
  const { machine, subject, others, invocation } = use;
  if (subject.objects.length === 0) return undefined;
  changeLists(use, (list) => {
    const added = others.map((other) => heap.sequenceOf(machine, other));
    heap.replaceElements(machine, list, added.reduce(heap.concatenate, elements(machine, list)));
  });
  for (const target of subject.objects.filter(({ kind }) => kind !== 'list')) {
    for (const other of others) heap.copyEntries(machine, target, other);
    for (const [name, value] of invocation.named ?? []) heap.writeSlot(machine, target, name, value);
  }
  return subject;
}

const view =
  (part: 'keys' | 'values' | 'entries') =>
  ({ machine, subject }: Use) =>
    isData(subject) || ofKind(subject, 'instance').length > 0
      ? heap.newList(machine, heap.sequenceOf(machine, subject, part))
      : undefined;

const half =
  (position: number) =>
  ({ machine, subject, others, invocation }: Use) =>
    others.length === 0 && ofKind(subject, 'list').length > 0
      ? readKey(machine, subject, V.constant(position), invocation)
      : undefined;

const end =
  (position: 0 | -1) =>
  ({ machine, subject }: Use) => {
    if (!isData(subject)) return undefined;
    const { known, rest } = heap.sequenceOf(machine, subject);
    const isInOrder =
      subject.objects.every((item) => item.kind === 'list' && !item.unordered) && (position === 0 || !rest);
    return V.doubted(
      (isInOrder ? known.at(position) : undefined) ?? heap.anyOf({ known, rest }) ?? V.UNKNOWN,
      V.LIKELY,
    );
  };

/** A key may be an empty struct, which is known by its type. */
const keptUnder = (key: Value | undefined) => V.keyOf(key) ?? ofKind(key, 'instance')[0]?.class.name;

export const collectionBehaviours = {
  'new-list': ({
    machine,
    invocation: {
      positional: [source],
    },
  }) => heap.newList(machine, source ? heap.sequenceOf(machine, source) : NOTHING),
  'new-map'({
    machine,
    invocation: {
      positional: [source],
      named,
      construct,
    },
  }) {
    const map = heap.newCollection(machine, construct ? 'map' : 'record', named);
    if (source) fillMap(machine, map, source);
    return V.object(map);
  },
  'settings-file'({ machine, invocation }) {
    const entries = settingsIn(machine.program, V.keyOf(invocation.positional[0]) ?? '', machine.frame.path);
    const slots = entries?.map(([key, text]): [string, Value] => [key, text === null ? V.UNKNOWN : V.constant(text)]);
    return slots && V.object(heap.newCollection(machine, 'map', slots));
  },
  'list-of': ({ machine, invocation }) =>
    heap.newList(machine, { known: invocation.positional, rest: invocation.extra }),
  'map-of'({ machine, invocation: { positional } }) {
    const map = heap.newCollection(machine, 'map');
    for (const [position, value] of positional.entries())
      if (position % 2 === 1) heap.writeEntry(machine, map, positional[position - 1] ?? V.UNKNOWN, value);
    return V.object(map);
  },
  insert(given) {
    const {
      machine,
      others: [index, value],
    } = given;
    if (!index || !value) return undefined;
    return changeLists({ ...given, subject: adopted(given, 'list') }, (list) => {
      const [{ known, rest }, position] = [elements(machine, list), exactNumber(index)];
      const isKnown = position !== undefined && position >= 0 && (position <= known.length || !rest);
      const longer = isKnown
        ? { known: known.toSpliced(position, 0, value), rest }
        : shuffled({ known: [...known, value], rest });
      heap.replaceElements(machine, list, longer);
    });
  },
  element({ machine, subject, others: [fallback], invocation: { start, end } }) {
    if (!isData(subject)) return undefined;
    const otherwise = fallback?.objects.some(isCallable)
      ? machine.state.maybe(() => invoke(machine, fallback, { start, end, positional: [] }))
      : fallback;
    return V.doubted(V.joinAll([heap.anyOf(heap.sequenceOf(machine, subject)), otherwise]) ?? V.UNKNOWN, V.LIKELY);
  },
  'first-element': end(0),
  'last-element': end(-1),
  'set-absent'(use): Value | undefined {
    const {
      machine,
      subject,
      others: [key],
      invocation,
    } = use;
    const isThere =
      key &&
      subject.doubt === V.EXACT &&
      (heap.certainlyHolds(machine, subject, key) || readKey(machine, subject, key, invocation).doubt === V.EXACT);
    return isThere ? V.constant(false) : collectionBehaviours.set(use) && V.UNKNOWN;
  },
  first: half(0),
  second: half(1),
  append(given) {
    const use = given.isFunction ? given : { ...given, subject: adopted(given, 'list') };
    const { machine, others, invocation, isFunction, subject } = use;
    const changed = changeLists(use, (list) => {
      for (const value of others) heap.append(machine, list, value);
      if (invocation.extra)
        heap.replaceElements(
          machine,
          list,
          heap.concatenate(elements(machine, list), { known: [], rest: invocation.extra }),
        );
    });
    // As a function it gives the longer list, even when nothing was known of the shorter.
    if (!isFunction) return changed;
    return changed
      ? subject
      : heap.listOfAny(machine, V.joinAll([heap.elementOf(machine, subject), ...others, invocation.extra]));
  },
  prepend: (use) =>
    changeLists(use, (list) => {
      const longer = heap.concatenate({ known: use.others, rest: undefined }, elements(use.machine, list));
      heap.replaceElements(use.machine, list, use.others.length === 1 ? longer : shuffled(longer));
    }),
  extend,
  concat({ machine, subject, others }) {
    if (ofKind(subject, 'list').length === 0) return undefined;
    const spread = (value: Value) =>
      ofKind(value, 'list').length > 0 ? heap.sequenceOf(machine, value) : { known: [], rest: value };
    return heap.newList(machine, [subject, ...others].map(spread).reduce(heap.concatenate));
  },
  get({ machine, subject, others: [key, fallback], invocation, isFunction }) {
    const name = V.keyOf(key);
    const isAttribute = isFunction && name !== undefined && !subject.objects.some(isCollection);
    if (!key || (!isAttribute && !isData(subject) && !isFunction)) return undefined;
    const found = isAttribute
      ? readMember(machine, subject, name, invocation)
      : readKey(machine, subject, key, invocation);
    const otherwise = fallback ?? invocation.named?.get('default');
    const isCertain = found.doubt === V.EXACT && !found.constants.includes(undefined);
    return otherwise && !isCertain ? V.join(found, otherwise) : found;
  },
  set(use) {
    const {
      machine,
      others: [key, value],
      invocation,
      isFunction,
    } = use;
    const subject = value && !isFunction ? adopted(use, 'map') : use.subject;
    if (!key || !value || (!isFunction && !subject.objects.some(isCollection))) return undefined;
    const name = isFunction && !subject.objects.some(isCollection) ? V.keyOf(key) : undefined;
    if (name === undefined) writeIndex(machine, subject, key, value, invocation);
    else writeMember(machine, subject, name, value, invocation);
    // `setdefault` gives the value; JavaScript's `set` gives the map.
    return machine.language.semantics.membersAreKeys ? subject : value;
  },
  keep({ machine, subject, others: [key, value], invocation }) {
    const name = keptUnder(key);
    if (name !== undefined && value) writeMember(machine, subject, `:${name}`, value, invocation);
    return V.UNKNOWN;
  },
  recall: ({ machine, subject, others: [key], invocation }) =>
    readMember(machine, subject, `:${keptUnder(key)}`, invocation),
  remove({ machine, subject, others: [key], isFunction, invocation }) {
    if (subject.taints.length > 0 && key) return readKey(machine, subject, key, invocation);
    return isFunction || subject.objects.some(isCollection) ? removeAt(machine, subject, key) : undefined;
  },
  'remove-first': ({ machine, subject }) =>
    ofKind(subject, 'list').length > 0 ? removeAt(machine, subject, V.constant(0)) : undefined,
  'remove-value'(use) {
    const {
      machine,
      others: [value],
    } = use;
    const isSame = (element: Value) =>
      element === value ||
      (element.taints.length > 0 && element.taints[0]?.id === value?.taints[0]?.id) ||
      (V.keyOf(element) ?? NaN) === V.keyOf(value);
    return changeLists(use, (list) => {
      const { known, rest } = elements(machine, list);
      const position = known.findIndex(isSame);
      heap.replaceElements(
        machine,
        list,
        position < 0 ? shuffled({ known, rest }) : { known: known.toSpliced(position, 1), rest },
      );
    });
  },
  'remove-any'(use): Value | undefined {
    const [given] = use.others;
    if (!given) return collectionBehaviours['remove-first'](use);
    const isValue =
      given.objects.length > 0 ||
      given.taints.some((taint) => !(taint.cleared & KIND.sql)) ||
      typeof given.constants[0] === 'string';
    return (isValue ? collectionBehaviours['remove-value'](use) : undefined) ?? collectionBehaviours.remove(use);
  },
  'is-empty'({ machine, subject, invocation }) {
    const [list] = subject.objects.length === 1 ? ofKind(subject, 'list') : [];
    const size = list && heap.readSlot(machine, list, SLOT.size);
    return size && negate(machine, V.doubted(size, subject.doubt), invocation);
  },
  clear({ machine, subject, invocation, isFunction }) {
    // With a range, the rest stays.
    if (isFunction) return (invocation.positional.length === 1 && invocation.assignTo?.(0, V.UNKNOWN), V.UNKNOWN);
    const [buffer] = subject.objects.length === 1 ? ofKind(subject, 'buffer') : [];
    if (buffer) return (heap.writeSlot(machine, buffer, SLOT.text, V.constant('')), subject);
    const [only] = subject.objects.length === 1 ? subject.objects.filter(isCollection) : [];
    if (only) heap.replaceElements(machine, only, NOTHING);
    return only && V.UNKNOWN;
  },
  keys: view('keys'),
  values: view('values'),
  entries: view('entries'),
  slice: ({ machine, subject, others: [from, to], invocation }) =>
    isData(subject) ? slice(machine, subject, from, to, invocation) : undefined,
  substring: ({ machine, subject, others: [from], invocation }) =>
    harmlessFromPosition(subject, from) ? slice(machine, subject, from, undefined, invocation) : undefined,
  reorder(use) {
    const { machine, subject, isFunction } = use;
    if (isFunction) return heap.newList(machine, shuffled(heap.sequenceOf(machine, subject)));
    return (
      changeLists(use, (list) => heap.replaceElements(machine, list, shuffled(elements(machine, list)))) && subject
    );
  },
  size({ machine, subject, invocation }) {
    const [list] = subject.objects.length === 1 && subject.doubt === V.EXACT ? ofKind(subject, 'list') : [];
    const length = machine.hasData ? lengthOf(machine, subject, invocation) : undefined;
    return (list && heap.readSlot(machine, list, SLOT.size)) ?? length ?? harmlessFrom(machine, [subject], invocation);
  },
  next({ machine, subject, isFunction }) {
    if (ofKind(subject, 'list').length === 0) return isFunction ? heap.elementOf(machine, subject) : undefined;
    const value = V.doubted(removeAt(machine, subject, V.constant(0)) ?? V.UNKNOWN, V.LIKELY);
    return machine.language.semantics.membersAreKeys
      ? V.object(heap.newCollection(machine, 'record', [['value', value]]))
      : value;
  },
  enumerate({ machine, subject }) {
    const { known, rest } = heap.sequenceOf(machine, subject);
    return heap.newList(machine, {
      known: known.map((value) => pair(machine, V.UNKNOWN, value)),
      rest: rest && pair(machine, V.UNKNOWN, rest),
    });
  },
  zip: ({ machine, invocation }) =>
    heap.listOfAny(machine, pair(machine, ...invocation.positional.map((list) => heap.elementOf(machine, list)))),
} satisfies Behaviours;
