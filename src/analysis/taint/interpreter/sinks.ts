import type { Span } from '../../ir/nodes.ts';
import { listOf } from '../../models/library.ts';
import type {
  Arguments,
  Condition,
  Conditional,
  HandlerModel,
  MarkModel,
  SinkKind,
  SinkModel,
} from '../../models/model.ts';
import { EVERYTHING, KIND } from '../domain/kinds.ts';
import { type Invocation, isCollection, ofKind } from '../domain/objects.ts';
import { clearedBy, type Taint } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { argumentsOf } from './calls.ts';
import { asText, deepTaints, partsOf, readEntry, slotsOf } from './heap.ts';
import type { Machine } from './machine.ts';

type Value = V.Value;

export function selectArguments(invocation: Invocation, selectors: Arguments): Value[] {
  return listOf(selectors).flatMap((selector) => {
    if (typeof selector === 'number') return invocation.positional[selector] ?? invocation.extra ?? [];
    if (selector === '*') return argumentsOf(invocation);
    return (selector === 'receiver' ? invocation.receiver : invocation.named?.get(selector)) ?? [];
  });
}

export function selectField(machine: Machine, value: Value, path: string): Value | undefined {
  return path.split('.').reduce<Value | undefined>((owner, key) => {
    const inObjects = owner?.objects.map((item) => {
      if (key === '*') return readEntry(machine, item, undefined);
      const written = slotsOf(machine, item).find(([name]) => name.toLowerCase() === key.toLowerCase());
      return readEntry(machine, item, written?.[0] ?? key);
    });
    return owner && V.joinAll([...(inObjects ?? []), owner.taints.length > 0 ? partsOf(owner, key) : undefined]);
  }, value);
}

const markId = (mark: string) => `\0mark ${mark}`;

function holds(machine: Machine, condition: Condition, invocation: Invocation): boolean {
  const { argument, field, is, text, mark } = condition;
  if (mark !== undefined && !machine.state.checks.has(markId(mark))) return false;
  if (argument === undefined && field === undefined && is === undefined && text === undefined) return true;
  const { extra: _, ...written } = invocation;
  return selectArguments(written, argument ?? 0).some((whole) => {
    const value = field === undefined ? whole : selectField(machine, whole, field);
    if (!value) return false;
    const texts = () => [
      V.textOf(asText(machine, value)),
      ...value.constants.filter((item) => typeof item === 'string'),
    ];
    if (text !== undefined && !texts().some((each) => machine.library.regex(text, 'i').test(each))) return false;
    const isOne = (wanted: string | number | boolean | null) =>
      value.constants.includes(wanted) || value.names.includes(String(wanted));
    return is === undefined || listOf(is).some(isOne);
  });
}

export const applies = (machine: Machine, { when, unless }: Conditional, invocation: Invocation): boolean =>
  listOf(when).every((condition) => holds(machine, condition, invocation)) &&
  !listOf(unless).some((condition) => holds(machine, condition, invocation));

export function setMarks(machine: Machine, marks: MarkModel[], invocation: Invocation): void {
  for (const model of marks) {
    if (!applies(machine, model, invocation)) continue;
    const { mark, becomes } = model;
    if (mark !== undefined) machine.state.assume(new Map([[markId(mark), EVERYTHING]]));
    if (becomes !== undefined && invocation.receiver)
      invocation.assignTo?.('receiver', V.altered(invocation.receiver, { names: [becomes] }));
  }
}

function report(machine: Machine, kind: SinkKind, taints: readonly Taint[], at: Span, judgedAs = kind): void {
  const { frame, state, entry } = machine;
  const taint = taints.find((candidate) => !(clearedBy(state.checks, candidate) & KIND[judgedAs]));
  if (!taint) return;
  const sink = { path: frame.path, offset: at.start, end: at.end };
  machine.flows.push({ kind, sink, calls: frame.calls, taint, entry: entry.ref, guessed: entry.guessed });
}

/** An object of untrusted values is not text: a response sends it as JSON. */
const textTaints = (value: Value) => value.taints.filter(({ form }) => form !== 'container');

