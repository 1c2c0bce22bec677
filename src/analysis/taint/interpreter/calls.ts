import { methodsNamed } from '../../index/hierarchy.ts';
import { type Call, type Expression, type FunctionIR, MAIN, type Parameter } from '../../ir/nodes.ts';
import { freeVariables } from '../../ir/variables.ts';
import { walk } from '../../ir/walk.ts';
import {
  type Cell,
  type ClassObj,
  type FunctionObj,
  type Invocation,
  isCallable,
  isKey,
  newFunction,
  changedFunction,
  type Obj,
  ofKind,
  SLOT,
} from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { validate } from '../behaviours/schemas.ts';
import { construct, constructorOf, lineageOf, isBoxed } from './classes.ts';
import { evaluate } from './expressions.ts';
import { classAt } from './freeze.ts';
import * as heap from './heap.ts';
import { storedFunctions } from './indirect.ts';
import { callLibrary } from './library-calls.ts';
import { type Frame, type Machine, refKey } from './machine.ts';
import { readMember } from './members.ts';
import { fitting } from './overloads.ts';
import { overwriteOuts } from './results.ts';
import { writeBack } from './pointers.ts';
import { meetsData } from './readers.ts';
import { checkSinks } from './sinks.ts';
import { newSource } from './sources.ts';
import { execute, landing, MOST_STEPS, raise, returnValue } from './statements.ts';
import { blankInstance, returnSummary } from './summaries.ts';
import { withType } from './types.ts';
import { readShared } from './variables.ts';

type Value = V.Value;

const MOST_DEPTH = 32;
/** Calls without untrusted data are followed, to learn types, only this deep and for this many steps. */
const MOST_DETOURS = 4;
const DETOUR_STEPS = 80;
/** No detour starts after this many steps of the top level, where an application is wired together, or of a function. */
const WIRING_STEPS = 15_000;
const FUNCTION_STEPS = 800;
/** The same in a summary, for each of its levels: the further from an entry point, the less its details matter. */
const SUMMARY_STEPS = 12;
const MOST_WIRINGS = 6;
const COSTLY_STEPS = 4000;
const MOST_TARGETS = 8;

export const argumentsOf = ({ positional, named, extra }: Invocation): Value[] =>
  named || extra ? [...positional, ...(named?.values() ?? []), ...(extra ? [extra] : [])] : positional;

/** The same call, on another receiver or with other arguments. */
export function redirected(call: Invocation, receiver: Value | undefined, positional: Value[]): Invocation {
  const { start, end, node, method, named, extra, construct: isNew, ignored, assignTo, outs } = call;
  return { start, end, node, receiver, method, positional, named, extra, construct: isNew, ignored, assignTo, outs };
}

export const codeOf = (machine: Machine, target: FunctionObj): FunctionIR | undefined =>
  (target.code ??= machine.program.functionAt(target.path, target.key));

/** Also a method that only throws "not implemented", which says nothing about the one that really runs. */
export function isAbstract(code: FunctionIR): boolean {
  const last = code.body.at(-1);
  if (code.abstract || last?.kind !== 'throw' || code.body.length > 2) return code.abstract ?? false;
  let isPlaceholder = false;
  walk([last], (node) => {
    const word = node.kind === 'name' || node.kind === 'member' ? node.name : node.kind === 'literal' ? node.value : '';
    isPlaceholder ||= /implement|abstract|overrid|unsupported|notsupported/i.test(String(word));
  });
  return isPlaceholder;
}

