import type { FunctionIR, Name } from '../ir/nodes.ts';
import { assignedFromWithin } from '../ir/variables.ts';
import { textOf } from '../ir/positions.ts';
import { fileRule, inJavaScript, inPython } from './define.ts';
import { has } from './knowledge.ts';
import {
  contains,
  enclosing,
  isAsserted,
  isName,
  isSameCode,
  lastName,
  placeOf,
  type Site,
  sitesOf,
  spelled,
} from './syntax.ts';

const MUTATORS = /^(?:append|extend|insert|add|update|setdefault|pop|remove|clear)$/;

const isWrite = ({ node, parent }: Site): boolean => parent?.node.kind === 'assign' && parent.node.target === node;

const isInside = (inner: { start: number; end: number }, outer: FunctionIR) =>
  outer.start <= inner.start && inner.end <= outer.end;

export const rules = [
  fileRule({
    id: 'self-assignment',
    severity: 'medium',
    cwe: 1164,
    summary: 'A variable or field is assigned to itself',
    details: 'It is usually `name = name` in a constructor, where the field was meant.',
    fix: 'Assign to the field or variable that was meant.',
    examples: inPython(
      ['class User:\n    def __init__(self, name):\n        name = name'],
      ['class User:\n    def __init__(self, name):\n        self.name = name'],
    ),
    check(context) {
      const { file } = context;
      for (const { node, owner, parent } of sitesOf(file, 'assign')) {
        const { target, value } = node;
        if (owner === file.main || (parent?.node.kind === 'expression' && parent.node.synthetic) || node.type) continue;
        // Assigning any other object's property to itself may be meant to run its setter.
        const isOwn =
          target.kind === 'name' ||
          (target.kind === 'member' &&
            isName(target.object, owner.receiver ?? '') &&
            owner.parameters.some(({ name }) => name === target.name));
        if (isOwn && isSameCode(file, target, value) && placeOf(target) === placeOf(value))
          context.report(node, { message: `${spelled(lastName(target))} is assigned to itself.` });
      }
    },
  }),
  fileRule({
    id: 'duplicate-key',
    severity: 'medium',
    cwe: 462,
    summary: 'An object or dictionary has the same key twice',
    details: 'The second value silently replaces the first.',
    fix: 'Rename or remove one of the two.',
    examples: inJavaScript(['export const range = { min: 1, min: 9 };'], ['export const range = { min: 1, max: 9 };']),
    check(context) {
      const { file } = context;
      for (const { node, parent } of sitesOf(file, 'record')) {
        if (parent?.node.kind === 'call' && parent.node.syntax) continue;
        const seen = new Map<unknown, string>();
        for (const { key, value, accessor } of node.entries) {
          if (key?.kind !== 'literal' || accessor) continue;
          const code = textOf(file, value);
          if ((seen.get(key.value) ?? code) !== code)
            context.report(key, { message: 'This key replaces an earlier one that has another value.' });
          seen.set(key.value, code);
        }
      }
    },
  }),
  fileRule({
    id: 'duplicate-definition',
    severity: 'medium',
    cwe: 694,
    summary: 'A method or function is defined twice',
    details: 'The second silently replaces the first. When they are tests, the first never runs.',
    fix: 'Rename or remove one of the two.',
    inTests: true,
    examples: inPython(
      ['class Cart:\n    def total(self):\n        return 1\n    def total(self):\n        return 2'],
      ['class Cart:\n    def total(self):\n        return 1\n    def tax(self):\n        return 2'],
    ),
    appliesTo: (knowledge) => !has('overloads')(knowledge),
    check(context) {
      const { file } = context;
      const checkAll = (definitions: { label: string; function: FunctionIR }[]) => {
        const earlier = new Map<string, FunctionIR>();
        for (const { label, function: lowered } of definitions) {
          if (lowered.abstract || lowered.decorators || !/^\w{2,}$/.test(lowered.name)) continue;
          const first = earlier.get(label);
          earlier.set(label, lowered);
          if (!first) continue;
          // Between them there may be a branch that chooses one, or code that uses the first.
          const between = file.text.slice(first.end, lowered.start);
          const indent = file.text.slice(file.text.lastIndexOf('\n', first.start) + 1, first.start).search(/\S|$/);
          const isChosen = new RegExp(
            `\\n[ \\t]{0,${Math.max(indent - 1, 0)}}(?:else|elif|except|if)\\b|\\b${lowered.name}\\b`,
          ).test(between);
          if (!isChosen) context.report(lowered, { message: `This replaces the earlier ${spelled(lowered.name)}.` });
        }
      };
      for (const { methods } of file.classes) {
        checkAll(
          methods
            .filter(({ role }) => role !== 'setter')
            .map((method) => ({ ...method, label: `${method.static} ${method.role} ${method.name}` })),
        );
      }
      const topLevel = sitesOf(file, 'function').filter(
        ({ owner, parent, node }) => owner === file.main && parent?.node.start === node.start && !parent.parent?.parent,
      );
      checkAll(topLevel.map(({ node }) => ({ ...node, label: node.function.name })));
    },
  }),
  fileRule({
    id: 'constant-reassigned',
    severity: 'high',
    cwe: 710,
    summary: 'A constant is assigned again',
    details: 'It throws when the line runs.',
    fix: 'Declare it with `let`, or use a new variable.',
    examples: inJavaScript(
      ['export function next() {\n  const n = 1;\n  n += 1;\n  return n;\n}'],
      ['export function next() {\n  let n = 1;\n  n += 1;\n  return n;\n}'],
    ),
    check(context) {
      const { file } = context;
      const assignments = sitesOf(file, 'assign');
      const idOf = (owner: FunctionIR | undefined, name: string) => `${owner?.key} ${name}`;
      const constants = new Set(
        assignments.flatMap(({ node, owner }) =>
          node.declares === 'constant' ? idOf(owner, lastName(node.target)) : [],
        ),
      );
      for (const { node, owner, parent } of constants.size > 0 ? assignments : []) {
        const { target } = node;
        if (target.kind !== 'name' || node.declares || (parent?.node.kind === 'expression' && parent.node.synthetic))
          continue;
        const holders = owner.locals.includes(target.name)
          ? [owner]
          : file.functions.filter((each) => isInside(node, each) && each.locals.includes(target.name));
        const [holder] = holders.toSorted((a, b) => b.start - a.start || a.end - b.end);
        if (constants.has(idOf(holder, target.name)) && /^[\w$#]+$/.test(target.name))
          context.report(node, { message: `${spelled(target.name)} is a constant.` });
      }
    },
  }),
  fileRule({
    id: 'shared-default',
    severity: 'medium',
    cwe: 665,
    summary: 'A function changes a default value that all its calls share',
    details: 'A default is made once, so what one call adds is there for the next. One that is only read passes.',
    fix: 'Default to `None`, and make the list or dictionary inside the function.',
    examples: inPython(
      ['def add(item, items=[]):\n    items.append(item)\n    return items'],
      ['def size(items=[]):\n    return len(items)'],
    ),
    appliesTo: has('shared-defaults'),
    check(context) {
      for (const { parameters, body } of context.file.functions) {
        for (const parameter of parameters) {
          const { name, default: value } = parameter;
          const isMutable = value?.kind === 'record' || (value?.kind === 'list' && value.type !== 'tuple');
          if (!isMutable || /^_|cache|memo/.test(name)) continue;
          const isReplaced = contains(
            body,
            (node) => node.kind === 'assign' && isName(node.target, name) && !node.compound,
          );
          const isChanged = contains(body, (node) => {
            if (node.kind === 'assign')
              return isName(node.target.kind === 'index' ? node.target.object : node.target, name);
            return (
              node.kind === 'call' &&
              node.callee.kind === 'member' &&
              isName(node.callee.object, name) &&
              MUTATORS.test(node.callee.name) &&
              node.callee.name !== 'pop'
            );
          });
          if (isChanged && !isReplaced)
            context.report(parameter, {
              message: `Changes to the default of ${spelled(name)} last from one call to the next.`,
            });
        }
      }
    },
  }),
  fileRule({
    id: 'undefined-name',
    severity: 'high',
    cwe: 457,
    summary: 'A name is used that nothing defines or imports',
    details:
      'It raises an error when the line runs. A file that has `import *`, or that makes names at run time, passes.',
    fix: 'Import or define the name, or correct its spelling.',
    inTests: true,
    waitsForStop: true,
    examples: inPython(
      ['def load(text):\n    return json.loads(text)'],
      ['import json\ndef load(text):\n    return json.loads(text)'],
    ),
    appliesTo: ({ builtins }) => builtins,
    check(context, { builtins = '' }) {
      const { file } = context;
      if (
        file.wildcards.length > 0 ||
        /\b(?:globals|locals|vars)\(\)|\bexec\(|\bNameError\b|\bbuiltins\b|\bF821\b/.test(file.text)
      )
        return;
      // A name that any scope of the file has is taken to be that one.
      const defined = new Set([...builtins.split(/\s+/), ...file.functions.flatMap(({ locals }) => locals)]);
      const moduleNames = new Set([...builtins.split(/\s+/), ...file.main.locals]);
      const reported = new Set<string>();
      const isVisible = (node: Name, owner: FunctionIR) =>
        moduleNames.has(node.name) ||
        owner.locals.includes(node.name) ||
        (defined.has(node.name) &&
          file.functions.some((each) => isInside(node, each) && each.locals.includes(node.name)));
      for (const { node, owner } of sitesOf(file, 'name')) {
        if (
          isVisible(node, owner) ||
          reported.has(node.name) ||
          node.name.startsWith('__') ||
          isAsserted(file, node) ||
          textOf(file, node) !== node.name
        )
          continue;
        reported.add(node.name);
        context.report(node, { message: `${spelled(node.name)} is not defined.` });
      }
    },
  }),
  fileRule({
    id: 'read-before-assignment',
    severity: 'high',
    cwe: 457,
    summary: 'A local variable is read before it has a value',
    details:
      "Assigning to a name anywhere in a function makes it local, so it hides the module's variable from the first line.",
    fix: 'Declare it `global` or `nonlocal`, or give it a value first.',
    examples: inPython(
      ['count = 0\ndef visit():\n    count += 1'],
      ['count = 0\ndef visit():\n    global count\n    count += 1'],
    ),
    appliesTo: has('function-scope'),
    check(context) {
      const { file } = context;
      const met = new Map<FunctionIR, Set<string>>();
      for (const site of sitesOf(file, 'name')) {
        const { node, owner } = site;
        const seen = met.get(owner) ?? new Set([owner.receiver ?? '', ...owner.parameters.map(({ name }) => name)]);
        met.set(owner, seen);
        if (seen.has(node.name) || owner === file.main) continue;
        const assignment = site.parent?.node.kind === 'assign' ? site.parent.node : undefined;
        // A target comes before its value in the tree, and gets it afterwards.
        const read = isWrite(site) && assignment ? readIn(assignment.value, node.name) : node;
        seen.add(node.name);
        if (
          !read ||
          !owner.locals.includes(node.name) ||
          /[%#]/.test(node.name) ||
          assignedFromWithin(owner).has(node.name)
        )
          continue;
        const isBoundAround = enclosing(site, (outer) => {
          if (outer.kind === 'try') return outer.handlers.length > 0;
          return outer.kind === 'loop' || outer.kind === 'each' || outer.kind === 'class';
        });
        const isBoundEarlier = contains(
          owner.body,
          (other) =>
            (other.kind === 'each' || other.kind === 'using') &&
            other.variable?.name === node.name &&
            other.start < node.start,
        );
        if (!isBoundAround && !isBoundEarlier)
          context.report(read, { message: `${spelled(node.name)} is local to this function, and has no value yet.` });
      }
    },
  }),
];

function readIn(value: Site['node'], name: string): Site['node'] | undefined {
  const isSet = contains([value], (node) => node.kind === 'assign' && isName(node.target, name));
  return !isSet && contains([value], (node) => isName(node, name)) ? value : undefined;
}
