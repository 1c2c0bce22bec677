import { type Entry, listOf } from '../../models/library.ts';
import type { PropagatorModel } from '../../models/model.ts';
import { perform } from '../behaviours/perform.ts';
import { EVERYTHING, maskOf } from '../domain/kinds.ts';
import { type Invocation, isCollection, ofKind } from '../domain/objects.ts';
import { AS_TEXT, bothChecks, check, decoded, derive, mergeTaints, partOf, type Taint } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { argumentsOf, invoke } from './calls.ts';
import { register } from './handlers.ts';
import { asText, deepTaints, letEscape, partsOf } from './heap.ts';
import { isMeasure } from './lengths.ts';
import type { Machine } from './machine.ts';
import { fill, overwriteOuts } from './results.ts';
import { applies, checkSinks, selectArguments, setMarks } from './sinks.ts';
import { libraryValue, newSource } from './sources.ts';

type Value = V.Value;

/** A call with constant arguments gives the same data each time, so that a check of one result holds for the next. */
export function stepOf({ method, positional, named, end }: Invocation): string {
  const keys = positional.map((value) => V.keyOf(value) ?? (value.taints.length > 0 ? '' : `@${end}`));
  return method === undefined || named ? `@${end}` : `.${method}(${keys.join()})`;
}

const ALL_INPUTS = ['receiver', '*'];

function inputTaints(
  machine: Machine,
  invocation: Invocation,
  from: PropagatorModel['from'] = ALL_INPUTS,
): readonly Taint[] {
  if (!machine.hasData) return [];
  return selectArguments(invocation, from).reduce<readonly Taint[]>(
    (all, value) => mergeTaints(all, deepTaints(machine, value)),
    [],
  );
}

function propagate(machine: Machine, model: PropagatorModel, invocation: Invocation): Value {
  const vouches = model.vouches === 'all' ? EVERYTHING : maskOf(model.vouches, 0);
  const inputs = model.shallow
    ? selectArguments(invocation, model.from ?? ALL_INPUTS).flatMap((value) => value.taints)
    : inputTaints(machine, invocation, model.from);
  const taints = inputs.map((taint) => {
    const kept = model.decodes ? decoded(taint) : taint;
    const cleared = model.parses && machine.isHarmful(taint) ? kept.cleared & ~AS_TEXT : kept.cleared | AS_TEXT;
    const form = model.normalizes
      ? 'path'
      : model.parses
        ? 'container'
        : vouches && taint.form === 'path'
          ? 'path'
          : undefined;
    return derive(taint, stepOf(invocation), { cleared, vouches, form, decoded: kept !== taint });
  });
  if (model.to === undefined) return V.tainted(taints);
  if (model.parses) {
    const positions = listOf(model.to).filter((selector) => typeof selector === 'number');
    for (const position of positions) fill(machine, invocation, position, taints);
    for (const argument of invocation.positional) letEscape(argument);
    return V.UNKNOWN;
  }
  for (const selector of taints.length > 0 ? listOf(model.to) : []) {
    const [target] = selectArguments(invocation, selector);
    if (target && (selector === 'receiver' || typeof selector === 'number')) {
      invocation.assignTo?.(
        selector,
        V.altered(target, { constants: [], doubt: V.OPEN, taints: mergeTaints(target.taints, taints) }),
      );
    }
  }
  return V.tainted(mergeTaints(invocation.receiver?.taints ?? [], taints));
}

function modelledResult(machine: Machine, entry: Entry, invocation: Invocation): Value | undefined {
  if (invocation.receiver?.objects[0]?.kind === 'schema') {
    // A schema's `trim` or `map` is not a text's or a list's.
    const own = entry.actions.filter(({ behaviour }) => behaviour.startsWith('schema-'));
    return own.reduce<Value | undefined>((result, action) => result ?? perform(machine, action, invocation), undefined);
  }
  const propagators = entry.propagators.filter((model) => applies(machine, model, invocation));
  const sanitizers = entry.sanitizers.filter((model) => applies(machine, model, invocation));
  let result = V.joinAll(propagators.map((model) => propagate(machine, model, invocation)));
  if (sanitizers.length > 0) {
    const mask = sanitizers.reduce((all, { kinds }) => all | maskOf(kinds), AS_TEXT);
    const taints = result?.taints ?? inputTaints(machine, invocation).map((taint) => derive(taint, stepOf(invocation)));
    return V.tainted(taints.map((taint) => ({ ...taint, cleared: taint.cleared | mask })));
  }
  for (const action of entry.actions) result ??= perform(machine, action, invocation, entry.operands);
  return result;
}

/** The field that an accessor reads, such as a generated `getName()` or a record's `name()`. */
function fieldBehind({ method, positional }: Invocation, { shape }: Taint): string | undefined {
  if (!shape?.fields || method === undefined || positional.length > 0) return undefined;
  const wanted = [method, method.replace(/^(get|is)/i, '')].map((name) => name.toLowerCase());
  return Object.keys(shape.fields).find((field) => wanted.includes(field.toLowerCase()));
}