/** Calls whatever `callee` may be. */
export function invoke(machine: Machine, callee: Value, invocation: Invocation, node?: Call): Value {
  const callable = callee.objects.filter(
    (item) => isCallable(item) || item.kind === 'schema' || item.kind === 'instance',
  );
  const stored = node && !callable.some(isCallable) ? storedFunctions(machine, invocation) : [];
  if (stored.length > 0) {
    const alternatives = stored.map((item) => () => invoke(machine, item, { ...invocation, receiver: undefined }));
    return machine.state.either([...alternatives, () => V.UNKNOWN]);
  }
  const targets = callable.length > 1 ? fitting(machine, callable, invocation) : callable;
  // What a library makes of a function may take other arguments, and give something else.
  const isWrapped = callee.doubt === V.OPEN && callee.names.length > 0;
  if (node && !isWrapped && machine.observations && machine.frame.path === machine.path)
    noteCallees(machine, node, targets);
  const modelled = targets.flatMap((item) =>
    'name' in item && machine.library.isModelledByProject(item.name) ? item.name : [],
  );
  if (targets.length === 0) {
    const extension = extensionOf(machine, callee, invocation);
    if (extension) {
      const { receiver = V.UNKNOWN, positional, outs, assignTo } = invocation;
      return invoke(
        machine,
        extension,
        {
          ...invocation,
          receiver: undefined,
          positional: [receiver, ...positional],
          outs: outs?.map((position) => position + 1),
          assignTo: (at, value) => assignTo?.(at === 'receiver' || at === 0 ? 'receiver' : at - 1, value),
        },
        node,
      );
    }
    const namesake = node && namesakeOf(machine, invocation);
    return namesake
      ? machine.state.either([
          () => V.doubted(callFunction(machine, namesake, invocation), V.OPEN),
          ...(machine.library.entries(callee.names, invocation.method).length > 0
            ? [() => callLibrary(machine, callee.names, invocation)]
            : []),
        ])
      : callLibrary(machine, callee.names, invocation);
  }
  for (const entry of machine.library.entries(modelled, undefined)) {
    if (entry.describesResult) return callLibrary(machine, modelled, invocation);
    checkSinks(machine, entry.sinks, invocation);
  }
  if (modelled.some((name) => machine.library.leadsToSource(`${name}()`)))
    return callLibrary(machine, modelled, invocation);

  const [only] = targets;
  if (only && targets.length === 1 && callee.names.length === 0) {
    if (callee.doubt !== V.OPEN) return callObject(machine, only, invocation);
    const result = callObject(machine, only, invocation);
    return machine.state.dead ? revive(machine) : V.doubted(result, V.LIKELY);
  }
  const alternatives = targets.slice(0, MOST_TARGETS).map((item) => () => callObject(machine, item, invocation));
  if (callee.names.length > 0) alternatives.push(() => callLibrary(machine, callee.names, invocation));
  return machine.state.either(alternatives);
}

/** The project's extension method, unless the receiver is a library's object that has a method of that name. */
function extensionOf(machine: Machine, callee: Value, { receiver, method, start, end }: Invocation): Value | undefined {
  const { library, language } = machine;
  if (!language.semantics.extensionMethods || !receiver || method === undefined) return undefined;
  if (callee.names.some((name) => library.entry(name))) return undefined;
  const [holder] = ofKind(readShared(machine, `.${method}`, { start, end }), 'class');
  const found = holder && readMember(machine, V.object(holder), method, { start, end });
  return ofKind(found, 'function').length > 0 ? found : undefined;
}

/** Names that libraries use too, such as `save`, are one word. */
const SEVERAL_WORDS = /[a-z\d][A-Z]|[a-z]_[a-z]/;

/** Of the words in the name of an injected receiver: `user` and `repo` for `this.usersRepository.find`. */
function stemsOf(callee: Expression | undefined): string[] {
  if (callee?.kind !== 'member' || (callee.object.kind !== 'member' && callee.object.kind !== 'name')) return [];
  return (callee.object.name.match(/[A-Z]?[a-z]{3,}/g) ?? []).map((word) => word.toLowerCase().slice(0, 4));
}

/**
 * For untrusted data that goes into a method of something unknown, such as an injected service: the project's only
 * method of that name, or the only one in a file that is named like the receiver.
 */
