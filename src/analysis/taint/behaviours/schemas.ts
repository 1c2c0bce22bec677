import { ADDRESS, HARMLESS, harmlessWithout, KIND } from '../domain/kinds.ts';
import { type Invocation, isKey, ofKind } from '../domain/objects.ts';
import { harmlessIfFound } from '../domain/patterns.ts';
import type { Checks, Shape } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { argumentsOf } from '../interpreter/calls.ts';
import * as heap from '../interpreter/heap.ts';
import type { Machine } from '../interpreter/machine.ts';
import * as shapes from '../interpreter/shapes.ts';
import type { Behaviours, Use } from './perform.ts';
import { patternOf } from './text.ts';

type Value = V.Value;

/** A schema for one field of a request applies what follows to that field. */
const FIELD = '\0field';

const schema = (machine: Machine, shape: Shape): Value => V.object({ kind: 'schema', ...machine.fresh(), shape });

const ownShape = ({ invocation }: Use): Shape | undefined => ofKind(invocation.receiver, 'schema')[0]?.shape;

/** A new schema, or the receiver with one more demand. `undefined` for a method of something that is no schema. */
function demanding(use: Use, demand: () => Shape): Value | undefined {
  const own = ownShape(use);
  if (!own) return use.isFunction ? schema(use.machine, demand()) : undefined;
  const field = Object.keys(own.fields ?? {}).find((key) => key !== FIELD);
  if (!own.fields?.[FIELD] || field === undefined) return schema(use.machine, shapes.allShapes([own, demand()]));
  const stricter = shapes.allShapes([own.fields[field] ?? shapes.ANYTHING, demand()]);
  return schema(use.machine, { cleared: 0, fields: { ...own.fields, [field]: stricter } });
}

function schemasAmong({ machine, invocation }: Use): Shape[] {
  const values = argumentsOf(invocation).flatMap((value) =>
    ofKind(value, 'list').length > 0 ? heap.sequenceOf(machine, value).known : value,
  );
  return values.filter((value) => value.objects.length > 0).map((value) => shapes.shapeOfSchema(machine, value));
}

/** Of `validate=…` and `validators=[…]`. */
function validatorsAmong({ machine, invocation }: Use): Shape[] {
  return argumentsOf(invocation)
    .flatMap((value) => (ofKind(value, 'list').length > 0 ? heap.sequenceOf(machine, value).known : value))
    .flatMap((value) => ofKind(value, 'schema').map(({ shape }) => shape));
}

function patternShape({ machine, invocation: { positional, named } }: Use): Shape {
  const options = positional.flatMap((value) => ofKind(value, 'record'));
  if (options.length > 0)
    return shapes.allShapes([shapes.TEXT, ...options.map((item) => keywordShape(machine, V.object(item)))]);
  // Bean Validation's pattern must match the whole value.
  const whole = patternOf(named?.get('regexp'))?.pattern;
  if (whole !== undefined) return { cleared: harmlessIfFound(whole, '', 'both') };
  const given =
    named?.get('pattern') ??
    named?.get('regex') ??
    positional.find((value) => ofKind(value, 'regex').length > 0 || V.keyOf(value)?.startsWith('^'));
  const { pattern, flags = '' } = patternOf(given) ?? {};
  if (!given) return shapes.TEXT;
  return { cleared: pattern === undefined ? HARMLESS : harmlessIfFound(pattern, flags, 'none') };
}

/** Options such as `{ pattern, format }`, which are JSON Schema keywords. */
function keywordShape(machine: Machine, options: Value): Shape {
  const shape = shapes.shapeOfSchema(machine, options);
  return shape.fields ? shapes.ANYTHING : shape;
}

/** The schema and the data of `schema.parse(data)`, `parse(schema, data)` or `Model.parse(data)`. */
function parseOperands({ machine, subject, others: [data] }: Use): [Value, Checks] | undefined {
  const isSchema = subject.objects.some(({ kind }) => kind === 'schema' || kind === 'class' || kind === 'instance');
  return data && isSchema ? shapes.fitted(machine, data, shapes.shapeOfSchema(machine, subject)) : undefined;
}

