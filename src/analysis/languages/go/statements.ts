import { assign, literal, statementOf } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import type { Labelled } from '../jumps.ts';
import { index, unknown } from '../shorthand.ts';
import { childOfType, fieldOf, type SyntaxNode } from '../tree-sitter-nodes.ts';
import { lowerAssignment, lowerDeclaration, storesFor, update } from './assignments.ts';
import { type Builder, operation } from './builder.ts';
import { lowerExpression, lowerField, waitFor } from './expressions.ts';
import { lowerReturn } from './functions.ts';
import { lowerSend } from './queues.ts';
import { lowerSelect, lowerSwitch, lowerTypeSwitch } from './switches.ts';
import { defineLocalType } from './types.ts';

export const statementsIn = (node: SyntaxNode): SyntaxNode[] => childOfType(node, 'statement_list')?.children ?? [];

/** The statements of a block or a case, in the scope that is open. */
export const lowerStatements = (builder: Builder, node: SyntaxNode): IR.Statement[] =>
  lowerList(builder, statementsIn(node));

const lowerBlock = (builder: Builder, node: SyntaxNode | undefined): IR.Statement[] =>
  node ? builder.inBlock(() => lowerStatements(builder, node)) : [];

function lowerList(builder: Builder, nodes: SyntaxNode[]): IR.Statement[] {
  const { jumps } = builder.context;
  const parts: Labelled[] = [];
  for (const [position, node] of nodes.entries()) {
    if (node.type === 'defer_statement') {
      parts.push({ body: lowerDefer(builder, node, nodes.slice(position + 1)) });
      break;
    }
    const name = node.type === 'labeled_statement' ? builder.textOf(node.children[0]) : undefined;
    if (name) jumps.pass(name);
    const inner = name ? node.children[1] : node;
    const label = name ? { name, start: node.start, end: node.end } : undefined;
    parts.push({ label, body: inner ? lowerStatement(builder, inner, name) : [] });
  }
  return jumps.arrange(parts);
}

/** The rest of the block runs inside a `try`, with the call as its `finally`, or as its handler too if that recovers. */
function lowerDefer(builder: Builder, node: SyntaxNode, rest: SyntaxNode[]): IR.Statement[] {
  const { context } = builder;
  const { start } = node;
  const written = node.children[0] ?? node;
  const recovers = /\brecover\(\)/.test(builder.textOf(written));
  const panic = recovers ? builder.temporary(node) : undefined;
  const deferred = builder.within({ ...context, panic }, () => lowerExpression(builder, written));
  const before = panic ? [statementOf(assign(panic, unknown(node), node), true)] : [];
  for (const argument of deferred.kind === 'call' ? deferred.arguments : []) {
    if (argument.out || argument.value.kind === 'literal') continue;
    const held = builder.temporary(argument.value);
    before.push(statementOf(assign(held, argument.value, argument.value), true));
    argument.value = { ...held };
  }
  const body = lowerList(builder, rest);
  const end = rest.at(-1)?.end ?? node.end;
  const leave: IR.Statement = { kind: 'throw', start, end: node.end, synthetic: true };
  const finalizer = [statementOf(deferred)];
  const handlers = panic
    ? [{ start, end: node.end, types: [], variable: { ...panic }, body: [...finalizer, leave] }]
    : [];
  return [...before, { kind: 'try', start, end, body, handlers, finalizer, synthetic: true }];
}

/** A goroutine may run at once, and one that waits for a channel runs again once something has been sent. */
function lowerGo(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const started = lowerExpression(builder, node.children[0] ?? node);
  const now: IR.Statement = {
    kind: 'if',
    start,
    end,
    test: unknown(node),
    consequent: [statementOf(started)],
    alternate: [],
    synthetic: true,
  };
  if (started.kind !== 'call') return [now];
  const takesChannel = node.children[0]?.children.at(-1)?.children.some((given) => builder.noteOf(given) === 'channel');
  if (!takesChannel && !/<-|\brange\b/.test(builder.textOf(node))) return [now];
  const before: IR.Statement[] = [];
  if (started.callee.kind === 'function') {
    const held = builder.temporary(node);
    before.push(statementOf(assign(held, started.callee, node), true));
    started.callee = { ...held };
  }
  const given = started.arguments.map(({ value }) => (value.kind === 'name' ? { ...value } : unknown(value)));
  return [...before, now, statementOf(operation('later', [{ ...started.callee }, ...given], node), true)];
}

export function lowerInitializer(builder: Builder, node: SyntaxNode, field = 'initializer'): IR.Statement[] {
  const initializer = fieldOf(node, field);
  return initializer ? lowerStatement(builder, initializer) : [];
}

function lowerIf(builder: Builder, node: SyntaxNode): IR.Statement[] {
  const { start, end } = node;
  const { present } = builder.context;
  const before = lowerInitializer(builder, node);
  const test = lowerField(builder, node, 'condition');
  present.push(/^(\w+) != nil(?: &&|$)/.exec(builder.textOf(test))?.[1] ?? '');
  const consequent = lowerBlock(builder, fieldOf(node, 'consequence'));
  present.pop();
  const other = fieldOf(node, 'alternative');
  return [
    ...before,
    { kind: 'if', start, end, test, consequent, alternate: other ? lowerStatement(builder, other) : [] },
  ];
}

