import type { Expression, FunctionIR, Parameter, Span } from '../../ir/nodes.ts';
import { expand } from '../../models/library.ts';
import type { HandlerModel } from '../../models/model.ts';
import { type FunctionObj, type Invocation, isCollection, ofKind } from '../domain/objects.ts';
import type { Outcome } from '../domain/state.ts';
import type { Shape } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { argumentsOf, codeOf, invoke, wrappedIn } from './calls.ts';
import { evaluate } from './expressions.ts';
import { follow } from './frames.ts';
import { slotsOf } from './heap.ts';
import type { Machine, Route } from './machine.ts';
import { readMember } from './members.ts';
import { decoratedValue, restParameter } from './parameters.ts';
import { SAFE, shapeOfSchema } from './shapes.ts';
import { applies, selectField } from './sinks.ts';
import { libraryValue, newSource } from './sources.ts';
import { blankInstance, UNKNOWN_CALL } from './summaries.ts';

type Value = V.Value;

const NAMED_ENTRY = '[$0]';

/** A function's own library names, or those of what it calls: `@Get` and `@Get('/')` are one decorator. */
export const decoratorNames = (machine: Machine, decorator: Expression): readonly string[] => {
  const callee = decorator.kind === 'call' ? decorator.callee : decorator;
  const { names } = evaluate(machine, callee);
  // So that `*.route` matches when the application object is not known.
  return callee.kind === 'member' ? [...names, `?.${callee.name}`] : names;
};

function handlersIn(machine: Machine, value: Value, depth = 0): Value[] {
  if (value.objects.some(({ kind }) => kind === 'function' || kind === 'native')) return [value];
  const slots = depth < 2 ? value.objects.filter(isCollection).flatMap((item) => slotsOf(machine, item)) : [];
  const isHook = (key: string) => /^(pre|on[A-Z]|before)/.test(key);
  const handlers = slots.filter(([key]) => /^\d+$|^\0rest$|handler/i.test(key) || isHook(key));
  return handlers
    .sort(([a], [b]) => Number(isHook(b)) - Number(isHook(a)))
    .flatMap(([, inner]) => handlersIn(machine, inner, depth + 1));
}

/** The `named` methods of a class that is registered as a whole, any one of which may get the request. */
function methodsIn(machine: Machine, { named }: HandlerModel, values: Value[], at: Span): Value | undefined {
  const classes = named === undefined ? [] : values.flatMap((value) => ofKind(value, 'class'));
  const members = classes.flatMap((item) =>
    expand(named).map((name) => readMember(machine, blankInstance(item), name, at)),
  );
  const objects = members.flatMap((member) => ofKind(member, 'function'));
  return objects.length > 0 ? V.altered(V.UNKNOWN, { objects }) : undefined;
}

function schemasIn(machine: Machine, model: HandlerModel, value: Value, depth = 0): Shape[] {
  const inLists = depth < 2 ? ofKind(value, 'list').flatMap((list) => slotsOf(machine, list)) : [];
  return [
    ...ofKind(value, 'schema').map(({ shape }) => shape),
    ...inLists.flatMap(([, inner]) => schemasIn(machine, model, inner, depth + 1)),
    ...(model.schemas ?? []).map((path) => shapeOfSchema(machine, selectField(machine, value, path))),
  ].filter(({ fields }) => fields);
}

export const hasSignature = (
  { library }: Machine,
  { signature = [] }: HandlerModel,
  code: FunctionIR | undefined,
): boolean =>
  signature.every((pattern, position) => library.regex(pattern).test(code?.parameters[position]?.name ?? ''));

/** The path of a route, or of each route that one handler serves. */
export const pathOf = ({ invocation }: Route): string => (invocation?.positional[0]?.constants ?? []).join(' ');

export function restrictedIn({ library }: Machine, route: Route): string[] {
  const { restricted } = route.model;
  return restricted === undefined
    ? []
    : [...pathOf(route).matchAll(library.regex(restricted, 'g'))].flatMap((match) => match.slice(1).filter(Boolean));
}

