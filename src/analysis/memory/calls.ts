import type * as IR from '../ir/nodes.ts';
import type { FunctionRef } from '../rule.ts';
import { chosenValue, examine, longestOf, newText } from './buffers.ts';
import { checkLive, checkUse, releaseOf } from './checks.ts';
import { mix } from './choices.ts';
import { callContainer, containerOf } from './containers.ts';
import { classOf, copyOf, evaluate, placeOf } from './expressions.ts';
import { callLibrary, isModelled } from './library.ts';
import { type Callee, sizeOf } from './linker.ts';
import { END, type Frame, type Guess, type Run } from './run.ts';
import { executeBody } from './statements.ts';
import { extract } from './strings.ts';
import { type Absence, Block, Cell, pointerTo, Value } from './store.ts';

/** The largest function, in nodes, that is followed at each depth. One that is given something at risk may be larger. */
const MOST_NODES = [400, 150, 60, 40, 40, 40];
const MOST_NODES_AT_RISK = 2000;
/** Past this many steps, a run follows only the calls that are given something at risk. */
const COSTLY_STEPS = 1500;

const NEVER_RETURNS =
  /(?:^|_|[a-z](?=[A-Z]))(?:die|fatal|panic|abort|exit|usage|unreachable|throw|oom|bug)(?:$|_|(?=[A-Z]))/i;

/** Interpreters and many libraries raise an error by a long jump. */
const RAISES = /error$|raise/i;
/** What these look up was filled from outside, so even a constant may find nothing. */
const ASKS_INPUT = /header|param|conf|cfg|setting|env/i;
const ONLY_TELLS = /[gs]et|log|print|str|last|is_|has_|send|reply/i;

export function newFrame({ path, code, owner }: Callee, caller: Frame | undefined, at: IR.Span): Frame {
  const context = caller ? mix(mix(caller.context, at.start), at.end) : 0;
  return {
    path,
    code,
    owner,
    variables: new Map(),
    caller,
    at,
    depth: caller ? caller.depth + 1 : 0,
    context,
    guards: [],
    hasReturned: false,
  };
}

function isAtRisk(run: Run, value: Value, depth = 0): boolean {
  const { absence, target } = value.origin;
  if (
    (absence && !absence.isDoubted && value.mayBe(0) && absence.kind !== 'assigned') ||
    releaseOf(target) ||
    value.root.chosen
  )
    return true;
  if (!target || depth > 0) return false;
  if (target.holdsArguments || (target.text && longestOf(run, value)?.cause)) return true;
  return [target, ...(target.parts?.values() ?? [])].some(
    (part) => part.text?.length.root.chosen ?? (part.value && isAtRisk(run, part.value, 1)),
  );
}

function isWorthFollowing(run: Run, { code }: Callee, values: Value[]): boolean {
  const most = MOST_NODES[run.frame.depth];
  for (let frame: Frame | undefined = run.frame; frame; frame = frame.caller) if (frame.code === code) return false;
  if (most === undefined) return false;
  const size = sizeOf(code);
  return (
    (size <= most && run.steps < COSTLY_STEPS) ||
    (size <= MOST_NODES_AT_RISK && values.some((value) => isAtRisk(run, value)))
  );
}

/** A test of how things stood before the function was called. A test that a pointer is there does not count. */
const asksInput = ({ subjects }: Guess) =>
  subjects.every(({ root }) => root.provenance !== 'result') &&
  !subjects.some(({ root }) => root.target && !root.mayBe(0));
/** A test that finds a list or a queue empty, for a caller that has asked nothing that could rule that out. */
function asksIfEmpty({ frame, subjects: [subject, other] }: Guess): boolean {
  const isArgument = frame.code.parameters.some(({ name }) => frame.variables.get(name)?.value === subject);
  return (
    !other &&
    subject?.constant === 0 &&
    !isArgument &&
    frame.caller?.guards.length === 0 &&
    subject.provenance === 'input' &&
    sizeOf(frame.code) < 80
  );
}
const countsDown = ({ subjects }: Guess) => subjects.some(({ delta }) => delta < 0);

/**
 * A callee that frees or gives null only in some state of its input, such as on the last reference or for a wrong
 * index, is usually not called in that state. One that tells its caller by a status is believed.
 */
