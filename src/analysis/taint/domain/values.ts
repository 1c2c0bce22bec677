import type { Constant } from '../../ir/nodes.ts';
import { GAP, HARMLESS } from './kinds.ts';
import type { Obj } from './objects.ts';
import {
  bothChecks,
  check,
  type Checks,
  clearedBy,
  commonChecks,
  mergeTaints,
  NO_CHECKS,
  type Taint,
} from './taints.ts';

/** It is one of the listed constants and objects. Only then may a branch on it be skipped. */
export const EXACT = 0;
/** It was one of them, but code that has not been followed may have changed it. */
export const LIKELY = 1;
/** It may also be something else. */
export const OPEN = 2;
export type Doubt = typeof EXACT | typeof LIKELY | typeof OPEN;

/** All that an expression may be. Values never change. */
export interface Value {
  constants: readonly Constant[];
  objects: readonly Obj[];
  /** Library names. */
  names: readonly string[];
  doubt: Doubt;
  taints: readonly Taint[];
  /** How a text that is only partly known begins, with a `GAP` for each unknown stretch. */
  text: string | undefined;
  /** Known from the branch that it came out of. */
  truth: boolean | undefined;
  /** What has been checked if this value turns out true, or false. That is how a test validates its subject. */
  ifTrue: Checks | undefined;
  ifFalse: Checks | undefined;
}

const NONE: readonly never[] = [];
const MOST_ALTERNATIVES = 8;
const MOST_OBJECTS = 24;

export const UNKNOWN: Value = {
  constants: NONE,
  objects: NONE,
  names: NONE,
  doubt: OPEN,
  taints: NONE,
  text: undefined,
  truth: undefined,
  ifTrue: undefined,
  ifFalse: undefined,
};

const made = (
  constants: Value['constants'],
  objects: Value['objects'],
  names: Value['names'],
  doubt: Doubt,
  taints: Value['taints'],
): Value => ({
  constants,
  objects,
  names,
  doubt,
  taints,
  text: undefined,
  truth: undefined,
  ifTrue: undefined,
  ifFalse: undefined,
});

function copyOf({ constants, objects, names, doubt, taints, text, truth, ifTrue, ifFalse }: Value): Value {
  return { constants, objects, names, doubt, taints, text, truth, ifTrue, ifFalse };
}

/** In place of a spread, whose every use gives its result another hidden class and so slows each read of a value. */
export const altered = (value: Value, changes: Partial<Value>): Value => Object.assign(copyOf(value), changes);

export const constant = (value: Constant): Value => made([value], NONE, NONE, EXACT, NONE);
export const object = (value: Obj): Value => made(NONE, [value], NONE, EXACT, NONE);
export const named = (name: string | undefined): Value =>
  name === undefined ? UNKNOWN : made(NONE, NONE, [name], OPEN, NONE);
export const tainted = (taints: readonly Taint[]): Value =>
  taints.length > 0 ? made(NONE, NONE, NONE, OPEN, taints) : UNKNOWN;

export const UNDEFINED = constant(undefined);

export function doubted(value: Value, doubt: Doubt): Value {
  if (value.doubt >= doubt) return value;
  const copy = copyOf(value);
  copy.doubt = doubt;
  copy.truth = undefined;
  return copy;
}

export const isExactConstant = (value: Value): boolean =>
  value.doubt === EXACT && value.constants.length === 1 && value.objects.length === 0;

/** Its one constant, when it can be nothing else. */
export const exactConstant = (value: Value | undefined): Constant =>
  value && isExactConstant(value) ? value.constants[0] : undefined;

/** Its one constant, for a key or a pattern, where a likely answer is better than none. */
export const likelyConstant = (value: Value | undefined): Constant =>
  value && value.doubt !== OPEN && value.constants.length === 1 && value.objects.length === 0
    ? value.constants[0]
    : undefined;

export function keyOf(value: Value | undefined): string | undefined {
  const key = likelyConstant(value);
  return key === undefined ? undefined : String(key);
}

function commonStart(a: string, b: string): string {
  if (a === b) return a;
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a[length - 1] === GAP ? a.slice(0, length) : a.slice(0, length) + GAP;
}

