import { outerClassOf } from '../../index/hierarchy.ts';
import type { ClassIR, Field, Method, Span } from '../../ir/nodes.ts';
import {
  type ClassObj,
  type FunctionObj,
  type Instance,
  type Lineage,
  newClass,
  newFunction,
  type Obj,
  ofKind,
  SLOT,
} from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { callFunction, codeOf, invoke } from './calls.ts';
import { constructorOf } from './construction.ts';
import { evaluate } from './expressions.ts';
import { classAt } from './freeze.ts';
import * as heap from './heap.ts';
import { mayReadRequest, withImplementations } from './implementations.ts';
import { classCode, lineageOf, declared } from './lineage.ts';
import type { Machine } from './machine.ts';
import { readMember } from './members.ts';
import { decoratedValue } from './parameters.ts';
import { blankInstance, instanceSummary } from './summaries.ts';
import { typedValue, withType } from './types.ts';
import { readVariable } from './variables.ts';

type Value = V.Value;

export function defineClass(machine: Machine, code: ClassIR): Value {
  const { path, scope } = machine.frame;
  const definition: ClassObj = scope
    ? newClass(machine, { path, key: code.key, name: code.name, scope }, code)
    : classAt(machine, { path, key: code.key, name: code.name });
  if (path === machine.path && code.form !== 'interface')
    machine.defined.push({ definition, checks: machine.state.checks });
  return V.object(definition);
}

export function methodObject(machine: Machine, owner: ClassObj, method: Method, self?: Value): FunctionObj {
  const { key, name } = method.function;
  // The class's digest leaves out its methods' code, so that is fetched, and depended on, only when it is needed.
  const code = owner.scope?.code || owner.path === machine.path ? method.function : undefined;
  return newFunction(machine, { path: owner.path, key, name, scope: owner.scope }, code, owner, self);
}

export function bindMethods(
  machine: Machine,
  owner: ClassObj,
  methods: Method[],
  self: (method: Method) => Value | undefined,
): Value {
  const objects = methods.map((method) => methodObject(machine, owner, method, self(method)));
  const [only] = objects;
  if (only && objects.length === 1) return V.object(only);
  if (!machine.language.semantics.typesAreEnforced) return V.object(objects.at(-1) ?? owner);
  return V.altered(V.UNKNOWN, {
    objects: objects.map((item) => Object.assign(item, { overloaded: true })),
    doubt: V.EXACT,
  });
}

/** With the overloads that later classes add, which take another number of arguments. */
function bindOverloads(
  machine: Machine,
  classes: ClassObj[],
  owner: ClassObj,
  methods: Method[],
  self: (method: Method) => Value,
): Value {
  const own = bindMethods(machine, owner, methods, self);
  if (!machine.language.semantics.implicitMembers) return own;
  const name = methods[0]?.name ?? '';
  const declaring = classes.slice(classes.indexOf(owner) + 1).filter((later) => declared(machine, later, name));
  if (declaring.length === 0) return own;
  const counts = new Set(methods.filter((method) => !method.function.abstract).map(parameterCount));
  const added = declaring.flatMap((later) => {
    const candidates = declared(machine, later, name)?.methods ?? [];
    const others = candidates.filter((method) => !method.function.abstract && !counts.has(parameterCount(method)));
    for (const method of others) counts.add(parameterCount(method));
    return others.map((method) => methodObject(machine, later, method, self(method)));
  });
  if (added.length === 0) return own;
  // A prototype in one part of a class stands for the definition in another.
  const defined = methods.filter((method) => !method.function.abstract || !counts.has(parameterCount(method)));
  const all = [...defined.map((method) => methodObject(machine, owner, method, self(method))), ...added];
  return V.altered(own, { objects: all.map((item) => Object.assign(item, { overloaded: true })) });
}

const parameterCount = (method: Method) => method.function.parameters.length;

function staticField(machine: Machine, owner: ClassObj, field: Field): Value {
  // In place first, in case the initialiser leads back here.
  const cell = { value: V.UNKNOWN };
  owner.slots.set(field.name, cell);
  const value = machine.beside(owner, () =>
    withType(machine, field.value ? evaluate(machine, field.value) : V.UNKNOWN, field.type, field),
  );
  return (cell.value = field.constant && value.objects.length === 0 ? value : V.doubted(value, V.LIKELY));
}

function libraryMember(machine: Machine, names: (string | undefined)[], name: string, at: Span): Value | undefined {
  const known = names.filter((item) => item !== undefined);
  return known.length > 0 ? readMember(machine, V.altered(V.UNKNOWN, { names: known }), name, at) : undefined;
}

