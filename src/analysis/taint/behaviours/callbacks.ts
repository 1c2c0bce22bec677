import { contains } from '../../rules/syntax.ts';
import { type Invocation, isCallable, isCollection, ofKind, SLOT } from '../domain/objects.ts';
import { bothChecks, type Checks, commonChecks, NO_CHECKS } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { codeOf, invoke } from '../interpreter/calls.ts';
import * as heap from '../interpreter/heap.ts';
import { dispatch } from '../interpreter/indirect.ts';
import type { Machine } from '../interpreter/machine.ts';
import { applyBinary } from '../interpreter/operators.ts';
import { checksOnWhole, forEachElement, raise } from '../interpreter/statements.ts';
import type { Behaviours, Use } from './perform.ts';

type Value = V.Value;

const [FULFILLED, REJECTED, WORK] = ['\0fulfilled', '\0rejected', '\0work'];

const isFunction = (value: Value | undefined): boolean => value?.objects.some(isCallable) ?? false;

function call(
  { machine, invocation: { start, end } }: Use,
  callee: Value,
  positional: Value[],
  more?: Partial<Invocation>,
): Value {
  const [name] = callee.names;
  return invoke(machine, callee, { start, end, positional, method: name?.slice(name.lastIndexOf('.') + 1), ...more });
}

/** A promise is its value, unless it was made with an executor, which may settle it later. */
export function awaitValue(machine: Machine, value: Value): Value {
  if (machine.deferred.length > 0) machine.flush();
  const promises = ofKind(value, 'promise');
  if (promises.length === 0) return value;
  const reason = V.joinAll(promises.map((promise) => heap.readSlot(machine, promise, REJECTED)));
  if (reason && heap.carriesData(machine, reason))
    machine.state.either([() => raise(machine, reason), () => undefined]);
  return V.doubted(
    V.joinAll(promises.map((promise) => heap.readSlot(machine, promise, FULFILLED))) ?? V.UNKNOWN,
    V.OPEN,
  );
}

function newPromise(machine: Machine, start: (resolve: Value, reject: Value) => void): Value {
  const promise = heap.newCollection(machine, 'promise');
  const settle = (slot: string) =>
    machine.native(({ positional: [value = V.UNDEFINED] }) => {
      heap.addToSlot(machine, promise, slot, value);
      return V.UNDEFINED;
    });
  machine.state.maybe(() => (start(settle(FULFILLED), settle(REJECTED)), V.UNKNOWN));
  return V.object(promise);
}

/** The collection and the callback, which a plain function may take in either order. */
function operands({ subject, others: [first], isFunction: isPlain }: Use): [Value, Value] | undefined {
  if (!first) return undefined;
  if (
    isPlain &&
    (isFunction(subject) || (!isFunction(first) && subject.taints.length === 0 && subject.names.length > 0))
  )
    return [first, subject];
  const isLibraryFunction =
    first.names.length > 0 &&
    first.taints.length === 0 &&
    (subject.taints.length > 0 || subject.objects.some(isCollection));
  return isFunction(first) || isLibraryFunction ? [subject, first] : undefined;
}

/** Calls the callback with each element, and gives each element with what came back. */
function visit(use: Use): { results: [element: Value, result: Value][]; isExact: boolean } | undefined {
  const { machine } = use;
  const [collection, callback] = operands(use) ?? [];
  if (!collection || !callback) return undefined;
  const isMap = ofKind(collection, 'map').length > 0;
  const takesPairs = isMap && machine.language.semantics.typesAreEnforced;
  const sequence = heap.sequenceOf(
    machine,
    collection,
    takesPairs ? 'entries' : isMap ? 'values' : undefined,
    use.invocation,
  );
  const isBinary =
    takesPairs && ofKind(callback, 'function').some((item) => codeOf(machine, item)?.parameters.length === 2);
  const results: [Value, Value][] = [];
  forEachElement(machine, sequence, (element) => {
    const result = call(use, callback, isBinary ? heap.sequenceOf(machine, element).known : [element], {
      extra: V.UNKNOWN,
    });
    if (!machine.state.dead) results.push([element, V.settled(result, machine.state.checks)]);
  });
  return { results, isExact: !sequence.rest && results.length === sequence.known.length && machine.hasData };
}

