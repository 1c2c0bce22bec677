import type { Expression, Field, FunctionIR, Parameter } from '../../ir/nodes.ts';
import { type ClassObj, ofKind } from '../domain/objects.ts';
import type { Shape } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { codeOf } from './calls.ts';
import { constructorOf } from './construction.ts';
import { evaluate } from './expressions.ts';
import { decoratorNames, pathOf, restrictedIn, runHandler } from './handlers.ts';
import { elementOf } from './heap.ts';
import { classCode, lineageOf } from './lineage.ts';
import type { Machine, Route } from './machine.ts';
import { allShapes, SAFE, shapeOfType, shapesIn, TEXT } from './shapes.ts';
import { libraryValue, newSource } from './sources.ts';
import { UNKNOWN_CALL } from './summaries.ts';
import { typedValue, withType, withTypeOfData } from './types.ts';

type Value = V.Value;

/** A parameter or a field that a decorator, an annotation or its default value marks as coming from the request. */
export function decoratedValue(machine: Machine, key: string, parameter: Parameter, route?: Route): Value | undefined {
  for (const decorator of [
    ...(parameter.decorators ?? []),
    ...(parameter.default?.kind === 'call' ? [parameter.default] : []),
  ]) {
    const [model] = machine.library
      .entries(decoratorNames(machine, decorator), undefined)
      .flatMap(({ parameters }) => parameters);
    if (!model) continue;
    if (model.is !== 'untrusted') return libraryValue(machine, model.is, parameter);
    const given = decorator.kind === 'call' ? decorator.arguments.map(({ value }) => value) : [];
    const isRestricted = route !== undefined && restrictedIn(machine, route).includes(parameter.name);
    const isValidated =
      isRestricted ||
      given.some((value) => machine.library.lists(model, 'validatedBy', decoratorNames(machine, value)));
    // A validation pipe of the project's own, or a schema, is there to refuse what is harmful.
    const piped = given.map((value) =>
      value.kind === 'call' && value.construct ? value.arguments[0]?.value : undefined,
    );
    const { typesAreEnforced } = machine.language.semantics;
    return untrustedParameter(
      machine,
      key,
      parameter,
      typesAreEnforced,
      isValidated ? [SAFE] : shapesIn(machine, piped),
    );
  }
  return undefined;
}

function untrustedParameter(
  machine: Machine,
  key: string,
  parameter: Parameter,
  trustsTypes: boolean,
  more: Shape[],
): Value {
  const { type, decorators = [], default: fallback } = parameter;
  const shape = allShapes([
    shapeOfType(machine, type, trustsTypes),
    ...shapesIn(machine, [...decorators, fallback]),
    ...more,
  ]);
  const container = parameter.rest !== undefined || shape.fields !== undefined;
  const data = newSource(machine, `${key}(${parameter.name})`, parameter, { container }, shape);
  return withTypeOfData(machine, data, type, parameter);
}

/** Whether a class has public values, by their capital letters, which a request's body could fill. */
function holdsData(machine: Machine, item: ClassObj, depth = 0): boolean {
  const { classes, libraries } = lineageOf(machine, item);
  const form = classCode(machine, item)?.form;
  if (form !== 'class' || libraries.length > 0) return form === 'enum';
  const isData = (owner: ClassObj, { name, type, static: isStatic }: Field) => {
    if (isStatic || !/^\p{Lu}/u.test(name)) return false;
    const inner =
      type?.name && depth < 2 ? machine.beside(owner, () => typedValue(machine, type, UNKNOWN_CALL)) : undefined;
    return (
      type?.primitive !== undefined ||
      ofKind(inner, 'instance').some((part) => holdsData(machine, part.class, depth + 1))
    );
  };
  return classes.some((owner) => classCode(machine, owner)?.fields.some((field) => isData(owner, field)));
}

/** One of the parameters that a framework fills from the request by name. */
export function restParameter(
  machine: Machine,
  route: Route,
  code: FunctionIR,
  parameter: Parameter,
): Value | undefined {
  const { library } = machine;
  const { model } = route;
  for (const marker of [...(parameter.decorators ?? []), ...(parameter.default ? [parameter.default] : [])]) {
    if (library.lists(model, 'injected', decoratorNames(machine, marker)))
      return injectedValue(machine, route, parameter, providerIn(machine, marker));
    // The project's own annotation, such as `@CurrentUser`, has the project's own resolver or validator behind it.
    const isOwn = marker.kind === 'call' && ofKind(evaluate(machine, marker.callee), 'class').length > 0;
    if (isOwn && machine.language.semantics.typesAreEnforced) return undefined;
  }
  const type = parameter.type?.name ? evaluate(machine, parameter.type.name) : V.UNKNOWN;
  // An alias such as `Annotated[Store, Depends(get_store)]`.
  const markers = type.names.map((name) => name.replace(/\(\)$/, ''));
  if (library.lists(model, 'injected', markers)) {
    return injectedValue(machine, route, parameter, V.altered(V.UNKNOWN, { objects: ofKind(type, 'function') }));
  }
  const bases = ofKind(type, 'class').flatMap((item) => lineageOf(machine, item).libraries);
  const isData = [...type.names, ...bases].some((name) => library.dataTypes.has(name) || library.safeTypes.has(name));
  const isInjected =
    type.names.length > 0
      ? /[A-Z]\w*(\[\])?$/.test(type.names[0] ?? '')
      : parameter.type?.name && type.objects.length === 0;
  if (!isData && isInjected) return undefined;
  if (model.services && ofKind(type, 'class').some((item) => !holdsData(machine, item))) return undefined;
  const path = pathOf(route);
  if (model.fromRoute && path && !parameter.rest && !path.split(/\W+/).includes(parameter.name)) return undefined;
  const demands = restrictedIn(machine, route).includes(parameter.name) ? [SAFE] : model.fromRoute ? [TEXT] : [];
  return untrustedParameter(machine, code.key, parameter, true, demands);
}

function providerIn(machine: Machine, marker: Expression): Value {
  const argument = marker.kind === 'call' ? marker.arguments[0]?.value : undefined;
  return argument ? evaluate(machine, argument) : V.UNDEFINED;
}

/** What a provider such as `Depends(get_db)` gives. */
function injectedValue(machine: Machine, route: Route, parameter: Parameter, provider: Value): Value {
  const typed = typedValue(machine, parameter.type, parameter);
  const isBare = provider === V.UNDEFINED || ofKind(provider, 'class').length > 0;
  if (ofKind(provider, 'function').length === 0) {
    // A class that is only fields, as its own provider, is filled from the request.
    const [type] = [...ofKind(provider, 'class'), ...ofKind(typed, 'instance').map((item) => item.class)];
    const isFields = type && !machine.language.semantics.typesAreEnforced && !constructorOf(machine, type) && isBare;
    return isFields ? untrustedParameter(machine, machine.frame.code?.key ?? '', parameter, true, []) : typed;
  }
  // Its own parameters come from the request too, but what it returns is no response.
  const model = { ...route.model, returns: undefined, parameters: undefined, inline: true };
  const provided = machine.state.maybe(() => runHandler(machine, { ...route, model }, provider));
  const isGenerator = ofKind(provider, 'function').some((item) => codeOf(machine, item)?.generator);
  const value = isGenerator ? elementOf(machine, provided) : provided;
  return withType(machine, value, parameter.type, parameter);
}
