/** The length of a text: a number when the text is known, and otherwise a symbol that can be compared with itself. */
import type { Binary, Span } from '../../ir/nodes.ts';
import { HARMLESS } from '../domain/kinds.ts';
import { AS_TEXT, check } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import type { Machine } from './machine.ts';
import { fold, outcome } from './operators.ts';

type Value = V.Value;

/** By identity, so that a value that paths have merged is no longer taken for a length. */
const lengths = new WeakMap<Value, { of: Value; plus: number }>();

/** `undefined` when the subject is neither a known text nor untrusted data. */
export function lengthOf(machine: Machine, subject: Value, at: Span): Value | undefined {
  const text = V.exactConstant(subject);
  // Languages count other characters in different units.
  if (typeof text === 'string') return /^\p{ASCII}*$/u.test(text) ? V.constant(text.length) : undefined;
  const { taints, objects } = subject;
  if (taints.length === 0 || objects.length > 0 || taints.some(({ form }) => form === 'container')) return undefined;
  // An object may claim any length, and still hold a query operator.
  const length = outcome(machine, [subject], at, undefined, check(taints, HARMLESS & ~AS_TEXT));
  lengths.set(length, { of: subject, plus: 0 });
  return length;
}

/** Arithmetic on a length, or a comparison that holds or fails whatever that is. */
export function applyToLengths(operator: Binary['operator'], left: Value, right: Value): Value | undefined {
  const [first, second] = [lengths.get(left), lengths.get(right)];
  const length = first ?? second;
  if (!length || operator === 'times' || operator === 'divide' || operator === 'percent') return undefined;
  const other = V.exactConstant(first ? right : left);
  let known;
  if (first && second)
    known = first.of === second.of && operator !== 'plus' ? fold(operator, first.plus, second.plus) : undefined;
  else if (typeof other !== 'number') return undefined;
  else if (operator === 'plus' || operator === 'minus') {
    if (!first) return undefined;
    const moved = V.altered(V.UNKNOWN, { taints: left.taints });
    lengths.set(moved, { of: first.of, plus: first.plus + (operator === 'plus' ? other : -other) });
    return moved;
  } else if (other < length.plus)
    known = first ? fold(operator, length.plus, other) : fold(operator, other, length.plus);
  return known === undefined ? undefined : V.constant(known);
}