function namesakeOf(machine: Machine, invocation: Invocation): FunctionObj | undefined {
  const { receiver, method } = invocation;
  const { library } = machine;
  if (!machine.hasData || !machine.observations || !receiver || !method) return undefined;
  // A framework's objects carry what the application hangs on them.
  const isCarried = (name: string) =>
    (name.endsWith('[]') || library.knows(name.slice(0, name.indexOf('()') + 2))) &&
    !library.knows(name) &&
    !name.endsWith(')');
  const isUnknown = receiver.objects.length + receiver.taints.length === 0 && receiver.names.every(isCarried);
  if (!isUnknown || !argumentsOf(invocation).some((value) => heap.carriesData(machine, value))) return undefined;
  const isDistinctive = SEVERAL_WORDS.test(method) && library.entries([], method).length === 0;
  const anywhere = isDistinctive ? methodsNamed(machine.program, machine.language, method) : [];
  const stems = stemsOf(invocation.node?.callee);
  const isNamedLike = (path: string) => stems.length > 0 && stems.every((stem) => path.toLowerCase().includes(stem));
  const [found, other] =
    anywhere.length === 1 ? anywhere : methodsNamed(machine.program, machine.language, method, isNamedLike);
  if (!found || other) return undefined;
  const owner = found.owner && classAt(machine, found.owner);
  return newFunction(
    machine,
    { path: found.path, key: found.key, name: method },
    undefined,
    owner,
    owner && blankInstance(owner),
  );
}

/** The callee may be something else, which returns. */
function revive(machine: Machine): Value {
  machine.state.dead = false;
  return V.UNKNOWN;
}

function noteCallees(machine: Machine, node: Call, targets: Obj[]): void {
  const callees = machine.observations?.callees.get(node) ?? [];
  for (const item of targets) {
    const target = item.kind === 'class' ? constructorOf(machine, item) : item;
    if (target?.kind !== 'function' || callees.some(({ path, key }) => key === target.key && path === target.path))
      continue;
    callees.push({ path: target.path, key: target.key });
    machine.observations?.callees.set(node, callees);
  }
}

function callObject(machine: Machine, target: Obj, invocation: Invocation): Value {
  switch (target.kind) {
    case 'native':
      return target.run(invocation);
    case 'class':
      return construct(machine, target, invocation);
    case 'schema':
      return validate(machine, target.shape, invocation);
    case 'function':
      return invocation.construct
        ? constructWith(machine, target, invocation)
        : callFunction(machine, target, invocation);
    default: {
      const method = readMember(machine, V.object(target), '__call__', invocation);
      return ofKind(method, 'function').length > 0 ? invoke(machine, method, invocation) : V.UNKNOWN;
    }
  }
}

/** `new` on a plain function. */
function constructWith(machine: Machine, target: FunctionObj, invocation: Invocation): Value {
  const prototype = readMember(machine, V.object(target), 'prototype', invocation);
  const made = V.object({ ...heap.newCollection(machine, 'record'), prototype });
  const result = callFunction(machine, target, { ...invocation, receiver: made, ignored: false }, true);
  return result.objects.length > 0 ? V.join(made, result) : made;
}

/** Whether a callee may do something with the value that its summary, made without arguments, cannot tell. */
function isTelling(machine: Machine, value: Value, isConstruction: boolean, depth = 0): boolean {
  if (value.names.some((name) => name.includes('(') && machine.library.knows(name))) return true;
  return value.objects.some((item) => {
    if (item.kind === 'function' || item.kind === 'native' || item.kind === 'schema' || item.kind === 'regex')
      return true;
    if (item.kind === 'instance' || item.kind === 'class' || item.kind === 'module') return isConstruction;
    return depth === 0 && heap.slotsOf(machine, item).some(([, inner]) => isTelling(machine, inner, isConstruction, 1));
  });
}

function maySeeShared(machine: Machine, target: FunctionObj | ClassObj): boolean {
  return machine.sharedData.some(({ path, name }) => {
    const code = path !== target.path && target.kind === 'function' ? codeOf(machine, target) : undefined;
    return code ? freeVariables(code).has(name) : path === target.path;
  });
}

/** A mixin's summary does not know that its receiver is a framework's view, which holds the request. */
function isMixedIn(machine: Machine, target: FunctionObj | ClassObj, { receiver }: Invocation): boolean {
  const [self] = receiver?.objects ?? [];
  if (target.kind !== 'function' || !target.owner || self?.kind !== 'instance' || self.class === target.owner)
    return false;
  const holdsRequest = (item: ClassObj) =>
    lineageOf(machine, item).libraries.some((base) => machine.library.holdsRequest(`${base}()`));
  return holdsRequest(self.class) && !holdsRequest(target.owner);
}

type Reason = 'data' | 'callback' | 'detour';