export function classMember(machine: Machine, item: ClassObj, name: string, at: Span): Value | undefined {
  const { classes, libraries } = lineageOf(machine, item);
  for (const owner of classes) {
    const { methods = [], field } = declared(machine, owner, name) ?? {};
    const held = owner.slots.get(name)?.value;
    const isFresh =
      machine.hasData && machine.justSet?.value === held && machine.justSet?.unseenCalls === machine.unseenCalls;
    const written = field?.constant || isFresh ? held : heap.readSlot(machine, owner, name);
    if (written) return written;
    const [first] = methods;
    if (field?.static) return staticField(machine, owner, field);
    if (first?.static && first.role === 'getter') return callGetter(machine, owner, first, V.object(item), at);
    if (first?.static) return bindOverloads(machine, classes, owner, methods, () => V.object(item));
    if (first) return V.object(Object.assign(methodObject(machine, owner, first), { unbound: true }));
  }
  return libraryMember(machine, libraries, name, at);
}

const callGetter = (machine: Machine, owner: ClassObj, getter: Method, self: Value, at: Span) =>
  machine.state.maybe(() =>
    callFunction(machine, methodObject(machine, owner, getter, self), { start: at.start, end: at.end, positional: [] }),
  );

function inheritedMember(
  machine: Machine,
  self: Instance,
  classes: ClassObj[],
  name: string,
  at: Span,
): Value | undefined {
  for (const owner of classes) {
    const shared = heap.readSlot(machine, owner, name);
    if (shared) return shared;
    const { methods = [], field } = declared(machine, owner, name) ?? {};
    const getter = methods.find(({ role }) => role === 'getter');
    if (getter) return callGetter(machine, owner, getter, V.object(self), at);
    const plain = methods.filter(({ role }) => role !== 'setter');
    if (plain.length > 0)
      return bindOverloads(machine, classes, owner, plain, (method) => V.object(method.static ? self.class : self));
    if (field?.static && field.value) return staticField(machine, owner, field);
    if (field) {
      // Kept, so that what is later stored in the field's own fields is found again.
      const value = machine.beside(owner, () => typedValue(machine, field.type, at));
      if (field.embedded) for (const part of ofKind(value, 'instance')) part.slots = self.slots;
      if (value.objects.length > 0 && !field.embedded) self.slots.set(name, { value });
      return value;
    }
  }
  return undefined;
}

export function instanceMember(machine: Machine, self: Instance, name: string, at: Span): Value | undefined {
  const { classes, libraries } = lineageOf(machine, self.class);
  // The framework's value replaces the one that the constructor gave.
  const bound =
    self.declared && machine.seesSources && !self.slots.has(name) && !self.slots.has(SLOT.spread)
      ? boundField(machine, classes, name)
      : undefined;
  let own = bound ?? heap.readEntry(machine, self, name);
  const isMethod = () => classes.some((owner) => declared(machine, owner, name)?.methods.length);
  // Untrusted data that fills an object's fields does not replace its methods.
  if (own && !self.slots.has(name) && self.slots.has(SLOT.spread) && isMethod()) own = undefined;
  if (own?.taints.length && self.slots.has(SLOT.spread) && machine.language.semantics.typesAreEnforced) {
    const [data, holder] = [own, classes.find((owner) => declared(machine, owner, name)?.field)];
    if (holder)
      own = machine.beside(holder, () => withType(machine, data, declared(machine, holder, name)?.field?.type, at));
  }
  if (!own && self.blank && !isMethod()) {
    self.blank = false;
    self.frozen = { ...instanceSummary(machine, self.class), ...self.frozen };
    own = heap.readEntry(machine, self, name);
  }
  if (own && (own.objects.length + own.names.length + own.taints.length > 0 || heap.isCurrent(machine, self)))
    return own;
  let member = inheritedMember(machine, self, classes, name, at);
  if (self.declared && machine.observations && (machine.hasData || mayReadRequest(machine, self.class)))
    member = withImplementations(machine, self, member, name, at);
  if (own) return member ? V.join(own, member) : own;
  return (
    member ??
    libraryMember(
      machine,
      libraries.map((base) => machine.library.resultName(base)),
      name,
      at,
    )
  );
}

