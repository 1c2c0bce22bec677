import type { Expression, Method, Span, TypeRef } from '../../ir/nodes.ts';
import { HARMLESS, type Mask } from '../domain/kinds.ts';
import { type ClassObj, isKey, newInstance, ofKind } from '../domain/objects.ts';
import { harmlessIfFound } from '../domain/patterns.ts';
import { AS_TEXT, type Checks, checkShape, clearedBy, derive, type Shape, withShape } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { codeOf, invoke } from './calls.ts';
import { methodObject } from './classes.ts';
import { evaluate } from './expressions.ts';
import { deepTaints, newCollection, readEntry, slotsOf } from './heap.ts';
import { classCode, lineageOf } from './lineage.ts';
import { callLibrary } from './library-calls.ts';
import type { Machine } from './machine.ts';
import { newSource } from './sources.ts';
import { isHarmlessPrimitive } from './types.ts';

const MOST_DEPTH = 4;

export const ANYTHING: Shape = { cleared: 0 };
export const SAFE: Shape = { cleared: HARMLESS };
export const TEXT: Shape = { cleared: AS_TEXT };

const sharedBy = (shapes: Shape[]): Mask => shapes.reduce((mask, { cleared }) => mask & cleared, HARMLESS);

/** An object as a whole is only as harmless as its fields, and what it does not list may be kept. */
export const objectShape = (fields: Record<string, Shape>): Shape => ({
  cleared: sharedBy(Object.values(fields)) & AS_TEXT,
  fields,
});

export const listShape = (element: Shape): Shape => ({ cleared: element.cleared, rest: element });

/** For a value that fits them all. */
export function allShapes(shapes: Shape[]): Shape {
  const hasFields = shapes.some(({ fields }) => fields);
  const fields = Object.fromEntries(shapes.flatMap((shape) => Object.entries(shape.fields ?? {})));
  const cleared = shapes.reduce((mask, shape) => mask | (shape.fields ? 0 : shape.cleared), 0);
  if (hasFields) return { cleared: cleared | objectShape(fields).cleared, fields };
  return { cleared, rest: shapes.findLast(({ rest }) => rest)?.rest };
}

/** For a value that fits one of them. */
export function anyShape(shapes: Shape[]): Shape {
  const keys = new Set(shapes.flatMap(({ fields }) => Object.keys(fields ?? {})));
  const fields = [...keys].map((key): [string, Shape] => [
    key,
    anyShape(shapes.flatMap((shape) => shape.fields?.[key] ?? [])),
  ]);
  return { cleared: sharedBy(shapes), fields: keys.size > 0 ? Object.fromEntries(fields) : undefined };
}

const HARMLESS_TYPES = /^(integer|number|boolean|null)$/;
const HARMLESS_FORMATS = /^(uuid|date|time|date-time|duration|ipv4|ipv6)$/;

/** Reads a JSON Schema, a schema object of a library, or a plain object of those. */
export function shapeOfSchema(machine: Machine, value: V.Value | undefined, depth = 0): Shape {
  const schemas = ofKind(value, 'schema');
  if (schemas.length > 0) return anyShape(schemas.map(({ shape }) => shape));
  const model = ofKind(value, 'class')[0] ?? ofKind(value, 'instance')[0]?.class;
  if (model) return shapeOfClass(machine, model, true);
  const [record] = ofKind(value, 'record');
  if (!record || depth > MOST_DEPTH) return ANYTHING;

  const keyword = (name: string) => readEntry(machine, record, name);
  const text = (name: string) => V.keyOf(keyword(name)) ?? '';
  const fieldsOf = (fields: V.Value | undefined) => {
    const slots = ofKind(fields, 'record').flatMap((item) => slotsOf(machine, item));
    const known = slots.filter(([key]) => isKey(key));
    return objectShape(
      Object.fromEntries(known.map(([key, field]) => [key, shapeOfSchema(machine, field, depth + 1)])),
    );
  };
  const type = text('type');
  const isChoice = keyword('const') !== undefined || keyword('enum') !== undefined;
  if (type === 'object' || ofKind(keyword('properties'), 'record').length > 0) return fieldsOf(keyword('properties'));
  if (isChoice || HARMLESS_TYPES.test(type) || HARMLESS_FORMATS.test(text('format'))) return SAFE;
  if (type === 'array') return listShape(shapeOfSchema(machine, keyword('items'), depth + 1));
  if (text('pattern')) return { cleared: harmlessIfFound(text('pattern'), '', 'none') };
  return type === 'string' ? TEXT : fieldsOf(value);
}