/** Notes a route for later, or runs a callback now. `undefined` when the call passes no function. */
export function register(machine: Machine, model: HandlerModel, invocation: Invocation): Value | undefined {
  const values = argumentsOf(invocation);
  const methods = methodsIn(machine, model, values, invocation);
  const handlers = methods ? [methods] : values.flatMap((value) => handlersIn(machine, value));
  const isSelected = (item: FunctionObj) => hasSignature(machine, model, codeOf(machine, item));
  if (handlers.length === 0 || !applies(machine, model, invocation)) return undefined;
  if (model.signature && !ofKind(handlers.at(-1), 'function').some(isSelected)) return undefined;
  const route: Route = { model, handlers, path: machine.frame.path, invocation, shapes: [] };
  if (model.inline) {
    const isWorthIt = (handler: Value) =>
      machine.observations ?? ofKind(handler, 'function').some(({ scope }) => scope);
    return (
      V.joinAll(
        handlers.filter(isWorthIt).map((handler) => machine.state.maybe(() => runHandler(machine, route, handler))),
      ) ?? V.UNKNOWN
    );
  }
  const restricted = restrictedIn(machine, route).map((name) => ({ cleared: 0, fields: { [name]: SAFE } }));
  const isHere = ({ path }: { path: string }) => path === machine.path;
  if (
    model.typed &&
    !(
      isHere(machine.frame) &&
      (restricted.length > 0 || ofKind(handlers.at(-1), 'function').some((item) => isHere(item) || item.scope))
    )
  )
    return V.UNKNOWN;
  const shapes = [...values.flatMap((value) => schemasIn(machine, model, value)), ...restricted];
  if (machine.observations) machine.routes.push({ ...route, shapes });
  return V.UNKNOWN;
}

/** Runs a function as a framework would, or, without a route, knowing only its own declaration. */
export function enter(machine: Machine, target: FunctionObj, code: FunctionIR, route?: Route, next?: Value): Value {
  const { model } = route ?? {};
  // Express tells an error handler by its four parameters.
  const skipped =
    model?.parameters?.length === 3 &&
    code.parameters.length === 4 &&
    /^_?e(rr(or)?)?$/.test(code.parameters[0]?.name ?? '');
  const kinds = skipped ? ['other', ...(model.parameters ?? [])] : (model?.parameters ?? []);
  const valueOf = (kind: string | undefined, at: Parameter | FunctionIR, position: number) => {
    if (kind === 'untrusted') return newSource(machine, `${code.key}(${position})`, at);
    if (kind?.startsWith('$')) {
      const type = readMember(machine, target.self ?? V.UNKNOWN, kind.slice(1), at);
      const data = newSource(machine, `${code.key}(${position})`, at, { container: true });
      return ofKind(type, 'class').length > 0
        ? invoke(machine, type, { start: at.start, end: at.end, positional: [data] })
        : undefined;
    }
    if (kind?.endsWith(NAMED_ENTRY))
      return readMember(
        machine,
        libraryValue(machine, kind.slice(0, -NAMED_ENTRY.length), at),
        route ? pathOf(route) : '',
        at,
      );
    return kind === 'next'
      ? next
      : kind === undefined || kind === 'other'
        ? undefined
        : libraryValue(machine, kind, at);
  };
  const supply = (parameter: Parameter, position: number): Value | undefined => {
    if (parameter.rest === 'list') return undefined;
    const decorated = decoratedValue(machine, code.key, parameter, route);
    if (decorated ?? position < kinds.length) return decorated ?? valueOf(kinds[position], parameter, position);
    return route && model?.rest ? restParameter(machine, route, code, parameter) : undefined;
  };
  const hasRestList = code.parameters.some(({ rest }) => rest === 'list');
  const positional = hasRestList ? kinds.map((kind, position) => valueOf(kind, code, position) ?? V.UNKNOWN) : [];
  machine.entered.add(code);
  const invocation = { ...UNKNOWN_CALL, positional, receiver: target.self };
  const call =
    model?.inline && route?.invocation
      ? { ...invocation, start: route.invocation.start, end: route.invocation.end }
      : invocation;
  const run = (passed?: Map<string, Value>) =>
    follow(machine, target, code, call, {
      reason: route && 'data',
      returnsTo: model,
      supply: (parameter, position) => passed?.get(parameter.name) ?? supply(parameter, position),
    });
  const isDecorated = route && code.decorators && machine.language.semantics.decoratorsWrap;
  return (isDecorated && throughDecorators(machine, target, code, kinds.length, supply, run)) || run();
}

