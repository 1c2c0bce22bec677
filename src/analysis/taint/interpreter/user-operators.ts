/** Operators that a program defines itself: on its classes, between its types, and on delegates and events. */
import type { Binary, Span, TypeRef } from '../../ir/nodes.ts';
import { type ClassObj, isCallable, type Obj, ofKind } from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { invoke } from './calls.ts';
import { classMember } from './classes.ts';
import { evaluate } from './expressions.ts';
import { carriesData, readSlot } from './heap.ts';
import { declared } from './lineage.ts';
import type { Machine } from './machine.ts';

type Value = V.Value;

const SIGNS: Partial<Record<Binary['operator'], string>> = { plus: '+', minus: '-' };

/** The delegates that one was joined from. */
function partsOf(delegate: Value): Value[] {
  const [only, other] = delegate.objects;
  if (only?.kind === 'native' && !other && only.slots.size > 0)
    return [...only.slots.values()].flatMap(({ value }) => value ?? []);
  return delegate.objects.some(isCallable) ? [delegate] : [];
}

function joined(machine: Machine, parts: Value[]): Value {
  if (parts.length < 2) return parts[0] ?? V.constant(null);
  const delegate = machine.native(
    (invocation) => parts.map((part) => invoke(machine, part, invocation)).at(-1) ?? V.UNKNOWN,
  );
  for (const [position, value] of parts.entries()) delegate.objects[0]?.slots.set(String(position), { value });
  return delegate;
}

/** Each mention of a method makes another object. */
const isSameTarget = (a: Obj | undefined, b: Obj | undefined): boolean =>
  a === b ||
  (a?.kind === 'function' &&
    b?.kind === 'function' &&
    a.path === b.path &&
    a.key === b.key &&
    a.scope === b.scope &&
    a.self?.objects[0] === b.self?.objects[0]);

function applyToDelegates(machine: Machine, isAdded: boolean, left: Value, right: Value, { start, end }: Span): Value {
  // An event with accessors is the list of those two.
  const [event] = ofKind(left, 'list');
  const accessor = event && readSlot(machine, event, isAdded ? '0' : '1');
  if (accessor) return (invoke(machine, accessor, { start, end, positional: [right] }), left);
  const parts = partsOf(left);
  if (isAdded) return joined(machine, [...parts, right]);
  const position = parts.findLastIndex(
    ({ objects }) => objects.length + right.objects.length === 2 && isSameTarget(objects[0], right.objects[0]),
  );
  if (position < 0) return V.doubted(left, V.OPEN);
  return V.doubted(joined(machine, parts.toSpliced(position, 1)), left.doubt);
}

function callOperator(machine: Machine, owner: ClassObj, name: string, positional: Value[], { start, end }: Span) {
  const method = classMember(machine, owner, `operator ${name}`, { start, end });
  return method && ofKind(method, 'function').length > 0
    ? invoke(machine, method, { start, end, positional })
    : undefined;
}

export function applyOverloaded(
  machine: Machine,
  operator: Binary['operator'],
  left: Value,
  right: Value,
  at: Span,
): Value | undefined {
  const sign = SIGNS[operator];
  if (!sign) return undefined;
  if (right.objects.some(isCallable)) return applyToDelegates(machine, operator === 'plus', left, right, at);
  const [owner] = ofKind(left, 'instance');
  return owner && callOperator(machine, owner.class, sign, [left, right], at);
}

/** Untrusted data after the conversion that a cast or a declaration calls for: from a text to a class, or back. */
export function converted(machine: Machine, value: Value, type: TypeRef | undefined, at: Span): Value {
  if (!type || !machine.hasData || !machine.language.semantics.overloadsOperators) return value;
  const [source, other] = ofKind(value, 'instance');
  const isMade = value.objects.length === 0 && value.taints.length > 0;
  const [owner] =
    type.primitive === 'text'
      ? [source?.class]
      : isMade && type.name
        ? ofKind(evaluate(machine, type.name), 'class')
        : [];
  const name = type.primitive ? 'string' : owner?.name;
  if (!owner || !name || other || !declared(machine, owner, `operator ${name}`) || !carriesData(machine, value))
    return value;
  return callOperator(machine, owner, name, [value], at) ?? value;
}
