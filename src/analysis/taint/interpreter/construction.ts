import {
  type ClassObj,
  type FunctionObj,
  type Instance,
  type Invocation,
  newInstance,
  ofKind,
  OLD,
  SLOT,
} from '../domain/objects.ts';
import { withShape } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { argumentsOf, callFunction, codeOf, redirected } from './calls.ts';
import { bindMethods, receiverHere, afterOwner } from './classes.ts';
import { evaluate } from './expressions.ts';
import { reasonToFollow } from './following.ts';
import { follow } from './frames.ts';
import * as heap from './heap.ts';
import { callLibrary } from './library-calls.ts';
import { classCode, lineageOf } from './lineage.ts';
import type { Machine } from './machine.ts';
import { fitting } from './overloads.ts';
import { fitted, shapeOfClass } from './shapes.ts';
import { blankInstance } from './summaries.ts';
import { withType } from './types.ts';

type Value = V.Value;

const MOST_DEPTH = 24;

function constructorsIn(machine: Machine, classes: ClassObj[], self?: Value): FunctionObj[] {
  for (const owner of classes) {
    const methods = classCode(machine, owner)?.methods.filter(({ role }) => role === 'constructor') ?? [];
    if (methods.length > 0)
      return ofKind(
        bindMethods(machine, owner, methods, () => self),
        'function',
      );
  }
  return [];
}

export const constructorOf = (machine: Machine, item: ClassObj): FunctionObj | undefined =>
  constructorsIn(machine, lineageOf(machine, item).classes)[0];

export function callSuper(machine: Machine, invocation: Invocation): Value {
  const self = receiverHere(machine, invocation);
  const { classes, libraries } = afterOwner(machine, self);
  const [target] = fitting(machine, constructorsIn(machine, classes, self), invocation);
  return target ? callFunction(machine, target, invocation, true) : callLibrary(machine, libraries, invocation);
}

export function initialiseFields(machine: Machine, self: Instance): void {
  for (const owner of lineageOf(machine, self.class).classes.toReversed()) {
    const fields = classCode(machine, owner)?.fields.filter((field) => field.value && !field.static) ?? [];
    const scope = { cells: new Map([['this', { value: V.object(self) }]]), parent: owner.scope, code: undefined };
    machine.beside({ path: owner.path, scope, owner }, () => {
      for (const field of fields) {
        if (field.value)
          self.slots.set(field.name, { value: withType(machine, evaluate(machine, field.value), field.type, field) });
      }
    });
  }
}

/** For a class without a constructor: a record, a data class, a struct. */
function fillFields(machine: Machine, self: Instance, invocation: Invocation): Value {
  const { classes, libraries } = lineageOf(machine, self.class);
  const isChecked = libraries.some((base) => machine.library.dataTypes.has(base));
  const shape = isChecked && machine.hasData ? shapeOfClass(machine, self.class, true) : undefined;
  const store = (name: string, value: Value) => {
    const own = name === SLOT.spread ? shape : shape?.fields?.[name];
    self.slots.set(name, {
      value: own ? V.altered(value, { taints: value.taints.map((taint) => withShape(taint, own)) }) : value,
    });
  };
  const ownFields = classCode(machine, self.class)?.fields ?? [];
  const embedded = ownFields.filter((field) => field.embedded);
  const fields =
    embedded.length > 0
      ? ownFields
      : classes.toReversed().flatMap((owner) => classCode(machine, owner)?.fields.filter((field) => field.type) ?? []);
  for (const [position, value] of invocation.positional.entries())
    if (fields[position]) store(fields[position].name, value);
  for (const [name, value] of invocation.named ?? []) store(name, value);
  // The fields of an embedded struct are also those of the struct around it.
  for (const part of embedded.flatMap(({ name }) => ofKind(self.slots.get(name)?.value, 'instance'))) {
    for (const [name, cell] of part.slots)
      if (!ownFields.some((field) => field.name === name)) self.slots.set(name, cell);
  }
  const data = shape && (invocation.named?.get('data') ?? invocation.positional[0]);
  for (const name of data && fields.length === 0 ? machine.library.checkedMembers : []) {
    self.slots.set(name, { value: shape && data && fitted(machine, data, shape)[0] });
  }
  // A library's base class may keep its arguments, as an error keeps its message.
  const inherited =
    libraries.length > 0 ? callLibrary(machine, libraries, { ...invocation, receiver: undefined }) : V.UNKNOWN;
  return inherited.taints.length > 0 ? V.altered(V.object(self), { taints: inherited.taints }) : V.object(self);
}

