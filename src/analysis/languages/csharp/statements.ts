import { assign, literal, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Labelled } from '../jumps.ts';
import { combine, sequence, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, fieldsOf, hasToken, type SyntaxNode } from '../tree-sitter-nodes.ts';
import type { Builder } from './builder.ts';
import { lowerExpression, lowerOperand } from './expressions.ts';
import { lowerClosure } from './functions.ts';
import { destructure, lowerSwitch } from './patterns.ts';
import { lowerType } from './types.ts';

export const initialiserOf = (declarator: SyntaxNode): SyntaxNode | undefined =>
  declarator.tokens.find(({ type }) => type === 'this') ??
  (hasToken(declarator, '=') ? declarator.children.at(-1) : undefined);

export const lowerBlock = (builder: Builder, node: SyntaxNode | undefined): IR.Statement[] =>
  node ? builder.inBlock(() => lowerStatements(builder, node.type === 'block' ? node.children : [node])) : [];

/** Statements in the scope that is open. Local functions can be called before they are written, so they come first. */
export function lowerStatements(builder: Builder, nodes: SyntaxNode[]): IR.Statement[] {
  const functions = nodes
    .filter(({ type }) => type === 'local_function_statement')
    .map((node) => ({ node, variable: builder.declare(builder.nameOf(fieldOf(node, 'name')), node) }));
  const body = lowerList(builder, nodes);
  const hoisted = functions.map(({ node, variable }) =>
    statementOf(
      assign(variable, lowerClosure(builder, node, builder.nameOf(fieldOf(node, 'name'))), node, 'constant'),
      true,
    ),
  );
  return [...hoisted, ...body];
}

function lowerList(builder: Builder, nodes: SyntaxNode[]): IR.Statement[] {
  const { jumps } = builder.context;
  const parts: Labelled[] = [];
  for (const [position, node] of nodes.entries()) {
    if (node.type === 'local_declaration_statement' && hasToken(node, 'using')) {
      const span = { start: node.start, end: nodes.at(-1)?.end ?? node.end };
      parts.push({
        body: lowerUsing(builder, childOfType(node, 'variable_declaration'), span, () =>
          lowerList(builder, nodes.slice(position + 1)),
        ),
      });
      break;
    }
    const name = node.type === 'labeled_statement' ? builder.textOf(node.children[0]) : undefined;
    if (name) jumps.pass(name);
    const inner = name ? node.children[1] : node;
    parts.push({
      label: name ? { name, start: node.start, end: node.end } : undefined,
      body: inner ? lowerStatement(builder, inner) : [],
    });
  }
  return jumps.arrange(parts);
}

function lowerVariables(builder: Builder, declaration: SyntaxNode | undefined): IR.Statement[] {
  const written = declaration && fieldOf(declaration, 'type');
  return (declaration?.children ?? []).flatMap((declarator) => {
    if (declarator.type !== 'variable_declarator') return [];
    const [first = declarator] = declarator.children;
    const [name, initialiser] = [builder.nameOf(first), initialiserOf(declarator)];
    if (first.type === 'tuple_pattern')
      return destructure(builder, first, lowerExpression(builder, initialiser ?? first), true);
    const type = lowerType(builder, written);
    const value = initialiser ? lowerExpression(builder, initialiser, written, name) : unknown(declarator);
    return statementOf({
      ...assign(builder.declare(name, first, { type: written }), value, declarator, 'variable'),
      type,
    });
  });
}

function lowerUsing(
  builder: Builder,
  head: SyntaxNode | undefined,
  { start, end }: IR.Span,
  lowerBody: () => IR.Statement[],
): IR.Statement[] {
  const opened =
    head?.type === 'variable_declaration'
      ? lowerVariables(builder, head)
      : head
        ? [statementOf(lowerExpression(builder, head))]
        : [];
  return opened.reduceRight<IR.Statement[]>((body, statement) => {
    const written = statement.kind === 'expression' ? statement.expression : unknown(statement);
    if (written.kind !== 'assign' || written.target.kind !== 'name')
      return [{ kind: 'using', start, end, resource: written, body }];
    const { value, type, target: variable } = written;
    const resource: IR.Expression = type ? { kind: 'cast', start: value.start, end: value.end, value, type } : value;
    return [{ kind: 'using', start, end, resource, variable, body }];
  }, lowerBody());
}

