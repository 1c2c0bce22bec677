import { assign, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Labelled } from '../jumps.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { destruction, lowerInitialiser } from './calls.ts';
import { lowerExpression } from './expressions.ts';
import { CONFIGURED } from './preprocessor/preprocess.ts';
import * as T from './types.ts';
import { bindLocal, declareType, lowerDeclaration } from './variables.ts';

function lowerSequence(builder: Builder, nodes: readonly SyntaxNode[]): IR.Statement[] {
  const { jumps } = builder.routine;
  const parts: Labelled[] = [];
  for (const written of nodes) {
    let node: SyntaxNode | undefined = written;
    for (; node?.type === 'labeled_statement'; node = node.children[1]) {
      const name = builder.source.textOf(node.children[0]);
      jumps.pass(name);
      parts.push({ label: { ...builder.span(node), name }, body: [] });
    }
    parts.push({ body: lowerStatement(builder, node) });
  }
  return jumps.arrange(parts);
}

/** Objects are destroyed where their block ends, or where it returns. */
function withDestructions(builder: Builder, body: IR.Statement[], given: IR.Name[], at: IR.Span): IR.Statement[] {
  const declared = body.flatMap((statement) => {
    const step = statement.kind === 'expression' ? statement.expression : undefined;
    return step?.kind === 'assign' && step.declares && !step.byReference && step.target.kind === 'name'
      ? step.target
      : [];
  });
  const destructions = [...given, ...declared].toReversed().flatMap((target) => {
    const type = builder.lookup(target.name.replace(/#.*/, ''))?.note?.type;
    const isOwned = type && !type.isReference && T.isPlain(type);
    return isOwned ? destruction(builder, target, type, { start: at.end - 1, end: at.end }) : [];
  });
  const last = body.at(-1);
  if (last?.kind !== 'return') return [...body, ...destructions];
  if (!last.value || last.value.kind === 'literal') return [...body.slice(0, -1), ...destructions, last];
  // Any other result may be one of the objects, which then lives on.
  if (destructions.length === 0 || !T.isNumber(builder.routine.returns)) return body;
  const result = builder.temporary(last);
  const kept = statementOf(assign(result, last.value, last, 'variable'), true);
  return [...body.slice(0, -1), kept, ...destructions, { ...last, value: { ...result } }];
}

/** A statement that is the body of another, or of a function that is `given` objects of its own. */
export function lowerBlock(builder: Builder, node: SyntaxNode | undefined, given: IR.Name[] = []): IR.Statement[] {
  const nodes = node?.type === 'compound_statement' ? node.children : node ? [node] : [];
  return builder.inBlock(() => {
    const body = lowerSequence(builder, nodes);
    return builder.symbols.isCpp && node ? withDestructions(builder, body, given, builder.span(node)) : body;
  });
}

/** What is in the parentheses of `if`, `while` or `switch`. In C++ that may declare variables. */
function lowerCondition(builder: Builder, clause: SyntaxNode | undefined): IR.Expression {
  if (clause?.type !== 'condition_clause') return lowerExpression(builder, clause);
  const value = fieldOf(clause, 'value');
  const body = lowerStatement(builder, fieldOf(clause, 'initializer')?.children[0]);
  const [declaration] = value?.type === 'declaration' ? lowerDeclaration(builder, value) : [];
  const result = declaration?.kind === 'expression' ? declaration.expression : lowerExpression(builder, value);
  return body.length > 0 ? { kind: 'sequence', ...builder.span(clause), body, result } : result;
}

/**
 * A loop that reads until there is no more ends on a null or a failed stream. As a number, that does not say that what
 * the earlier turns read was empty.
 */
function untilEnd(test: IR.Expression): IR.Expression {
  if (test.kind === 'logical') return { ...test, left: untilEnd(test.left), right: untilEnd(test.right) };
  if (test.kind === 'binary' && test.right.kind === 'literal' && test.right.value === null)
    return { ...test, left: untilEnd(test.left) };
  const isRead =
    test.kind === 'name' || test.kind === 'call' || (test.kind === 'assign' && test.value.kind !== 'literal');
  return isRead ? { kind: 'cast', start: test.start, end: test.end, value: test, type: { primitive: 'number' } } : test;
}

function lowerIf(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Statement {
  const [condition, consequence] = [fieldOf(node, 'condition'), fieldOf(node, 'consequence')];
  const alternative = fieldOf(node, 'alternative')?.children[0];
  // What the branches of an `#if` declare stays in scope after it.
  if (builder.isMade(node) && builder.source.textOf(condition).replace('! ', '').startsWith(`( ${CONFIGURED}`)) {
    const branch = (part?: SyntaxNode) =>
      lowerSequence(builder, part?.type === 'compound_statement' ? part.children : part ? [part] : []);
    return {
      kind: 'if',
      ...at,
      test: lowerCondition(builder, condition),
      consequent: branch(consequence),
      alternate: branch(alternative),
    };
  }
  return builder.inBlock(() => ({
    kind: 'if',
    ...at,
    test: lowerCondition(builder, condition),
    consequent: lowerBlock(builder, consequence),
    alternate: lowerBlock(builder, alternative),
  }));
}

function lowerFor(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Statement[] {
  const [start, condition, step] = ['initializer', 'condition', 'update'].map((field) => fieldOf(node, field));
  const before =
    start?.type === 'declaration'
      ? lowerDeclaration(builder, start)
      : start
        ? [statementOf(lowerExpression(builder, start, false))]
        : [];
  const test = condition && untilEnd(lowerExpression(builder, condition));
  const update = step && lowerExpression(builder, step, false);
  return [...before, { kind: 'loop', ...at, test, update, body: lowerBlock(builder, fieldOf(node, 'body')) }];
}

function lowerEach(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Statement[] {
  const before = lowerStatement(builder, fieldOf(node, 'initializer')?.children[0]);
  const iterable = lowerExpression(builder, fieldOf(node, 'right'));
  const type = builder.typeOf(iterable);
  const variable = builder.typed(builder.temporary(at), T.itemOf(type));
  const binding = bindLocal(builder, T.declared(builder, node), variable, at);
  const body = [...binding, ...lowerBlock(builder, fieldOf(node, 'body'))];
  return [...before, { kind: 'each', ...at, iterable, over: 'values', variable, body }];
}

function lowerSwitch(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Statement {
  const subject = lowerCondition(builder, fieldOf(node, 'condition'));
  const cases: IR.Switch['cases'] = [];
  for (const child of fieldOf(node, 'body')?.children ?? []) {
    if (child.type !== 'case_statement') {
      const statements = lowerSequence(builder, [child]);
      cases.at(-1)?.body.push(...statements);
      continue;
    }
    const value = fieldOf(child, 'value');
    const test = value && lowerExpression(builder, value);
    const body = lowerSequence(
      builder,
      child.children.filter((part) => part !== value),
    );
    cases.push({ ...builder.span(child), tests: test ? [test] : [], body });
  }
  // Cases that one macro writes have one text, which must not look like a repeated case.
  const synthetic = fieldOf(node, 'body')?.children.some((child) => builder.isMade(child));
  return { kind: 'switch', ...at, subject, cases, synthetic };
}

function lowerTry(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Statement {
  const body = lowerBlock(builder, fieldOf(node, 'body'));
  const handlers = node.children
    .filter(({ type }) => type === 'catch_clause')
    .map((clause) =>
      builder.inBlock(() => {
        const span = builder.span(clause);
        const parameter = childOfType(clause, 'parameter_list')?.children[0];
        const { name, type } = parameter ? T.declared(builder, parameter) : { name: undefined, type: undefined };
        const types = type ? [builder.makerOf(type, span) ?? builder.outside(type.name, span)] : [];
        const variable = name && builder.declare(builder.source.textOf(name), span, { type });
        return { ...span, types, variable, body: lowerBlock(builder, fieldOf(clause, 'body')) };
      }),
    );
  return { kind: 'try', ...at, body, handlers };
}

function lowerWritten(builder: Builder, node: SyntaxNode, at: IR.Span): IR.Statement | IR.Statement[] {
  const [first] = node.children;
  switch (node.type) {
    case 'expression_statement':
      return first ? statementOf(lowerExpression(builder, first, false)) : [];
    case 'declaration':
      return lowerDeclaration(builder, node);
    case 'compound_statement':
    case 'labeled_statement':
      return lowerBlock(builder, node);
    case 'if_statement':
      return lowerIf(builder, node, at);
    case 'while_statement':
      return builder.inBlock(() => ({
        kind: 'loop',
        ...at,
        test: untilEnd(lowerCondition(builder, fieldOf(node, 'condition'))),
        body: lowerBlock(builder, fieldOf(node, 'body')),
      }));
    case 'do_statement': {
      const body = lowerBlock(builder, fieldOf(node, 'body'));
      return { kind: 'loop', ...at, body, test: lowerCondition(builder, fieldOf(node, 'condition')), bodyFirst: true };
    }
    case 'for_statement':
      return builder.inBlock(() => lowerFor(builder, node, at));
    case 'for_range_loop':
      return builder.inBlock(() => lowerEach(builder, node, at));
    case 'switch_statement':
      return builder.inBlock(() => lowerSwitch(builder, node, at));
    case 'try_statement':
      return lowerTry(builder, node, at);
    case 'return_statement':
    case 'co_return_statement':
      return { kind: 'return', ...at, value: first && lowerInitialiser(builder, first, builder.routine.returns, at) };
    case 'throw_statement':
      return { kind: 'throw', ...at, value: first && lowerExpression(builder, first) };
    case 'break_statement':
      return { kind: 'break', ...at };
    case 'continue_statement':
      return { kind: 'continue', ...at };
    case 'goto_statement':
      return builder.routine.jumps.goTo(builder.source.textOf(first), at);
    // A `case` inside another statement.
    case 'case_statement':
      return lowerSequence(
        builder,
        node.children.filter(({ field }) => field !== 'value'),
      );
    default:
      declareType(builder, node);
      return [];
  }
}

function lowerStatement(builder: Builder, node: SyntaxNode | undefined): IR.Statement[] {
  if (!node) return [];
  const lowered = lowerWritten(builder, node, builder.span(node));
  const statements = Array.isArray(lowered) ? lowered : [lowered];
  if (builder.isMade(node) && node.type !== 'compound_statement')
    for (const statement of statements) statement.synthetic = true;
  return builder.pending.length > 0 ? [...statements, ...builder.pending.splice(0)] : statements;
}
