/** Validation as C writes it: one character at a time, and with numbers for answers. */
import type { Binary, Constant, FunctionIR, Span } from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';
import { GAP, HARMLESS, harmlessWithout, KIND, type Mask, NO_QUOTE } from '../domain/kinds.ts';
import { bothChecks, check, type Checks, commonChecks, decoded, derive, type Taint } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import type { Machine } from './machine.ts';
import { applyBinary, outcome, POSITION } from './operators.ts';

type Value = V.Value;

/** Ends the id of the character that a loop has come to. */
const CURRENT = '.#';
/** Ends the id under which is kept what holds for a text if a loop over it has stopped at its end. */
const SO_FAR = '.so-far';

/** Marks the result of `strspn`, whose `ifTrue` is what holds when it is the length of the whole text. */
export const SPAN = `${GAP}span`;

/** What text made only of these characters cannot cause. With a `/`, a `.` may come from another test. */
export const harmlessWith = (characters: string): Mask =>
  harmlessWithout((character) => characters.includes(character)) & ~(characters === '/' ? KIND.path : 0);

export const harmlessLacking = (characters: string): Mask =>
  harmlessWithout((character) => !characters.includes(character));

/** `text[index]`, or `*text`. */
export function characterOf(machine: Machine, text: Value, index: Value, isFixed: boolean): Value {
  if (index.text === SPAN) return V.altered(V.UNKNOWN, { ifFalse: index.ifTrue });
  const { checks } = machine.state;
  const step = isFixed ? `.${V.keyOf(index)}` : CURRENT;
  const ifFalse = new Map(text.taints.map(({ id }) => [id, checks.get(id + SO_FAR) ?? 0]));
  const character = V.altered(V.tainted(text.taints.map((taint) => derive(taint, step))), { ifFalse });
  return asQuoted(machine, V.settled(character, checks));
}

/** The pieces of a text as an array, each of which has to be checked by itself. */
export const asPieces = ({ taints }: Value, at: Span): Value =>
  V.tainted(taints.map((taint) => derive(taint, `@${at.end}`, { form: 'container', decoded: true })));

/**
 * A comparison of a path's component with `..`. A loop that finds none has checked the whole path, and so has a look at
 * the first component of a resolved one. `undefined` for any other comparison.
 */
export function compareWithParent(
  machine: Machine,
  operator: Binary['operator'],
  component: Value,
  other: Value,
  at: Span,
): Value | undefined {
  if (V.likelyConstant(other) !== '..' || (operator !== 'equal' && operator !== 'notEqual')) return undefined;
  const ifDifferent = new Map<string, Mask>();
  for (const taint of component.taints) {
    const wholes = taint.parent ? [taint.parent] : [];
    for (const id of check(wholes, KIND.path).keys()) ifDifferent.set(id + CURRENT, KIND.path);
    if (taint.id.endsWith('.*')) check([taint], KIND.path, ifDifferent);
    if (taint.id.endsWith(CURRENT) && taint.parent?.form === 'path') check(wholes, KIND.path, ifDifferent);
  }
  const ifEqual = check(component.taints, HARMLESS & ~KIND.path);
  const [ifTrue, ifFalse] = operator === 'equal' ? [ifEqual, ifDifferent] : [ifDifferent, ifEqual];
  return outcome(machine, [component], at, ifTrue, ifFalse);
}

/** The character that a loop has come to is overwritten with a fixed one. */
export function noteReplaced(machine: Machine, text: Value): void {
  machine.state.assume(
    check(
      text.taints.map((taint) => derive(taint, CURRENT)),
      HARMLESS,
    ),
  );
}

function onCharacters(checks: Checks, ending: string): Checks {
  const found = [...checks].filter(([id]) => id.endsWith(CURRENT));
  return new Map(found.map(([id, mask]) => [id.slice(0, -CURRENT.length) + ending, mask]));
}

/** What every turn of a loop checks about the character that it has come to holds for the whole text afterwards. */
export class CharacterLoop {
  private inTest: Checks | undefined;
  private inBody: Checks | undefined;

  constructor(private readonly machine: Machine) {
    this.forget(SO_FAR);
    this.forget();
  }

  turn(run: () => void): void {
    const { state } = this.machine;
    // A loop that goes on while the characters are good may stop short of the end.
    const tested = onCharacters(state.checks, SO_FAR);
    this.inTest = commonChecks(this.inTest ?? tested, tested);
    const before = state.checks;
    run();
    if (state.dead) return;
    const gained = [...state.checks].map(([id, mask]) => [id, mask & ~(before.get(id) ?? 0)] as const);
    const checked = onCharacters(new Map(gained), '');
    this.inBody = commonChecks(this.inBody ?? checked, checked);
    this.forget();
  }

  end(): void {
    this.forget();
    this.machine.state.assume(bothChecks(this.inTest, this.inBody));
  }

  private forget(ending = CURRENT): void {
    const { state } = this.machine;
    const kept = [...state.checks].filter(([id]) => !id.endsWith(ending));
    if (kept.length < state.checks.size) state.checks = new Map(kept);
  }
}

const TESTS: Partial<Record<Binary['operator'], (a: number, b: number) => boolean>> = {
  equal: (a, b) => a === b,
  notEqual: (a, b) => a !== b,
  less: (a, b) => a < b,
  lessOrEqual: (a, b) => a <= b,
  greater: (a, b) => a > b,
  greaterOrEqual: (a, b) => a >= b,
};