/** A call is followed when untrusted data goes into it, or when it is a cheap way to learn what things are. */
export function reasonToFollow(
  machine: Machine,
  target: FunctionObj | ClassObj,
  invocation: Invocation,
  isConstruction = false,
): Reason | undefined {
  const values = argumentsOf(invocation);
  const { frame, observations, steps } = machine;
  if (machine.hasData) {
    const inputs = [...values, invocation.receiver, target.scope && V.object(target)];
    if (
      maySeeShared(machine, target) ||
      isMixedIn(machine, target, invocation) ||
      inputs.some((value) => heap.carriesData(machine, value))
    )
      return 'data';
  }
  // What it reads itself may come back through a pointer, which no summary tells.
  if (machine.language.semantics.pointers && machine.seesSources && meetsData(machine, target)) return 'data';
  // The file's own inner functions have to be run once anyway.
  const inner =
    observations && target.kind === 'function' && target.scope?.code && target.path === machine.path && target.code;
  if (inner && frame.detours === 0 && !machine.entered.has(inner)) return 'callback';
  const allowed = machine.hasData || machine.entry.ref.key === MAIN ? WIRING_STEPS : FUNCTION_STEPS;
  const hasStepsLeft = steps < (frame.detours > 0 ? machine.detourEnd : observations ? allowed : SUMMARY_STEPS * (machine.level + 1));
  if (!hasStepsLeft || frame.detours >= MOST_DETOURS || !machine.seesSources) return undefined;
  // The top level is where an application is wired together.
  // Beside untrusted data, what a call links an object to decides where later writes show.
  const isLinking = machine.hasData && machine.language.semantics.typesAreEnforced && frame.depth <= 1;
  const isWiring = isConstruction || isLinking || frame.code === undefined;
  // A plain function that is used as a constructor leaves its work on the receiver, which no summary holds.
  if (target.scope || invocation.construct || values.some((value) => isTelling(machine, value, false))) return 'detour';
  if (!isWiring || !values.some((value) => isTelling(machine, value, true))) return undefined;
  // Parts are wired once or twice. What is built over and over, such as a table's columns, is only data.
  const count = machine.wirings.in(target.path).get(target.key) ?? 0;
  machine.wirings.in(target.path).set(target.key, count + 1);
  return count < MOST_WIRINGS ? 'detour' : undefined;
}

function isTooDeep(machine: Machine, code: FunctionIR, reason: Reason): boolean {
  let repeats = 0;
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.parent) if (frame.code === code) repeats++;
  return repeats >= (reason === 'data' && machine.steps < COSTLY_STEPS ? 2 : 1) || machine.frame.depth >= MOST_DEPTH;
}

/** Follows a call, unless the entry point has become costly and has made this call with data as harmful before. */
function followOnce(machine: Machine, target: FunctionObj, code: FunctionIR, given: Invocation, reason: Reason): Value {
  // The last level of a recursion that is followed stands for all the deeper ones.
  const invocation =
    machine.frame.code === code
      ? redirected(
          given,
          given.receiver,
          given.positional.map((value) => (typeof value.constants[0] === 'number' ? V.doubted(value, V.OPEN) : value)),
        )
      : given;
  if (machine.steps < COSTLY_STEPS || reason !== 'data') return follow(machine, target, code, invocation, { reason });
  const harm = (value: Value) => heap.deepTaints(machine, value).reduce((all, { cleared }) => all & cleared, -1);
  const id = `${machine.frame.path} ${invocation.end} ${refKey(target)} ${argumentsOf(invocation).map(harm).join()}`;
  const result = machine.results.get(id) ?? follow(machine, target, code, invocation, { reason });
  if (!machine.state.dead) machine.results.set(id, result);
  return result;
}

/** Wraps a function in those of its decorators that the project defines. A library's is taken to leave it as it is. */
function decorate(machine: Machine, target: FunctionObj, code: FunctionIR): Value | undefined {
  if (target.undecorated || !code.decorators || !machine.language.semantics.decoratorsWrap) return undefined;
  const plain = V.object(
    changedFunction(target, {
      self: undefined,
      undecorated: true,
      unbound: target.unbound ?? (target.self && !!code.receiver),
    }),
  );
  return wrappedIn(machine, target, code, plain);
}

