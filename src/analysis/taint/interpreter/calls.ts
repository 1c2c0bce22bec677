import type { Call, FunctionIR } from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';
import { type FunctionObj, type Invocation, isCallable, changedFunction, type Obj, ofKind } from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { validate } from '../behaviours/schemas.ts';
import { construct, constructorOf, isBoxed } from './construction.ts';
import { evaluate } from './expressions.ts';
import { COSTLY_STEPS, reasonToFollow, isTooDeep, followOnce } from './following.ts';
import * as heap from './heap.ts';
import { storedFunctions } from './indirect.ts';
import { callLibrary } from './library-calls.ts';
import type { Machine } from './machine.ts';
import { readMember } from './members.ts';
import { extensionOf, namesakeOf } from './namesakes.ts';
import { fitting } from './overloads.ts';
import { overwriteOuts } from './results.ts';
import { checkSinks } from './sinks.ts';
import { MOST_STEPS, raise } from './statements.ts';
import { returnSummary } from './summaries.ts';

type Value = V.Value;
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
  machine.unseenCalls++;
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
