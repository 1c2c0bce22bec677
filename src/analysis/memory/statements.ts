import type * as IR from '../ir/nodes.ts';
import { walk } from '../ir/walk.ts';
import { assignedIn, hasNoEffects } from '../rules/syntax.ts';
import { checkLive, nameOf } from './checks.ts';
import { holds, ORDERINGS } from './conditions.ts';
import { evaluate, placeOf, test } from './expressions.ts';
import { isModelled } from './library.ts';
import { END, type Run, THROWN } from './run.ts';
import { Block, Cell, pointerTo, Value } from './store.ts';

/** The statement that left a block early. */
type Jump = (IR.Statement & { kind: 'return' | 'break' | 'continue' }) | undefined;

/** Two turns show what one turn does to the next. */
const MOST_TURNS = 2;
const MOST_STEPS = 20_000;

const leaving = new WeakMap<IR.Statement, boolean>();

/** Whether what comes after the statement depends on the way taken through it. */
function mayLeave(node: IR.Statement): boolean {
  let leaves = leaving.get(node);
  if (leaves === undefined) {
    leaves = false;
    walk([node], (inner) => {
      const isBreak = inner.kind === 'break' && (inner.label !== undefined || node.kind === 'if');
      leaves ||= isBreak || inner.kind === 'return' || inner.kind === 'continue' || inner.kind === 'throw';
    });
    leaving.set(node, leaves);
  }
  return leaves;
}

/**
 * The fields that a branch relinks, as in `list->tail = node->previous`. The run does not know how a list's links agree
 * with each other, so it may have skipped the branch wrongly.
 */
const linksIn = (branch: IR.Statement[]): string[] =>
  branch.flatMap((statement) => {
    const step = statement.kind === 'expression' ? statement.expression : undefined;
    return step?.kind === 'assign' && step.target.kind === 'member' && step.value.kind === 'member'
      ? step.target.name
      : [];
  });

function executeIf(run: Run, node: IR.If): Jump {
  const { guards } = run.frame;
  const [outer, causes] = [guards.length, run.causes.length];
  run.usualWay = false;
  const outcome = test(run, node.test);
  if (guards.length > outer)
    for (const field of linksIn(outcome ? node.alternate : node.consequent)) run.memory.noteLink(field);

  run.mayHaveEnded = false;
  const jump = execute(run, outcome ? node.consequent : node.alternate);
  if (jump) return jump;
  // A branch that ends in a call of something unknown may be ending the program.
  if (run.mayHaveEnded) run.doubt(guards.length > outer && guards[outer]?.subjects[0]?.absence ? 0 : causes);
  run.mayHaveEnded = false;

  if (!mayLeave(node)) guards.length = outer;
  return undefined;
}

/** Stands for the turns that are not run. */
function skipTurns(run: Run, node: IR.Statement): void {
  const { variables } = run.frame;
  for (const name of assignedIn([node])) {
    const cell = variables.get(name);
    if (cell) run.memory.store(cell, new Value('guess'));
  }
  walk([node], (inner) => {
    // The turns that were skipped did not return.
    if (
      inner.kind === 'if' &&
      inner.alternate.length === 0 &&
      inner.consequent.at(-1)?.kind === 'return' &&
      hasNoEffects(inner.test)
    )
      return false;
    if (inner.kind === 'call' && !isModelled(nameOf(inner.callee))) run.memory.forgetShared();
    if (inner.kind !== 'assign' || inner.target.kind === 'name') return true;
    let holder: IR.Expression = inner.target;
    while (holder.kind === 'member' || holder.kind === 'index' || holder.kind === 'cast')
      holder = holder.kind === 'cast' ? holder.value : holder.object;
    const cell = variables.get(nameOf(holder));
    run.memory.forget(cell?.parts ? pointerTo(cell) : cell?.value);
    return true;
  });
}

function executeLoop(run: Run, node: IR.Loop | IR.Each): Jump {
  const { guards } = run.frame;
  const outer = guards.length;
  // The loop may test each element's length.
  if (node.kind === 'each') evaluate(run, node.iterable).pieces = undefined;
  for (let turn = 0; ; turn++) {
    const guesses = run.guesses.length;
    run.usualWay = turn === 0;
    const isTested = node.kind === 'loop' && node.test && (turn > 0 || !node.bodyFirst) ? node.test : undefined;
    const goesOn = node.kind === 'each' ? run.guess(node, []) : !isTested || test(run, isTested);
    if (!goesOn) {
      // The program may know that there is always a first turn.
      if (turn === 0 && run.guesses.length > guesses) run.doubtNulls();
      break;
    }
    if (turn >= MOST_TURNS) {
      if (turn > MOST_TURNS || run.guesses.length > guesses) throw END;
      skipTurns(run, node);
      if (isTested && isTested.kind !== 'literal') break;
    }
    if (node.kind === 'each') run.frame.variables.set(node.variable.name, new Cell(new Block(true)));
    const jump = execute(run, node.body);
    const isOwn = jump && jump.kind !== 'return' && (jump.label === undefined || jump.label === node.label);
    if (jump && !isOwn) return jump;

    if (jump?.kind === 'break') break;
    if (node.kind === 'loop' && node.update) evaluate(run, node.update);
  }
  // `do { ... } while (0)` is a block.
  if (!(node.kind === 'loop' && node.bodyFirst && mayLeave(node))) guards.length = outer;
  return undefined;
}

