import type { Span } from '../../ir/nodes.ts';
import { ADDRESS, GAP, harmlessAfter, KIND } from '../domain/kinds.ts';
import { ofKind, SLOT } from '../domain/objects.ts';
import { escapePattern, harmlessIfAbsent, harmlessInMatch } from '../domain/patterns.ts';
import { AS_TEXT, derive, mergeTaints } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { invoke } from '../interpreter/calls.ts';
import * as heap from '../interpreter/heap.ts';
import { stepOf } from '../interpreter/library-calls.ts';
import type { Machine } from '../interpreter/machine.ts';
import { applyBinary, concatenateTexts } from '../interpreter/operators.ts';
import { adopted } from './collections.ts';
import type { Behaviours, Use } from './perform.ts';

type Value = V.Value;

/** `%s`, `%(name)d`, `{}`, `{0}`, `{name:d}`, and `$name`. */
const PLACEHOLDER = /%(?:\((\w+)\))?[-+# 0-9.]*([a-zA-Z])|\{(\w*)[^{}:]*(?::[^{}]*?([a-z]?))?\}|\$(\w+)/g;
const NUMERIC = /^[dfxXeEgo]$/;

/** Fills a template's placeholders. `others` is whatever a name or a position does not find. */
export function format(
  machine: Machine,
  template: Value,
  values: Value[],
  others: Value | undefined,
  at: Span,
  named?: Map<string, Value>,
): Value {
  const text = V.likelyConstant(template);
  const everything = [...values, ...(named?.values() ?? []), ...(others ? [others] : [])];
  if (typeof text !== 'string') return concatenateTexts(machine, [template, ...everything], at);
  const parts: Value[] = [];
  let [end, next] = [0, 0];
  for (const {
    0: whole,
    1: percentName,
    2: percentType,
    3: braceName,
    4: braceType,
    5: dollarName,
    index,
  } of text.matchAll(PLACEHOLDER)) {
    const name = percentName ?? dollarName ?? braceName;
    if (dollarName !== undefined && !named?.has(dollarName)) continue;
    const byName = () =>
      named?.get(name ?? '') ?? V.joinAll(ofKind(others, 'record').map((item) => heap.readEntry(machine, item, name)));
    const value = (name ? (values[Number(name)] ?? byName()) : values[next++]) ?? others ?? V.UNKNOWN;
    parts.push(V.constant(text.slice(end, index)), NUMERIC.test(percentType ?? braceType ?? '') ? V.UNKNOWN : value);
    end = index + whole.length;
  }
  // Some formatters append what no placeholder took.
  const unused = parts.length === 0 ? everything : [];
  return concatenateTexts(machine, [...parts, V.constant(text.slice(end)), ...unused], at);
}

/** `%s`, `%5.2f`, `%2$s`, `%[2]s` and `%%`. */
const CONVERSION = /%(?:(\d+)\$)?[-+#,( 0-9.]*(?:\[(\d+)\])?(?:hh?|ll?|[zjL])?([a-zA-Z%])/g;

export function printf(machine: Machine, template: Value, values: Value[], extra: Value | undefined, at: Span): Value {
  const text = V.likelyConstant(template);
  if (typeof text !== 'string') return concatenateTexts(machine, [template, ...values, ...(extra ? [extra] : [])], at);
  const parts: Value[] = [];
  let [end, next] = [0, 0];
  for (const { 0: whole, 1: dollar, 2: bracket, 3: type = '', index } of text.matchAll(CONVERSION)) {
    parts.push(V.constant(text.slice(end, index)));
    end = index + whole.length;
    if (type === '%' || type === 'n') {
      parts.push(V.constant(type === '%' ? '%' : '\n'));
      continue;
    }
    if (dollar ?? bracket) next = Number(dollar ?? bracket) - 1;
    const value = values[next++] ?? extra ?? V.UNKNOWN;
    parts.push(/[svqcSCw]/.test(type) ? value : V.UNKNOWN);
  }
  return concatenateTexts(machine, [...parts, V.constant(text.slice(end))], at);
}

export const textInMatcher = (machine: Machine, value: Value): Value | undefined =>
  V.joinAll(ofKind(value, 'regex').map((item) => heap.readSlot(machine, item, SLOT.text)));

/** The pattern of a regular expression, compiled or written as text. */
export function patternOf(value: Value | undefined): { pattern: string | undefined; flags: string } | undefined {
  const text = V.likelyConstant(value);
  return ofKind(value, 'regex')[0] ?? (typeof text === 'string' ? { pattern: text, flags: '' } : undefined);
}

function replace(use: Use, isGlobalByDefault: boolean): Value | undefined {
  const { machine, subject, others, invocation, isFunction } = use;
  const isOnPattern = isFunction || ofKind(subject, 'regex').length > 0;
  const [text, wanted, replacement] = isOnPattern
    ? [others[1] ?? textInMatcher(machine, subject), subject, others[0]]
    : [subject, others[0], others[1]];
  if (!text || !wanted || !replacement) return undefined;
  const isCallback = ofKind(replacement, 'function').length > 0;
  const { start, end } = invocation;
  const inserted = isCallback
    ? machine.state.maybe(() => invoke(machine, replacement, { start, end, positional: [], extra: V.UNKNOWN }))
    : replacement;

  const [regex] = ofKind(wanted, 'regex');
  const literal = V.keyOf(wanted);
  const isPattern = isFunction || (invocation.method === 'replaceAll' && machine.language.semantics.typesAreEnforced);
  const pattern = regex?.pattern ?? (literal === undefined || isPattern ? literal : escapePattern(literal));
  const isGlobal = isGlobalByDefault || regex?.flags.includes('g');
  const removed = isGlobal && pattern !== undefined ? harmlessIfAbsent(pattern, V.keyOf(inserted)) : 0;
  const kept = text.taints.map((taint) =>
    derive(taint, stepOf(invocation), { cleared: taint.cleared | removed | AS_TEXT }),
  );

  const template = V.textOf(text);
  const position = literal === undefined ? -1 : template.indexOf(literal);
  const before = position < 0 ? template : template.slice(0, position);
  const added = concatenateTexts(machine, [V.altered(V.UNKNOWN, { text: before }), inserted], invocation);
  return V.altered(V.UNKNOWN, {
    taints: mergeTaints(kept, added.taints),
    text: template === GAP || kept.length > 0 ? undefined : `${before}${GAP}`,
  });
}

function write(use: Use): Value | undefined {
  const { machine, others, invocation, isFunction } = use;
  const subject = adopted(use, 'buffer');
  const buffers = ofKind(subject, 'buffer');
  for (const buffer of buffers) {
    const before = heap.readSlot(machine, buffer, SLOT.text) ?? V.UNKNOWN;
    const longer = concatenateTexts(machine, [before, ...others], invocation);
    (buffers.length === 1 ? heap.writeSlot : heap.addToSlot)(machine, buffer, SLOT.text, longer);
  }
  return buffers.length > 0 ? (isFunction ? V.UNKNOWN : subject) : undefined;
}

export const textBehaviours = {
  identity: ({ subject }) => subject,
  increment({ machine, subject, invocation }) {
    const next = applyBinary(machine, 'plus', subject, V.constant(1), invocation);
    invocation.assignTo?.(0, next);
    return next;
  },
  text({ machine, subject: given, invocation }) {
    const subject = heap.asText(machine, given);
    if (V.isExactConstant(subject)) return typeof subject.constants[0] === 'string' ? subject : V.UNKNOWN;
    const taints = heap.deepTaints(machine, subject).map((taint) => {
      const form = taint.form === 'path' ? taint.form : undefined;
      return derive(taint, '.text', { cleared: taint.cleared | AS_TEXT, vouches: ~AS_TEXT, form });
    });
    return invocation.construct && taints.length === 0
      ? undefined
      : V.altered(V.tainted(taints), { text: subject.text });
  },
  format({ machine, subject, others, invocation }) {
    const isText = subject.text !== undefined || subject.constants.length > 0 || subject.taints.length > 0;
    if (!isText && subject.names.length > 0) return undefined;
    return format(
      machine,
      subject,
      others,
      invocation.extra ?? (others.length === 1 ? others[0] : undefined),
      invocation,
      invocation.named,
    );
  },
  printf: ({ machine, subject, others, invocation }) => printf(machine, subject, others, invocation.extra, invocation),
  'new-buffer'({
    machine,
    invocation: {
      positional: [first],
    },
  }) {
    // A number is its capacity.
    const isText = first && typeof first.constants[0] !== 'number';
    return V.object(
      heap.newCollection(machine, 'buffer', [[SLOT.text, isText ? heap.asText(machine, first) : V.constant('')]]),
    );
  },
  write,
  'write-printf'(use) {
    const [template = V.UNKNOWN, ...values] = use.others;
    return write({ ...use, others: [printf(use.machine, template, values, use.invocation.extra, use.invocation)] });
  },
  matcher({ machine, subject, others: [text] }) {
    const { pattern, flags = '' } = patternOf(subject) ?? {};
    const slots = new Map([[SLOT.text, { value: text && heap.asText(machine, text) }]]);
    return text && V.object({ kind: 'regex', ...machine.fresh(), slots, pattern, flags });
  },
  group({ machine, subject, invocation }) {
    const pattern = patternOf(subject)?.pattern;
    const inMatch = pattern === undefined ? 0 : harmlessInMatch(pattern);
    const taints = textInMatcher(machine, subject)?.taints;
    return (
      taints &&
      V.tainted(taints.map((taint) => derive(taint, stepOf(invocation), { cleared: taint.cleared | inMatch })))
    );
  },
  join({ machine, subject, others: [other], invocation }) {
    const isSeparator = typeof V.likelyConstant(subject) === 'string' && other !== undefined;
    const [list, separator = V.constant(',')] = isSeparator ? [other, subject] : [subject, other];
    if (list.taints.length === 0 && ofKind(list, 'list').length + ofKind(list, 'record').length === 0) return undefined;
    const { known, rest } = heap.sequenceOf(machine, list);
    const parts = (rest ? [...known, rest] : known).flatMap((part, position) =>
      position > 0 ? [separator, part] : [part],
    );
    return concatenateTexts(machine, rest && known.length === 0 ? [...parts, separator, rest] : parts, invocation);
  },
  replace: (use) => replace(use, true),
  'replace-first': (use) => replace(use, false),
  regex({
    machine,
    invocation: {
      positional: [source, flags],
    },
  }) {
    const isMultiline = flags?.names.some((name) => /\.M(ULTILINE|ultiline)?$/.test(name));
    const pattern = patternOf(source)?.pattern;
    return V.object({ kind: 'regex', ...machine.fresh(), pattern, flags: isMultiline ? 'm' : (V.keyOf(flags) ?? '') });
  },
  url({ machine, invocation }) {
    const [first = V.UNKNOWN, second] = invocation.positional;
    // `new URL(path, base)`, but `urljoin(base, path)`. The base does not fix the host: the path may be a whole URL.
    const [address, base] = invocation.construct || !second ? [first, second] : [second, first];
    const leading = V.textOf(address).split(GAP)[0] ?? '';
    const baseMask = leading === '' || leading === '/' || harmlessAfter(leading) === ADDRESS ? 0 : ADDRESS;
    const step = (value: Value | undefined, mask: number) =>
      heap
        .deepTaints(machine, value ?? V.UNKNOWN)
        .map((taint) =>
          derive(taint, '.url', { cleared: taint.cleared | mask | AS_TEXT, vouches: ADDRESS | KIND.xss }),
        );
    return V.altered(V.tainted(mergeTaints(step(address, 0), step(base, baseMask))), {
      text: second ? undefined : address.text,
    });
  },
} satisfies Behaviours;