/** With what has been checked about its parts, such as the key of a pair, made part of them. */
function settledWithin(machine: Machine, value: Value, checks: Checks): Value {
  const [item, other] = value.objects;
  const own = V.settled(value, checks);
  if (!item || other || !isCollection(item) || checks.size === 0) return own;
  const slots = heap.slotsOf(machine, item).map(([key, part]): [string, Value] => [key, V.settled(part, checks)]);
  return V.altered(own, {
    objects: [Object.assign(heap.newCollection(machine, item.kind, slots), { epoch: item.epoch })],
  });
}

const accepted = (machine: Machine, results: [Value, Value][]): Value | undefined =>
  V.joinAll(
    results
      .filter(([, test]) => V.truthOf(test) !== false)
      .map(([element, test]) => settledWithin(machine, element, V.checksIf(test, true))),
  );

/** What holds whichever element gave `truth`. Only when they all gave it does that tell anything about the elements. */
function checksIfAny(results: [Value, Value][], truth: boolean, isUnanimous: boolean): Checks | undefined {
  const possible = results.filter(([, test]) => V.truthOf(test) !== !truth);
  const checks = possible.map(([element, test]) => {
    const own = V.checksIf(test, truth);
    if (!isUnanimous) return new Map([...own].filter(([id]) => !id.includes('.*')));
    const wholes = [...own].flatMap(([id, mask]) => (id.endsWith('.*') ? [[id.slice(0, -2), mask] as const] : []));
    return bothChecks(checksOnWhole(element, own), new Map(wholes));
  });
  return checks.length > 0 ? checks.reduce(commonChecks) : undefined;
}

const quantifier = (isEvery: boolean) => (use: Use) => {
  // Without a callback, the elements are the outcomes already.
  const [tests] = use.isFunction && use.others.length === 0 ? ofKind(use.subject, 'list') : [];
  const visited = tests ? undefined : visit(use);
  const results = tests
    ? heap
        .slotsOf(use.machine, tests)
        .flatMap(([key, test]): [Value, Value][] => (key === SLOT.size ? [] : [[V.UNKNOWN, test]]))
    : visited?.results;
  if (!results) return undefined;
  const [unanimous, single] = [checksIfAny(results, isEvery, true), checksIfAny(results, !isEvery, false)];
  // Over a fixed list, such as of forbidden characters, each test holds and not only what they share.
  const isFixed = tests
    ? heap.sizeOf(use.machine, tests) !== undefined
    : visited?.isExact || results.every(([element]) => element.taints.length === 0);
  const all = isFixed ? results.map(([, test]) => V.checksIf(test, isEvery)).reduce(bothChecks, NO_CHECKS) : unanimous;
  return V.altered(V.UNKNOWN, { ifTrue: isEvery ? all : single, ifFalse: isEvery ? single : all });
};

function bound(use: Use, receiver: Value | undefined, first: Value[]): Value {
  const { machine, subject, invocation } = use;
  if (!isFunction(subject)) return subject;
  if (first.length === 0 && !invocation.named) {
    return V.altered(subject, {
      objects: subject.objects.map((item) =>
        item.kind === 'function' ? { ...item, self: item.self ?? receiver } : item,
      ),
    });
  }
  return machine.native((later) => {
    const named = new Map([...(invocation.named ?? []), ...(later.named ?? [])]);
    return invoke(machine, subject, { ...later, receiver, named, positional: [...first, ...later.positional] });
  });
}

/** The first function among the arguments, called with those after it, or with its `args`. */
function runTask(use: Use, skipped: number): (() => Value) | undefined {
  const { positional, named } = use.invocation;
  const position = positional.findIndex(isFunction);
  const task = positional[position] ?? [...(named?.values() ?? [])].find(isFunction);
  const listed = named?.get('args');
  const values = listed ? heap.sequenceOf(use.machine, listed).known : positional.slice(position + 1 + skipped);
  return task && (() => call(use, task, values, { extra: V.UNKNOWN }));
}

/** Runs work that the caller waits for. The caller goes on even if that never ends, as it may be cancelled. */
function surely({ state }: Machine, run: () => Value): Value {
  const [mark, checks] = [state.mark, state.checks];
  const value = run();
  return state.dead ? state.merge(mark, [{ changes: new Map(), checks, value: V.UNKNOWN }]) : value;
}

/** Whether the function that starts a thread also waits for it. */
function isJoined({ frame }: Machine, { node }: Invocation): boolean {
  const thread = node?.callee.kind === 'member' ? node.callee.object : undefined;
  if (thread?.kind !== 'name') return false;
  return contains(
    frame.code?.body ?? [],
    (link) =>
      link.kind === 'member' &&
      link.object.kind === 'name' &&
      link.object.name === thread.name &&
      /^join$/i.test(link.name),
  );
}

