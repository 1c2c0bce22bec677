import type { Call, Expression, FunctionIR, Statement } from '../ir/nodes.ts';
import { assignedFromWithin } from '../ir/variables.ts';
import { walk } from '../ir/walk.ts';
import { fileRule, inJavaScript, inPython } from './define.ts';
import { has } from './knowledge.ts';
import { isCallTo } from './names.ts';
import {
  assignedIn,
  blocksOf,
  contains,
  enclosing,
  forEachBlock,
  isJump,
  isName,
  lastName,
  namesIn,
  placeOf,
  sitesOf,
  spelled,
  unwrapped,
} from './syntax.ts';

const isLoop = ({ kind }: { kind: string }) => kind === 'loop' || kind === 'each';
const leaves = ({ kind }: { kind: string }) => ['return', 'throw', 'break', 'yield', 'await'].includes(kind);

/** The call that a statement consists of. */
function callIn(statement: Statement | undefined): Call | undefined {
  const value =
    statement?.kind === 'expression'
      ? statement.expression
      : statement?.kind === 'return'
        ? statement.value
        : undefined;
  const call = value && unwrapped(value);
  return call?.kind === 'call' ? call : undefined;
}

/** The `return`, `break` or `continue` that leaves these statements. */
function jumpOutOf(block: Statement[], inLoop = false): Statement | undefined {
  for (const statement of block) {
    if (statement.kind === 'return' || (!inLoop && isJump(statement) && statement.kind !== 'throw')) return statement;
    for (const inner of blocksOf(statement)) {
      const jump = jumpOutOf(
        inner,
        inLoop || isLoop(statement) || statement.kind === 'switch' || statement.kind === 'block',
      );
      if (jump) return jump;
    }
  }
  return undefined;
}

/** Whether a getter reads itself, or a function calls itself, before it does anything else that could end it. */
function recursesAtOnce(lowered: FunctionIR, isRecursion: (node: Expression) => boolean): Expression | undefined {
  for (const statement of lowered.generator ? [] : lowered.body) {
    if (statement.kind !== 'expression' && statement.kind !== 'return') return undefined;
    let found: Expression | undefined;
    let mayStop = false;
    walk([statement], (node) => {
      mayStop ||=
        ['logical', 'conditional', 'sequence', 'await'].includes(node.kind) ||
        ('optional' in node && node.optional === true);
      if (node.kind === 'call' || node.kind === 'member') found ??= isRecursion(node) ? node : undefined;
    });
    if (mayStop || found) return mayStop ? undefined : found;
  }
  return undefined;
}

/** It is written to say that the place is never reached, as `assert(false)` is. */
const marksUnreachable = (node: Statement): boolean =>
  node.kind === 'expression' &&
  node.expression.kind === 'call' &&
  /^(?:assert|abort)$|unreachable/i.test(lastName(node.expression.callee));

