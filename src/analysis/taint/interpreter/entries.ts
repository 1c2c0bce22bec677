import type { Unit } from '../../index/unit.ts';
import type { FunctionIR, Statement } from '../../ir/nodes.ts';
import type { HandlerModel } from '../../models/model.ts';
import { type ClassObj, type FunctionObj, type Invocation, ofKind } from '../domain/objects.ts';
import { type Checks, NO_CHECKS } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { classMember, methodObject } from './classes.ts';
import { initialiseFields } from './construction.ts';
import { evaluate, evaluateArguments } from './expressions.ts';
import { decoratorNames, enter, hasSignature, runMiddleware, runRoute } from './handlers.ts';
import { slotsOf } from './heap.ts';
import { classCode, lineageOf } from './lineage.ts';
import { frameAt, type Machine, type Route } from './machine.ts';
import { applies } from './sinks.ts';
import { execute, landing } from './statements.ts';
import { blankInstance } from './summaries.ts';
import { readVariable } from './variables.ts';

/** Runs one entry point, and whatever it defines but does not call. Nothing that it changes outlasts it. */
function isolated(machine: Machine, entry: Machine['entry'], checks: Checks, run: () => void): void {
  const { state, hasData, sharedData } = machine;
  const mark = state.mark;
  const [waitingRoutes, waitingDefinitions] = [machine.routes.length, machine.defined.length];
  Object.assign(machine, { entry, steps: 0, epoch: machine.nextEpoch++, deferred: [], results: new Map() });
  [state.checks, state.dead] = [checks, false];
  run();
  state.dead = false;
  // Twice, for callbacks that callbacks set.
  machine.flush();
  machine.flush();
  runWaiting(machine, waitingRoutes, waitingDefinitions);
  state.undo(mark);
  Object.assign(machine, { hasData, sharedData, hadData: machine.hadData || machine.hasData });
}

const MOST_NESTING = 12;

function runWaiting(machine: Machine, firstRoute: number, firstDefinition: number): void {
  const [routes, defined] = [machine.routes.splice(firstRoute), machine.defined.splice(firstDefinition)];
  if (machine.nesting >= MOST_NESTING) return;
  machine.nesting++;
  for (const route of routes) {
    // A helper that registers routes is met again wherever it is called.
    const id = route.handlers
      .flatMap((handler) => ofKind(handler, 'function').map(({ path, key }) => `${path} ${key}`))
      .join();
    const place = `${route.path} ${route.invocation?.end} ${id}`;
    if (machine.registered.has(place)) continue;
    machine.registered.add(place);
    const entry = { ref: machine.entry.ref, guessed: false, shapes: route.shapes };
    isolated(machine, entry, NO_CHECKS, () =>
      machine.within(frameAt(route.path, undefined), () => {
        runMiddleware(machine, route);
        runRoute(machine, route);
      }),
    );
  }
  for (const { definition, checks } of defined) {
    if (definition.kind === 'class') runClass(machine, definition, checks);
    else if (definition.code) runFunction(machine, definition, definition.code, checks);
  }
  machine.nesting--;
}

function runClass(machine: Machine, owner: ClassObj, checks: Checks): void {
  const code = classCode(machine, owner);
  if (!code || machine.enteredClasses.has(code)) return;
  machine.enteredClasses.add(code);
  isolated(machine, { ref: owner, guessed: true, shapes: [] }, checks, () => {
    machine.beside(owner, () => code.decorators?.forEach((decorator) => evaluate(machine, decorator)));
    for (const field of code.fields) if (field.static) classMember(machine, owner, field.name, field);
    const [self] = ofKind(blankInstance(owner), 'instance');
    if (self && code.fields.some((field) => field.value && !field.static)) initialiseFields(machine, self);
  });
  for (const method of code.methods) {
    const self = method.static ? V.object(owner) : blankInstance(owner);
    runFunction(machine, methodObject(machine, owner, method, self), method.function, checks);
  }
}