/** A field of the project's own class demands what the library's field that it extends does. */
function asSchema(machine: Machine, value: V.Value, { start, end }: Span): V.Value {
  const bases = ofKind(value, 'instance').flatMap((item) => lineageOf(machine, item.class).libraries);
  return bases.length > 0 ? callLibrary(machine, bases, { start, end, positional: [] }) : value;
}

/** What validating decorators, or a default such as `Field(pattern=...)`, demand. */
export const shapesIn = (machine: Machine, expressions: (Expression | undefined)[]): Shape[] =>
  expressions
    .flatMap((expression) =>
      expression ? ofKind(asSchema(machine, evaluate(machine, expression), expression), 'schema') : [],
    )
    .map(({ shape }) => shape);

/** `trustsTypes` is for a framework that converts or refuses what does not fit the declared type. */
export function shapeOfType(machine: Machine, type: TypeRef | undefined, trustsTypes: boolean, depth = 0): Shape {
  if (!type || depth > MOST_DEPTH) return ANYTHING;
  if (type.primitive === 'list') return listShape(shapeOfType(machine, type.arguments?.[0], trustsTypes, depth + 1));
  if (type.primitive) return trustsTypes ? (isHarmlessPrimitive(type) ? SAFE : TEXT) : ANYTHING;
  const value = type.name ? evaluate(machine, type.name) : V.UNKNOWN;
  if (trustsTypes && value.names.some((name) => machine.library.safeTypes.has(name))) return SAFE;
  const [model] = ofKind(value, 'class');
  return model
    ? shapeOfClass(machine, model, trustsTypes, depth + 1)
    : allShapes(ofKind(value, 'schema').map(({ shape }) => shape));
}

export function shapeOfClass(machine: Machine, model: ClassObj, trustsTypes: boolean, depth = 0): Shape {
  const { classes, libraries } = lineageOf(machine, model);
  const isChoice =
    classCode(machine, model)?.form === 'enum' || libraries.some((name) => machine.library.safeTypes.has(name));
  if (isChoice) return trustsTypes ? SAFE : ANYTHING;
  const { underlying } = classCode(machine, model) ?? {};
  if (underlying) return machine.beside(model, () => shapeOfType(machine, underlying, trustsTypes, depth + 1));
  const fields = classes
    .toReversed()
    .flatMap((owner) =>
      machine.beside(owner, () =>
        (classCode(machine, owner)?.fields ?? []).map(({ name, type, value, decorators = [] }): [string, Shape] => [
          name,
          allShapes([shapeOfType(machine, type, trustsTypes, depth), ...shapesIn(machine, [...decorators, value])]),
        ]),
      ),
    );
  const checked = classes.flatMap((owner) => (depth < 2 ? checkedByMethods(machine, owner) : []));
  const withMethods = fields.map(([name, shape]): [string, Shape] => [
    name,
    allShapes([shape, ...checked.filter(([field]) => field === name || field === '*').map(([, demand]) => demand)]),
  ]);
  return fields.length > 0 ? objectShape(Object.fromEntries(withMethods)) : ANYTHING;
}

/** What a method such as `clean_name` lets through. It takes its field from the form's checked data. */
function cleanedBy(machine: Machine, owner: ClassObj, method: Method): [field: string, Shape] {
  const field = method.name.slice('clean_'.length);
  const run = machine.native((call) => {
    const form = newInstance(machine, owner);
    const value = V.object(newCollection(machine, 'record', [[field, call.positional[0] ?? V.UNKNOWN]]));
    for (const name of machine.library.checkedMembers) form.slots.set(name, { value });
    return invoke(machine, V.object(methodObject(machine, owner, method, V.object(form))), { ...call, positional: [] });
  });
  return [field, shapeAfter(machine, run, 'result', { start: 0, end: 0 })];
}

