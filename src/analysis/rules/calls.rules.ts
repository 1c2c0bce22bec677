import type { Call, Expression } from '../ir/nodes.ts';
import type { Node } from '../ir/walk.ts';
import { languageOf } from '../languages/registry.ts';
import { fileRule, inJavaScript, inPython } from './define.ts';
import { has } from './knowledge.ts';
import { isCallTo } from './names.ts';
import { type Signature, signature, signatureOf } from './signature.ts';
import { contains, enclosing, isAsserted, isName, lastName, type Site, sitesOf, spelled } from './syntax.ts';

const isStatement = ({ parent }: Site): boolean => parent?.node.kind === 'expression' && !parent.node.synthetic;
const isInTry = (site: Site): boolean =>
  enclosing(site, ({ kind }) => kind === 'try' || kind === 'using') !== undefined;
const callName = (call: Call): string => spelled(`${lastName(call.callee)}()`);

/** Whether only the truth of a value is used. */
function isTested({ node, parent }: Site): boolean {
  const outer = parent?.node;
  if (outer?.kind === 'unary') return outer.operator === 'not';
  if (outer?.kind === 'logical') return parent !== undefined && isTested(parent);
  return (outer?.kind === 'if' || outer?.kind === 'conditional' || outer?.kind === 'loop') && outer.test === node;
}

/** Whether a value is used in a way that makes no sense for a promise. */
function needsValue(site: Site): boolean {
  const outer = site.parent?.node;
  if (outer?.kind === 'member') return !/^(?:then|catch|finally|close|send|throw|__\w+)$/.test(outer.name);
  return isTested(site) || (outer?.kind === 'index' && outer.object === site.node);
}

const isTypeTest = (node: Node, name: string): boolean =>
  node.kind === 'call'
    ? /^_?is_/.test(lastName(node.callee)) && isName(node.arguments[0]?.value, name)
    : node.kind === 'binary' && node.operator === 'instance' && isName(node.left, name);

function mismatch({ parameters }: Signature, call: Call): string | undefined {
  const positional = parameters.filter(({ keywordOnly, rest }) => !keywordOnly && !rest);
  const count = call.arguments.filter(({ name }) => !name).length;
  const takes = (rest: string) => parameters.some((parameter) => parameter.rest === rest);
  if (count > positional.length && !takes('list'))
    return `takes ${positional.length} positional arguments, not ${count}`;
  const filled = new Set(positional.slice(0, count).map(({ name }) => name));
  for (const { name } of call.arguments) {
    if (name && !takes('record') && !parameters.some((parameter) => parameter.name === name))
      return `has no parameter ${spelled(name)}`;
    if (name) filled.add(name);
  }
  const missing = parameters.find(({ name, required }) => required && !filled.has(name));
  return missing && `needs a value for ${spelled(missing.name)}`;
}

