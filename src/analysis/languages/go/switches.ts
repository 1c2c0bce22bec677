import { assign, literal, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { combine, unknown } from '../shorthand.ts';
import { fieldOf, fieldsOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression, lowerField } from './expressions.ts';
import { lowerInitializer, lowerStatements, statementsIn } from './statements.ts';
import { lowerType } from './types.ts';

type Case = IR.Switch['cases'][number];

const casesOf = (node: SyntaxNode) => node.children.filter(({ type }) => type.endsWith('_case'));
const fallsThrough = (node: SyntaxNode) => statementsIn(node).at(-1)?.type === 'fallthrough_statement';
const testsOf = (builder: Builder, node: SyntaxNode) =>
  (fieldOf(node, 'value')?.children ?? []).map((test) => lowerExpression(builder, test));

/** For a case that is not chosen by comparing values. */
const anyTest = (node: SyntaxNode) => (node.type === 'default_case' ? [] : [unknown(node)]);

function lowerCase(builder: Builder, node: SyntaxNode, tests: IR.Expression[], head = (): IR.Statement[] => []): Case {
  const { start, end } = node;
  const body = builder.inBlock(() => [...head(), ...lowerStatements(builder, node)]);
  if (!fallsThrough(node)) body.push({ kind: 'break', start: end, end, synthetic: true });
  return { start, end, tests, body };
}

/** A `switch` with no subject is a chain of `if`s, in which each test has failed for those after it. */
function lowerChain(builder: Builder, node: SyntaxNode, label: string | undefined): IR.Statement[] {
  const { start, end } = node;
  const exit = (builder.context.exit = { label: label ?? '%switch', isUsed: label !== undefined });
  const branches = casesOf(node).map((item) => ({
    start: item.start,
    tests: testsOf(builder, item),
    body: builder.inBlock(() => lowerStatements(builder, item)),
  }));
  let body = branches.find(({ tests }) => tests.length === 0)?.body ?? [];
  for (const branch of branches.filter(({ tests }) => tests.length > 0).toReversed()) {
    const test = branch.tests.reduce((left, right) =>
      combine('||', left, right, { start: left.start, end: right.end }),
    );
    body = [{ kind: 'if', start: branch.start, end, test, consequent: branch.body, alternate: body }];
  }
  return exit.isUsed ? [{ kind: 'block', start, end, label: exit.label, body, synthetic: true }] : body;
}

export function lowerSwitch(builder: Builder, node: SyntaxNode, label?: string): IR.Statement[] {
  const { start, end } = node;
  const before = lowerInitializer(builder, node);
  const written = fieldOf(node, 'value');
  if (!written && !casesOf(node).some(fallsThrough)) return [...before, ...lowerChain(builder, node, label)];
  const subject = written ? lowerExpression(builder, written) : literal(true, node);
  const cases = casesOf(node).map((item) => lowerCase(builder, item, testsOf(builder, item)));
  return [...before, { kind: 'switch', start, end, subject, cases, label }];
}

export function lowerTypeSwitch(builder: Builder, node: SyntaxNode, label?: string): IR.Statement[] {
  const { start, end } = node;
  const before = lowerInitializer(builder, node);
  const held = builder.temporary(node);
  before.push(statementOf(assign(held, lowerField(builder, node, 'value'), node), true));
  const alias = fieldOf(node, 'alias');
  const cases = casesOf(node).map((item) =>
    lowerCase(builder, item, anyTest(item), () => {
      if (!alias) return [];
      const [only, other] = fieldsOf(item, 'type');
      const type = other ? undefined : lowerType(builder, only);
      const variable = builder.declare(builder.textOf(alias), alias);
      return [statementOf({ ...assign(variable, { ...held }, alias, 'variable'), type }, true)];
    }),
  );
  return [...before, { kind: 'switch', start, end, subject: unknown(node), cases, label, synthetic: true }];
}

export function lowerSelect(builder: Builder, node: SyntaxNode, label?: string): IR.Statement {
  const { start, end } = node;
  const written = casesOf(node);
  // It waits until one of its cases is taken.
  const always = written.find(({ type }) => type === 'default_case') ?? written.at(-1);
  const cases = written.map((item) =>
    lowerCase(builder, item, item === always ? [] : anyTest(item), () =>
      lowerInitializer(builder, item, 'communication'),
    ),
  );
  return { kind: 'switch', start, end, subject: unknown(node), cases, label, synthetic: true };
}