/** A value of a type that only adds methods is the value itself, with an empty object that has those. */
function boxed(machine: Machine, item: ClassObj, invocation: Invocation): Value {
  const { positional, named, construct: isLiteral } = invocation;
  const { underlying } = classCode(machine, item) ?? {};
  const isList = isLiteral && underlying?.primitive === 'list';
  const given = isList ? heap.newList(machine, { known: positional, rest: undefined }) : positional[0];
  const value = machine.beside(item, () => withType(machine, given ?? V.UNKNOWN, underlying, invocation));
  const slots = new Map([...(named ?? [])].map(([name, field]) => [name, { value: field }]));
  const hasMethods = lineageOf(machine, item).classes.some((part) => classCode(machine, part)?.methods.length);
  if (!hasMethods && !named) return value;
  return V.altered(value, {
    names: [],
    objects: [...value.objects, { kind: 'instance', slots, epoch: -1, class: item }],
  });
}

export const isBoxed = (machine: Machine, value: Value | undefined): boolean =>
  machine.language.semantics.structuralInterfaces === true &&
  ofKind(value, 'instance').some((item) =>
    lineageOf(machine, item.class).classes.some((part) => classCode(machine, part)?.underlying),
  );

/** A small object that an entry point makes of constants beside untrusted data. Its fields may decide a branch. */
function isPlainValue(machine: Machine, item: ClassObj, { positional }: Invocation): boolean {
  if (!machine.hasData || machine.frame.depth > 2 || positional.length === 0 || !positional.every(V.isExactConstant))
    return false;
  const { bases, fields } = classCode(machine, item) ?? {};
  return bases?.length === 0 && fields?.length === positional.length;
}

export function construct(machine: Machine, item: ClassObj, given: Invocation): Value {
  const invocation = Object.assign(redirected(given, undefined, given.positional), { construct: false, ignored: true });
  // Looking a member up by an untrusted value gives one of the members.
  if (classCode(machine, item)?.form === 'enum') return V.doubted(V.object(newInstance(OLD, item)), V.LIKELY);
  // The zero value of an interface is there to be given one of its implementations.
  if (classCode(machine, item)?.form === 'interface') return invocation.positional[0] ?? blankInstance(item);
  if (classCode(machine, item)?.underlying) return boxed(machine, item, given);
  const isFollowed = reasonToFollow(machine, item, invocation, true) !== undefined;
  if (!(isFollowed || isPlainValue(machine, item, invocation)) || machine.frame.depth > MOST_DEPTH) {
    machine.unseenCalls++;
    for (const argument of argumentsOf(invocation)) heap.letEscape(argument);
    return V.object(newInstance(OLD, item, true));
  }
  const self = newInstance(machine, item);
  initialiseFields(machine, self);
  const [target] = fitting(
    machine,
    constructorsIn(machine, lineageOf(machine, item).classes, V.object(self)),
    invocation,
  );
  if (!target) return fillFields(machine, self, invocation);
  const code = isFollowed ? undefined : codeOf(machine, target);
  if (code)
    follow(machine, target, code, redirected(invocation, V.object(self), invocation.positional), { reason: 'detour' });
  else callFunction(machine, target, invocation, true);
  return V.object(self);
}