export function textOf(value: Value): string {
  if (value.text !== undefined) return value.text;
  const texts = value.doubt === OPEN ? [] : value.constants.filter((item) => item !== undefined && item !== null);
  return texts.length > 0 ? texts.map(String).reduce(commonStart) : GAP;
}

const ALWAYS_TRUE = new Set(['function', 'class', 'module']);

export function truthOf(value: Value): boolean | undefined {
  if (value.truth !== undefined || value.doubt !== EXACT) return value.truth;
  const { constants, objects } = value;
  if (!objects.every(({ kind }) => ALWAYS_TRUE.has(kind))) return undefined;
  if (constants.every(Boolean)) return true;
  return objects.length === 0 && !constants.some(Boolean) ? false : undefined;
}

/** What has been checked if the value is true, or false. Data that is false is empty, and so harmless. */
export function checksIf(value: Value, truth: boolean): Checks {
  if (truth) return value.ifTrue ?? NO_CHECKS;
  const subjects = value.taints.filter(({ cleared }) => (cleared & HARMLESS) !== HARMLESS);
  return subjects.length > 0 ? bothChecks(value.ifFalse, check(subjects, HARMLESS)) : (value.ifFalse ?? NO_CHECKS);
}

function joinChecks(a: Value, b: Value, truth: boolean): Checks | undefined {
  if (truthOf(a) === !truth) return checksIf(b, truth);
  return truthOf(b) === !truth ? checksIf(a, truth) : commonChecks(checksIf(a, truth), checksIf(b, truth));
}

function union<T>(a: readonly T[], b: readonly T[], most: number): readonly T[] {
  if (a.length === 0 || a === b) return b;
  const added = b.filter((item) => !a.includes(item));
  return added.length === 0 ? a : [...a, ...added].slice(0, most);
}

function joinTexts(a: Value, b: Value): string | undefined {
  if (a.text === undefined && b.text === undefined) return undefined;
  const isNothing = (value: Value) =>
    value.doubt !== OPEN && value.text === undefined && !value.constants.some(Boolean);
  return isNothing(a) ? b.text : isNothing(b) ? a.text : commonStart(textOf(a), textOf(b));
}

export function join(a: Value, b: Value): Value {
  if (a === b) return a;
  const constants = union(a.constants, b.constants, MOST_ALTERNATIVES);
  const objects = union(a.objects, b.objects, MOST_OBJECTS);
  const isFull = constants.length === MOST_ALTERNATIVES || objects.length === MOST_OBJECTS;
  const hasChecks = a.ifTrue ?? a.ifFalse ?? b.ifTrue ?? b.ifFalse;
  const truth = a.truth === undefined && b.truth === undefined ? undefined : truthOf(a);
  return {
    constants,
    objects,
    names: union(a.names, b.names, MOST_ALTERNATIVES),
    doubt: isFull ? OPEN : a.doubt > b.doubt ? a.doubt : b.doubt,
    taints: mergeTaints(a.taints, b.taints),
    text: joinTexts(a, b),
    truth: truth !== undefined && truth === truthOf(b) ? truth : undefined,
    ifTrue: hasChecks && joinChecks(a, b, true),
    ifFalse: hasChecks && joinChecks(a, b, false),
  };
}

export function joinAll(values: Iterable<Value | undefined>): Value | undefined {
  let joined: Value | undefined;
  for (const value of values) if (value) joined = joined ? join(joined, value) : value;
  return joined;
}

/** Makes what has been checked so far part of the value, so that it stays true wherever the value goes. */
export function settled(value: Value, checks: Checks): Value {
  if (checks.size === 0 || value.taints.every((taint) => clearedBy(checks, taint) === taint.cleared)) return value;
  return altered(value, { taints: value.taints.map((taint) => ({ ...taint, cleared: clearedBy(checks, taint) })) });
}

/** Seeing this value means that `checks` have passed, whether it is true or false. */
export const implying = (value: Value, checks: Checks): Value =>
  altered(value, { ifTrue: bothChecks(value.ifTrue, checks), ifFalse: bothChecks(value.ifFalse, checks) });