/** A compiled schema that is called as a function tells whether its argument fits. */
export function validate(
  machine: Machine,
  shape: Shape,
  { positional: [data = V.UNKNOWN], ignored }: Invocation,
): Value {
  // One whose answer is not looked at must throw.
  if (ignored) machine.state.assume(shapes.fitted(machine, data, shape)[1]);
  return V.altered(V.UNKNOWN, { ifTrue: shapes.fitted(machine, data, shape)[1] });
}

function refinement({ machine, invocation }: Use): Shape {
  const callback = invocation.positional.find((value) => value.objects.length + value.names.length > 0);
  const judgedBy = /transform|coerce/i.test(invocation.method ?? '') ? 'result' : 'truth';
  return callback ? shapes.shapeAfter(machine, callback, judgedBy, invocation) : shapes.ANYTHING;
}

export const schemaBehaviours = {
  'schema-safe': (use) => demanding(use, () => shapes.SAFE),
  'schema-text': (use) => demanding(use, () => shapes.allShapes([shapes.TEXT, ...validatorsAmong(use)])),
  'schema-escaped': (use) =>
    demanding(use, () => ({ cleared: harmlessWithout((character) => !`<>"'/\`\\`.includes(character)) & ~KIND.code })),
  'schema-address': (use) => demanding(use, () => ({ cleared: HARMLESS & ~ADDRESS })),
  'schema-pattern': (use) => demanding(use, () => patternShape(use)),
  'schema-object'(use) {
    const [record] = ofKind(use.invocation.positional[0], 'record');
    const slots = record ? heap.slotsOf(use.machine, record).filter(([key]) => isKey(key)) : [];
    const fields = () =>
      Object.fromEntries(slots.map(([key, field]) => [key, shapes.shapeOfSchema(use.machine, field)]));
    return demanding(use, () => (record ? shapes.objectShape(fields()) : shapes.allShapes(schemasAmong(use))));
  },
  'schema-list'(use) {
    const [element] = schemasAmong(use);
    const own = ownShape(use);
    return use.isFunction || own ? schema(use.machine, shapes.listShape(element ?? own ?? shapes.ANYTHING)) : undefined;
  },
  'schema-json': ({ machine, invocation }) => schema(machine, shapes.shapeOfSchema(machine, invocation.positional[0])),
  'schema-all': (use) => demanding(use, () => shapes.allShapes(schemasAmong(use))),
  'schema-any'(use) {
    const own = ownShape(use);
    return use.isFunction || own
      ? schema(use.machine, shapes.anyShape([...schemasAmong(use), ...(own ? [own] : [])]))
      : undefined;
  },
  'schema-refine': (use) => demanding(use, () => refinement(use)),
  'schema-map'({ machine, invocation }) {
    const callback = invocation.positional.find((value) => ofKind(value, 'function').length > 0);
    return callback && schema(machine, shapes.shapeAfter(machine, callback, 'result', invocation));
  },
  'schema-field': ({ machine, subject }) =>
    schema(machine, { cleared: 0, fields: { [V.keyOf(subject) ?? '']: shapes.ANYTHING, [FIELD]: shapes.ANYTHING } }),
  'schema-parse'(use) {
    const [data, checks] = parseOperands(use) ?? [];
    use.machine.state.assume(checks);
    return data;
  },
  'schema-result'(use) {
    const [data, checks] = parseOperands(use) ?? [];
    if (!data) return undefined;
    const [passed, failed] = [V.altered(V.UNKNOWN, { ifTrue: checks }), V.altered(V.UNKNOWN, { ifFalse: checks })];
    const slots = Object.entries({ data, value: data, output: data, success: passed, error: failed, issues: failed });
    // Some libraries give the data itself from a method of the same name.
    const result = heap.newCollection(use.machine, 'record', [...slots, ['\0spread', V.tainted(data.taints)]]);
    return V.altered(V.doubted(V.object(result), V.LIKELY), { ifTrue: checks });
  },
} satisfies Behaviours;