/** The route that a function's own declaration makes it part of, if any. */
function declaredRoute(machine: Machine, target: FunctionObj, code: FunctionIR): Route | undefined {
  const { library } = machine;
  const decorators = (code.decorators ?? []).map((decorator) => ({
    decorator,
    names: decoratorNames(machine, decorator),
  }));
  const matches = (model: HandlerModel) =>
    model.file === undefined &&
    (model.directive === undefined || code.directives?.includes(model.directive)) &&
    (model.named === undefined || library.lists(model, 'named', [code.name])) &&
    hasSignature(machine, model, code) &&
    (model.type === undefined || library.lists(model, 'type', target.types ?? [])) &&
    (model.extends === undefined ||
      (target.self && target.owner && library.lists(model, 'extends', lineageOf(machine, target.owner).libraries)));
  for (const model of library.declaredHandlers) {
    const [found, ...others] = decorators
      .filter(({ names }) => library.lists(model, 'decorator', names))
      .map(({ decorator }) => decorator);
    if ((model.decorator !== undefined && !found) || !matches(model)) continue;
    const invocation: Invocation = { start: 0, end: 0, positional: [] };
    if (found?.kind === 'call') evaluateArguments(machine, found, invocation);
    const paths = others.map((other) =>
      other.kind === 'call' && other.arguments[0] ? evaluate(machine, other.arguments[0].value) : undefined,
    );
    if (paths.length > 0) invocation.positional[0] = V.joinAll([invocation.positional[0], ...paths]) ?? V.UNKNOWN;
    if (applies(machine, model, invocation)) return { model, handlers: [], path: target.path, invocation, shapes: [] };
  }
  return undefined;
}

function runFunction(machine: Machine, target: FunctionObj, code: FunctionIR, checks: Checks): void {
  if (code.abstract || machine.ranAlone.has(code)) return;
  const route = machine.beside(target, () => declaredRoute(machine, target, code));
  if (machine.entered.has(code) && (!route || machine.covered.has(`${target.path}\0${target.key}`))) return;
  machine.ranAlone.add(code);
  const guessed = route?.model.decorator === undefined && route?.model.directive === undefined;
  const run = () =>
    isolated(machine, { ref: target, guessed, shapes: [] }, checks, () => {
      // A decorator may set a mark, such as the content type.
      machine.beside(target, () => code.decorators?.forEach((decorator) => evaluate(machine, decorator)));
      if (route && !guessed) runMiddleware(machine, { ...route, handlers: [V.object(target)] });
      enter(machine, target, code, route);
    });
  const remembered = machine.remembered.size;
  run();
  if (machine.remembered.size > remembered && !target.scope) run();
}

/** Handlers that a framework finds by the file's place and the export's name. */
function queueExports(machine: Machine, { file }: Unit): void {
  const { library } = machine;
  const models = library.declaredHandlers.filter(({ file: pattern, directive }) =>
    pattern === undefined
      ? directive !== undefined && file.main.directives?.includes(directive)
      : library.regex(pattern).test(file.path),
  );
  if (models.length === 0) return;
  const read = (variable: string) => readVariable(machine, variable, file.main);
  const exports = [...(file.exports ?? file.main.locals.map((name) => [name, name] as const))].map(
    ([name, variable]) => [name, read(variable)] as const,
  );
  if (file.exportsVariable) {
    const whole = read(file.exportsVariable);
    exports.push(['default', whole], ...whole.objects.flatMap((item) => slotsOf(machine, item)));
  }
  for (const [name, value] of exports) {
    const model = models.find(
      (candidate) => candidate.named === undefined || library.lists(candidate, 'named', [name]),
    );
    if (model && ofKind(value, 'function').length > 0)
      machine.routes.push({ model, handlers: [value], path: file.path, shapes: [] });
  }
}

/** Runs a file's top level, then its routes, then every function that those did not cover. */
export function runFile(machine: Machine, unit: Unit): void {
  const { main } = unit.file;
  // An import is looked up when it is first used, so that one that is never used costs nothing.
  const isImport = (statement: Statement) => {
    const assign =
      statement.kind === 'expression' && statement.expression.kind === 'assign' ? statement.expression : undefined;
    return (
      assign?.target.kind === 'name' &&
      assign.value.kind === 'import' &&
      unit.declarationOf(assign.target.name)?.kind === 'import'
    );
  };
  isolated(machine, { ref: { path: machine.path, key: main.key }, guessed: false, shapes: [] }, NO_CHECKS, () => {
    landing(machine, 'return', undefined, () => {
      for (const statement of main.body) {
        if (isImport(statement)) continue;
        execute(machine, [statement]);
        // A script that ends in `exit()` or an endless loop still defines what comes after.
        machine.state.dead = false;
      }
    });
    machine.state.dead = false;
    queueExports(machine, unit);
  });
}
