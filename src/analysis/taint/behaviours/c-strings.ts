import { HARMLESS, KIND } from '../domain/kinds.ts';
import { ofKind } from '../domain/objects.ts';
import { harmlessInMatch } from '../domain/patterns.ts';
import { bothChecks, check, derive } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { compareWithParent, harmlessLacking, harmlessWith, SPAN } from '../interpreter/characters.ts';
import * as heap from '../interpreter/heap.ts';
import type { Machine } from '../interpreter/machine.ts';
import { applyBinary, concatenateTexts, POSITION } from '../interpreter/operators.ts';
import type { Behaviours, Use } from './perform.ts';
import { contains, testBehaviours } from './tests.ts';
import { printf } from './text.ts';

type Value = V.Value;

/** A conversion of `printf` or `scanf`: what skips or adds an argument, and its type. */
const CONVERSION = /%([-+# \d.*']*)(?:hh?|ll?|[jztLm]|I64)?(\[\^?\]?[^\]]*\]|[a-zA-Z%])/g;

/** A text, or a character's code as a text. */
function charactersIn(value: Value | undefined): string | undefined {
  const known = V.likelyConstant(value);
  return typeof known === 'number' ? String.fromCharCode(known) : typeof known === 'string' ? known : undefined;
}

/** A copy, since `V.UNKNOWN` itself stands for a write that may not happen. */
function fill({ invocation }: Use, value: Value): Value {
  invocation.assignTo?.(0, { ...value });
  return value;
}

/** Brings C's conversions to the plain `%s` and `%d`. */
function formatted(machine: Machine, [template = V.UNKNOWN, ...given]: Value[], { invocation }: Use): Value {
  const [only] = given;
  // A `va_list`.
  const { known, rest } =
    only && given.length === 1 && ofKind(only, 'list').length > 0
      ? heap.sequenceOf(machine, only)
      : { known: given, rest: undefined };
  const text = V.likelyConstant(template);
  if (typeof text !== 'string') return printf(machine, template, known, rest, invocation);
  // A plain copy, so that a check of it holds for the original.
  if (text === '%s' && known[0]?.objects.length === 0) return known[0];
  const values: Value[] = [];
  let next = 0;
  const plain = text.replaceAll(CONVERSION, (whole, flags: string, type: string) => {
    if (type === '%') return whole;
    next += flags.split('*').length - 1;
    values.push(known[next++] ?? rest ?? V.UNKNOWN);
    // SQLite's `%q`, `%Q` and `%w` quote their text.
    return /[scSz]/.test(type) ? '%s' : '%d';
  });
  return printf(machine, V.constant(plain), values, undefined, invocation);
}

/** What holds when none of a text is outside a set of characters, or none is in it. */
function whenAll(subject: Value, set: Value | undefined, isInside: boolean) {
  const characters = charactersIn(set);
  // A set that cannot be read is there to refuse what is harmful.
  if (characters === undefined) return check(subject.taints, isInside && set?.taints.length === 0 ? HARMLESS : 0);
  return check(subject.taints, (isInside ? harmlessWith : harmlessLacking)(characters));
}

/** A place in a text. Its ids are its own, so that its being null does not say that the text is empty. */
const inside = ({ taints }: Value, { invocation }: Use): Value =>
  V.tainted(taints.map((taint) => derive(taint, `@${invocation.end}`)));

function locate(use: Use): Value | undefined {
  const { machine, subject, others, invocation } = use;
  const [part] = others;
  if (!part) return undefined;
  const set = subject.taints.length === 0 ? charactersIn(subject) : undefined;
  if (set !== undefined)
    return V.altered(V.UNKNOWN, {
      ifTrue: check(part.taints, harmlessWith(set)),
      ifFalse: check(part.taints, harmlessLacking(set)),
    });
  const text = charactersIn(part);
  const { ifTrue, ifFalse } = contains(machine, subject, text === undefined ? part : V.constant(text), invocation);
  // What follows the last slash is a base name.
  const callee = invocation.node?.callee;
  const gained = text === '/' && callee?.kind === 'name' && /^(?:str|wcs)rchr$/.test(callee.name) ? KIND.path : 0;
  const taints = subject.taints.map((taint) =>
    derive(taint, `@${invocation.end}`, { cleared: taint.cleared | gained }),
  );
  return V.altered(V.tainted(taints), { ifTrue, ifFalse });
}

function compareStart(use: Use, text: Value, prefix: Value): Value {
  const { ifTrue, ifFalse } = testBehaviours['starts-with']({ ...use, subject: text, others: [prefix] }) ?? V.UNKNOWN;
  return V.altered(V.UNKNOWN, { ifTrue: ifFalse, ifFalse: ifTrue });
}

export const cStringBehaviours = {
  allocate: ({ machine }) => V.doubted(V.object(heap.newCollection(machine, 'record')), V.LIKELY),
  'copy-into'(use) {
    const [source = V.UNKNOWN, count] = use.others;
    if (!count || V.isExactConstant(count) || source.objects.length > 0) return fill(use, source);
    // It may be one field of a line. A helper gives another at each of its calls, and each needs its own check.
    const step = `@${use.machine.frame.calls?.offset}@${use.invocation.end}`;
    const taints = source.taints.map((taint) => derive(taint, step, { form: taint.form, vouches: KIND.path }));
    return fill(use, V.altered(source, { taints }));
  },
  'append-to': (use) =>
    fill(use, concatenateTexts(use.machine, [use.subject, use.others[0] ?? V.UNKNOWN], use.invocation)),
  print: (use) => formatted(use.machine, use.invocation.positional, use),
  'print-into'(use) {
    fill(use, formatted(use.machine, use.others, use));
    return V.UNKNOWN;
  },
  'print-into-sized'(use) {
    fill(use, formatted(use.machine, use.others.slice(1), use));
    return V.UNKNOWN;
  },
  scan({ subject, others: [template], invocation }) {
    const conversions = [...(charactersIn(template) ?? '').matchAll(CONVERSION)];
    const types = conversions.flatMap(([, flags = '', type = '']) => (flags.includes('*') || type === '%' ? [] : type));
    for (const [position, type] of types.entries()) {
      const mask = type.startsWith('[') ? harmlessInMatch(type) : /[scS]/.test(type) ? 0 : HARMLESS;
      const step = `@${invocation.end}:${position}`;
      const taints = subject.taints.map((taint) => derive(taint, step, { cleared: taint.cleared | mask }));
      invocation.assignTo?.(position + 2, { ...V.tainted(taints) });
    }
    return V.UNKNOWN;
  },
  compare(use) {
    const { machine, subject, others, invocation } = use;
    const other = others.at(-1);
    if (!other) return undefined;
    // `text.compare(0, length, prefix)`
    if (others.length > 1) return compareStart(use, subject, other);
    const { ifTrue, ifFalse } =
      compareWithParent(machine, 'equal', subject, other, invocation) ??
      applyBinary(machine, 'equal', subject, other, invocation);
    return V.altered(V.UNKNOWN, { ifTrue: ifFalse, ifFalse: ifTrue });
  },
  'compare-start'(use) {
    const {
      subject,
      others: [other = V.UNKNOWN],
    } = use;
    const isTrusted = ({ taints }: Value) => taints.every(({ cleared }) => cleared & KIND.path);
    return isTrusted(subject) && !isTrusted(other)
      ? compareStart(use, other, subject)
      : compareStart(use, subject, other);
  },
  locate,
  'locate-any': (use) => V.altered(inside(use.subject, use), { ifFalse: whenAll(use.subject, use.others[0], false) }),
  span: ({ subject, others: [set] }) => V.altered(V.UNKNOWN, { text: SPAN, ifTrue: whenAll(subject, set, true) }),
  'span-without': ({ subject, others: [set] }) =>
    V.altered(V.UNKNOWN, { text: SPAN, ifTrue: whenAll(subject, set, false) }),
  'index-of-any': ({ subject, others: [set] }) =>
    V.altered(V.UNKNOWN, { text: POSITION, ifFalse: whenAll(subject, set, false) }),
  'index-of-other': ({ subject, others: [set] }) =>
    V.altered(V.UNKNOWN, { text: POSITION, ifFalse: whenAll(subject, set, true) }),
  'find-entry'(use) {
    const { machine, subject, invocation } = use;
    const [part] = use.others;
    if (!part) return undefined;
    const text = charactersIn(part);
    const position = testBehaviours['index-of']({ ...use, others: [text === undefined ? part : V.constant(text)] });
    if (subject.objects.length === 0)
      return V.altered(inside(subject, use), { text: POSITION, ifTrue: position?.ifTrue, ifFalse: position?.ifFalse });
    const second = V.joinAll(subject.objects.map((item) => heap.readEntry(machine, item, V.keyOf(part)))) ?? V.UNKNOWN;
    const entry = heap.newCollection(machine, 'record', [['second', second]]);
    const { ifTrue } = contains(machine, subject, part, invocation);
    return V.altered(V.UNKNOWN, { objects: [entry], text: POSITION, ifTrue: bothChecks(ifTrue, position?.ifTrue) });
  },
  mismatch(use) {
    const {
      machine,
      subject: prefix,
      others: [text],
    } = use;
    const test = text && testBehaviours['starts-with']({ ...use, subject: text, others: [prefix] });
    // Like a search, it ends at the end of the prefix when it finds no difference.
    const first = V.altered(V.UNKNOWN, { text: POSITION, ifFalse: test?.ifTrue });
    return V.object(
      heap.newCollection(machine, 'map', [
        ['0', first],
        ['.first', first],
      ]),
    );
  },
  'compile-into'(use) {
    const pattern = charactersIn(use.others[0]);
    fill(use, V.object({ kind: 'regex', ...use.machine.fresh(), pattern, flags: '' }));
    return V.UNKNOWN;
  },
  'search-status'(use) {
    const { ifTrue, ifFalse } =
      testBehaviours.search({ ...use, invocation: { ...use.invocation, method: 'test' } }) ?? V.UNKNOWN;
    return V.altered(V.UNKNOWN, { ifTrue: ifFalse, ifFalse: ifTrue });
  },
} satisfies Behaviours;
