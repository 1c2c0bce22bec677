import { assign, literal, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { sequence, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression } from './expressions.ts';
import { lowerAll } from './statements.ts';
import { lowerClassName, lowerType } from './types.ts';

const both = (left: IR.Expression, right: IR.Expression): IR.Expression => ({
  kind: 'logical',
  start: left.start,
  end: right.end,
  operator: 'and',
  left,
  right,
});

/** Assigns the variables of `Type name`, or of `Record(…)`, each of whose parts may be any part of the subject. */
function capture(builder: Builder, parts: SyntaxNode[], subject: IR.Expression): IR.Statement[] {
  const [type, last] = [parts[0], parts.at(-1)];
  if (last?.type === 'record_pattern_body') {
    return last.children.flatMap((part) => capture(builder, part.children, unknown(part, [subject])));
  }
  if (last?.type !== 'identifier' || parts.length < 2) return [];
  const declared = lowerType(builder, type);
  const variable = builder.declare(builder.textOf(last), last, declared);
  return [statementOf({ ...assign(variable, subject, last, 'variable'), type: declared }, true)];
}

/** A test of the subject's class that also assigns the pattern's variables. */
function lowerPattern(builder: Builder, parts: SyntaxNode[], subject: IR.Expression, at: IR.Span): IR.Expression {
  const { start, end } = at;
  const right = parts[0] ? lowerClassName(builder, parts[0]) : unknown(at);
  const test: IR.Expression = { kind: 'binary', start, end, operator: 'instance', left: subject, right };
  const captures = capture(builder, parts, { ...subject });
  return captures.length > 0 ? both(test, sequence(captures, literal(true, at), at)) : test;
}

/** A variable is tested in place, so that what a test proves is known of the variable. */
function held(builder: Builder, value: IR.Expression): [IR.Expression, IR.Statement[]] {
  if (value.kind === 'name') return [value, []];
  const subject = builder.temporary(value);
  return [subject, [statementOf(assign(subject, value, value), true)]];
}

export function lowerInstanceOf(builder: Builder, node: SyntaxNode): IR.Expression {
  const value = lowerExpression(builder, node.children[0]);
  const parts = fieldOf(node, 'pattern')?.children ?? node.children.slice(1);
  const [subject, before] = parts.length > 1 ? held(builder, value) : [value, []];
  const test = lowerPattern(builder, parts, subject, node);
  return sequence(before, test, node);
}

export function lowerYield(builder: Builder, value: IR.Expression): IR.Statement[] {
  const { start, end } = value;
  const result = builder.scope.yieldsTo;
  if (!result) return [statementOf(value)];
  const leave: IR.Statement = { kind: 'break', start, end, label: result.name, synthetic: true };
  return [statementOf(assign({ ...result, start, end }, value, value), true), leave];
}

const labelsOf = (group: SyntaxNode) => group.children.filter(({ type }) => type === 'switch_label');

function lowerCaseBody(builder: Builder, group: SyntaxNode, givesValue: boolean): IR.Statement[] {
  const written = group.children.filter(({ type }) => type !== 'switch_label');
  if (group.type !== 'switch_rule') return lowerAll(builder, written);
  if (givesValue && written[0]?.type === 'expression_statement')
    return lowerYield(builder, lowerExpression(builder, written[0].children[0]));
  return [...lowerAll(builder, written), { kind: 'break', start: group.end, end: group.end, synthetic: true }];
}

function lowerConstants(builder: Builder, labels: SyntaxNode[]): IR.Expression[] {
  const isDefault = (label: SyntaxNode) => /\bdefault$/.test(builder.textOf(label));
  if (labels.some(isDefault)) return [];
  return labels.flatMap(({ children }) =>
    // An enum's constant is written without its class.
    children.map((test) =>
      test.type === 'identifier' && !builder.find(builder.textOf(test))
        ? unknown(test)
        : lowerExpression(builder, test),
    ),
  );
}

/** Patterns are tried in turn, as a row of `if`s that each leave the `switch`. */
function lowerPatternCases(builder: Builder, groups: SyntaxNode[], subject: IR.Expression, givesValue: boolean) {
  return groups.flatMap((group): IR.Statement[] =>
    builder.inBlock(() => {
      const { start, end } = group;
      const labels = labelsOf(group);
      const [pattern, guard] = ['pattern', 'guard'].map(
        (type) => labels[0] && childOfType(labels[0], type)?.children[0],
      );
      const tests = pattern
        ? [lowerPattern(builder, pattern.children, { ...subject }, pattern)]
        : lowerConstants(builder, labels).map((right): IR.Expression => ({
            kind: 'binary',
            start,
            end,
            operator: 'equal',
            left: { ...subject },
            right,
          }));
      if (tests.length === 0) return lowerCaseBody(builder, group, givesValue);
      const matches = tests.reduce((left, right) => ({ kind: 'logical', start, end, operator: 'or', left, right }));
      const test = guard ? both(matches, lowerExpression(builder, guard)) : matches;
      const consequent = lowerCaseBody(builder, group, givesValue);
      return [{ kind: 'if', start, end, test, consequent, alternate: [], synthetic: true }];
    }),
  );
}

export function lowerSwitch(builder: Builder, node: SyntaxNode, givesValue = false): IR.Statement[] {
  const { start, end } = node;
  const value = lowerExpression(builder, node.children[0]);
  const groups = fieldOf(node, 'body')?.children ?? [];
  return builder.inBlock((): IR.Statement[] => {
    if (groups.some((group) => labelsOf(group).some((label) => childOfType(label, 'pattern')))) {
      const [subject, before] = held(builder, value);
      const body = lowerPatternCases(builder, groups, subject, givesValue);
      const cases = [{ start, end, tests: [], body }];
      return [...before, { kind: 'switch', start, end, subject: unknown(value), cases, synthetic: true }];
    }
    const cases = groups.map((group) => {
      const tests = lowerConstants(builder, labelsOf(group));
      return { start: group.start, end: group.end, tests, body: lowerCaseBody(builder, group, givesValue) };
    });
    return [{ kind: 'switch', start, end, subject: value, cases }];
  });
}

export function lowerSwitchExpression(builder: Builder, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const { scope } = builder;
  const [outer, result] = [scope.yieldsTo, builder.temporary(node)];
  scope.yieldsTo = result;
  const body = lowerSwitch(builder, node, true);
  scope.yieldsTo = outer;
  return sequence([{ kind: 'block', start, end, label: result.name, body, synthetic: true }], result, node);
}