/** Only what the code itself puts in that field. An untrusted object may have any field, but is not meant to. */
function writtenField(machine: Machine, value: Value, path: string): Value | undefined {
  return path.split('.').reduce<Value | undefined>((owner, key) => {
    const slots = owner?.objects.flatMap((item) => slotsOf(machine, item)) ?? [];
    return V.joinAll(slots.filter(([name]) => name.toLowerCase() === key.toLowerCase()).map(([, inner]) => inner));
  }, value);
}

/** An element can span many lines, so a finding goes on the attribute. */
function placeOf({ node, start, end }: Invocation, path: string | undefined): Span {
  const attributes = node?.syntax === 'element' ? node.arguments[0]?.value : undefined;
  const keys = attributes?.kind === 'record' ? attributes.entries.map(({ key }) => key) : [];
  return keys.find((key) => key?.kind === 'literal' && key.value === path?.split('.')[0]) ?? { start, end };
}

const comesFrom = (taint: Taint, source: string): boolean =>
  !taint.decoded && (taint.parent ? comesFrom(taint.parent, source) : taint.id.startsWith(source));

export function checkSinks(machine: Machine, sinks: SinkModel[], invocation: Invocation): void {
  for (const sink of machine.hasData ? sinks : []) {
    const isDeep = sink.deep ?? sink.kind === 'sensitive';
    const taintsIn = (value: Value) =>
      isDeep ? deepTaints(machine, value, sink.except) : sink.kind === 'xss' ? textTaints(value) : value.taints;
    for (const path of sink.field === undefined ? [undefined] : listOf(sink.field)) {
      const taints = selectArguments(invocation, sink.argument ?? 0)
        .flatMap((whole) => (path === undefined ? whole : (writtenField(machine, whole, path) ?? [])))
        .flatMap((value) => taintsIn(asText(machine, value)))
        .filter((taint) => !sink.exceptFrom?.some((source) => comesFrom(taint, source)));
      if (taints.length > 0 && applies(machine, sink, invocation))
        report(machine, sink.kind, taints, placeOf(invocation, path), sink.judgedAs);
    }
  }
}

/** For a write to a member, or under `key`, which conditions see as argument 1. */
export function checkWrite(
  machine: Machine,
  owner: Value,
  name: string | undefined,
  value: Value,
  at: Span,
  key?: Value,
  assignTo?: Invocation['assignTo'],
): void {
  if (!machine.hasData && (name === undefined || !machine.library.renamingMembers.has(name))) return;
  const names = owner.names.flatMap((item) => (key ? [`${item}[]`] : []).concat(`${item}.${name ?? '*'}`));
  const isOwn = owner.doubt === V.EXACT && owner.objects.some((item) => isCollection(item) || item.kind === 'instance');
  const invocation = {
    start: at.start,
    end: at.end,
    receiver: owner,
    positional: key ? [value, key] : [value],
    assignTo,
  };
  for (const entry of machine.library.entries(names, isOwn ? undefined : name)) {
    setMarks(machine, entry.writeMarks, invocation);
    checkSinks(machine, entry.writeSinks, invocation);
  }
}

/** A handler's result is sent as it is when it is text, or as the first of a tuple when no content type follows. */
export function checkReturn(
  machine: Machine,
  { returns: kind, returnsWhen, returnsField, results }: HandlerModel,
  value: Value,
  at: Span,
): void {
  if (results) checkSinks(machine, results, { start: at.start, end: at.end, positional: [value] });
  const { checks } = machine.state;
  if (kind && returnsField) return report(machine, kind, writtenField(machine, value, returnsField)?.taints ?? [], at);
  if (!kind || (returnsWhen === undefined ? checks.has(markId('not-html')) : !checks.has(markId(returnsWhen))))
    return undefined;
  const tuples = ofKind(value, 'list').filter((item) => {
    const [status, headers] = [readEntry(machine, item, '1'), readEntry(machine, item, '2')];
    const type = headers && selectField(machine, headers, 'content-type');
    return status?.objects.length === 0 && status.taints.length === 0 && (!type || /html/i.test(V.textOf(type)));
  });
  const bodies = [value, ...tuples.flatMap((item) => readEntry(machine, item, '0') ?? [])];
  return report(machine, kind, bodies.flatMap(textTaints), at);
}