/** `plain`, which stands for the function, inside the project's own decorators. */
export function wrappedIn(machine: Machine, target: FunctionObj, code: FunctionIR, plain: Value): Value {
  return machine.beside(target, () =>
    (code.decorators ?? []).reduceRight((wrapped, decorator) => {
      const wrapper = evaluate(machine, decorator);
      if (!wrapper.objects.some(isCallable) || wrapper.names.length > 0) return wrapped;
      const result = invoke(machine, wrapper, { start: decorator.start, end: decorator.end, positional: [wrapped] });
      return result.objects.length > 0 ? result : wrapped;
    }, plain),
  );
}

export function callFunction(machine: Machine, target: FunctionObj, given: Invocation, isConstruction = false): Value {
  const invocation = target.unbound
    ? redirected(given, given.positional[0], given.positional.slice(1))
    : target.self && !isBoxed(machine, given.receiver)
      ? redirected(given, target.self, given.positional)
      : given;
  let reason = reasonToFollow(machine, target, invocation, isConstruction);
  let summary;
  if (!reason) {
    summary = returnSummary(machine, target, invocation.ignored);
    // A factory's product holds what it was given.
    const { objects, names } = summary.value;
    const isFactory =
      !target.owner &&
      (objects.some(({ kind }) => kind !== 'list') || names.some((name) => machine.library.knows(name)));
    const isStateful = machine.hasData && machine.frame.detours === 0 && objects.some(({ kind }) => kind === 'record');
    if (isFactory) reason = isStateful ? 'detour' : reasonToFollow(machine, target, invocation, true);
  }
  const code = reason && codeOf(machine, target);
  if (reason && code && !isAbstract(code) && !isTooDeep(machine, code, reason)) {
    if (machine.steps < (machine.observations ? MOST_STEPS : COSTLY_STEPS)) {
      const decorated = reason === 'data' ? decorate(machine, target, code) : undefined;
      const isWrapped = decorated && decorated.objects.some((item) => item.kind !== 'function' || item.code !== code);
      if (!isWrapped) return followOnce(machine, target, code, invocation, reason);
      const receiver = code.receiver && invocation.receiver ? [invocation.receiver] : [];
      return invoke(machine, decorated, { ...invocation, positional: [...receiver, ...invocation.positional] });
    }
    machine.gaveUp ||= reason === 'data';
  }

  const { value, never } = summary ?? returnSummary(machine, target, invocation.ignored);
  heap.letEscape(invocation.receiver);
  for (const argument of argumentsOf(invocation)) heap.letEscape(argument);
  overwriteOuts(invocation);
  // An interface that nothing in the project implements may stand for a library's class.
  for (const { sinks } of code?.abstract ? machine.library.entries([], target.name) : [])
    checkSinks(machine, sinks, invocation);
  if (never) raise(machine, V.UNKNOWN);
  // A subclass may return something else.
  return target.owner ? V.doubted(value, V.LIKELY) : value;
}

function restValue(
  machine: Machine,
  code: FunctionIR,
  parameter: Parameter,
  position: number,
  invocation: Invocation,
): Value {
  const { positional, named = new Map<string, Value>(), extra } = invocation;
  const last = positional.length === position + 1 ? positional[position] : undefined;
  // Java and C# take an array in place of the values.
  if (last && machine.language.semantics.implicitMembers && ofKind(last, 'list').length > 0) return last;
  if (parameter.rest === 'list') return heap.newList(machine, { known: positional.slice(position), rest: extra });
  const others = [...named].filter(([name]) => !code.parameters.some((taken) => !taken.rest && taken.name === name));
  const record = heap.newCollection(machine, 'record', extra ? [...others, [SLOT.rest, extra]] : others);
  return V.object(record);
}

function argumentFor(machine: Machine, code: FunctionIR, position: number, invocation: Invocation): Value {
  const parameter = code.parameters[position];
  if (!parameter) return V.UNKNOWN;
  const source = machine.library.sourceParameters.get(parameter.name);
  if (source) return newSource(machine, `${code.key}(${parameter.name})`, parameter, source);
  if (parameter.rest) return restValue(machine, code, parameter, position, invocation);
  const { positional, named, extra } = invocation;
  const passed = (parameter.keywordOnly ? undefined : positional[position]) ?? named?.get(parameter.name);
  const spread = named?.get(SLOT.spread);
  const isMissing = !passed || (passed.constants.includes(undefined) && V.isExactConstant(passed));
  const fallback = isMissing && parameter.default ? evaluate(machine, parameter.default) : undefined;
  const possible = [fallback, extra, spread && heap.partsOf(spread, parameter.name)];
  const value = passed && !fallback ? passed : (V.joinAll(possible) ?? V.UNDEFINED);
  return withType(machine, value, parameter.type, parameter);
}