function placeholdersIn(format: string): number | undefined {
  const marks = format.match(/%[^a-zA-Z%]*[a-zA-Z%]/g) ?? [];
  return marks.some((mark) => /[(*$<[]/.test(mark)) ? undefined : marks.filter((mark) => mark !== '%%').length;
}

const mayBeArray = (value: Expression | undefined): boolean =>
  value?.kind === 'list' ||
  value?.kind === 'cast' ||
  /(?:s|array|list|row|data)$/i.test(value ? lastName(value.kind === 'call' ? value.callee : value) : '');

/** A group that repeats, and holds one thing that repeats and nothing else that it must match: `(a+)+`, `(\w+\s?)*`. */
const ATOM = String.raw`(?:\\.|\[(?:\\.|[^\]\\])*\]|[^\\()[\]|?*+{])`;
const NESTED_REPEAT = new RegExp(String.raw`(?<!\\)\((?:\?:)?${ATOM}\+(?:${ATOM}[?*])*\)[+*](?![+?)]|$)`);

export const rules = [
  fileRule({
    id: 'missing-await',
    severity: 'high',
    cwe: 252,
    summary: "An async function's result is used without `await`",
    details:
      "A promise is always true and has none of its result's fields. In Python, a coroutine that is not awaited never runs.",
    fix: 'Await the call.',
    examples: inJavaScript(
      [
        'async function isAdmin(user) {\n  return user.admin;\n}\nexport async function remove(user) {\n  if (isAdmin(user)) return true;\n}',
      ],
      [
        'async function isAdmin(user) {\n  return user.admin;\n}\nexport async function remove(user) {\n  if (await isAdmin(user)) return true;\n}',
      ],
    ),
    summaries: [signature],
    appliesTo: (knowledge) => has('lazy-coroutines')(knowledge) || knowledge.predicates,
    check(context, knowledge) {
      const { file } = context;
      const isMisused = (site: Site<Call>): boolean => {
        if (needsValue(site) || (isStatement(site) && has('lazy-coroutines')(knowledge))) return true;
        const outer = site.parent?.node;
        if (outer?.kind !== 'assign' || outer.target.kind !== 'name' || !site.owner.locals.includes(outer.target.name))
          return false;
        const { name } = outer.target;
        if (!signatureOf(context, site.node)?.async) return false;
        const uses = sitesOf(file, 'name').filter(
          (use) =>
            use.node.name === name &&
            use.node !== outer.target &&
            use.node.start >= site.owner.start &&
            use.node.end <= site.owner.end,
        );
        const isAssigned = (use: Site) => use.parent?.node.kind === 'assign' && use.parent.node.target === use.node;
        const isAwaited = (use: Site) =>
          use.parent?.node.kind === 'await' || (use.parent?.node.kind === 'member' && !needsValue(use));
        return uses.some(needsValue) && !uses.some((use) => isAssigned(use) || isAwaited(use));
      };
      for (const site of sitesOf(file, 'call')) {
        if (!isMisused(site) || site.node.construct || isAsserted(file, site.node)) continue;
        const found = signatureOf(context, site.node);
        if (found?.async && found.name === lastName(site.node.callee))
          context.report(site.node, { message: `${callName(site.node)} is async, and is not awaited.` });
      }
    },
  }),
  fileRule({
    id: 'broken-predicate',
    severity: 'high',
    cwe: 670,
    summary: 'A callback of `filter`, `find`, `some`, `every` or `sort` gives no usable answer',
    details:
      'An async callback gives a promise, which is always true. One without `return` gives nothing, which is always false.',
    fix: 'Return the answer. Await what it depends on before the call.',
    examples: inJavaScript(
      [
        'export const open = (jobs) => jobs.filter(async (job) => job.isOpen());',
        'export const open = (jobs) => jobs.filter((job) => { job.open; });',
      ],
      ['export const open = (jobs) => jobs.filter((job) => job.open);'],
    ),
    appliesTo: ({ predicates }) => predicates,
    check(context, { predicates = [] }) {
      for (const site of sitesOf(context.file, 'call')) {
        const { callee, arguments: given } = site.node;
        const callback = given[0]?.value;
        if (
          callee.kind !== 'member' ||
          !predicates.includes(callee.name) ||
          callback?.kind !== 'function' ||
          isStatement(site)
        )
          continue;
        // Streams, queries and event sources have such methods too, and some of those wait.
        const isForeign =
          context.calleesOf(site.node).length > 0 ||
          (context.namesOf(callee.object).length > 0 &&
            context.shapeOf(callee.object) !== 'list' &&
            callee.object.kind === 'call');
        const { async, body, parameters } = callback.function;
        if (isForeign || /^(?:err|error)$/.test(parameters[0]?.name ?? '') || parameters.length === 0) continue;
        if (async) context.report(callback, { message: `${callName(site.node)} does not wait for an async callback.` });
        else if (!contains(body, (node) => node.kind === 'return' && node.value))
          context.report(callback, { message: `This callback of ${callName(site.node)} returns nothing.` });
      }
    },
  }),
  fileRule({
    id: 'unthrown-error',
    severity: 'high',
    cwe: 390,
    summary: 'An error is made and not thrown',
    details: 'The code goes on as if the check had passed.',
    fix: 'Put `throw` or `raise` before it.',
    examples: inPython(
      ["def check(n):\n    if n < 0:\n        ValueError('negative')"],
      ["def check(n):\n    if n < 0:\n        raise ValueError('negative')"],
    ),
    check(context) {
      // There, a call without `new` is of a function such as `SetLastError`.
      const isTyped = languageOf(context.file.path)?.semantics.typesAreEnforced;
      for (const site of sitesOf(context.file, 'call')) {
        const { node } = site;
        if (!isStatement(site) || !/(?:^|\.)(?:[A-Z]\w*)?(?:Error|Exception)$/.test(lastName(node.callee))) continue;
        const isClass =
          node.construct ||
          (!isTyped && node.callee.kind === 'name' && context.calleesOf(node).every(({ key }) => key.includes('.')));
        if (isClass) context.report(node, { message: `This ${spelled(lastName(node.callee))} is never thrown.` });
      }
    },
  }),
  fileRule({
    id: 'discarded-result',
    severity: 'medium',
    cwe: 252,
    summary: 'The result of an operation that changes nothing is thrown away',
    details: 'Methods of a text give a new text, and `==` on a line of its own assigns nothing.',
    fix: 'Assign the result.',
    examples: inPython(
      ['def clean(name):\n    name.strip()\n    return name'],
      ['def clean(name):\n    name = name.strip()\n    return name'],
    ),
    check(context, { pureMethods, pureFunctions }) {
      const { file } = context;
      for (const site of sitesOf(file, 'call')) {
        const { node } = site;
        if (!isStatement(site) || node.callee.kind !== 'member' || isInTry(site)) continue;
        const { object, name } = node.callee;
        const isReplace =
          /^replace(?:All)?$/.test(name) &&
          node.arguments.length === 2 &&
          node.arguments.every(
            ({ value }) => value.kind === 'regex' || (value.kind === 'literal' && typeof value.value === 'string'),
          );
        const shape = context.shapeOf(object);
        const isText = shape ? shape === 'text' : object.kind === 'name' && context.namesOf(object).length === 0;
        const isPure = isCallTo(context, node, pureMethods) || (isReplace && context.calleesOf(node).length === 0);
        if ((isText && isPure) || isCallTo(context, node, pureFunctions)) {
          context.report(node, { message: `${callName(node)} changes nothing, and its result is not used.` });
        }
      }
      for (const site of sitesOf(file, 'binary')) {
        const { operator } = site.node;
        if ((operator === 'equal' || operator === 'same') && isStatement(site) && !isInTry(site))
          context.report(site.node, { message: 'The result of this comparison is not used.' });
      }
    },
  }),
  fileRule({
    id: 'void-result',
    severity: 'high',
    cwe: 252,
    summary: 'A variable is given the result of a call that has none',
    details:
      "`list.sort()` and `list.append()` in Python change the list and give `None`. JavaScript's `forEach` gives `undefined`.",
    fix: 'Call it on a line of its own, or use the form that gives a value, such as `sorted` or `map`.',
    examples: inPython(
      ['def top():\n    scores = [3, 1]\n    scores = scores.sort()\n    return scores'],
      ['def top():\n    scores = [3, 1]\n    return sorted(scores)'],
    ),
    appliesTo: ({ voidCalls }) => voidCalls,
    check(context, { voidCalls }) {
      for (const { node, parent } of sitesOf(context.file, 'call')) {
        const outer = parent?.node;
        if (
          outer?.kind !== 'assign' ||
          node.callee.kind !== 'member' ||
          isName(outer.target, '_') ||
          !isCallTo(context, node, voidCalls)
        )
          continue;
        if (context.shapeOf(node.callee.object) === 'list' || /^(?:forEach|shuffle)$/.test(node.callee.name))
          context.report(node, { message: `${callName(node)} gives no value.` });
      }
    },
  }),
  fileRule({
    id: 'mismatched-arguments',
    severity: 'high',
    cwe: 628,
    summary: "A call does not fit its function's parameters",
    details:
      'It raises an error when it runs. It is often a caller in another file that a change to the function left behind.',
    fix: "Make the arguments match the function's definition.",
    waitsForStop: true,
    examples: inPython(
      ['def area(width, height):\n    return width * height\narea(2)'],
      ['def area(width, height=1):\n    return width * height\narea(2)'],
    ),
    appliesTo: has('strict-calls'),
    summaries: [signature],
    check(context) {
      for (const site of sitesOf(context.file, 'call')) {
        const { node, owner } = site;
        const found = node.arguments.some(({ spread }) => spread) ? undefined : signatureOf(context, node);
        const problem = found && found.name === lastName(node.callee) && mismatch(found, node);
        if (
          !problem ||
          (node.callee.kind === 'name' && owner !== context.file.main && owner.locals.includes(node.callee.name))
        )
          continue;
        // Through its class, a method takes its receiver as an argument.
        const isUnbound =
          found.isMethod && (node.callee.kind !== 'member' || /^_*[A-Z]|^cls$/.test(lastName(node.callee.object)));
        const isTried = enclosing(
          site,
          (outer) =>
            outer.kind === 'try' && outer.handlers.some(({ types }) => types.some((type) => isName(type, 'TypeError'))),
        );
        // A test of the receiver may show that it is of a subclass, which takes other arguments.
        const receiver = node.callee.kind === 'member' ? lastName(node.callee.object) : '';
        const isNarrowed = contains(
          owner.body,
          (outer) => outer.kind === 'if' && contains([outer.test], (test) => isTypeTest(test, receiver)),
        );
        if (!isUnbound && !isTried && !isNarrowed && found.name !== '__new__' && !isAsserted(context.file, node))
          context.report(node, { message: `${callName(node)} ${problem}.` });
      }
    },
  }),
  fileRule({
    id: 'mismatched-format',
    severity: 'high',
    cwe: 685,
    summary: 'A format has more or fewer placeholders than values',
    details: 'It raises an error when it runs, which is often while another error is being reported.',
    fix: 'Give one value for each placeholder.',
    examples: inPython(
      ["def label(a, b):\n    return '%s of %s: %s' % (a, b)"],
      ["def label(a, b):\n    return '%s of %s' % (a, b)"],
    ),
    appliesTo: (knowledge) => has('percent-format')(knowledge) || knowledge.formatCalls,
    check(context, { formatCalls }) {
      const report = (at: Expression, wanted: number, given: number) =>
        context.report(at, { message: `The format has ${wanted} placeholders, and is given ${given} values.` });
      for (const { node } of sitesOf(context.file, 'binary')) {
        const { operator, left, right } = node;
        if (operator !== 'percent' || left.kind !== 'literal' || right.kind !== 'list' || right.type !== 'tuple')
          continue;
        const wanted = right.elements.some(({ spread }) => spread) ? undefined : placeholdersIn(String(left.value));
        if (wanted !== undefined && wanted !== right.elements.length) report(node, wanted, right.elements.length);
      }
      for (const { node } of sitesOf(context.file, 'call')) {
        const { callee, arguments: given } = node;
        const [format, ...values] = given.map(({ value }) => value);
        if (format?.kind === 'literal' && isCallTo(context, node, formatCalls)) {
          const wanted = placeholdersIn(String(format.value).replaceAll(/%[%n]/g, ''));
          // One value may be an array of them all.
          const isOpen = given.some(({ spread }) => spread) || (values.length === 1 && mayBeArray(values[0]));
          if (wanted !== undefined && wanted !== values.length && !isOpen) report(node, wanted, values.length);
        }
        if (
          callee.kind !== 'member' ||
          callee.name !== 'format' ||
          callee.object.kind !== 'literal' ||
          given.some(({ spread }) => spread)
        )
          continue;
        const wanted =
          String(callee.object.value)
            .replaceAll('{{', '')
            .match(/\{(?:[!:][^{}]*)?\}/g)?.length ?? 0;
        const count = given.filter(({ name }) => !name).length;
        if (wanted > count) report(node, wanted, count);
      }
    },
  }),
  fileRule({
    id: 'blocked-event-loop',
    severity: 'medium',
    cwe: 833,
    summary: 'An async function sleeps without yielding',
    details: 'Every other request on the event loop waits too.',
    fix: 'Use `await asyncio.sleep(…)`.',
    examples: inPython(
      ['import time\nasync def poll():\n    time.sleep(1)'],
      ['import asyncio\nasync def poll():\n    await asyncio.sleep(1)'],
    ),
    appliesTo: ({ blockingCalls }) => blockingCalls,
    check(context, { blockingCalls }) {
      for (const { node, owner } of sitesOf(context.file, 'call')) {
        if (owner.async && isCallTo(context, node, blockingCalls))
          context.report(node, { message: `${callName(node)} blocks the event loop.` });
      }
    },
  }),
  fileRule({
    id: 'exponential-regex',
    severity: 'medium',
    cwe: 1333,
    summary: 'A regular expression can take exponential time',
    details: 'A repeated group that can split the same text in many ways tries them all when the match fails.',
    fix: 'Make each repetition start or end with something that the inner part cannot match, or drop the outer repeat.',
    examples: inJavaScript(
      [String.raw`export const WORDS = /^(\w+\s?)+$/;`],
      [String.raw`export const WORDS = /^\w+(\s\w+)*$/;`],
    ),
    appliesTo: ({ regexCalls }) => regexCalls,
    check(context, { regexCalls }) {
      const check = (at: Expression, pattern: unknown) => {
        if (typeof pattern === 'string' && NESTED_REPEAT.test(pattern))
          context.report(at, { message: 'A repeat inside a repeat makes a failing match take exponential time.' });
      };
      for (const { node } of sitesOf(context.file, 'regex')) check(node, node.pattern);
      for (const { node } of sitesOf(context.file, 'call')) {
        const pattern = node.arguments[0]?.value;
        if (pattern?.kind === 'literal' && isCallTo(context, node, regexCalls)) check(pattern, pattern.value);
      }
    },
  }),
];