function weigh(run: Run, frame: Frame, [firstCause, firstGuess]: [number, number], result: Value): void {
  const causes = run.causes.slice(firstCause);
  const { absence } = result;
  for (const cause of causes) {
    if (cause === absence) continue;
    const guards = cause.guards?.filter((guard) => guard.frame === frame) ?? [];
    const isStatus = result.constant !== undefined && result.absence === undefined && !('kind' in cause);
    // An array that grows only when it is full does so sooner or later.
    if ('unless' in cause) continue;
    if (guards.some(countsDown) || (!isStatus && guards.some(asksInput))) cause.isDoubted = true;
  }
  if (absence && result.mayBe(0) && !result.root.from) {
    const last = run.guesses.findLast((guess) => guess.number >= firstGuess);
    const isDefensive =
      result.constant === 0 &&
      last !== undefined &&
      last.frame.guards.includes(last) &&
      asksInput(last) &&
      !asksIfEmpty(last);
    // The further a null comes, the more that is known on the way may rule it out.
    const isDistant = absence.kind !== 'allocation' && absence.frame.depth > frame.depth + 1;
    const isShort = (each: Absence | undefined) => each?.kind === 'allocation';
    const hasFailed = frame.guards.some(
      ({ subjects: [subject] }) => subject?.constant === 0 && isShort(subject.absence),
    );
    const kind: Absence['kind'] = isShort(absence) || hasFailed ? 'allocation' : 'returned';
    if (causes.includes(absence))
      Object.assign(absence, {
        kind,
        giver: frame.code.name,
        isDoubted: absence.isDoubted ?? (isDefensive || isDistant),
      });
  } else if (causes.length > 0 && result.constant === undefined && !result.target) result.root.provenance = 'guess';
}

/** A number that is not written in digits. */
const isNamedConstant = (node: IR.Expression) =>
  node.kind === 'literal' && typeof node.value === 'number' && node.end - node.start > String(node.value).length + 4;

function follow(run: Run, callee: Callee, node: IR.Call, places: Cell[], self: Value | undefined): Value {
  const { memory, frame: caller } = run;
  const frame = newFrame(callee, caller, node);
  const bind = (name: string, value: Value) => {
    const cell = new Cell(new Block(false, frame));
    memory.store(cell, copyOf(run, value));
    frame.variables.set(name, cell);
  };
  if (callee.code.receiver && self) bind(callee.code.receiver, self);
  for (const [position, { name, byReference, rest }] of callee.code.parameters.entries()) {
    const place = places[position];
    if (rest) for (const other of places.slice(position)) memory.forget(memory.load(other));
    else if (place && byReference) frame.variables.set(name, place);
    else bind(name, place ? memory.load(place) : new Value('guess'));
  }
  const [before, { loop }]: [[number, number], Run] = [[run.causes.length, run.guesses.length], run];
  run.frame = frame;
  run.loop = undefined;
  try {
    executeBody(run, callee.code);
  } finally {
    run.frame = caller;
    run.loop = loop;
    // The callee may hold the limit.
    if (loop && callee.code.parameters.length > 1) loop.isLimited = true;
    frame.hasReturned = true;
  }
  const result = frame.result ?? new Value('result');
  run.reference = frame.place && { call: node, place: frame.place };
  // A search that has walked off the end of a list.
  if (result.exhausted?.frame === frame && !result.absence && callee.code.returnType?.primitive !== 'number')
    result.absence = run.note({ ...result.exhausted, kind: 'returned' });
  weigh(run, frame, before, result);
  run.mayHaveEnded = false;
  return result;
}

/** Nothing is known of the callee. It may change what it is given, or test it and end the program. */
function skip(
  run: Run,
  node: IR.Call,
  name: string,
  places: Cell[],
  self: Value | undefined,
  isLibrary: boolean,
): Value {
  if (NEVER_RETURNS.test(name) || (RAISES.test(name) && !ONLY_TELLS.test(name) && !self)) throw END;
  const { memory } = run;
  memory.forget(self);
  for (const [position, place] of places.entries()) {
    const value = memory.load(place);
    const { absence, target } = value.origin;
    const argument = node.arguments[position];
    if (isLibrary && !self && /^[a-z]/.test(name)) checkLive(run, target, node, argument?.value);
    if (absence) absence.isDoubted = true;
    value.root.chosen = value.pieces = undefined;
    examine(value.target ?? target);
    memory.forget(value);
    // A reference or a macro may set a variable.
    const mayBeSet = argument?.out ?? (self !== undefined || !/^[a-z]/.test(name) || /each/i.test(name));
    if (mayBeSet && (value.constant !== undefined || !self || releaseOf(target)))
      memory.store(place, new Value('guess'));
  }
  if (!isLibrary && name !== 'operator new') memory.forgetShared();
  run.mayHaveEnded = !name.startsWith('operator');
  // Two calls of one function may well give one answer.
  const isRepeated = (run.called.get(name) ?? node) !== node;
  if (!isRepeated) run.called.set(name, node);
  return new Value(isRepeated || !isLibrary ? 'guess' : 'result');
}

