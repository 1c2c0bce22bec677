import { assign, literal, member, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { combine, index, isTarget, sequence, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression, lowerOperand } from './expressions.ts';
import { lowerStatements } from './statements.ts';
import { classOf, lowerType, pathOf } from './types.ts';

/** `(a, b) = value`, with names that are new if it `declares` them. */
export function destructure(
  builder: Builder,
  node: SyntaxNode,
  value: IR.Expression,
  declares: boolean,
): IR.Statement[] {
  const written = node.type === 'argument' ? (node.children.at(-1) ?? node) : node;
  if (written.type.startsWith('tuple_') || written.type === 'parenthesized_variable_designation') {
    const body: IR.Statement[] = [];
    const whole = builder.held(value, body);
    const parts = written.children.flatMap((part, position) =>
      destructure(builder, part, index({ ...whole }, literal(position, part), part), declares),
    );
    return [...body, ...parts];
  }
  if (builder.textOf(written) === '_') return [];
  const target = declares ? builder.declare(builder.nameOf(written), written) : lowerExpression(builder, written);
  return isTarget(target) ? [statementOf(assign(target, value, written), true)] : [];
}

const isPlace = (node: IR.Expression): boolean =>
  node.kind === 'name' || (node.kind === 'member' && isPlace(node.object));

/** A variable or a field is tested in place, so that what a test proves is known of it. */
const subjectOf = (builder: Builder, value: IR.Expression, before: IR.Statement[]) =>
  isPlace(value) ? value : builder.held(value, before);

const allOf = (tests: IR.Expression[], at: IR.Span): IR.Expression =>
  tests.length > 0 ? tests.reduce((left, right) => combine('&&', left, right, at)) : literal(true, at);

function isOfType(
  builder: Builder,
  subject: IR.Expression,
  type: SyntaxNode | undefined,
  node: SyntaxNode,
): IR.Expression {
  if (!type) return combine('!=', { ...subject }, literal(null, node), node);
  const right = classOf(builder, type) ?? unknown(type);
  return { kind: 'binary', start: node.start, end: node.end, operator: 'instance', left: { ...subject }, right };
}

/** Assigns the variable that a pattern ends with, as a test that always passes. */
function capture(builder: Builder, subject: IR.Expression, node: SyntaxNode, isPresent: boolean): IR.Expression[] {
  const name = fieldOf(node, 'name') ?? childOfType(node, 'parenthesized_variable_designation');
  if (!name) return [];
  const type = lowerType(builder, fieldOf(node, 'type'));
  const value: IR.Expression = {
    kind: 'cast',
    start: name.start,
    end: name.end,
    value: { ...subject },
    type,
    nonNull: isPresent,
  };
  return [sequence(destructure(builder, name, value, true), literal(true, name), name)];
}

function lowerParts(builder: Builder, subject: IR.Expression, clause: SyntaxNode): IR.Expression[] {
  return clause.children.flatMap((part, position) => {
    const pattern = part.type === 'subpattern' ? part.children.at(-1) : part;
    const path = clause.type === 'property_pattern_clause' ? pathOf(builder, part.children[0]) : undefined;
    const isFromEnd = clause.children.slice(0, position).some(({ type }) => type === 'slice_pattern');
    const key = literal(isFromEnd ? position - clause.children.length : position, part);
    const [rest] = part.type === 'slice_pattern' ? part.children : [];
    if (rest)
      return lowerPattern(builder, { kind: 'slice', start: part.start, end: part.end, object: { ...subject } }, rest);
    const inner =
      path?.reduce<IR.Expression>((object, name) => ({ ...member(object, name, part), optional: true }), {
        ...subject,
      }) ?? index({ ...subject }, key, part);
    return pattern?.type.endsWith('pattern') && pattern.type !== 'slice_pattern'
      ? lowerPattern(builder, inner, pattern)
      : [];
  });
}

function hasLength(subject: IR.Expression, node: SyntaxNode): IR.Expression {
  const count = node.children.filter(({ type }) => type !== 'slice_pattern' && type !== 'identifier').length;
  return combine(
    childOfType(node, 'slice_pattern') ? '>=' : '==',
    member({ ...subject }, 'Length', node),
    literal(count, node),
    node,
  );
}

/** The grammar reads `Pair(var a, 1)` and `(1, _)` as a call and a tuple. This gives the pattern that was meant. */
function asPositional(node: SyntaxNode, type: SyntaxNode | undefined, given: SyntaxNode[]): SyntaxNode {
  const children = given.map((argument) => {
    const written = argument.children.at(-1) ?? argument;
    if (written.type === 'declaration_expression') return { ...written, type: 'declaration_pattern' };
    return { ...written, type: 'constant_pattern', children: [written], tokens: [] };
  });
  const clause = { ...node, field: undefined, type: 'positional_pattern_clause', children };
  return {
    ...node,
    field: 'pattern',
    type: 'recursive_pattern',
    children: type ? [{ ...type, field: 'type' }, clause] : [clause],
  };
}

function lowerPattern(builder: Builder, subject: IR.Expression, node: SyntaxNode): IR.Expression {
  const { start, end } = node;
  const [first = node, second = node] = node.children;
  const type = fieldOf(node, 'type');
  switch (node.type) {
    case 'constant_pattern':
      if (builder.textOf(node) === '_') return literal(true, node);
      if (first.type === 'tuple_expression')
        return lowerPattern(builder, subject, asPositional(node, undefined, first.children));
      if (first.type === 'invocation_expression' && !builder.textOf(first).startsWith('nameof')) {
        return lowerPattern(builder, subject, asPositional(node, first.children[0], first.children[1]?.children ?? []));
      }
      return combine('==', { ...subject }, lowerExpression(builder, first), node);
    case 'relational_pattern':
      return combine(node.tokens[0]?.type ?? '==', { ...subject }, lowerExpression(builder, first), node);
    case 'negated_pattern':
      return { kind: 'unary', start, end, operator: 'not', operand: lowerPattern(builder, subject, first) };
    case 'or_pattern':
    case 'and_pattern':
      return combine(
        node.type === 'or_pattern' ? '||' : '&&',
        lowerPattern(builder, subject, first),
        lowerPattern(builder, subject, second),
        node,
      );
    case 'parenthesized_pattern':
      return lowerPattern(builder, subject, first);
    case 'discard':
      return literal(true, node);
    case 'list_pattern':
      return allOf(
        [
          isOfType(builder, subject, undefined, node),
          hasLength(subject, node),
          ...lowerParts(builder, subject, node),
          ...capture(builder, subject, node, true),
        ],
        node,
      );
    case 'var_pattern':
    case 'declaration_pattern':
    case 'type_pattern':
    case 'recursive_pattern': {
      if (node.type === 'var_pattern' || type?.type === 'implicit_type')
        return allOf(capture(builder, subject, node, false), node);
      const parts = node.children
        .filter((child) => child.type.endsWith('_clause'))
        .flatMap((clause) => lowerParts(builder, subject, clause));
      return allOf([isOfType(builder, subject, type, node), ...parts, ...capture(builder, subject, node, true)], node);
    }
    default:
      return combine('==', { ...subject }, lowerExpression(builder, node), node);
  }
}

const isLogical = (node: SyntaxNode | undefined) =>
  node?.type === 'binary_expression' && (hasToken(node, '&&') || hasToken(node, '||'));

/** The grammar may take the `&& b` of `a is null && b` for part of the constant. This gives the tree that was meant. */
function regrouped(node: SyntaxNode): SyntaxNode | undefined {
  const last = node.children.at(-1);
  const chain = (wrap: (inner: SyntaxNode) => SyntaxNode, binary: SyntaxNode): SyntaxNode => {
    const [left = binary, ...rest] = binary.children;
    return {
      ...binary,
      start: node.start,
      children: [{ ...(isLogical(left) ? chain(wrap, left) : wrap(left)), field: 'left' }, ...rest],
    };
  };
  const inner =
    node.type === 'constant_pattern'
      ? last
      : last?.type.endsWith('_pattern') && last.end === node.end
        ? regrouped(last)
        : undefined;
  if (!inner || !isLogical(inner)) return undefined;
  return chain(
    (operand) => ({
      ...node,
      end: operand.end,
      children: [...node.children.slice(0, -1), { ...operand, field: last?.field }],
    }),
    inner,
  );
}

export function lowerIs(builder: Builder, node: SyntaxNode): IR.Expression {
  const [callee, given] = node.children;
  if (node.type === 'invocation_expression' && callee) {
    const positional = asPositional(node, fieldOf(callee, 'pattern')?.children[0], given?.children ?? []);
    return lowerIs(builder, { ...callee, end: node.end, children: [...callee.children.slice(0, -1), positional] });
  }
  const meant = regrouped(node);
  if (meant) return lowerExpression(builder, meant);
  if (node.type === 'is_expression')
    return isOfType(builder, lowerOperand(builder, node, 'left'), fieldOf(node, 'right'), node);
  const before: IR.Statement[] = [];
  const subject = subjectOf(builder, lowerOperand(builder, node, 'expression'), before);
  const pattern = fieldOf(node, 'pattern') ?? node;
  // A bare name is a type or a constant, and either way the subject is not null.
  const isType =
    pattern.type === 'constant_pattern' &&
    pattern.children[0]?.type === 'identifier' &&
    !builder.lookup(builder.textOf(pattern));
  const test = isType ? isOfType(builder, subject, pattern.children[0], node) : lowerPattern(builder, subject, pattern);
  return sequence(before, { ...test, start: node.start }, node);
}

/** The test of a case or an arm, with its `when`. */
function lowerGuarded(builder: Builder, subject: IR.Expression, holder: SyntaxNode): IR.Expression {
  const test = lowerPattern(builder, subject, holder.children[0] ?? holder);
  const guard = childOfType(holder, 'when_clause');
  return guard ? combine('&&', test, lowerOperand(builder, guard), { start: test.start, end: guard.end }) : test;
}

export function lowerSwitchExpression(
  builder: Builder,
  node: SyntaxNode,
  expected: SyntaxNode | undefined,
): IR.Expression {
  const { start, end } = node;
  const before: IR.Statement[] = [];
  const arms = node.children.filter(({ type }) => type === 'switch_expression_arm');
  const subject = subjectOf(
    builder,
    node.children[0] === arms[0] ? builder.variable('this', node) : lowerOperand(builder, node),
    before,
  );
  const result = builder.temporary(node);
  const branches = arms.map((arm) =>
    builder.inBlock(() => {
      const test = lowerGuarded(builder, subject, arm);
      const value = lowerExpression(builder, arm.children.at(-1) ?? arm, expected);
      return {
        start: arm.start,
        end: arm.end,
        test,
        consequent: [statementOf(assign({ ...result }, value, arm), true)],
      };
    }),
  );
  const unmatched: IR.Statement = { kind: 'throw', start, end, synthetic: true };
  const body = branches.reduceRight<IR.Statement[]>(
    (alternate, branch) =>
      branch.test.kind === 'literal' ? branch.consequent : [{ kind: 'if', ...branch, alternate, synthetic: true }],
    [unmatched],
  );
  return sequence([...before, ...body], result, node);
}

const isStatement = ({ type }: SyntaxNode) => type === 'block' || type.endsWith('_statement');

export function lowerSwitch(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const value = lowerOperand(builder, node, 'value');
  const sections = fieldOf(node, 'body')?.children ?? [];
  const bodyOf = (section: SyntaxNode) => lowerStatements(builder, section.children.filter(isStatement));
  const labelsOf = (section: SyntaxNode) => section.children.filter((child) => !isStatement(child));
  if (sections.flatMap(labelsOf).every(({ type }) => type === 'constant_pattern')) {
    const cases = sections.map((section) => {
      const tests = labelsOf(section).map((label) => lowerOperand(builder, label));
      return { start: section.start, end: section.end, tests, body: bodyOf(section) };
    });
    return [{ kind: 'switch', start, end, subject: value, cases }];
  }

  const before: IR.Statement[] = [];
  const subject = subjectOf(builder, value, before);
  const label = (builder.context.exit = '%switch');
  const tried: IR.Statement[] = [];
  let otherwise: IR.Statement[] = [];
  let waiting: SyntaxNode[] = [];
  for (const section of sections) {
    waiting.push(section);
    if (!section.children.some(isStatement)) continue;
    const labelled = waiting.filter((each) => !hasToken(each, 'default'));
    builder.inBlock(() => {
      const tests = labelled.map((each) => lowerGuarded(builder, subject, each));
      if (labelled.length < waiting.length) otherwise = bodyOf(section);
      else {
        const test = tests.reduce((left, right) => combine('||', left, right, section));
        tried.push({
          kind: 'if',
          start: section.start,
          end: section.end,
          test,
          consequent: bodyOf(section),
          alternate: [],
          synthetic: true,
        });
      }
    });
    waiting = [];
  }
  return [...before, { kind: 'block', start, end, label, body: [...tried, ...otherwise], synthetic: true }];
}