/** What methods such as `@field_validator('name')` and `validate_name` let through. */
function checkedByMethods(machine: Machine, owner: ClassObj): [field: string, Shape][] {
  return (classCode(machine, owner)?.methods ?? []).flatMap((method): [string, Shape][] => {
    const target = methodObject(machine, owner, method, V.object(owner));
    const code = codeOf(machine, target);
    if (method.name.startsWith('clean_')) return [cleanedBy(machine, owner, method)];
    const written = code?.decorators ?? [];
    const fields = written.flatMap((decorator) => {
      if (decorator.kind !== 'call') return [];
      const { names } = machine.beside(owner, () => evaluate(machine, decorator.callee));
      if (!names.some((name) => machine.library.fieldValidators.has(name))) return [];
      return decorator.arguments.flatMap(({ value }) => (value.kind === 'literal' ? String(value.value) : []));
    });
    if (method.name.startsWith('validate_')) fields.push(method.name.slice('validate_'.length));
    const shape =
      fields.length > 0 &&
      shapeAfter(machine, V.object({ ...target, undecorated: true }), 'result', { start: 0, end: 0 });
    return shape ? fields.map((field): [string, Shape] => [field, shape]) : [];
  });
}

/** Tries a function on untrusted data, to see what it gives back, or what it lets through when it says yes. */
export function shapeAfter(
  machine: Machine,
  callback: V.Value,
  judgedBy: 'result' | 'truth',
  { start, end }: Span,
): Shape {
  const { state, hasData, flows } = machine;
  const [mark, checks, found] = [state.mark, state.checks, flows.length];
  const probe = newSource(machine, `probe@${end}`, { start, end });
  let shape = SAFE;
  const shapeOf = (value: V.Value, passed: Checks): Shape => ({
    cleared: deepTaints(machine, value).reduce((mask, taint) => mask & clearedBy(passed, taint), HARMLESS),
  });
  // Its throws must not land in a `try` around the place that asks.
  machine.beside(machine.frame, () => {
    const result = invoke(machine, callback, { start, end, positional: [probe], extra: V.UNKNOWN });
    if (judgedBy === 'truth') return void (shape = shapeOf(probe, V.checksIf(V.implying(result, state.checks), true)));
    const slots = ofKind(result, 'record')
      .flatMap((item) => slotsOf(machine, item))
      .filter(([key]) => isKey(key));
    const passed = state.checks;
    const fields = Object.fromEntries(slots.map(([key, value]) => [key, shapeOf(value, passed)]));
    return void (shape = { ...shapeOf(result, passed), fields: slots.length > 0 ? fields : undefined });
  });
  state.merge(mark, [{ changes: new Map(), checks, value: V.UNKNOWN }]);
  [machine.hasData, flows.length] = [hasData, found];
  return shape;
}

/** The data as it is once it is known to fit, and the checks that this puts on the original. */
export function fitted(
  machine: Machine,
  data: V.Value,
  shape: Shape,
  checks = new Map<string, number>(),
  depth = 0,
): [V.Value, Checks] {
  checkShape(data.taints, shape, checks);
  const taints = data.taints.map((taint) =>
    withShape(derive(taint, '.valid', { form: taint.form, vouches: HARMLESS }), shape),
  );
  const objects = data.objects.map((item) => {
    if ((item.kind !== 'record' && item.kind !== 'list') || depth > 3) return item;
    const partShape = (key: string) =>
      isKey(key) ? (shape.fields?.[key] ?? shape.rest ?? { cleared: shape.cleared }) : (shape.rest ?? shape);
    const slots = slotsOf(machine, item).map(([key, part]): [string, V.Value] => [
      key,
      fitted(machine, part, partShape(key), checks, depth + 1)[0],
    ]);
    return { ...newCollection(machine, item.kind, slots), epoch: -1 };
  });
  return [V.altered(V.UNKNOWN, { taints, objects }), checks];
}