function executeSwitch(run: Run, node: IR.Switch): Jump {
  const { guards } = run.frame;
  const outer = guards.length;
  const subject = evaluate(run, node.subject);
  run.usualWay = false;
  let start = node.cases.findIndex(({ tests }) =>
    tests.some((each) => holds(run, ORDERINGS.equal ?? 0, subject, evaluate(run, each), each)),
  );
  if (start < 0) {
    // The cases may be all that there are.
    if (subject.constant === undefined) run.doubtNulls();
    start = node.cases.findIndex(({ tests }) => tests.length === 0);
  }

  for (const { body } of start < 0 ? [] : node.cases.slice(start)) {
    const jump = execute(run, body);
    if (jump?.kind === 'break' && jump.label === undefined) break;
    if (jump) return jump;
  }

  if (!mayLeave(node)) guards.length = outer;
  return undefined;
}

function executeTry(run: Run, node: IR.Try): Jump {
  // The first call in it may throw.
  const handler = node.handlers.find((each) => run.guess(each, []));
  if (handler) {
    run.doubtNulls();
    return execute(run, handler.body);
  }
  try {
    return execute(run, node.body);
  } catch (error) {
    if (error !== THROWN || node.handlers.length !== 1) throw error === THROWN ? END : error;
    return execute(run, node.handlers[0]?.body ?? []);
  }
}

function executeReturn(run: Run, node: IR.Statement & { kind: 'return' }): Jump {
  const { frame } = run;
  if (node.value && frame.caller && frame.code.directives?.includes('reference'))
    frame.place = placeOf(run, node.value);
  const result = (frame.result = frame.place ? run.memory.load(frame.place) : node.value && evaluate(run, node.value));
  const cell = result?.origin.target;
  if (frame.caller) return node;
  checkLive(run, cell, node, node.value);
  const isInContainer = node.value?.kind === 'call' && result?.container?.block.frame === frame && result.least > 0;
  if (cell?.block.frame === frame || isInContainer)
    run.report({ kind: 'dangling', frame, at: node, cause: undefined, subject: nameOf(node.value) });
  return node;
}

function executeOne(run: Run, node: IR.Statement): Jump {
  switch (node.kind) {
    case 'expression':
      evaluate(run, node.expression);
      run.mayHaveEnded &&= node.expression.kind === 'call';
      return undefined;
    case 'if':
      return executeIf(run, node);
    case 'loop':
    case 'each': {
      const outer = run.loop;
      run.loop = {};
      const jump = executeLoop(run, node);
      run.loop = outer;
      return jump;
    }
    case 'switch':
      return executeSwitch(run, node);
    case 'try':
      return executeTry(run, node);
    case 'block':
    case 'using': {
      const jump = execute(run, node.body);
      return jump?.kind === 'break' && node.kind === 'block' && jump.label === node.label ? undefined : jump;
    }
    case 'return':
      return executeReturn(run, node);
    case 'throw':
      if (node.value) evaluate(run, node.value);
      throw THROWN;
    default:
      return node;
  }
}

export function execute(run: Run, statements: readonly IR.Statement[]): Jump {
  for (const statement of statements) {
    if (++run.steps > MOST_STEPS) throw END;
    const [causes, guesses] = [run.causes.length, run.guesses.length];
    const jump = executeOne(run, statement);
    if (run.causes.length > causes) run.leave(causes, guesses);
    if (jump) return jump;
  }
  return undefined;
}

/** Runs a function's body. A `goto` that leads into another block has nowhere to land, and ends the run. */
export function executeBody(run: Run, code: IR.FunctionIR): void {
  const jump = execute(run, code.body);
  if (jump && jump.kind !== 'return') throw END;
  const { frame } = run;
  // Only C is sure to have no owner that closes it unseen, and the end of the program closes everything.
  for (const { file, cause } of frame.caller || code.name === 'main' || !frame.path.endsWith('.c') ? [] : run.opened) {
    const { release, isKept } = file.pointee.block;
    if (release || isKept || cause.isDoubted || file.mayBe(0) || frame.result === file || frame.result?.whole) continue;
    run.report({ kind: 'unclosed', frame, at: jump ?? cause.at, cause, subject: '' });
  }
}