/** Nothing is known of the callee: it may call its callbacks and change its arguments, and it gives parts of its receiver. */
function unmodelledResult(machine: Machine, invocation: Invocation, hasHandlers: boolean): Value {
  const { receiver = V.UNKNOWN, positional, start, end } = invocation;
  const [schema] = ofKind(receiver, 'schema');
  if (schema) return V.object(schema);
  const inside = receiver.objects.some(isCollection) ? deepTaints(machine, receiver) : asText(machine, receiver).taints;
  const taints = inside.map((taint) => {
    const field = fieldBehind(invocation, taint);
    return field === undefined ? derive(taint, stepOf(invocation), { shape: taint.shape }) : partOf(taint, field);
  });
  letEscape(receiver);
  for (const argument of argumentsOf(invocation)) {
    letEscape(argument);
    const callbacks =
      hasHandlers || !(machine.observations ?? machine.hasData)
        ? []
        : ofKind(argument, 'function').filter(({ scope }) => scope ?? taints.length > 0);
    for (const callback of callbacks) {
      machine.state.maybe(() =>
        invoke(machine, V.object(callback), { start, end, positional: [], extra: partsOf(V.tainted(inside)) }),
      );
    }
  }
  // A function that is given one function most often wraps it: `asyncHandler(f)`, `debounce(f)`, `wraps(g)(f)`.
  const wrapped = hasHandlers || inside.length > 0 ? [] : ofKind(positional[0], 'function');
  return V.altered(V.tainted(taints), { objects: wrapped });
}

function validated(machine: Machine, entries: Entry[], invocation: Invocation, given: Value): Value {
  let result = given;
  for (const model of entries.flatMap(({ validators }) => validators)) {
    if (!applies(machine, model, invocation)) continue;
    const checks = check(inputTaints(machine, invocation, model.argument ?? ['receiver', 0]), maskOf(model.kinds));
    if (model.outcome === 'returns') machine.state.assume(checks);
    else if (model.outcome === false) result = V.altered(result, { ifFalse: bothChecks(result.ifFalse, checks) });
    else result = V.altered(result, { ifTrue: bothChecks(result.ifTrue, checks) });
  }
  return result;
}

/** Gives the call's result, which is new when that is what it fills. The first model that applies is the one used. */
function fillArguments(machine: Machine, entries: Entry[], invocation: Invocation, result: Value): Value {
  const model = entries
    .flatMap(({ filledArguments }) => filledArguments)
    .find((item) => applies(machine, item, invocation));
  if (!model) return result;
  const source = (id: string) => newSource(machine, id, invocation, model);
  if (model.argument === 'result')
    return source(`${machine.frame.path}@${V.keyOf(invocation.positional[0]) ?? invocation.end}`);
  const positions = listOf(model.argument ?? 0).flatMap((selector) =>
    selector === '*' ? (invocation.outs ?? []) : selector,
  );
  for (const position of positions) {
    if (typeof position !== 'number') continue;
    const data = source(`@${invocation.end}:${position}`);
    if (model.container) fill(machine, invocation, position, data.taints);
    else invocation.assignTo?.(position, data);
  }
  return result;
}

/** A call of something outside the project, which has these library names, if any. */
export function callLibrary(machine: Machine, names: readonly string[], invocation: Invocation): Value {
  const { library } = machine;
  const entries = library.entries(names, invocation.method);
  let result: Value | undefined;
  let hasHandlers = false;
  // Whatever a model says of the call, a constant does not outlast being its `out` argument.
  for (const position of invocation.outs ?? []) {
    const before = invocation.positional[position];
    if (before?.constants.length) invocation.assignTo?.(position, V.doubted(before, V.OPEN));
  }
  for (const entry of entries) {
    setMarks(machine, entry.marks, invocation);
    checkSinks(machine, entry.sinks, invocation);
    for (const model of hasHandlers ? [] : entry.handlers) {
      const registered: Value | undefined = hasHandlers ? undefined : register(machine, model, invocation);
      hasHandlers ||= registered !== undefined;
      if (model.inline) result ??= registered;
    }
    result ??= modelledResult(machine, entry, invocation);
  }
  const isModelled = result !== undefined;
  result ??= unmodelledResult(machine, invocation, hasHandlers);
  // A test of what the call returns says nothing of what it wrote.
  if (!isModelled)
    overwriteOuts(
      invocation,
      result.taints.map((taint) => derive(taint, '.out')),
    );
  if (entries.length > 0) {
    result = validated(machine, entries, invocation, result);
    result = fillArguments(machine, entries, invocation, result);
  }

  for (const { marks } of entries) {
    const { gives } = marks.find((model) => model.gives !== undefined && applies(machine, model, invocation)) ?? {};
    if (gives !== undefined) return V.altered(result, { names: [gives] });
  }

  if (isModelled && isMeasure(result)) return result;

  // The request may come first, as in `URLParam(request, 'id')`.
  const [first, second] = invocation.positional;
  const key = V.keyOf(first?.names.some((name) => library.leadsToSource(name)) ? second : first);
  const own = V.joinAll(
    names.map((name) => libraryValue(machine, library.resultName(name), invocation, key ?? `@${invocation.end}`)),
  );
  const keepsName = result.objects.some(({ kind }) => kind === 'regex' || kind === 'buffer');
  if (!own || (isModelled && result.doubt === V.EXACT && !keepsName)) return result;
  const isSanitised = entries.some(({ sanitizers }) => sanitizers.some((model) => applies(machine, model, invocation)));
  const taints = own.taints.length > 0 && !isSanitised ? own.taints : result.taints;
  // What passes through a call, as through `promisify`, keeps its own names.
  return V.altered(result, {
    names: result.names.length > 0 ? result.names : own.names,
    taints,
    doubt: result.objects.length > 0 ? result.doubt : V.OPEN,
  });
}