/**
 * Runs a handler inside the project's decorators, which may check the request or pass more arguments. `undefined` when
 * it has none, or they are not seen to call it.
 */
function throughDecorators(
  machine: Machine,
  target: FunctionObj,
  code: FunctionIR,
  leading: number,
  supply: (parameter: Parameter, position: number) => Value | undefined,
  run: (passed: Map<string, Value>) => Value,
): Value | undefined {
  let wasCalled = false;
  const receiver = code.receiver && target.self ? [target.self] : [];
  const plain = machine.native(({ positional, named }) => {
    wasCalled = true;
    const byPosition = code.parameters.flatMap(({ name, rest }, position): [string, Value][] => {
      const value = positional[position + receiver.length];
      return value && !rest ? [[name, value]] : [];
    });
    const isKnown = ([, value]: [string, Value]) => value.taints.length + value.objects.length + value.names.length > 0;
    return run(new Map([...byPosition.filter(isKnown), ...(named ?? [])]));
  });
  const [wrapper] = ofKind(wrappedIn(machine, target, code, plain), 'function');
  const outer = wrapper && codeOf(machine, wrapper);
  if (!wrapper || !outer) return undefined;
  const given = machine.beside(target, () => code.parameters.map(supply));
  const positional = [...receiver, ...given.slice(0, leading).map((value) => value ?? V.UNKNOWN)];
  const named = new Map(
    code.parameters.flatMap(({ name }, at): [string, Value][] =>
      at >= leading && given[at] ? [[name, given[at]]] : [],
    ),
  );
  const result = machine.state.maybe(() =>
    follow(machine, wrapper, outer, { start: 0, end: 0, positional, named }, { reason: 'data' }),
  );
  return wasCalled ? result : undefined;
}

export function runHandler(machine: Machine, route: Route, handler: Value, next?: Value): Value {
  const alternatives = handler.objects.map((target) => () => {
    const code = target.kind === 'function' ? codeOf(machine, target) : undefined;
    const isRunning = (frame: Machine['frame'] | undefined): boolean =>
      frame !== undefined && (frame.code === code || isRunning(frame.parent));
    if (target.kind === 'function' && code) {
      if (isRunning(machine.frame)) return V.UNKNOWN;
      if (!route.model.inline) machine.entry.ref = { path: target.path, key: target.key };
      return enter(machine, target, code, route, next);
    }
    const positional = (route.model.parameters ?? []).map(
      (kind) => (kind === 'next' ? next : libraryValue(machine, kind, UNKNOWN_CALL)) ?? V.UNKNOWN,
    );
    return target.kind === 'native' ? target.run({ ...UNKNOWN_CALL, positional }) : V.UNKNOWN;
  });
  return machine.state.either(alternatives);
}

/** Runs a route's handlers in turn. Each starts from where the one before it called `next`, so its checks hold. */
export function runRoute(machine: Machine, route: Route): void {
  const { state } = machine;
  for (const handler of route.handlers) {
    const [mark, checks] = [state.mark, state.checks];
    const passed: Outcome[] = [];
    const next = machine.native(({ positional: [error] }) => {
      if (!error || V.truthOf(error) === false) passed.push(state.capture(mark));
      return V.UNKNOWN;
    });
    const result = runHandler(machine, route, handler, next);
    // Where there is no `next`, a request goes on when its middleware gives nothing.
    if (route.model.middleware && passed.length === 0) state.assume(result.ifFalse);
    machine.flush();
    if (passed.length > 0) state.merge(mark, passed);
    else if (state.dead) state.merge(mark, [{ changes: new Map(), checks, value: V.UNKNOWN }]);
  }
}

const MOST_MIDDLEWARE = 6;

/** Runs what the application has put in front of a route, whose checks and notes on the request then hold. */
export function runMiddleware(machine: Machine, route: Route): void {
  const { entry, middleware, state } = machine;
  if (route.model.middleware) {
    if (middleware.length < MOST_MIDDLEWARE) middleware.push(route);
    return;
  }
  const { ref } = entry;
  const isFor = (before: Route) =>
    before.model.parameters?.[0] === route.model.parameters?.[0] &&
    (!pathOf(before).startsWith('/') || pathOf(route).startsWith(pathOf(before).replace(/\/?\*?$/, '')));
  for (const before of middleware.filter(isFor)) runRoute(machine, before);
  [entry.ref, state.dead] = [ref, false];
}
