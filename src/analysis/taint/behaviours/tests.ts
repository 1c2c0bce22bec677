import type { Span } from '../../ir/nodes.ts';
import * as K from '../domain/kinds.ts';
import { ofKind } from '../domain/objects.ts';
import { escapePattern, harmlessIfAbsent, harmlessIfFound, harmlessInMatch, isFoundIn } from '../domain/patterns.ts';
import { AS_TEXT, check, derive } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { carriesData, certainlyHolds, deepTaints, sequenceOf } from '../interpreter/heap.ts';
import { noteLastPosition } from '../interpreter/lengths.ts';
import { stepOf } from '../interpreter/library-calls.ts';
import { lineageOf } from '../interpreter/lineage.ts';
import type { Machine } from '../interpreter/machine.ts';
import { readKey, removeEntry } from '../interpreter/members.ts';
import { applyBinary, outcome, POSITION } from '../interpreter/operators.ts';
import { isDeclaredText } from '../interpreter/types.ts';
import type { Behaviours, Use } from './perform.ts';
import { patternOf, textInMatcher } from './text.ts';

type Value = V.Value;

const resolvedPaths = ({ taints }: Value) => taints.filter(({ form }) => form === 'path');

function harmlessWithoutText(text: string): K.Mask {
  if (/^\.\.[/\\]?$/.test(text)) return K.KIND.path;
  if (text === '//') return K.NO_DOUBLE_SLASH;
  return text.length === 1 ? harmlessIfAbsent(escapePattern(text)) & ~AS_TEXT : 0;
}

export function contains(machine: Machine, whole: Value, part: Value, at: Span): Value {
  const subjects = [whole, part];
  const [text, wanted] = subjects.map((value) => (V.isExactConstant(value) ? value.constants[0] : undefined));
  if (typeof text === 'string' && typeof wanted === 'string') return V.constant(text.includes(wanted));
  if (certainlyHolds(machine, whole, part)) return V.constant(true);
  if (whole.taints.length === 0) {
    return outcome(
      machine,
      subjects,
      at,
      carriesData(machine, whole) ? undefined : check(deepTaints(machine, part), K.HARMLESS),
    );
  }
  const texts = part.names.some((name) => /\bsep(arator)?$/i.test(name))
    ? ['/']
    : part.constants.filter((item) => typeof item === 'string');
  const mask = texts.reduce((all, text) => all | harmlessWithoutText(text), 0);
  // `base in path.parents`
  const inside =
    part.taints.length === 0 && texts.length === 0
      ? whole.taints.flatMap(({ parent }) => (parent?.form === 'path' ? parent : []))
      : [];
  return outcome(machine, subjects, at, check(inside, K.KIND.path), check(whole.taints, mask));
}

function isSubset(machine: Machine, part: Value, whole: Value, at: Span): Value {
  const test = contains(machine, whole, part, at);
  const { known, rest } = sequenceOf(machine, part);
  const [only, other] = known;
  if (!only || other || rest || !certainlyHolds(machine, whole, only)) return test;
  // It is a subset. It fails to be a proper one only by being equal to each of the other elements.
  const hasConstant = sequenceOf(machine, whole).known.some(V.isExactConstant);
  return hasConstant ? V.altered(test, { ifFalse: check(only.taints, K.HARMLESS) }) : test;
}

function isCertainlyOf(machine: Machine, value: Value, type: Value): boolean {
  // JavaScript's texts are no instances of `String`.
  if (typeof V.exactConstant(value) === 'string')
    return machine.language.semantics.typesAreEnforced && type.names.includes('String');
  const [wanted, other] = ofKind(type, 'class');
  if (!wanted || other || value.doubt !== V.EXACT || value.constants.length > 0) return false;
  return value.objects.every(
    (item) => item.kind === 'instance' && lineageOf(machine, item.class).classes.includes(wanted),
  );
}

export function isInstance(machine: Machine, value: Value, type: Value, at: Span): Value {
  if (machine.hasData && isCertainlyOf(machine, value, type)) return V.constant(true);
  const { known } = sequenceOf(machine, type);
  const masks = (known.length > 0 ? known : [type]).map(({ names }) => {
    if (names.some((name) => machine.library.safeTypes.has(name))) return K.HARMLESS;
    return names.some((name) => /^(str|string)$/i.test(name)) ? AS_TEXT : 0;
  });
  return outcome(
    machine,
    [value],
    at,
    check(
      value.taints,
      masks.reduce((a, b) => a & b),
    ),
    // A text fails that test only by being null.
    type.names.includes('String') && isDeclaredText(value) ? check(value.taints, K.HARMLESS) : undefined,
  );
}

/** What a prefix or a suffix may be: one value, or any in a tuple. */
function alternatives(machine: Machine, value: Value): string[] {
  const { known } = sequenceOf(machine, value);
  return (known.length > 0 ? known : [value]).flatMap((item) => {
    const texts = item.constants.filter((text) => typeof text === 'string');
    return texts.length > 0 ? texts : V.textOf(item);
  });
}