/** `undefined` when the object has no such indexer. */
export function callIndexer(
  machine: Machine,
  item: Obj,
  name: '[]' | '[]=',
  positional: Value[],
  { start, end }: Span,
): Value | undefined {
  if (item.kind !== 'instance' || !machine.language.semantics.implicitMembers) return undefined;
  if (!lineageOf(machine, item.class).classes.some((owner) => declared(machine, owner, name))) {
    // A record is taken apart in the order of its constructor's parameters.
    const position = name === '[]' ? V.likelyConstant(positional[0]) : undefined;
    const maker = typeof position === 'number' ? constructorOf(machine, item.class) : undefined;
    const field = maker && codeOf(machine, maker)?.parameters[Number(position)]?.name;
    const declaredAs =
      field &&
      [field, field.charAt(0).toUpperCase() + field.slice(1)].find((each) => declared(machine, item.class, each));
    return declaredAs ? instanceMember(machine, item, declaredAs, { start, end }) : undefined;
  }
  return invoke(machine, readMember(machine, V.object(item), name, { start, end }), { start, end, positional });
}

/** A field that a framework fills from the request before it calls a method. */
function boundField(machine: Machine, classes: ClassObj[], name: string): Value | undefined {
  const owner = classes.find((item) => declared(machine, item, name));
  const field = owner && declared(machine, owner, name)?.field;
  return owner && field?.decorators && machine.beside(owner, () => decoratedValue(machine, owner.key, field));
}

const TASK_METHODS = ['run', 'call', 'apply', 'accept', 'get', 'test'];

/** An object of a class that implements a function's interface, as that function. Any other value as it is. */
export function taskIn(machine: Machine, value: Value, at: Span): Value {
  const [self] = ofKind(value, 'instance');
  const code = self && classCode(machine, self.class);
  if (!self || !code || code.bases.length + (code.interfaces?.length ?? 0) === 0) return value;
  const name = TASK_METHODS.find((candidate) => declared(machine, self.class, candidate)?.methods.length);
  return name === undefined ? value : readMember(machine, value, name, at);
}

/** Tells whether the class has a setter of that name. */
export function runSetter(machine: Machine, self: Instance, name: string, value: Value, at: Span): boolean {
  if (!heap.carriesData(machine, value)) return false;
  for (const owner of lineageOf(machine, self.class).classes) {
    const setter = declared(machine, owner, name)?.methods.find(({ role }) => role === 'setter');
    if (!setter) continue;
    callFunction(machine, methodObject(machine, owner, setter, V.object(self)), {
      start: at.start,
      end: at.end,
      positional: [value],
    });
    return true;
  }
  return false;
}

export function receiverHere(machine: Machine, at: Span): Value {
  let { scope } = machine.frame;
  while (scope && !scope.code?.receiver) scope = scope.parent;
  return readVariable(machine, scope?.code?.receiver ?? 'this', at);
}

/** The object or class whose member a bare name is, in a language that lets methods leave that out. */
export function implicitOwner(machine: Machine, name: string, at: Span): Value | undefined {
  const { library, program, frame } = machine;
  if (!frame.owner || frame.owner.nonMembers?.has(name)) return undefined;
  for (let owner: ClassObj | undefined = frame.owner; owner;) {
    const { classes, libraries } = lineageOf(machine, owner);
    const holder = classes.find((item) => declared(machine, item, name));
    const { field, methods = [] } = (holder && declared(machine, holder, name)) ?? {};
    // A constructor may have its class's name.
    const member = field ?? methods.find(({ role }) => role !== 'constructor');
    if (holder && member?.static) return V.object(field ? holder : owner);
    if (
      member ??
      libraries.some((base) => library.knows(library.memberName(library.resultName(base) ?? '', name) ?? ''))
    ) {
      const self = owner === frame.owner ? receiverHere(machine, at) : V.UNKNOWN;
      return self.objects.length > 0 ? self : blankInstance(owner);
    }
    const { path, key }: ClassObj = owner;
    const outer = outerClassOf(program, { path, key });
    owner = outer && classAt(machine, outer);
  }
  (frame.owner.nonMembers ??= new Set()).add(name);
  return undefined;
}

/** The classes that come after the running method's own, for the object that it runs on. */
export function afterOwner(machine: Machine, self: Value): Lineage {
  const { owner } = machine.frame;
  if (!owner) return { classes: [], libraries: [] };
  const actual = lineageOf(machine, ofKind(self, 'instance')[0]?.class ?? owner);
  const { classes, libraries } = actual.classes.includes(owner) ? actual : lineageOf(machine, owner);
  return { classes: classes.slice(classes.indexOf(owner) + 1), libraries };
}

export function superMember(machine: Machine, name: string, at: Span): Value {
  const self = receiverHere(machine, at);
  const { classes, libraries } = afterOwner(machine, self);
  const [instance] = ofKind(self, 'instance');
  const member = instance
    ? inheritedMember(machine, instance, classes, name, at)
    : classes[0] && classMember(machine, classes[0], name, at);
  return (
    member ??
    libraryMember(
      machine,
      libraries.map((base) => machine.library.resultName(base)),
      name,
      at,
    ) ??
    V.UNKNOWN
  );
}
