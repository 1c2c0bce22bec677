import type { Binary, Call, Expression, FileIR, If, Statement } from '../ir/nodes.ts';
import { textOf } from '../ir/positions.ts';
import { fileRule, inJavaScript, inPython } from './define.ts';
import { has } from './knowledge.ts';
import { isNamed } from './names.ts';
import { contains, hasNoEffects, isSameCode, lastName, placeOf, sitesOf } from './syntax.ts';

const EQUALITIES = new Set(['equal', 'notEqual', 'same', 'notSame']);
const ORDERINGS = new Set(['less', 'lessOrEqual', 'greater', 'greaterOrEqual']);
const TYPE_NAMES = new Set([
  'undefined',
  'object',
  'boolean',
  'number',
  'bigint',
  'string',
  'symbol',
  'function',
  'unknown',
]);

const isEquality = (node: Expression): node is Binary => node.kind === 'binary' && EQUALITIES.has(node.operator);
const isInequality = ({ operator }: Binary) => operator === 'notEqual' || operator === 'notSame';
const isText = (node: Expression) => node.kind === 'literal' && typeof node.value === 'string';

const nextInChain = ({ alternate: [next, ...rest] }: If): If | undefined =>
  next?.kind === 'if' && rest.length === 0 ? next : undefined;

function codeOf(file: FileIR, block: Statement[]): string {
  if (block.length === 0) return '';
  const [start, end] = [Math.min(...block.map((each) => each.start)), Math.max(...block.map((each) => each.end))];
  return file.text.slice(start, end).replaceAll(/\n\s*/g, '\n');
}

/** `a != 1 || a != 2` is always true, and `a == 1 && a == 2` is always false. */
function isContradiction(operator: string, left: Expression, right: Expression): boolean {
  if (!isEquality(left) || !isEquality(right) || left.operator !== right.operator) return false;
  if (left.right.kind !== 'literal' || right.right.kind !== 'literal') return false;
  const [a, b] = [left.right.value, right.right.value];
  const place = placeOf(left.left);
  const differ = typeof a === typeof b && a !== b;
  return (
    differ && place !== undefined && place === placeOf(right.left) && operator === (isInequality(left) ? 'or' : 'and')
  );
}