function lowerFor(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const run = (part: SyntaxNode) =>
    part.type === 'variable_declaration' ? lowerVariables(builder, part) : statementOf(lowerExpression(builder, part));
  const before = fieldsOf(node, 'initializer').flatMap(run);
  const test = fieldOf(node, 'condition') && lowerOperand(builder, node, 'condition');
  const steps = fieldsOf(node, 'update').map((step) => lowerExpression(builder, step));
  const last = steps.pop();
  const update =
    last &&
    sequence(
      steps.map((step) => statementOf(step)),
      last,
      last,
    );
  const body = lowerBlock(builder, fieldOf(node, 'body'));
  return [...before, { kind: 'loop', start, end, test, update, body, bodyFirst: node.type === 'do_statement' }];
}

function lowerEach(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const [iterable, left = node] = [lowerOperand(builder, node, 'right'), fieldOf(node, 'left')];
  const type = lowerType(builder, fieldOf(node, 'type'));
  const isPlain = left.type === 'identifier' && !type?.name && type?.primitive !== 'number';
  const variable = isPlain ? builder.declare(builder.nameOf(left), left) : builder.temporary(left);
  const element: IR.Expression = { kind: 'cast', start: left.start, end: left.end, value: { ...variable }, type };
  const head = isPlain ? [] : destructure(builder, left, element, left.type !== 'tuple_expression');
  return [
    {
      kind: 'each',
      start,
      end,
      iterable,
      over: 'values',
      variable,
      body: [...head, ...lowerBlock(builder, fieldOf(node, 'body'))],
    },
  ];
}

const caughtBy = (clause: SyntaxNode) => fieldOf(childOfType(clause, 'catch_declaration') ?? clause, 'type');

/** `rest` are the clauses after it. One for the same type gets just what this one's filter refuses, so it is taken in. */
function lowerHandler(builder: Builder, node: SyntaxNode, rest: SyntaxNode[]): IR.Try['handlers'][number] {
  const { start, end } = node;
  const [declaration, filter] = [childOfType(node, 'catch_declaration'), childOfType(node, 'catch_filter_clause')];
  const name = declaration && fieldOf(declaration, 'name');
  const variable = name && builder.declare(builder.nameOf(name), name);
  const type = declaration && lowerOperand(builder, declaration, 'type');
  const test = filter && lowerOperand(builder, filter);
  const body = lowerBlock(builder, fieldOf(node, 'body'));
  if (!test) return { start, end, types: type ? [type] : [], variable, body };
  const [next] = rest;
  if (!next || builder.textOf(caughtBy(next)) !== builder.textOf(caughtBy(node)))
    return { start, end, types: [unknown(filter, [test])], variable, body };
  rest.shift();
  const other = builder.inBlock(() => lowerHandler(builder, next, rest));
  const renamed =
    variable && other.variable ? [statementOf(assign(other.variable, { ...variable }, other.variable), true)] : [];
  const choice: IR.Statement = {
    kind: 'if',
    start,
    end,
    test,
    consequent: body,
    alternate: [...renamed, ...other.body],
    synthetic: true,
  };
  return { start, end: other.end, types: other.types, variable: variable ?? other.variable, body: [choice] };
}

function lowerTry(builder: Builder, node: SyntaxNode): IR.Statement {
  const body = lowerBlock(builder, fieldOf(node, 'body'));
  const clauses = node.children.filter(({ type }) => type === 'catch_clause');
  const handlers: IR.Try['handlers'] = [];
  for (let next = clauses.shift(); next; next = clauses.shift()) {
    const clause = next;
    handlers.push(builder.inBlock(() => lowerHandler(builder, clause, clauses)));
  }
  const last = childOfType(node, 'finally_clause');
  return {
    kind: 'try',
    start: node.start,
    end: node.end,
    body,
    handlers,
    finalizer: last && lowerBlock(builder, last.children[0]),
  };
}

/** A loop or a `switch`, which is what a `break` inside it leaves. */
function lowerBreakable(
  builder: Builder,
  node: SyntaxNode,
  lower: (builder: Builder, node: SyntaxNode) => IR.Statement[],
): IR.Statement[] {
  const { context } = builder;
  const { exit } = context;
  context.exit = undefined;
  const body = builder.inBlock(() => lower(builder, node));
  context.exit = exit;
  return body;
}

