import type { Binary, Constant, Span } from '../../ir/nodes.ts';
import {
  ADDRESS,
  EVERYTHING,
  GAP,
  HARMLESS,
  harmlessAfter,
  KIND,
  type Mask,
  LEADING_SLASH,
  NO_ANGLE,
  NO_BACKTICK,
  NO_DOUBLE_SLASH,
  NO_DOUBLE_QUOTE,
  NO_QUOTE,
} from '../domain/kinds.ts';
import { isCollection, ofKind } from '../domain/objects.ts';
import { AS_TEXT, bothChecks, check, type Checks, derive, mergeTaints, type Taint } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { contains, isInstance } from '../behaviours/tests.ts';
import { format } from '../behaviours/text.ts';
import {
  anyOf,
  asText,
  carriesData,
  listOfFailures,
  concatenate,
  copyEntries,
  deepTaints,
  listOfAny,
  newCollection,
  newList,
  sequenceOf,
} from './heap.ts';
import { applyToLengths } from './lengths.ts';
import type { Machine } from './machine.ts';
import { applyOverloaded } from './user-operators.ts';

type Value = V.Value;

const LONGEST_TEXT = 400;

/** A value that derives from others but can inject nothing, such as a number or the outcome of a test. */
export function harmlessFrom(machine: Machine, values: readonly Value[], at: Span): Value {
  if (!(machine.kinds & KIND.sensitive)) return V.UNKNOWN;
  const taints = values.flatMap((value) => deepTaints(machine, value));
  return V.tainted(taints.map((taint) => derive(taint, `@${at.end}`, { cleared: taint.cleared | HARMLESS })));
}

export const outcome = (
  machine: Machine,
  subjects: readonly Value[],
  at: Span,
  ifTrue?: Checks,
  ifFalse?: Checks,
): Value => V.altered(harmlessFrom(machine, subjects, at), { ifTrue, ifFalse });

export function negate(machine: Machine, value: Value, at: Span): Value {
  const truth = V.truthOf(value);
  if (truth !== undefined && value.taints.length === 0) return V.constant(!truth);
  return outcome(machine, [value], at, V.checksIf(value, false), V.checksIf(value, true));
}