export const rules = [
  fileRule({
    id: 'identical-operands',
    severity: 'medium',
    cwe: 1025,
    summary: 'Both sides of an operator are the same',
    details: 'One side was meant to be something else. `x != x`, the test for NaN, passes.',
    fix: 'Change one side to the value that was meant.',
    examples: inJavaScript(
      ['export const same = (a, b) => a.id === a.id;'],
      ['export const same = (a, b) => a.id === b.id;'],
    ),
    check(context) {
      const { file } = context;
      const comparisons = sitesOf(file, 'binary').filter(({ node }) => {
        return node.left.kind === 'name'
          ? ORDERINGS.has(node.operator)
          : ORDERINGS.has(node.operator) || (isEquality(node) && !isInequality(node));
      });
      for (const { node } of [...comparisons, ...sitesOf(file, 'logical')]) {
        if (node.left.kind !== 'literal' && isSameCode(file, node.left, node.right) && hasNoEffects(node.left)) {
          context.report(node, { message: 'Both sides of this operator are the same.' });
        }
      }
    },
  }),
  fileRule({
    id: 'repeated-condition',
    severity: 'medium',
    cwe: 561,
    summary: 'A branch repeats an earlier condition, and never runs',
    details: 'It covers `else if` chains and the cases of a `switch` or `match`.',
    fix: 'Change the condition to the one that was meant, or merge the branches.',
    examples: inPython(
      ["def rate(plan):\n    if plan == 'a':\n        return 1\n    elif plan == 'a':\n        return 2"],
      ["def rate(plan):\n    if plan == 'a':\n        return 1\n    elif plan == 'b':\n        return 2"],
    ),
    check(context) {
      const { file } = context;
      const checkTests = (tests: Expression[]) => {
        const seen = new Set<string>();
        for (const test of tests) {
          const code = textOf(file, test);
          if (!hasNoEffects(test)) seen.clear();
          else if (seen.has(code)) context.report(test, { message: 'An earlier branch has the same condition.' });
          else seen.add(code);
        }
      };
      for (const { node } of sitesOf(file, 'switch')) checkTests(node.cases.flatMap(({ tests }) => tests));
      for (const { node, parent } of sitesOf(file, 'if')) {
        if (node.synthetic || (parent?.node.kind === 'if' && nextInChain(parent.node) === node)) continue;
        const tests = [];
        for (let link: If | undefined = node; link; link = nextInChain(link)) tests.push(link.test);
        if (tests.length > 1) checkTests(tests);
      }
    },
  }),
  fileRule({
    id: 'identical-branches',
    severity: 'low',
    cwe: 670,
    summary: 'Both branches of a condition do the same',
    details: 'One of them was copied and not changed.',
    fix: 'Change one branch, or remove the condition.',
    examples: inJavaScript(
      ['export const fee = (member) => (member ? 5 : 5);'],
      ['export const fee = (member) => (member ? 0 : 5);'],
    ),
    check(context) {
      const { file } = context;
      const message = 'Both branches are the same, so the condition has no effect.';
      for (const { node } of sitesOf(file, 'conditional')) {
        if (isSameCode(file, node.consequent, node.alternate)) context.report(node, { message });
      }
      for (const { node, parent } of sitesOf(file, 'if')) {
        const isLastOfChain = parent?.node.kind === 'if' && nextInChain(parent.node) === node;
        if (isLastOfChain || node.synthetic || node.consequent.length !== node.alternate.length) continue;
        const code = codeOf(file, node.consequent);
        // An import's statement covers only the name, and not the module that it comes from.
        const isImport = () => contains(node.consequent, ({ kind }) => kind === 'import');
        if (code && code === codeOf(file, node.alternate) && !isImport()) context.report(node, { message });
      }
    },
  }),
  fileRule({
    id: 'constant-condition',
    severity: 'high',
    cwe: 571,
    summary: 'A condition has the same outcome whatever the values',
    details: "It covers `x == 'a' or 'b'`, `x != 1 || x != 2`, `x == 1 && x == 2`, and an `assert` of a tuple.",
    fix: 'Compare the value in each part of the condition, and check whether it needs "and" or "or".',
    inTests: true,
    examples: inPython(
      [
        "def allowed(role):\n    if role == 'admin' or 'owner':\n        return True",
        "def check(n):\n    assert (n > 0, 'too small')",
      ],
      ["def allowed(role):\n    if role in ('admin', 'owner'):\n        return True"],
    ),
    check(context) {
      const { file } = context;
      for (const { node, parent } of sitesOf(file, 'logical')) {
        const { operator, left, right } = node;
        const last = left.kind === 'logical' && left.operator === operator ? left.right : left;
        const isBareText = isText(right) && isEquality(last) && isText(last.right) && parent?.node.kind === 'if';
        if (isBareText) context.report(node, { message: 'The text on the right is not compared with anything.' });
        else if (isContradiction(operator, last, right)) {
          context.report(node, { message: `This condition is always ${operator === 'or'}.` });
        }
      }
      for (const { node } of sitesOf(file, 'if')) {
        const { test } = node;
        if (test.kind === 'list' && test.elements.some(({ spread }) => !spread)) {
          context.report(test, { message: 'A tuple or list that has elements is always true.' });
        }
      }
    },
  }),
  fileRule({
    id: 'assignment-as-condition',
    severity: 'high',
    cwe: 481,
    summary: 'A condition assigns a constant where it should compare',
    details: 'Assigning the result of a call inside a condition passes.',
    fix: 'Compare with `===` or `==`.',
    examples: inJavaScript(
      ["export function check(user) {\n  if (user.role = 'admin') return true;\n}"],
      ["export function check(user) {\n  if (user.role === 'admin') return true;\n}"],
    ),
    check(context) {
      const { file } = context;
      for (const { node } of [...sitesOf(file, 'if'), ...sitesOf(file, 'conditional'), ...sitesOf(file, 'loop')]) {
        const { test } = node;
        if (test?.kind === 'assign' && test.value.kind === 'literal') {
          context.report(test, { message: 'This condition changes the value that it was meant to test.' });
        }
      }
    },
  }),
  fileRule({
    id: 'nan-comparison',
    severity: 'medium',
    cwe: 697,
    summary: 'A value is compared with NaN',
    details: 'NaN is not equal to anything, not even to itself.',
    fix: 'Use `Number.isNaN`, `math.isnan` or their like.',
    examples: inJavaScript(['export const bad = (n) => n === NaN;'], ['export const bad = (n) => Number.isNaN(n);']),
    appliesTo: ({ notANumber }) => notANumber,
    check(context, knowledge) {
      for (const { node } of sitesOf(context.file, 'binary')) {
        const isIdentity = has('boxed-values')(knowledge) && (node.operator === 'same' || node.operator === 'notSame');
        if (!isEquality(node) || isIdentity) continue;
        if (
          [node.left, node.right].some(
            (side) =>
              /nan$/i.test(lastName(side.kind === 'call' ? side.callee : side)) &&
              isNamed(context, side, knowledge.notANumber),
          )
        ) {
          context.report(node, { message: 'A comparison with NaN has the same outcome for every value.' });
        }
      }
    },
  }),
  fileRule({
    id: 'impossible-typeof',
    severity: 'medium',
    cwe: 570,
    summary: '`typeof` is compared with something that it never gives',
    details: "It never gives `'array'`, `'null'` or the value `undefined`.",
    fix: 'Use one of the names that `typeof` gives, or a test such as `Array.isArray`.',
    examples: inJavaScript(
      ["export const isList = (x) => typeof x === 'array';"],
      ["export const isText = (x) => typeof x === 'string';"],
    ),
    appliesTo: has('typeof'),
    check(context) {
      for (const { node } of sitesOf(context.file, 'binary')) {
        const { left, right } = node;
        if (!isEquality(node) || left.kind !== 'unary' || left.operator !== 'typeof' || right.kind !== 'literal')
          continue;
        if (typeof right.value !== 'string' || !TYPE_NAMES.has(right.value))
          context.report(node, { message: '`typeof` never gives this.' });
      }
    },
  }),
  fileRule({
    id: 'identity-comparison',
    severity: 'medium',
    cwe: 595,
    summary: 'A value is compared by identity with a literal',
    details:
      '`x === []` is never true. In Python, `x is \'a\'` and `x is 1000` depend on what the interpreter has cached, and so does `x == "a"` in Java.',
    fix: 'Compare by value, or test the length.',
    examples: inPython(
      ["def done(state):\n    return state is 'done'"],
      ["def done(state):\n    return state == 'done'"],
    ),
    appliesTo: (knowledge) => knowledge.traits?.some((trait) => /boxed|identity/.test(trait)),
    check(context, knowledge) {
      for (const { node } of sitesOf(context.file, 'binary')) {
        const { operator, right } = node;
        const isIdentity =
          operator === 'same' || operator === 'notSame' || (isEquality(node) && has('identity-equality')(knowledge));
        const isNew = (right.kind === 'list' && right.type !== 'tuple') || right.kind === 'record';
        const isBoxed =
          right.kind === 'literal' &&
          (isText(right) || typeof right.value === 'number') &&
          has('boxed-values')(knowledge);
        // A character is a text of one in the IR.
        const isString = (side: Expression) => isText(side) && context.file.text[side.start] === '"';
        const isTextByIdentity =
          has('text-identity')(knowledge) && isEquality(node) && [node.left, right].some(isString);
        if (isTextByIdentity || (isIdentity && (isNew || isBoxed)))
          context.report(node, { message: 'This compares identity, not content.' });
      }
    },
  }),
  fileRule({
    id: 'misplaced-negation',
    severity: 'medium',
    cwe: 783,
    summary: '`!` applies to the left side only',
    details: "`!key in map` looks for `false`, and `!a === 'b'` compares a boolean with a text.",
    fix: 'Put the comparison in parentheses, or use `!==`.',
    examples: inJavaScript(
      ['export const lacks = (key, map) => !key in map;'],
      ['export const lacks = (key, map) => !(key in map);'],
    ),
    check(context) {
      const { file } = context;
      for (const { node } of sitesOf(file, 'binary')) {
        const { left, operator } = node;
        if (left.kind !== 'unary' || left.operator !== 'not' || left.start !== node.start) continue;
        if (operator === 'in' || operator === 'instance' || (isEquality(node) && isText(node.right))) {
          context.report(node, { message: 'The left side is negated first, so a boolean is what is compared.' });
        }
      }
    },
  }),
  fileRule({
    id: 'index-past-end',
    severity: 'high',
    cwe: 193,
    summary: 'An index is one past the last element',
    details:
      'It covers reading `list[list.length]`, and a loop that runs while `i <= list.length` and reads `list[i]`.',
    fix: 'Stop before the length: the last index is one less.',
    examples: inJavaScript(
      [
        'export function sum(list) {\n  let total = 0;\n  for (let i = 0; i <= list.length; i++) total += list[i];\n  return total;\n}',
      ],
      ['export const last = (list) => list[list.length - 1];'],
    ),
    check(context) {
      const { file } = context;
      for (const { node, parent } of sitesOf(file, 'index')) {
        const isWritten = parent?.node.kind === 'assign' && parent.node.target === node;
        const list = measured(node.index);
        if (list && list === placeOf(node.object) && !isWritten)
          context.report(node, { message: 'This reads one past the last element.' });
      }
      for (const { node } of sitesOf(file, 'loop')) {
        const { test, body } = node;
        if (test?.kind !== 'binary' || test.operator !== 'lessOrEqual' || !measured(test.right)) continue;
        const element = `${measured(test.right)}[${placeOf(test.left)}]`;
        // A scanner that goes on to the end on purpose tests for it.
        const isTested = contains(
          body,
          ({ kind }) => kind === 'if' || kind === 'conditional' || kind === 'logical' || kind === 'switch',
        );
        const isGet = ({ callee, arguments: [given] }: Call) =>
          callee.kind === 'member' &&
          callee.name === 'get' &&
          `${placeOf(callee.object)}[${given && placeOf(given.value)}]` === element;
        const reads = contains(body, (inner) =>
          inner.kind === 'call' ? isGet(inner) : inner.kind === 'index' && placeOf(inner) === element,
        );
        const usesField = contains(
          body,
          (inner) => inner.kind === 'member' && !inner.optional && placeOf(inner.object) === element,
        );
        const checksLength = contains(
          body,
          (inner) => (inner.kind === 'member' || inner.kind === 'call') && measured(inner),
        );
        if (!checksLength && (usesField || (reads && !isTested)))
          context.report(test, { message: 'The last round of this loop reads past the end.' });
      }
    },
  }),
];

/** The place whose length an expression is. */
function measured(node: Expression): string | undefined {
  if (node.kind === 'member') return /^[lL]ength$/.test(node.name) ? placeOf(node.object) : undefined;
  if (node.kind === 'call' && node.callee.kind === 'member' && /^(?:size|length)$/.test(node.callee.name))
    return placeOf(node.callee.object);
  const [first] = node.kind === 'call' && placeOf(node.callee) === 'len' ? node.arguments : [];
  return first && placeOf(first.value);
}
