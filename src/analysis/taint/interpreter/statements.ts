import type * as IR from '../../ir/nodes.ts';
import { assignedIn } from '../../ir/variables.ts';
import { ofKind } from '../domain/objects.ts';
import type { Outcome } from '../domain/state.ts';
import { bothChecks, check, type Checks, clearedBy, commonChecks } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { invoke } from './calls.ts';
import { CharacterLoop } from './characters.ts';
import { evaluate } from './expressions.ts';
import { vouchInFlags } from './frames.ts';
import { anyOf, asCondition, carriesData, type Sequence, sequenceOf } from './heap.ts';
import type { Frame, Landing, Machine } from './machine.ts';
import { readMember } from './members.ts';
import { applyBinary } from './operators.ts';
import { checkReturn } from './sinks.ts';
import { doubtVariable, writeVariable } from './variables.ts';

type Value = V.Value;

/** A loop whose course is known is followed turn by turn, up to this many. */
const MOST_TURNS = 8;
const MOST_PASSES = 3;
/** Past this many statements and calls in one entry point, loops get one pass and calls are no longer followed. */
export const MOST_STEPS = 150_000;

export function execute(machine: Machine, statements: readonly IR.Statement[] | undefined): void {
  for (const statement of statements ?? []) {
    if (machine.state.dead) return;
    machine.steps++;
    executeOne(machine, statement);
  }
}

/** Runs `body` with a place for jumps to land, and goes on from where they and its normal end meet. */
export function landing(
  machine: Machine,
  kind: Landing['kind'],
  label: string | undefined,
  body: () => Value | void,
): Value {
  const { state, frame } = machine;
  const place: Landing = { kind, label, mark: state.mark, outcomes: [] };
  frame.landings.push(place);
  const value = body() ?? V.UNDEFINED;
  frame.landings.pop();
  if (place.outcomes.length === 0) return value;
  if (!state.dead) place.outcomes.push(state.capture(place.mark, value));
  return state.merge(place.mark, place.outcomes);
}

function jump(machine: Machine, place: Landing | undefined, value?: Value): void {
  const { state } = machine;
  if (!state.dead) place?.outcomes.push(state.capture(place.mark, value));
  state.dead = true;
}

function findLanding({ landings }: Frame, kind: Landing['kind'], label?: string): Landing | undefined {
  return landings.findLast((place) =>
    label === undefined
      ? place.kind === kind
      : place.label === label && (place.kind === 'continue') === (kind === 'continue'),
  );
}

/** Ends the path at the nearest `try`, in this function or a caller. */
export function raise(machine: Machine, value: Value): void {
  let place: Landing | undefined;
  for (let frame: Frame | undefined = machine.frame; frame && !place; frame = frame.parent)
    place = findLanding(frame, 'throw');
  jump(machine, place, value);
}

/** Runs `turn` as often as it takes to stand for any number of turns. `leave` gives what holds if the loop ends here. */
function repeat(
  machine: Machine,
  loop: IR.Statement | undefined,
  turn: () => void,
  leave: () => { ifEnds?: Checks; goesOn: boolean },
): void {
  const { state } = machine;
  // Without untrusted data, one pass will do once the variables that the loop changes may be anything.
  if (loop && !machine.hasData) for (const name of assignedIn(loop)) doubtVariable(machine, name);
  const mark = state.mark;
  let exits: Outcome[] = [];
  const mayGoOn = () => {
    const { ifEnds, goesOn } = leave();
    if (ifEnds && !state.dead) {
      // Each pass stands for all those before it.
      exits = [state.capture(mark, V.UNKNOWN, exits[0] ? commonChecks(exits[0].checks, ifEnds) : ifEnds)];
    }
    return goesOn && !state.dead;
  };
  for (let pass = 1, grew = true; ; pass++) {
    const before = state.mark;
    if (!mayGoOn() || !grew || pass > MOST_PASSES) break;
    turn();
    if (state.dead) break;
    grew = state.widen(before) && machine.hasData && machine.steps < MOST_STEPS;
  }
  state.merge(mark, exits);
}

