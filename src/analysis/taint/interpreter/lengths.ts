/** Lengths of texts and positions in them. One that is not known is a symbol, which can be compared with itself. */
import type { Binary, Span } from '../../ir/nodes.ts';
import { HARMLESS, harmlessWithout, type Mask } from '../domain/kinds.ts';
import { AS_TEXT, check } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import type { Machine } from './machine.ts';
import { fold, outcome } from './operators.ts';

type Value = V.Value;

/** Some number from 0 up, and `plus`. That is the length of the text, or with `after` the place behind the last of those. */
interface Measure {
  of: Value;
  plus: number;
  after?: string;
}

/** By identity, so that a value that paths have merged is no longer taken for a length. */
const lengths = new WeakMap<Value, Measure>();

export const isMeasure = (value: Value): boolean => lengths.has(value);

/** `undefined` when the subject is neither a known text nor untrusted data. */
export function lengthOf(machine: Machine, subject: Value, at: Span): Value | undefined {
  const text = V.exactConstant(subject);
  // Languages count other characters in different units.
  if (typeof text === 'string') return /^\p{ASCII}*$/u.test(text) ? V.constant(text.length) : undefined;
  const { taints, objects } = subject;
  if (taints.length === 0 || objects.length > 0 || taints.some(({ form }) => form === 'container')) return undefined;
  // A file's length says nothing of its name.
  if (subject.names.some((name) => machine.library.knows(name) && !machine.library.leadsToSource(name)))
    return undefined;
  // An object may claim any length, and still hold a query operator.
  const length = outcome(machine, [subject], at, undefined, check(taints, HARMLESS & ~AS_TEXT));
  lengths.set(length, { of: subject, plus: 0 });
  return length;
}

export function noteLastPosition(position: Value, text: Value, character: string): Value {
  lengths.set(position, { of: text, plus: -1, after: character });
  return position;
}

/** What the rest of a text cannot cause, when it starts behind the last of some character: a path's file name. */
export function harmlessFromPosition(text: Value, from: Value | undefined): Mask {
  const { of, plus = -1, after } = (from && lengths.get(from)) ?? {};
  return of === text && plus >= 0 && after !== undefined ? harmlessWithout((character) => character !== after) : 0;
}

/** Arithmetic on a length, or a comparison that holds or fails whatever that is. */
export function applyToLengths(operator: Binary['operator'], left: Value, right: Value): Value | undefined {
  const [first, second] = [lengths.get(left), lengths.get(right)];
  const length = first ?? second;
  if (!length || operator === 'times' || operator === 'divide' || operator === 'percent') return undefined;
  const other = V.exactConstant(first ? right : left);
  let known;
  if (first && second)
    known =
      first.of === second.of && first.after === second.after && operator !== 'plus'
        ? fold(operator, first.plus, second.plus)
        : undefined;
  else if (typeof other !== 'number') return undefined;
  else if (operator === 'plus' || operator === 'minus') {
    if (!first) return undefined;
    const moved = V.altered(V.UNKNOWN, { taints: left.taints });
    lengths.set(moved, { ...first, plus: first.plus + (operator === 'plus' ? other : -other) });
    return moved;
  } else if (other < length.plus)
    known = first ? fold(operator, length.plus, other) : fold(operator, other, length.plus);
  return known === undefined ? undefined : V.constant(known);
}