export const rules = [
  fileRule({
    id: 'unreachable-code',
    severity: 'low',
    cwe: 561,
    summary: 'Code follows a `return`, `throw`, `break` or `continue`',
    details: 'It never runs. A spare jump, and the `yield` that only makes a function a generator, pass.',
    fix: 'Move it before the jump, or remove it.',
    examples: inPython(
      ['def save(order):\n    return order\n    order.commit()'],
      ['def save(order):\n    order.commit()\n    return order'],
    ),
    check(context) {
      for (const { body } of context.file.functions) {
        forEachBlock(body, (block) => {
          const jump = block.findIndex((statement) => isJump(statement) && !statement.synthetic);
          const next = jump < 0 ? undefined : block[jump + 1];
          if (
            !next ||
            next.synthetic ||
            isJump(next) ||
            next.kind === 'block' ||
            marksUnreachable(next) ||
            contains([next], ({ kind }) => kind === 'yield')
          )
            return;
          context.report(next, { message: 'This code can never run.' });
        });
      }
    },
  }),
  fileRule({
    id: 'jump-in-finally',
    severity: 'medium',
    cwe: 584,
    summary: 'A `finally` block returns or breaks',
    details: 'That discards any error on its way out, and any value that was being returned.',
    fix: 'Move the jump after the `try` statement.',
    examples: inPython(
      ['def run(job):\n    try:\n        job.start()\n    finally:\n        return job'],
      ['def run(job):\n    try:\n        job.start()\n    finally:\n        job.stop()\n    return job'],
    ),
    check(context) {
      for (const { node } of sitesOf(context.file, 'try')) {
        const jump = jumpOutOf(node.finalizer ?? []);
        if (jump && !node.synthetic)
          context.report(jump, { message: 'Leaving `finally` here discards any error from the `try`.' });
      }
    },
  }),
  fileRule({
    id: 'unreachable-handler',
    severity: 'medium',
    cwe: 561,
    summary: 'An earlier handler catches everything that this one would',
    details: 'Handlers are tried in order, so one for a general error hides those after it.',
    fix: 'Put the more specific handler first.',
    examples: inPython(
      ['try:\n    n = int(input())\nexcept Exception:\n    n = 0\nexcept ValueError:\n    n = 1'],
      ['try:\n    n = int(input())\nexcept ValueError:\n    n = 1\nexcept Exception:\n    n = 0'],
    ),
    appliesTo: ({ catchAlls }) => catchAlls,
    check(context, { catchAlls = [] }) {
      for (const { node } of sitesOf(context.file, 'try')) {
        const caught = new Set<string | undefined>();
        const isCaught = (type: Expression) =>
          caught.has(placeOf(type) ?? '') ||
          (catchAlls.some((name) => caught.has(name)) && /(?<!Cancelled)Error$/.test(lastName(type)));
        for (const handler of node.handlers) {
          if (handler.types.length > 0 && handler.types.every(isCaught))
            context.report(handler, { message: 'This handler never runs.' });
          for (const type of handler.types) caught.add(placeOf(type));
        }
      }
    },
  }),
  fileRule({
    id: 'endless-recursion',
    severity: 'high',
    cwe: 674,
    summary: 'A function always calls itself',
    details:
      'It is often a property that reads itself in place of its field, or a wrapper with the name of what it wraps.',
    fix: 'Call the function or read the field that was meant, or add the case that ends the recursion.',
    examples: inPython(
      ['class User:\n    @property\n    def name(self):\n        return self.name'],
      ['class User:\n    @property\n    def name(self):\n        return self._name'],
    ),
    check(context, knowledge) {
      const { file } = context;
      const report = (at: Expression | undefined) =>
        at && context.report(at, { message: 'This runs the function that it is in, on every call.' });
      for (const { role, name, function: lowered } of file.classes.flatMap(({ methods }) => methods)) {
        const self = `${lowered.receiver}.${name}`;
        // What comes first may put the value in the getter's place.
        if (role === 'getter' && lowered.body.length === 1)
          report(recursesAtOnce(lowered, (node) => placeOf(node) === self));
        if (role !== 'method' || lowered.body.length > 1) continue;
        // Other arguments may choose another overload.
        const isItself = ({ arguments: given }: Call) =>
          !has('overloads')(knowledge) ||
          given.map(({ value }) => (value.kind === 'name' ? value.name : '?')).join() ===
            lowered.parameters.map((each) => each.name).join();
        report(
          recursesAtOnce(lowered, (node) => node.kind === 'call' && placeOf(node.callee) === self && isItself(node)),
        );
      }
      if (has('overloads')(knowledge)) return;
      for (const { node, parent } of sitesOf(file, 'function')) {
        const { name, locals, decorators, body } = node.function;
        const isDeclared = parent?.node.kind === 'assign' && isName(parent.node.target, name);
        if (!isDeclared || locals.includes(name) || decorators || assignedIn(body).has(name)) continue;
        report(recursesAtOnce(node.function, (call) => call.kind === 'call' && isName(call.callee, name)));
      }
    },
  }),
  fileRule({
    id: 'endless-loop',
    severity: 'high',
    cwe: 835,
    summary: "Nothing in a loop changes the loop's condition",
    details: 'It is reported when the condition compares only local variables, and the loop has no other way out.',
    fix: 'Update the variable inside the loop.',
    examples: inPython(
      ['def count(n):\n    i = 0\n    while i < n:\n        print(i)'],
      ['def count(n):\n    i = 0\n    while i < n:\n        print(i)\n        i += 1'],
    ),
    check(context) {
      for (const { node, owner } of sitesOf(context.file, 'loop')) {
        const { test } = node;
        if (test?.kind !== 'binary' || !/^(?:less|greater)/.test(test.operator) || owner === context.file.main)
          continue;
        const isPlain = [test.left, test.right].every(({ kind }) => kind === 'name' || kind === 'literal');
        if (!isPlain || contains(node.body, (inner) => leaves(inner) || (inner.kind === 'continue' && inner.label)))
          continue;
        const changed = new Set([...assignedIn([node]), ...assignedFromWithin(owner).keys()]);
        if ([...namesIn([test])].every((name) => owner.locals.includes(name) && !changed.has(name))) {
          context.report(test, { message: 'Nothing in the loop changes this condition.' });
        }
      }
    },
  }),
  fileRule({
    id: 'changed-while-looping',
    severity: 'medium',
    cwe: 664,
    summary: 'A collection is resized by the loop that goes through it',
    details: 'The loop then skips elements, or throws. Leaving the loop straight after the change passes.',
    fix: 'Loop over a copy, or build a new collection.',
    examples: inPython(
      ['def prune(items):\n    for item in items:\n        if item.old:\n            items.remove(item)'],
      ['def prune(items):\n    for item in list(items):\n        if item.old:\n            items.remove(item)'],
    ),
    appliesTo: ({ resizers }) => resizers,
    check(context, knowledge) {
      // These collections are made for it.
      if (/\b(?:Concurrent|CopyOnWrite)[A-Z]/.test(context.file.text)) return;
      for (const { node } of sitesOf(context.file, 'each')) {
        const { iterable } = node;
        const isView =
          iterable.kind === 'call' && /^(?:keys|values|items|entries|keySet|entrySet)$/.test(lastName(iterable.callee));
        const place = placeOf(isView && iterable.callee.kind === 'member' ? iterable.callee.object : iterable);
        if (!place || node.over === 'keys' || contains(node.body, ({ kind }) => kind === 'break' || kind === 'return'))
          continue;
        if (assignedIn(node.body).has(place)) continue;
        walk(node.body, (inner) => {
          const method = inner.kind === 'call' && inner.callee.kind === 'member' ? inner.callee : undefined;
          const isResized = method && placeOf(method.object) === place && knowledge.resizers?.includes(method.name);
          const removed =
            inner.kind === 'unary' && inner.operator === 'delete' && has('function-scope')(knowledge)
              ? inner.operand
              : undefined;
          if (isResized || (removed?.kind === 'index' && placeOf(removed.object) === place)) {
            context.report(inner, { message: 'This changes the collection that the loop is going through.' });
          }
        });
      }
    },
  }),
  fileRule({
    id: 'captured-loop-variable',
    severity: 'medium',
    cwe: 664,
    summary: "Functions that a loop stores all see the loop variable's last value",
    details: 'A closure holds the variable, not the value that it had. One that is called in the same round passes.',
    fix: 'Bind the value with a default parameter, as in `lambda item=item: …`, or with `functools.partial`.',
    examples: inPython(
      ['scales = [lambda x: x * n for n in range(3)]'],
      ['scales = [lambda x, n=n: x * n for n in range(3)]'],
    ),
    appliesTo: has('function-scope'),
    check(context) {
      for (const site of sitesOf(context.file, 'function')) {
        const holder = site.parent?.node;
        const isStored =
          holder?.kind === 'call'
            ? /^(?:append|add)$/.test(lastName(holder.callee))
            : holder?.kind === 'assign' && holder.target.kind === 'index';
        const loop = isStored ? enclosing(site, ({ kind }) => kind === 'each')?.node : undefined;
        if (loop?.kind !== 'each' || contains(loop.body, ({ kind }) => kind === 'break' || kind === 'return')) continue;
        const { body, locals } = site.node.function;
        const bound = [
          loop.variable.name,
          ...assignedIn(loop.body.filter(({ synthetic, kind }) => synthetic && kind === 'expression')),
        ];
        const name = bound.find((each) => !locals.includes(each) && namesIn(body).has(each));
        if (name)
          context.report(site.node, { message: `Every function stored here sees the last value of ${spelled(name)}.` });
      }
    },
  }),
  fileRule({
    id: 'second-response',
    severity: 'high',
    cwe: 670,
    summary: 'A handler goes on after it has answered',
    details: 'The rest runs for a request that was meant to be refused, and the second response throws.',
    fix: 'Return after sending the response.',
    examples: inJavaScript(
      ['export function show(req, res) {\n  if (!req.user) res.sendStatus(401);\n  res.json({ ok: true });\n}'],
      ['export function show(req, res) {\n  if (!req.user) return res.sendStatus(401);\n  res.json({ ok: true });\n}'],
    ),
    appliesTo: ({ responses }) => responses,
    check(context, { responses }) {
      const responds = (statement: Statement | undefined) => {
        const call = callIn(statement);
        // With a callback, `render` sends nothing.
        return call && isCallTo(context, call, responses) && call.arguments.at(-1)?.value.kind !== 'function';
      };
      for (const { body } of context.file.functions) {
        forEachBlock(body, (block) => {
          const last = block.findLastIndex(responds);
          for (const [position, statement] of block.slice(0, Math.max(last, 0)).entries()) {
            const end = statement.kind === 'if' ? statement.consequent.at(-1) : undefined;
            const isGuarded = () =>
              contains(
                block.slice(position + 1, last),
                (node) => node.kind === 'member' && node.name === 'headersSent',
              );
            if (end?.kind === 'expression' && responds(end) && !isGuarded()) {
              context.report(end, { message: 'The handler goes on after this response, and sends another.' });
            }
          }
        });
      }
    },
  }),
  fileRule({
    id: 'conditional-hook',
    severity: 'high',
    cwe: 696,
    summary: 'A React hook is not called on every render',
    details:
      'React knows hooks by their order, so one in a branch, in a loop or after an early return breaks the rest.',
    fix: 'Call the hook at the top of the component, and put the condition inside it.',
    examples: inJavaScript(
      [
        "import { useState } from 'react';\nexport function Note({ open }) {\n  if (!open) return null;\n  const [text] = useState('');\n  return text;\n}",
      ],
      [
        "import { useState } from 'react';\nexport function Note({ open }) {\n  const [text] = useState('');\n  return open ? text : null;\n}",
      ],
    ),
    appliesTo: has('react'),
    check(context) {
      for (const site of sitesOf(context.file, 'call')) {
        const { node, owner } = site;
        if (!/^use[A-Z]/.test(lastName(node.callee)) || !isCallTo(context, node, 'react.use*')) continue;
        const branch = enclosing(site, (outer) => outer.kind === 'if' || isLoop(outer))?.node;
        const isInBranch = branch && !(branch.kind === 'if' && node.end <= branch.test.end);
        if (isInBranch || contains(owner.body, (inner) => inner.kind === 'return' && inner.end <= node.start)) {
          context.report(node, { message: `${spelled(lastName(node.callee))} is skipped on some renders.` });
        }
      }
    },
  }),
];