function executeLoop(machine: Machine, loop: IR.Loop): void {
  const { state } = machine;
  const test = () => (loop.test ? evaluate(machine, loop.test) : V.constant(true));
  const characters = machine.hasData && machine.language.semantics.pointers ? new CharacterLoop(machine) : undefined;
  const body = () => landing(machine, 'continue', loop.label, () => execute(machine, loop.body));
  const turn = () => {
    if (characters) characters.turn(body);
    else body();
    if (loop.update && !state.dead) evaluate(machine, loop.update, true);
  };
  if (loop.bodyFirst) turn();
  const isCounted = machine.hasData && loop.test?.kind === 'binary';
  for (let turns = 0; isCounted && turns < MOST_TURNS && machine.steps < MOST_STEPS / 10; turns++) {
    if (state.dead || V.truthOf(test()) !== true) break;
    turn();
  }
  if (state.dead) return;
  repeat(machine, loop, turn, () => {
    const value = test();
    const truth = V.truthOf(value);
    const ifEnds = truth === true ? undefined : bothChecks(state.checks, V.checksIf(value, false));
    state.assume(V.checksIf(value, true));
    return { ifEnds, goesOn: truth !== false };
  });
  characters?.end();
  execute(machine, loop.otherwise);
}

/** What holds for untrusted collections, given what holds for any one of their elements. */
export function checksOnWhole(element: Value, checks: Checks): Checks {
  const whole = new Map(checks);
  for (const taint of element.taints) {
    if (taint.parent && taint.id.endsWith('.*')) check([taint.parent], clearedBy(checks, taint), whole);
  }
  return whole;
}

/** Runs `visit` for each element. What every turn checks about its element holds for them all afterwards. */
export function forEachElement(
  machine: Machine,
  sequence: Sequence,
  visit: (element: Value) => void,
  loop?: IR.Each,
): void {
  const { state } = machine;
  const isCounted =
    machine.hasData && !sequence.rest && sequence.known.length <= MOST_TURNS && machine.steps < MOST_STEPS / 10;
  if (isCounted) {
    for (const element of sequence.known) if (!state.dead) visit(element);
    return;
  }
  const element = V.doubted(anyOf(sequence) ?? V.UNKNOWN, V.LIKELY);
  let afterTurn: Checks | undefined;
  const turn = () => {
    visit(element);
    if (!state.dead) afterTurn = afterTurn ? commonChecks(afterTurn, state.checks) : state.checks;
  };
  repeat(machine, loop, turn, () => ({ ifEnds: state.checks, goesOn: true }));
  if (afterTurn && afterTurn !== state.checks) state.assume(checksOnWhole(element, afterTurn));
}

function executeEach(machine: Machine, loop: IR.Each): void {
  const iterable = evaluate(machine, loop.iterable);
  forEachElement(
    machine,
    sequenceOf(machine, iterable, loop.over === 'keys' ? 'keys' : undefined, loop.iterable),
    (element) => {
      writeVariable(machine, loop.variable.name, element);
      landing(machine, 'continue', loop.label, () => execute(machine, loop.body));
    },
    loop,
  );
  execute(machine, loop.otherwise);
}

function executeSwitch(machine: Machine, node: IR.Switch): void {
  const { state } = machine;
  const subject = evaluate(machine, node.subject);
  const matches = node.cases.map(({ tests }) =>
    tests.map((test) => applyBinary(machine, 'same', subject, evaluate(machine, test), test)),
  );
  const certain = matches.findIndex((tests) => tests.some((test) => V.truthOf(test) === true));
  const [mark, checks] = [state.mark, state.checks];
  const entry = (passed?: Value): Outcome => ({
    changes: new Map(),
    checks: bothChecks(checks, passed && V.checksIf(passed, true)),
    value: V.UNKNOWN,
  });
  let fallen: Outcome[] = [];
  for (const [position, { body }] of node.cases.entries()) {
    const tests = matches[position] ?? [];
    const possible = certain >= 0 && position > certain ? [] : tests.filter((test) => V.truthOf(test) !== false);
    state.merge(mark, [...fallen, ...possible.map(entry), ...(tests.length === 0 && certain < 0 ? [entry()] : [])]);
    execute(machine, body);
    fallen = state.dead ? [] : [state.capture(mark)];
  }
  const mayMatchNone = certain < 0 && matches.every((tests) => tests.length > 0);
  state.merge(mark, mayMatchNone ? [...fallen, entry()] : fallen);
}