function clearedInContext({ cleared }: Taint, before: string, own: string): Mask {
  const isQuoted = cleared & NO_QUOTE && before.split("'").length % 2 === 0;
  const leading = before + (own.split(GAP)[0] ?? '');
  const isQuotedName =
    (cleared & NO_DOUBLE_QUOTE && before.endsWith('"')) || (cleared & NO_BACKTICK && before.endsWith('`'));
  const gained =
    AS_TEXT |
    (isQuotedName && !before.includes("'") ? KIND.sql : 0) |
    (isQuoted ? KIND.sql | KIND.command | KIND.xpath : 0) |
    harmlessAfter(leading);
  const quote = cleared & NO_ANGLE && own === GAP ? /<\w[^<>]*=(["'])[^"'<>]*$/.exec(before)?.[1] : undefined;
  const breaksOut = quote !== undefined && !(cleared & (quote === '"' ? NO_DOUBLE_QUOTE : NO_QUOTE));
  return (cleared | gained) & ~(breaksOut ? KIND.xss : 0);
}

/** Joins texts. What comes before untrusted data decides what it can still do. */
export function concatenateTexts(machine: Machine, given: readonly Value[], at: Span): Value {
  const parts = given.map((part) => asText(machine, part));
  if (parts.every(V.isExactConstant)) {
    const whole = parts.map(({ constants }) => String(constants[0])).join('');
    if (whole.length <= 10 * LONGEST_TEXT) return V.constant(whole);
  }
  const { path, calls } = machine.frame;
  const site = { path, offset: at.start, end: at.end };
  let text = '';
  // The start of a long text tells what it is, and its end where the next part stands.
  let recent = '';
  let taints: readonly Taint[] = [];
  for (const part of parts) {
    const own = V.textOf(part);
    const derived = deepTaints(machine, part).map((taint) => {
      const cleared = clearedInContext(taint, text === recent ? text : text + GAP + recent, own);
      const form = taint.form === 'path' && text === '' ? taint.form : undefined;
      return derive(taint, `@${at.end}`, { site, calls, cleared, form, vouches: form ? KIND.path : 0 });
    });
    taints = mergeTaints(taints, derived);
    if (text.length < LONGEST_TEXT) text += own === GAP && text.endsWith(GAP) ? '' : own.slice(0, LONGEST_TEXT);
    recent = text.length < LONGEST_TEXT ? text : (recent + own).slice(-LONGEST_TEXT);
  }
  return V.altered(V.UNKNOWN, { taints, text: text === GAP ? undefined : text });
}

export function fold(operator: Binary['operator'], a: Constant, b: Constant): Constant {
  const isMissing = (value: Constant) => value === null || value === undefined;
  if (operator === 'same' || operator === 'notSame') return (a === b) === (operator === 'same');
  if (operator === 'equal' || operator === 'notEqual') {
    if (isMissing(a) || isMissing(b)) return (isMissing(a) && isMissing(b)) === (operator === 'equal');
    return typeof a === typeof b ? (a === b) === (operator === 'equal') : undefined;
  }
  if (typeof a !== 'number' || typeof b !== 'number') return undefined;
  const results: Partial<Record<Binary['operator'], Constant>> = {
    plus: a + b,
    minus: a - b,
    times: a * b,
    // Languages disagree on these unless the result is whole and the operands are positive.
    divide: a % b === 0 ? a / b : undefined,
    percent: a >= 0 && b > 0 ? a % b : undefined,
    less: a < b,
    lessOrEqual: a <= b,
    greater: a > b,
    greaterOrEqual: a >= b,
  };
  const result = results[operator];
  return typeof result === 'number' && !Number.isFinite(result) ? undefined : result;
}

const TYPE_NAMES: Record<string, Mask> = {
  string: AS_TEXT,
  number: HARMLESS,
  bigint: HARMLESS,
  boolean: HARMLESS,
  undefined: HARMLESS,
};

/** What is learnt about `subject` from its being equal to `other`, and from its not being. */
function comparedWith(machine: Machine, subject: Value, other: Value): [ifEqual?: Checks, ifDifferent?: Checks] {
  const known = V.likelyConstant(other);
  const [first] = subject.taints;
  if (first?.form === 'type') {
    const typed = subject.taints.flatMap(({ parent }) => parent ?? []);
    return known === 'object' ? [undefined, check(typed, AS_TEXT)] : [check(typed, TYPE_NAMES[String(known)] ?? 0)];
  }
  // A position in a text is -1 for "not there".
  if (subject.text === POSITION) {
    if (known === -1) return [subject.ifFalse, subject.ifTrue];
    return [subject.ifTrue];
  }
  if (V.isExactConstant(other) && !known) return [V.checksIf(subject, false), V.checksIf(subject, true)];
  if (known === true) return [V.checksIf(subject, true), V.checksIf(subject, false)];
  // `url[0] == '/' && url[1] != '/'`
  const wholeAt = (position: number) =>
    subject.taints.flatMap(({ id, parent }) => (parent && id === `${parent.id}.${position}` ? parent : []));
  if (known === '/' && wholeAt(0).length + wholeAt(1).length > 0)
    return [check(wholeAt(0), LEADING_SLASH), check(wholeAt(1), NO_DOUBLE_SLASH)];
  // `basename(name) === name` leaves `name` as harmless as its base name.
  const mask = deepTaints(machine, other).reduce((shared, { cleared }) => shared & cleared, EVERYTHING);
  return [bothChecks(check(subject.taints, mask), known ? subject.ifTrue : undefined)];
}

/** Marks the result of `indexOf`, whose `ifTrue` is what holds when something was found. */
export const POSITION = `${GAP}position`;

export function equals(machine: Machine, left: Value, right: Value, at: Span): Value {
  const isMadeHere = left.doubt === V.EXACT && left.constants.length === 0 && left.objects.length > 0;
  if (
    isMadeHere &&
    V.isExactConstant(right) &&
    right.constants[0] === null &&
    machine.language.semantics.implicitMembers
  )
    return V.constant(false);
  const [leftEqual, leftDifferent] = comparedWith(machine, left, right);
  const [rightEqual, rightDifferent] = comparedWith(machine, right, left);
  return outcome(
    machine,
    [left, right],
    at,
    bothChecks(leftEqual, rightEqual),
    bothChecks(leftDifferent, rightDifferent),
  );
}

function ordered(machine: Machine, operator: Binary['operator'], left: Value, right: Value, at: Span): Value {
  const bound = V.likelyConstant(right);
  const found = outcome(machine, [left, right], at, left.ifTrue, left.ifFalse);
  // A character that is tested against the start of a range, such as `c >= 'a'`, is on its way through an allow-list.
  if (bound === 'a' || bound === 'A' || bound === '0') {
    const passed = check(left.taints, HARMLESS);
    return outcome(
      machine,
      [left],
      at,
      operator === 'greaterOrEqual' ? passed : undefined,
      operator === 'less' ? passed : undefined,
    );
  }
  if (left.text !== POSITION) {
    const isSome = (operator === 'greater' && bound === 0) || (operator === 'greaterOrEqual' && bound === 1);
    const isSubset = operator === 'lessOrEqual' && ofKind(left, 'list').length > 0 && !carriesData(machine, right);
    return V.altered(found, {
      ifTrue: isSubset ? check(deepTaints(machine, left), HARMLESS) : undefined,
      ifFalse: isSome ? left.ifFalse : undefined,
    });
  }
  if ((operator === 'greater' && bound === -1) || (operator === 'greaterOrEqual' && bound === 0)) return found;
  return operator === 'less' && bound === 0
    ? V.altered(found, { ifTrue: left.ifFalse, ifFalse: left.ifTrue })
    : V.UNKNOWN;
}

const isNumber = ({ constants, doubt }: Value) => doubt !== V.OPEN && typeof constants[0] === 'number';
const isText = (value: Value) => value.text !== undefined || typeof value.constants[0] === 'string';

function add(machine: Machine, left: Value, right: Value, at: Span): Value {
  const hasLists = ofKind(left, 'list').length > 0 || ofKind(right, 'list').length > 0;
  if (hasLists && !isText(left) && !isText(right)) {
    return newList(machine, concatenate(sequenceOf(machine, left), sequenceOf(machine, right)));
  }
  const isSum = !isText(left) && !isText(right) && left.taints.length + right.taints.length === 0;
  return isSum ? V.UNKNOWN : concatenateTexts(machine, [left, right], at);
}

/** Arithmetic gives a number, except where a language uses the same signs on paths, texts and collections. */
function calculate(machine: Machine, operator: Binary['operator'], left: Value, right: Value, at: Span): Value {
  if (machine.language.semantics.membersAreKeys) return harmlessFrom(machine, [left, right], at);
  if (operator === 'percent' && !isNumber(left) && (isText(left) || !isNumber(right))) {
    const [tuple] = ofKind(right, 'list');
    const values = tuple ? sequenceOf(machine, right) : { known: [right], rest: undefined };
    return format(machine, left, values.known, values.rest ?? right, at);
  }
  if (operator === 'divide' && !isNumber(left) && !isNumber(right)) {
    const path = concatenateTexts(machine, [left, V.constant('/'), right], at);
    const taints = path.taints.map((taint) => ({ ...taint, vouches: KIND.path, cleared: taint.cleared | ADDRESS }));
    return V.altered(V.tainted(taints), { names: left.names.length > 0 ? left.names : right.names });
  }
  if (operator === 'times' && (isText(left) || isText(right))) return concatenateTexts(machine, [left, right], at);
  if (ofKind(left, 'record').length > 0) {
    const merged = newCollection(machine, 'record');
    for (const side of [left, right]) copyEntries(machine, merged, side);
    return V.object(merged);
  }
  if (!left.objects.some(isCollection)) return harmlessFrom(machine, [left, right], at);
  const [element, other] = [left, right].map((side) => anyOf(sequenceOf(machine, side)));
  if (operator !== 'minus') return listOfAny(machine, V.joinAll([element, other]));
  return listOfFailures(
    machine,
    element,
    carriesData(machine, right) ? undefined : check(element?.taints ?? [], HARMLESS),
  );
}

export function applyBinary(
  machine: Machine,
  operator: Binary['operator'],
  left: Value,
  right: Value,
  at: Span,
): Value {
  if (V.isExactConstant(left) && V.isExactConstant(right)) {
    const folded = fold(operator, left.constants[0], right.constants[0]);
    if (folded !== undefined) return V.constant(folded);
  }
  const measured = machine.hasData && applyToLengths(operator, left, right);
  if (measured) return measured;
  const overloaded =
    machine.language.semantics.overloadsOperators && applyOverloaded(machine, operator, left, right, at);
  if (overloaded) return overloaded;
  switch (operator) {
    case 'plus':
      return add(machine, left, right, at);
    case 'equal':
    case 'same':
      return equals(machine, left, right, at);
    case 'notEqual':
    case 'notSame':
      return swap(equals(machine, left, right, at));
    case 'in':
      return contains(machine, right, left, at);
    case 'notIn':
      return swap(contains(machine, right, left, at));
    case 'instance':
      return isInstance(machine, left, right, at);
    case 'less':
    case 'lessOrEqual':
    case 'greater':
    case 'greaterOrEqual':
      return ordered(machine, operator, left, right, at);
    default:
      return calculate(machine, operator, left, right, at);
  }
}

const swap = (test: Value): Value =>
  V.isExactConstant(test)
    ? V.constant(!test.constants[0])
    : V.altered(test, { ifTrue: test.ifFalse, ifFalse: test.ifTrue });