/** Null is 0, and a text is some address. */
const numberOf = (value: Constant) => (typeof value === 'string' ? Number.MAX_SAFE_INTEGER : Number(value ?? 0));

const isCharacter = ({ id }: Taint) => /\.(?:[#*]|\d+)$/.test(id);

/** The characters that can do harm. A test that refuses one end of a range says nothing about those past the other. */
const PUNCTUATION = ' !"#$%&\'()*+,-./:;<=>?@[\\]^`{|}~';
const RANGE_STARTS = '0Aa';

const [PERCENT, QUOTE, BACKSLASH] = [37, 39, 92];

const constantLists = new WeakMap<FunctionIR, Constant[]>();

/** The literals of the running function, and the signs of its shifts. */
function constantsIn({ frame: { code } }: Machine): Constant[] {
  if (!code) return [];
  const known = constantLists.get(code);
  if (known) return known;
  const constants: Constant[] = [];
  walk(code.body, (node) => {
    if (node.kind === 'literal') constants.push(node.value);
    else if (node.kind === 'binary' && node.sign === '<<') constants.push(node.sign);
  });
  constantLists.set(code, constants);
  return constants;
}

/** Whether the running function writes a shell's `'\''`, and so puts the other characters between quotes. */
function escapesQuotes(machine: Machine): boolean {
  const constants = constantsIn(machine);
  const isSpelledOut = constants.includes(BACKSLASH) && constants.filter((item) => item === QUOTE).length > 3;
  return isSpelledOut || constants.includes("'\\''") || constants.includes(`'"'"'`);
}

/** Only the copy is harmless, and not the text that it was read from. */
function asQuoted(machine: Machine, character: Value): Value {
  const isNoQuote = ({ cleared }: Taint) => cleared & NO_QUOTE;
  if (!character.taints.some(isNoQuote) || !escapesQuotes(machine)) return character;
  const quoted = (taint: Taint) => (isNoQuote(taint) ? { ...taint, cleared: taint.cleared | KIND.command } : taint);
  return V.altered(character, { taints: character.taints.map(quoted) });
}

/** A character that a function copies while it decodes `%2e` may be any, whatever was checked before. */
export function asWritten(machine: Machine, character: Value): Value {
  const constants = character.taints.length > 0 ? constantsIn(machine) : [];
  const readsHex = (item: Constant) =>
    item === 16 || item === '<<' || (typeof item === 'string' && /^%0?2h*x$/i.test(item));
  if (!constants.includes(PERCENT) || !constants.some(readsHex)) return asQuoted(machine, character);
  return V.tainted(character.taints.map((taint) => derive(decoded(taint), CURRENT, { decoded: true })));
}

function compareCharacter(
  machine: Machine,
  subject: Value,
  test: (code: number) => boolean,
  bound: number,
  at: Span,
): Value {
  const checksIf = (truth: boolean) => {
    const isRangeStart =
      RANGE_STARTS.includes(String.fromCharCode(bound)) && test(bound) === truth && test(bound - 1) !== truth;
    const possible = PUNCTUATION.split('').filter((character) => test(character.charCodeAt(0)) === truth);
    return check(subject.taints, isRangeStart ? HARMLESS : harmlessWith(possible.join('')));
  };
  return outcome(machine, [subject], at, checksIf(true), checksIf(false));
}

/** A comparison in which one side is a number, a span or the end of a collection. `undefined` for any other. */
export function compareNumbers(machine: Machine, node: Binary, left: Value, right: Value): Value | undefined {
  const test = TESTS[node.operator];
  if (!test) return undefined;
  const isEnd =
    node.right.kind === 'call' && node.right.callee.kind === 'member' && /^c?end$/.test(node.right.callee.name);
  if (isEnd && left.text === POSITION) return applyBinary(machine, node.operator, left, V.constant(-1), node);
  const isSwapped = right.text === SPAN || (V.isExactConstant(left) && !V.isExactConstant(right) && left.text !== SPAN);
  const [subject, other] = isSwapped ? [right, left] : [left, right];
  const holds = (a: number, b: number) => (isSwapped ? test(b, a) : test(a, b));
  const either = (truth: boolean, ifSo?: Checks, ifNot?: Checks) =>
    outcome(machine, [subject], node, truth ? ifSo : ifNot, truth ? ifNot : ifSo);
  if (subject.text === SPAN)
    return holds(1, 1) === holds(0, 1) || V.isExactConstant(other) ? V.UNKNOWN : either(holds(1, 1), subject.ifTrue);
  if (!V.isExactConstant(other) || typeof other.constants[0] === 'string' || subject.text === POSITION)
    return undefined;
  const bound = numberOf(other.constants[0]);
  if (V.isExactConstant(subject)) return V.constant(holds(numberOf(subject.constants[0]), bound));
  if (bound !== 0 && subject.taints.length > 0)
    return subject.taints.every(isCharacter)
      ? compareCharacter(machine, subject, (code) => holds(code, bound), bound, node)
      : V.UNKNOWN;
  // A status: the comparison tells 0 from the other values that it has, as `< 0` does where those are all negative.
  const others = subject.constants.map(numberOf).filter((item) => item !== 0);
  const tellsApart = (others.length > 0 ? others : [1]).every((item) => holds(item, bound) !== holds(0, bound));
  return tellsApart ? either(holds(0, bound), V.checksIf(subject, false), V.checksIf(subject, true)) : V.UNKNOWN;
}