/** `ArgumentNullException.ThrowIfNull(x)` is the test that it stands for. */
function asGuard(statement: IR.Statement): IR.Statement {
  const { start, end } = statement;
  const made =
    statement.kind === 'expression' && statement.expression.kind === 'call' ? statement.expression : undefined;
  const subject =
    made?.callee.kind === 'member' && made.callee.name.startsWith('ThrowIfNull') && made.arguments[0]?.value;
  if (!subject) return statement;
  const test = combine('==', subject, literal(null, statement), statement);
  return {
    kind: 'if',
    start,
    end,
    test,
    consequent: [{ kind: 'throw', start, end, synthetic: true }],
    alternate: [],
    synthetic: true,
  };
}

/** In `if (!table.TryGetValue(key, out var found))`, that is null, which matters if the branch reads a member of it. */
function afterFailedLookup(builder: Builder, node: SyntaxNode, test: IR.Expression): IR.Statement[] {
  const lookup = test.kind === 'unary' && test.operand.kind === 'call' ? test.operand : undefined;
  const found = lookup?.callee.kind === 'member' && lookup.callee.name === 'TryGetValue' && lookup.arguments[1]?.value;
  if (!found || found.kind !== 'name') return [];
  const isRead = builder.textOf(fieldOf(node, 'consequence')).includes(`${found.name.replace(/#.*/, '')}.`);
  return isRead ? [statementOf(assign({ ...found }, literal(null, found), found), true)] : [];
}

function lowerStatement(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const { context } = builder;
  const operand = () =>
    node.children.length > 0 || hasToken(node, 'this')
      ? lowerOperand(builder, node, undefined, context.returns)
      : undefined;
  switch (node.type) {
    case 'expression_statement':
      return [asGuard(statementOf(lowerOperand(builder, node)))];
    case 'local_declaration_statement':
      return lowerVariables(builder, childOfType(node, 'variable_declaration'));
    case 'if_statement': {
      const test = lowerOperand(builder, node, 'condition');
      const consequent = [
        ...afterFailedLookup(builder, node, test),
        ...lowerBlock(builder, fieldOf(node, 'consequence')),
      ];
      return [
        { kind: 'if', start, end, test, consequent, alternate: lowerBlock(builder, fieldOf(node, 'alternative')) },
      ];
    }
    case 'return_statement':
      return [{ kind: 'return', start, end, value: operand() }];
    case 'throw_statement':
      return [{ kind: 'throw', start, end, value: operand() }];
    case 'block':
      return lowerBlock(builder, node);
    case 'while_statement':
    case 'do_statement':
    case 'for_statement':
      return lowerBreakable(builder, node, lowerFor);
    case 'foreach_statement':
      return lowerBreakable(builder, node, lowerEach);
    case 'switch_statement':
      return lowerBreakable(builder, node, lowerSwitch);
    case 'try_statement':
      return [lowerTry(builder, node)];
    case 'using_statement':
      return builder.inBlock(() =>
        lowerUsing(
          builder,
          node.children.find(({ field }) => field !== 'body'),
          node,
          () => lowerBlock(builder, fieldOf(node, 'body')),
        ),
      );
    case 'break_statement':
      return [{ kind: 'break', start, end, label: context.exit }];
    case 'continue_statement':
      return [{ kind: 'continue', start, end }];
    case 'goto_statement':
      // A jump to another case is taken for falling into the next.
      return hasToken(node, 'case') || hasToken(node, 'default')
        ? []
        : [context.jumps.goTo(builder.textOf(node.children[0]), node)];
    case 'yield_statement':
      context.yields = true;
      return [
        hasToken(node, 'break')
          ? { kind: 'return', start, end }
          : statementOf({ kind: 'yield', start, end, value: operand() }),
      ];
    case 'fixed_statement':
      return builder.inBlock(() => [
        ...lowerVariables(builder, node.children[0]),
        ...lowerBlock(builder, node.children.at(-1)),
      ]);
    case 'lock_statement':
    case 'checked_statement':
    case 'unsafe_statement':
      return lowerBlock(builder, node.children.at(-1));
    case 'labeled_statement':
      return lowerList(builder, [node]);
    default:
      return [];
  }
}