function startsWith({ machine, subject, others: [prefix], invocation }: Use): Value | undefined {
  if (!prefix) return undefined;
  // A prefix that the attacker chooses proves nothing.
  if (deepTaints(machine, prefix).some((taint) => !(taint.cleared & K.KIND.path)))
    return outcome(machine, [subject, prefix], invocation);
  const texts = alternatives(machine, prefix);
  const addressMask = (text: string) =>
    text === '/' ? K.LEADING_SLASH : /^(\/\/|\/\\|\w+:?\/*)$/.test(text) ? 0 : K.harmlessAfter(text);
  const ifTrue = check(
    subject.taints,
    texts.map(addressMask).reduce((a, b) => a & b),
  );
  const isUpward = texts.some((text) => text.startsWith('..'));
  const ifFalse = check(subject.taints, texts.includes('//') ? K.NO_DOUBLE_SLASH : 0);
  if (!texts.includes('/')) check(resolvedPaths(subject), K.KIND.path, isUpward ? ifFalse : ifTrue);
  return outcome(machine, [subject], invocation, ifTrue, ifFalse);
}

function matching(anchor: 'none' | 'start' | 'both') {
  return ({ machine, subject, others, invocation }: Use): Value | undefined => {
    const held = textInMatcher(machine, subject);
    const other = held ?? others[0];
    const isOnPattern =
      ofKind(subject, 'regex').length > 0 || (subject.taints.length === 0 && ofKind(other, 'regex').length === 0);
    const [regex, text] = isOnPattern ? [subject, other] : [other, subject];
    const known = patternOf(regex);
    // Other things have an `exec` or a `match` too.
    if (!text || (!known && (invocation.method !== 'test' || regex?.names.length))) return undefined;
    const { pattern, flags = '' } = known ?? {};
    const fixed = anchor === 'none' && regex?.doubt === V.EXACT && !flags ? V.exactConstant(text) : undefined;
    if (typeof fixed === 'string' && pattern !== undefined && machine.hasData) {
      const options = others.slice(1);
      const ignoresCase = options.length > 0 && options.every(({ names }) => /\.ignorecase$/i.test(names[0] ?? ''));
      if ((ignoresCase || options.length === 0) && isFoundIn(fixed, pattern, ignoresCase))
        return V.altered(V.UNKNOWN, { truth: true });
    }
    // A pattern that cannot be read is there to refuse what is harmful.
    const ifFound = pattern === undefined ? K.HARMLESS : harmlessIfFound(pattern, flags, anchor);
    const ifAbsent =
      pattern === undefined || anchor !== 'none'
        ? 0
        : harmlessIfAbsent(pattern) | (/(^|[|(])\\\.\\\.($|[|)])/.test(pattern) ? K.KIND.path : 0);
    const inMatch = pattern === undefined ? 0 : harmlessInMatch(pattern);
    const taints = text.taints.map((taint) =>
      derive(taint, stepOf(invocation), {
        cleared: taint.cleared | ((held ?? invocation.method === 'test') ? K.HARMLESS : inMatch),
      }),
    );
    return V.altered(V.tainted(taints), {
      ifTrue: check(text.taints, ifFound),
      ifFalse: check(text.taints, ifAbsent & ~AS_TEXT),
    });
  };
}

export const testBehaviours = {
  contains: ({ machine, subject, others: [part], invocation }) => part && contains(machine, subject, part, invocation),
  'try-get'({ machine, subject, others: [key], invocation }) {
    if (!key) return undefined;
    invocation.assignTo?.(1, V.doubted(readKey(machine, subject, key, invocation), V.OPEN));
    return contains(machine, subject, key, invocation);
  },
  'try-remove'(use): Value | undefined {
    const {
      machine,
      subject,
      others: [key],
      invocation,
    } = use;
    if (!key || !invocation.outs) return undefined;
    const wasThere = testBehaviours['try-get'](use);
    removeEntry(machine, subject, key);
    return wasThere;
  },
  within: ({ machine, subject, others: [whole], invocation }) => whole && isSubset(machine, subject, whole, invocation),
  equals: ({ machine, subject, others: [other], invocation }) =>
    other && applyBinary(machine, 'equal', subject, other, invocation),
  assert({ machine, subject }) {
    machine.state.assume(V.checksIf(subject, true));
    return V.UNKNOWN;
  },
  'starts-with': startsWith,
  'ends-with'({ machine, subject, others: [suffix], invocation }) {
    if (!suffix) return undefined;
    // Only a host is settled by its end, and only with the dot: `evilexample.com` ends with `example.com`.
    const hosts = subject.taints.filter((taint) => /\.(host(name)?|netloc|getHost\(\))(\.|$)/i.test(taint.id));
    const isDomain =
      suffix.taints.length === 0 &&
      alternatives(machine, suffix).every((text) => text.startsWith('.') || text === K.GAP);
    return outcome(machine, [subject], invocation, isDomain ? check(hosts, K.ADDRESS) : undefined);
  },
  'index-of'(use) {
    const {
      machine,
      subject,
      others: [part],
      invocation,
    } = use;
    if (!part) return undefined;
    const found = contains(machine, subject, part, invocation);
    if (V.isExactConstant(found)) return V.UNKNOWN;
    // `path.indexOf(base) === 0`
    const atStart = typeof V.likelyConstant(part) === 'string' ? undefined : startsWith(use)?.ifTrue;
    // Code that looks for the place of a step upward is resolving it.
    const ifFalse = V.likelyConstant(part) === '/../' ? check(subject.taints, K.KIND.path) : found.ifFalse;
    return V.altered(found, { ifTrue: subject.taints.length > 0 ? atStart : found.ifTrue, ifFalse, text: POSITION });
  },
  'last-index-of'({ machine, subject, others: [part, limit], invocation }) {
    const character = V.exactConstant(part);
    if (!part || limit || subject.taints.length === 0 || typeof character !== 'string' || character.length !== 1)
      return outcome(machine, [subject], invocation);
    const { ifFalse } = contains(machine, subject, part, invocation);
    const position = V.altered(outcome(machine, [subject], invocation, undefined, ifFalse), { text: POSITION });
    return noteLastPosition(position, subject, character);
  },
  'is-instance': ({ machine, subject, others: [type], invocation }) =>
    type && isInstance(machine, subject, type, invocation),
  search: matching('none'),
  'match-start': matching('start'),
  'match-whole': matching('both'),
} satisfies Behaviours;
