import type { Binary, Span } from '../ir/nodes.ts';
import type { Run } from './run.ts';
import { numberValue, type Value } from './store.ts';

/** A comparison, as the orderings under which it holds. */
const [LESS, EQUAL, GREATER] = [1, 2, 4];
export const ORDERINGS: Partial<Record<Binary['operator'], number>> = {
  less: LESS,
  lessOrEqual: LESS | EQUAL,
  equal: EQUAL,
  notEqual: LESS | GREATER,
  greaterOrEqual: GREATER | EQUAL,
  greater: GREATER,
};

const mirrored = (orderings: number) =>
  (orderings & EQUAL) | (orderings & LESS ? GREATER : 0) | (orderings & GREATER ? LESS : 0);

function possibleOrderings(a: Value, b: Value): number {
  if (a.root === b.root) return a.delta < b.delta ? LESS : a.delta > b.delta ? GREATER : EQUAL;
  const [first, second] = [a.constant, b.constant];
  const mayBeEqual =
    second === undefined
      ? first === undefined
        ? a.least <= b.most && b.least <= a.most
        : b.mayBe(first)
      : a.mayBe(second);
  return (a.least < b.most ? LESS : 0) | (mayBeEqual ? EQUAL : 0) | (a.most > b.least ? GREATER : 0);
}

/** Narrows the range of `value`, given how it stands to `other`. */
function narrow({ root, delta }: Value, orderings: number, other: Value): void {
  const slack = orderings & EQUAL ? 0 : 1;
  if (!(orderings & GREATER)) root.high = Math.min(root.high, other.most - slack - delta);
  if (!(orderings & LESS)) root.low = Math.max(root.low, other.least + slack - delta);
  if (other.constant === undefined) root.chosen = other.root.isReceived ? root.chosen : undefined;
  else if (slack) (root.excluded ??= []).push(other.constant - delta);
}

export function assumePresent(pointer: Value): void {
  narrow(pointer, LESS | GREATER, numberValue(0));
}

/** Whether the comparison holds on this run. Where that is not known, the run takes one way and keeps to it. */
export function holds(run: Run, wanted: number, a: Value, b: Value, at: Span): boolean {
  // An address that is moved is no null.
  const isMoved = (a.base ?? a.from) && a.origin.target && b.constant === 0;
  let possible = isMoved ? GREATER : possibleOrderings(a, b);
  const isRelation = a.constant === undefined && b.constant === undefined;
  // An iterator is compared with an end that is not known as one.
  for (const { isIterator, absence } of isRelation ? [a, b] : []) if (isIterator && absence) absence.isDoubted = true;
  const key = isRelation ? `${a.key} ${b.key}` : '';
  if (isRelation) possible &= run.outcomes.get(key) ?? possible;
  if (!(possible & wanted) || !(possible & ~wanted)) return Boolean(possible & wanted);
  const wasKnown = a.constant !== undefined;
  const outcome = run.guess(at, isRelation ? [a, b] : [a.constant === undefined ? a : b]);
  const left = possible & (outcome ? wanted : ~wanted);
  if (isRelation) run.outcomes.set(key, left).set(`${b.key} ${a.key}`, mirrored(left));
  // The run cannot make two pointers one.
  if (isRelation && left === EQUAL && a.origin.target && b.origin.target) run.doubt();
  if (isRelation && left === EQUAL) for (const { target } of [a, b]) if (target) target.block.isKept = true;
  narrow(a, left, b);
  narrow(b, mirrored(left), a);
  // Being equal to a variable that happens to be null says nothing of what the author expects.
  const subject = wasKnown ? b : a;
  if (!isRelation && left === EQUAL && subject.constant === 0 && !subject.base && !(subject === a ? b : a).absence)
    noteTested(run, subject, at);
  return outcome;
}

function noteTested(run: Run, pointer: Value, at: Span): void {
  const { frame, linker } = run;
  pointer.ifZero?.();
  if (run.loop && frame.caller && frame.code.parameters.length > 0 && !linker.isInMacro(frame.path, at))
    pointer.exhausted = run.cause(at, 'the list ends');
  if (pointer.absence || frame.caller || pointer.provenance === 'guess' || linker.isInMacro(frame.path, at)) return;
  pointer.absence = { ...run.cause(at, 'found to be null'), kind: 'tested' };
  run.causes.push(pointer.absence);
}

export const isTrue = (run: Run, value: Value, at: Span): boolean =>
  value.constant === undefined ? holds(run, LESS | GREATER, value, numberValue(0), at) : value.constant !== 0;