function executeTry(machine: Machine, node: IR.Try): void {
  const { state, frame } = machine;
  const [mark, checks] = [state.mark, state.checks];
  const thrown: Landing = { kind: 'throw', mark, outcomes: [] };
  if (node.handlers.length > 0) frame.landings.push(thrown);
  execute(machine, node.body);
  if (node.handlers.length > 0) frame.landings.pop();
  // Any call may throw, so a handler may start from the body's start, from its end, or from anywhere between.
  const starts = [
    { changes: new Map(), checks, value: V.UNKNOWN },
    state.capture(mark, V.UNKNOWN, checks),
    ...thrown.outcomes,
  ];
  execute(machine, node.otherwise);
  const ends = state.dead ? [] : [state.capture(mark)];
  for (const handler of node.handlers) {
    const error = state.merge(mark, starts);
    for (const type of handler.types) evaluate(machine, type);
    if (handler.variable) writeVariable(machine, handler.variable.name, error);
    execute(machine, handler.body);
    if (!state.dead) ends.push(state.capture(mark));
  }
  const isLeft = ends.length === 0;
  state.merge(mark, isLeft && node.finalizer ? starts : ends);
  execute(machine, node.finalizer);
  state.dead ||= isLeft;
}

export function returnValue(machine: Machine, node: IR.Statement & { kind: 'return' }): Value {
  const value = node.value ? evaluate(machine, node.value) : V.UNDEFINED;
  if (node.value?.kind === 'list' && node.value.type === 'results') vouchInFlags(machine, value);
  if (machine.state.checks.size > 0 && (node.value?.kind === 'record' || node.value?.kind === 'list')) {
    // The checks on this way out do not hold on the others, so the new object takes them along.
    for (const cell of value.objects[0]?.slots.values() ?? [])
      cell.value &&= V.settled(cell.value, machine.state.checks);
  }
  if (machine.frame.returnsTo && node.value) checkReturn(machine, machine.frame.returnsTo, value, node);
  return value;
}

function executeOne(machine: Machine, node: IR.Statement): void {
  const { state, frame } = machine;
  switch (node.kind) {
    case 'expression':
      return void evaluate(machine, node.expression, true);
    case 'if': {
      const test = asCondition(machine, evaluate(machine, node.test));
      const truth = V.truthOf(test);
      if (truth !== undefined || state.dead) return execute(machine, truth ? node.consequent : node.alternate);
      return void state.branch(
        test,
        () => execute(machine, node.consequent),
        () => execute(machine, node.alternate),
      );
    }
    case 'return':
      return jump(machine, findLanding(frame, 'return'), returnValue(machine, node));
    case 'throw':
      return raise(machine, node.value ? evaluate(machine, node.value) : V.UNKNOWN);
    case 'break':
    case 'continue':
      return jump(machine, findLanding(frame, node.kind, node.label));
    case 'loop':
      return void landing(machine, 'break', node.label, () => executeLoop(machine, node));
    case 'each':
      return void landing(machine, 'break', node.label, () => executeEach(machine, node));
    case 'switch':
      return void landing(machine, 'break', node.label, () => executeSwitch(machine, node));
    case 'block':
      return void landing(machine, 'block', node.label, () => execute(machine, node.body));
    case 'try':
      return executeTry(machine, node);
    case 'using':
      return executeUsing(machine, node);
  }
}

function executeUsing(machine: Machine, node: IR.Statement & { kind: 'using' }): void {
  const { state } = machine;
  const resource = evaluate(machine, node.resource);
  // A generator that is used as a context manager gives what it yields.
  const yielded = resource.objects[0]?.kind === 'list' ? anyOf(sequenceOf(machine, resource)) : undefined;
  if (node.variable && !state.dead) writeVariable(machine, node.variable.name, yielded ?? resource);
  execute(machine, node.body);
  if (!state.dead && ofKind(resource, 'instance').length > 0 && carriesData(machine, resource))
    release(machine, resource, node.resource);
}

function release(machine: Machine, resource: Value, { start, end }: IR.Span): void {
  const methods = ['Dispose', 'close', '__exit__'].map((name) =>
    readMember(machine, V.altered(resource, { taints: [], names: [] }), name, { start, end }),
  );
  const method = methods.find((member) => ofKind(member, 'function').length > 0);
  if (method) invoke(machine, method, { start, end, positional: [], ignored: true });
}