function enter(run: Run, callee: Callee | undefined, node: IR.Call, name: string, places: Cell[], self?: Value): Value {
  const values = places.map((place) => run.memory.load(place));
  const inputs = self ? [self, ...values] : values;
  const question =
    inputs.length > 1
      ? `asked ${run.frame.context} ${inputs.map((value) => value.literal ?? value.constant ?? `#${value.id}`).join()}`
      : '';
  const isFollowed = callee && isWorthFollowing(run, callee, inputs);
  const result = isFollowed ? follow(run, callee, node, places, self) : skip(run, node, name, places, self, false);
  const { absence } = result;
  // What was asked for before, as in `has(key) ? get(key)`, or is asked for by constants alone, is meant to be there.
  const isMeant = () =>
    (run.called.get(question) ?? node) !== node ||
    node.arguments.some(({ value }) => isNamedConstant(value)) ||
    (!self &&
      values.length > 0 &&
      !ASKS_INPUT.test(name) &&
      node.arguments.every(({ value }) => value.kind === 'literal'));
  if (absence?.kind === 'returned' && absence.frame.depth > run.frame.depth && isMeant()) absence.isDoubted = true;
  if (question && !run.called.has(question)) run.called.set(question, node);
  return result;
}

/** Where each argument is, or a copy of its value. */
function argumentPlaces(run: Run, node: IR.Call): Cell[] {
  return node.arguments.map(({ value }) => placeOf(run, value));
}

function construct(run: Run, node: IR.Call, owner: FunctionRef & { name: string }): Value {
  const object = new Cell(new Block(false));
  object.class = owner;
  const callee = run.linker.method(owner, owner.name, node.arguments.length);
  enter(run, callee, node, 'operator new', argumentPlaces(run, node), pointerTo(object));
  return run.memory.load(object);
}

/** One of the functions in a table of commands, for a call that passes untrusted text. */
function chooseHandler(run: Run, node: IR.Call, field: string, values: Value[]): Callee | undefined {
  if (!values.some((value) => value.origin.target && longestOf(run, value)?.cause)) return undefined;
  return run.linker.storedIn(run.frame.path, field).find((_, at) => run.guess({ start: node.start, end: at }, []));
}

function callMethod(run: Run, node: IR.Call, callee: IR.Member): Value {
  const { memory, linker } = run;
  const { object, name } = callee;
  if (object.kind === 'super') return enter(run, undefined, node, name, argumentPlaces(run, node), new Value('input'));
  const self = callee.indirect ? evaluate(run, object) : pointerTo(placeOf(run, object));
  const places = argumentPlaces(run, node);
  // `delete` of a null pointer runs no destructor, and that of a freed one is reported as a second free.
  if (name === '~' && (self.constant === 0 || releaseOf(self.origin.target))) return new Value('result');
  if (name !== '~') checkUse(run, self, callee, object);
  const cell = self.pointee;
  const container = containerOf(callee);
  if (container) {
    const result = callContainer(
      run,
      node,
      name,
      { ...container, cell },
      places.map((place) => memory.load(place)),
    );
    return result ?? skip(run, node, name, places, self, true);
  }
  const owner = cell.class ?? classOf(run, object);
  const stored = owner ? undefined : memory.known(cell.field(name));
  if (stored?.function) return enter(run, linker.functionAt(stored.function), node, name, places);
  const values = () => places.map((place) => memory.load(place));
  if (stored?.library) return callLibrary({ run, node, name: stored.library, values: values() });
  const handler = owner ? undefined : chooseHandler(run, node, name, values());
  if (handler) return enter(run, handler, node, name, places);
  if (name === 'read' && !owner && places.length === 2)
    return callLibrary({ run, node, name: 'istream::read', values: values() });
  const extracted = name === 'operator>>' && places[0] && extract(run, node, memory.load(cell), places[0]);
  if (extracted) return extracted;
  if (name === 'operator<<') {
    for (const place of places) memory.load(place);
    return new Value('result');
  }
  return enter(run, owner && linker.method(owner, name, places.length), node, name, places, self);
}

export function evaluateCall(run: Run, node: IR.Call): Value {
  const { callee } = node;
  const { frame, linker, memory } = run;
  run.mayHaveEnded = false;
  run.reference = undefined;
  if (callee.kind === 'member') return callMethod(run, node, callee);
  const name = callee.kind === 'name' && !frame.code.locals.includes(callee.name) ? callee.name : undefined;
  if (name !== undefined && isModelled(name)) {
    const values = node.arguments.map(({ value }) => evaluate(run, value));
    run.mayHaveEnded = false;
    return callLibrary({ run, node, name, values });
  }
  if (name === 'istream::getline') {
    const [, line] = argumentPlaces(run, node);
    if (line) memory.store(line, newText(run, chosenValue(run.input(node), 0, Infinity)));
    return new Value('result');
  }
  const origin = name === undefined ? undefined : linker.originOf(frame.path, name);
  if (origin?.kind === 'class') return construct(run, node, origin);
  if (name !== undefined && !origin) return skip(run, node, name, argumentPlaces(run, node), undefined, true);
  const pointer = origin?.kind === 'function' || callee.kind === 'super' ? undefined : evaluate(run, callee);
  const target = origin?.kind === 'function' ? origin : pointer?.function;
  const places = argumentPlaces(run, node);
  if (pointer?.library)
    return callLibrary({ run, node, name: pointer.library, values: places.map((place) => memory.load(place)) });
  if (callee.kind === 'super') memory.forgetShared();
  return enter(run, target && linker.functionAt(target), node, name ?? 'callback', places);
}