interface Following {
  reason?: Reason;
  returnsTo?: Frame['returnsTo'];
  /** Works out a parameter inside the function, where its declaration can be evaluated. */
  supply?: (parameter: Parameter, position: number) => Value | undefined;
}

/** Runs a function's body with these arguments. */
export function follow(
  machine: Machine,
  target: FunctionObj,
  code: FunctionIR,
  invocation: Invocation,
  how: Following = {},
): Value {
  const { state, frame: caller } = machine;
  const cells = new Map<string, Cell>();
  const [mark, born] = [state.mark, ++state.clock];
  for (const name of code.locals) cells.set(name, { value: undefined, born });
  if (how.reason === 'detour' && caller.detours === 0) machine.detourEnd = machine.steps + (machine.observations ? DETOUR_STEPS : SUMMARY_STEPS * (machine.level + 1));
  const isCall = invocation.end > 0;
  const frame: Frame = {
    path: target.path,
    scope: { cells, parent: target.scope, code },
    code,
    owner: target.owner,
    parent: caller,
    calls: isCall
      ? { path: caller.path, offset: invocation.start, callee: target.name, caller: caller.calls }
      : undefined,
    depth: caller.depth + 1,
    detours: caller.detours + Number(how.reason === 'detour'),
    landings: [],
    yields: code.generator ? ofKind(heap.newList(machine, { known: [], rest: undefined }), 'list')[0] : undefined,
    returnsTo: how.returnsTo,
  };
  // A top-level function is also run without arguments, as any other file may call it.
  if (target.scope) machine.entered.add(code);
  if (how.reason === 'data') {
    machine.reached.add(target.path);
    if (!machine.entry.guessed) machine.covered.add(refKey(target));
  }

  const checks = state.checks;
  let result = machine.within(frame, () => {
    if (code.receiver) cells.set(code.receiver, { value: invocation.receiver ?? V.UNKNOWN, born });
    for (const [position, parameter] of code.parameters.entries()) {
      cells.set(parameter.name, {
        value: how.supply?.(parameter, position) ?? argumentFor(machine, code, position, invocation),
        born,
      });
    }
    const value = runBody(machine, code, checks);
    return frame.yields ? V.object(frame.yields) : withType(machine, value, code.returnType, code);
  });
  state.forgetSince(mark, born);
  // A generator's body, and its throws, come later.
  if (frame.yields && state.dead) [state.dead, state.checks] = [false, checks];
  const { pointers } = machine.language.semantics;
  if (pointers && !state.dead) writeBack(code, cells, invocation);
  for (const position of pointers ? [] : (invocation.outs ?? [])) {
    const value = cells.get(code.parameters[position]?.name ?? '')?.value;
    if (!state.dead) invocation.assignTo?.(position, value ?? V.UNKNOWN);
  }
  if (code.async && result.objects.length === 0) result = V.doubted(result, V.LIKELY);
  return result;
}

function runBody(machine: Machine, code: FunctionIR, before: Machine['state']['checks']): Value {
  const { state } = machine;
  return landing(machine, 'return', undefined, () => {
    const last = code.body.at(-1);
    execute(machine, last?.kind === 'return' ? code.body.slice(0, -1) : code.body);
    const value = last?.kind === 'return' && !state.dead ? returnValue(machine, last) : V.UNDEFINED;
    if (state.checks !== before) vouchInFlags(machine, value);
    return value;
  });
}

/** Lets `{ ok: true }` or `(True, None)` tell the caller what was checked on the way to it. */
export function vouchInFlags(machine: Machine, value: Value): void {
  for (const item of value.objects) {
    if (!heap.isCurrent(machine, item)) continue;
    for (const [key, cell] of item.slots) {
      if (cell.value && isKey(key) && V.isExactConstant(cell.value))
        cell.value = V.implying(cell.value, machine.state.checks);
    }
  }
}