function lowerRange(builder: Builder, node: SyntaxNode, clause: SyntaxNode, label?: string): IR.Statement[] {
  const { start, end } = node;
  const written = fieldOf(clause, 'right');
  const source = lowerField(builder, clause, 'right');
  const [first, second] = storesFor(builder, clause);
  const variable = builder.temporary(clause);
  // A key is seldom a struct, so a variable whose fields are read is an element.
  const isElement =
    !second &&
    builder
      .textOf(fieldOf(node, 'body'))
      .split(/[^\w.]/)
      .some((word) => word.startsWith(`${builder.textOf(fieldOf(clause, 'left'))}.`));
  const isChannel =
    builder.noteOf(written) === 'channel' ||
    isElement ||
    (source.kind === 'member' && builder.channelFields.has(source.name));
  // A function that is ranged over, such as `strings.SplitSeq`, gives values too.
  const over = second || isChannel || written?.type === 'call_expression' ? 'values' : 'keys';
  const hasKey = second && builder.textOf(fieldOf(clause, 'left')?.children[0]) !== '_';
  const held = hasKey && source.kind !== 'name' && source.kind !== 'member' ? builder.temporary(source) : undefined;
  const iterable = held ? assign(held, source, source) : isChannel ? waitFor(source) : source;
  const key = hasKey
    ? first?.(index(operation('keys', [{ ...(held ?? source) }], clause), unknown(clause), clause))
    : undefined;
  const element = (second ?? first)?.({ ...variable });
  const head = [key, element].flatMap((statement) => (statement ? { ...statement, synthetic: true } : []));
  return [
    {
      kind: 'each',
      start,
      end,
      iterable,
      over,
      variable,
      body: [...head, ...lowerBlock(builder, fieldOf(node, 'body'))],
      label,
    },
  ];
}

function lowerFor(builder: Builder, node: SyntaxNode, label?: string): IR.Statement[] {
  const { start, end } = node;
  const clause = node.children.find(({ field }) => field !== 'body');
  if (clause?.type === 'range_clause') return lowerRange(builder, node, clause, label);
  const isFull = clause?.type === 'for_clause';
  const before = isFull ? lowerInitializer(builder, clause) : [];
  const condition = isFull ? fieldOf(clause, 'condition') : clause;
  const test = condition && lowerExpression(builder, condition);
  const steps = isFull ? lowerInitializer(builder, clause, 'update') : [];
  const [step] = steps;
  const next: IR.Expression | undefined =
    step?.kind === 'expression' && steps.length === 1
      ? step.expression
      : step && { kind: 'sequence', start: step.start, end: step.end, body: steps, result: unknown(step) };
  return [
    ...before,
    { kind: 'loop', start, end, test, update: next, body: lowerBlock(builder, fieldOf(node, 'body')), label },
  ];
}

/** A loop, a `switch` or a `select`, which has a scope of its own and is what a `break` inside it leaves. */
function lowerBreakable(builder: Builder, lower: () => IR.Statement[]): IR.Statement[] {
  return builder.within({ ...builder.context, exit: undefined }, () => builder.inBlock(lower));
}

function lowerSimple(builder: Builder, node: SyntaxNode): IR.Statement {
  const [callee, given] = node.type === 'call_expression' ? node.children : [];
  const thrown = builder.isBuiltIn(callee, 'panic') ? given?.children[0] : undefined;
  if (thrown) return { kind: 'throw', start: node.start, end: node.end, value: lowerExpression(builder, thrown) };
  return statementOf(lowerExpression(builder, node), node.type !== 'call_expression');
}

export function lowerStatement(builder: Builder, node: SyntaxNode, label?: string): IR.Statement[] {
  const { start, end } = node;
  const [first] = node.children;
  const { exit, jumps } = builder.context;
  switch (node.type) {
    case 'expression_statement':
      return first ? [lowerSimple(builder, first)] : [];
    case 'short_var_declaration':
    case 'assignment_statement':
    case 'receive_statement':
      return lowerAssignment(builder, node);
    case 'var_declaration':
    case 'const_declaration':
      return lowerDeclaration(builder, node);
    case 'inc_statement':
    case 'dec_statement':
      return first ? [update(builder, first, node.type === 'inc_statement' ? '+' : '-', literal(1, node), node)] : [];
    case 'send_statement':
      return lowerSend(builder, node);
    case 'return_statement':
      return [lowerReturn(builder, node)];
    case 'if_statement':
      return builder.inBlock(() => lowerIf(builder, node));
    case 'for_statement':
      return lowerBreakable(builder, () => lowerFor(builder, node, label));
    case 'expression_switch_statement':
      return lowerBreakable(builder, () => lowerSwitch(builder, node, label));
    case 'type_switch_statement':
      return lowerBreakable(builder, () => lowerTypeSwitch(builder, node, label));
    case 'select_statement':
      return lowerBreakable(builder, () => [lowerSelect(builder, node, label)]);
    case 'block':
      return lowerBlock(builder, node);
    case 'go_statement':
      return lowerGo(builder, node);
    case 'break_statement':
      if (exit && !first) exit.isUsed = true;
      return [{ kind: 'break', start, end, label: first ? builder.textOf(first) : exit?.label }];
    case 'continue_statement':
      return [{ kind: 'continue', start, end, label: first && builder.textOf(first) }];
    case 'goto_statement':
      return [jumps.goTo(builder.textOf(first), node)];
    case 'labeled_statement':
    case 'defer_statement':
      return lowerList(builder, [node]);
    case 'type_declaration':
      for (const spec of node.children)
        defineLocalType(builder, builder.textOf(spec.children[0]), fieldOf(spec, 'type') ?? spec);
      return [];
    default:
      return [];
  }
}