export const callbackBehaviours = {
  each: (use) => visit(use) && V.UNKNOWN,
  map(use) {
    const visited = visit(use);
    const mapped = visited?.results.map(([, result]) => result) ?? [];
    if (visited?.isExact) return heap.newList(use.machine, { known: mapped, rest: undefined });
    return visited && heap.listOfAny(use.machine, V.joinAll(mapped));
  },
  'flat-map'(use) {
    const { machine } = use;
    const flat = ([, result]: [Value, Value]) =>
      ofKind(result, 'list').length > 0 ? heap.elementOf(machine, result) : result;
    const visited = visit(use);
    return visited && heap.listOfAny(machine, V.joinAll(visited.results.map(flat)));
  },
  sort(use) {
    const { machine, invocation } = use;
    const { results, isExact } = visit(use) ?? {};
    const any = V.joinAll(results?.map(([element]) => element) ?? []);
    if (!results || !any || !isExact) return results && heap.listOfAny(machine, any);
    // An element comes first only if its key is above no other.
    const asFirst = ([element, key]: [Value, Value]) => {
      const tests = results.map(([, other]) => applyBinary(machine, 'greater', key, other, invocation));
      return V.settled(
        element,
        tests.reduce((all, { ifFalse }) => bothChecks(all, ifFalse), NO_CHECKS),
      );
    };
    const first = V.joinAll(results.map(asFirst)) ?? any;
    return heap.newList(machine, {
      known: results.map((_, position) => (position === 0 ? first : any)),
      rest: undefined,
    });
  },
  filter(use) {
    const visited = visit(use);
    return (
      visited &&
      heap.listOfFailures(
        use.machine,
        accepted(use.machine, visited.results),
        checksIfAny(visited.results, false, true),
      )
    );
  },
  find(use) {
    const results = visit(use)?.results;
    return (
      results &&
      V.altered(V.doubted(accepted(use.machine, results) ?? V.UNKNOWN, V.OPEN), {
        ifTrue: checksIfAny(results, true, false),
        ifFalse: checksIfAny(results, false, true),
      })
    );
  },
  every: quantifier(true),
  some: quantifier(false),
  reduce(use) {
    const { machine } = use;
    const [collection, callback] = operands(use) ?? [];
    if (!collection || !callback) return undefined;
    const total = { value: use.others[1] ?? heap.elementOf(machine, collection) };
    forEachElement(machine, heap.sequenceOf(machine, collection), (element) => {
      machine.state.write(total, call(use, callback, [total.value, element], { extra: V.UNKNOWN }));
    });
    return total.value;
  },
  // oxlint-disable-next-line unicorn/no-thenable -- a table of behaviours, never awaited
  then(use) {
    const {
      machine,
      subject,
      others: [onValue, onError],
    } = use;
    if (!onValue || (!isFunction(onValue) && onValue.names.length === 0)) return undefined;
    if (onError) callbackBehaviours.catch({ ...use, others: [onError] });
    const result = machine.state.maybe(() => call(use, onValue, [awaitValue(machine, subject)]));
    const rejections = ofKind(subject, 'promise').flatMap((promise) => heap.readSlot(machine, promise, REJECTED) ?? []);
    const [reason] = rejections;
    return reason
      ? V.object(
          heap.newCollection(machine, 'promise', [
            [FULFILLED, result],
            [REJECTED, reason],
          ]),
        )
      : result;
  },
  catch(use): Value | undefined {
    const {
      machine,
      subject,
      others: [callback],
    } = use;
    if (!callback || !isFunction(callback)) return undefined;
    machine.flush();
    const reason = V.joinAll(ofKind(subject, 'promise').map((promise) => heap.readSlot(machine, promise, REJECTED)));
    machine.state.maybe(() => call(use, callback, [reason ?? V.UNKNOWN]));
    return V.doubted(subject, V.OPEN);
  },
  later(use) {
    const { machine, invocation } = use;
    const { state, frame } = machine;
    // `setTimeout(f, delay, a)`
    const task = runTask(
      use,
      Number(
        /timeout|interval/i.test(invocation.method ?? '') || typeof invocation.positional[1]?.constants[0] === 'number',
      ),
    );
    const { checks } = state;
    const run = (now: () => Value) =>
      machine.within({ ...frame, parent: undefined, landings: [] }, () =>
        state.maybe(() => (state.assume(checks), now())),
      );
    if (task) machine.deferred.push(() => void run(task));
    return task && V.UNKNOWN;
  },
  run(use) {
    const task = runTask(use, 0);
    if (!task) return use.invocation.positional[0];
    const { machine, invocation } = use;
    return invocation.node && machine.awaited === invocation.node ? surely(machine, task) : machine.state.maybe(task);
  },
  'new-thread': ({ machine, subject }) =>
    isFunction(subject) ? V.object(heap.newCollection(machine, 'promise', [[WORK, subject]])) : undefined,
  start(use) {
    const { machine, subject, others, invocation } = use;
    const work = V.joinAll(ofKind(subject, 'promise').map((thread) => heap.readSlot(machine, thread, WORK)));
    if (!work) return undefined;
    const run = () => call(use, work, others);
    if (isJoined(machine, invocation)) surely(machine, run);
    else machine.state.maybe(run);
    return V.UNKNOWN;
  },
  dispatch: ({ machine, invocation }) => dispatch(machine, invocation),
  promise(use) {
    const [executor] = use.invocation.positional;
    return executor && isFunction(executor)
      ? newPromise(use.machine, (resolve, reject) => call(use, executor, [resolve, reject]))
      : undefined;
  },
  promisify({ machine, subject }) {
    if (!isFunction(subject)) return subject;
    return machine.native((invocation) =>
      newPromise(machine, (resolve) => {
        const done = machine.native((answer) =>
          invoke(machine, resolve, { ...answer, positional: answer.positional.slice(1) }),
        );
        invoke(machine, subject, { ...invocation, positional: [...invocation.positional, done] });
      }),
    );
  },
  invoke(use) {
    const { machine, subject, others, invocation } = use;
    const listed = invocation.named?.get('args');
    const values = listed ? heap.sequenceOf(machine, listed).known : others;
    if (!isFunction(subject)) return undefined;
    machine.state.maybe(() => call(use, subject, values, { named: listed ? undefined : invocation.named }));
    return V.UNKNOWN;
  },
  subscribe({ machine: { listeners }, others: [event, listener] }) {
    const name = V.keyOf(event);
    if (name !== undefined && listener && isFunction(listener))
      listeners.set(name, V.join(listeners.get(name) ?? listener, listener));
    // The library may call it too.
    return undefined;
  },
  publish(use) {
    const [event, ...values] = use.others;
    const listener = use.machine.listeners.get(V.keyOf(event) ?? '');
    return listener && (use.machine.state.maybe(() => call(use, listener, values)), V.UNKNOWN);
  },
  call(use) {
    const [receiver, ...positional] = use.others;
    const isTarget = isFunction(use.subject) || use.subject.names.some((name) => use.machine.library.knows(name));
    return isTarget ? call(use, use.subject, positional, { receiver, extra: use.invocation.extra }) : undefined;
  },
  apply(use) {
    const [receiver, list] = use.others;
    const { known, rest } = list ? heap.sequenceOf(use.machine, list) : { known: [], rest: undefined };
    const isTarget = isFunction(use.subject) || use.subject.names.some((name) => use.machine.library.knows(name));
    return isTarget ? call(use, use.subject, known, { receiver, extra: rest }) : undefined;
  },
  bind: (use) =>
    isFunction(use.subject) || use.machine.language.semantics.membersAreKeys
      ? bound(use, use.others[0], use.others.slice(1))
      : undefined,
  partial: (use) => bound(use, undefined, use.others),
  state({ machine, subject, invocation }) {
    const place = `${machine.frame.path} ${invocation.end}`;
    const setter = machine.native(({ positional: [value] }) => {
      if (value?.taints.length && !machine.remembered.has(place))
        machine.remembered.set(place, V.tainted(value.taints));
      return V.UNDEFINED;
    });
    const later = machine.remembered.get(place);
    machine.hasData ||= later !== undefined;
    const initial = isFunction(subject)
      ? machine.state.maybe(() => invoke(machine, subject, { ...invocation, positional: [] }))
      : subject;
    heap.letEscape(initial);
    return heap.newList(machine, { known: [V.join(initial, later ?? V.UNKNOWN), setter], rest: undefined });
  },
  exit({ machine }) {
    raise(machine, V.UNKNOWN);
    return V.UNKNOWN;
  },
} satisfies Behaviours;
