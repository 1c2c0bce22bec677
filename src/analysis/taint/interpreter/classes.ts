import { ancestryOf, classesWith, linearised, outerClassOf, subtypesOf } from '../../index/hierarchy.ts';
import type { ClassIR, Field, Method, Span } from '../../ir/nodes.ts';
import {
  type ClassObj,
  type FunctionObj,
  type Instance,
  type Invocation,
  newClass,
  newFunction,
  newInstance,
  type Obj,
  ofKind,
  OLD,
  SLOT,
} from '../domain/objects.ts';
import { withShape } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { argumentsOf, callFunction, codeOf, invoke, isAbstract, reasonToFollow, redirected } from './calls.ts';
import { evaluate } from './expressions.ts';
import { classAt } from './freeze.ts';
import { decoratedValue } from './handlers.ts';
import * as heap from './heap.ts';
import { callLibrary } from './library-calls.ts';
import type { Machine } from './machine.ts';
import { readMember } from './members.ts';
import { fitting } from './overloads.ts';
import { fitted, shapeOfClass } from './shapes.ts';
import { blankInstance, instanceSummary } from './summaries.ts';
import { typedValue, withType } from './types.ts';
import { readVariable } from './variables.ts';

type Value = V.Value;

const MOST_DEPTH = 24;
const MOST_IMPLEMENTATIONS = 6;

export const classCode = (machine: Machine, item: ClassObj): ClassIR | undefined =>
  (item.code ??= machine.program.classAt(item.path, item.key));

export function defineClass(machine: Machine, code: ClassIR): Value {
  const { path, scope } = machine.frame;
  const definition: ClassObj = scope
    ? newClass(machine, { path, key: code.key, name: code.name, scope }, code)
    : classAt(machine, { path, key: code.key, name: code.name });
  if (path === machine.path && code.form !== 'interface')
    machine.defined.push({ definition, checks: machine.state.checks });
  return V.object(definition);
}

interface Lineage {
  classes: ClassObj[];
  libraries: string[];
}

const lineages = new WeakMap<ClassObj, Lineage>();

function evaluatedLineage(machine: Machine, item: ClassObj): Lineage {
  const written = classCode(machine, item)?.bases ?? [];
  // `Base[T]` is `Base`.
  const bases = machine.beside(item, () =>
    written.map((base) => evaluate(machine, base.kind === 'index' ? base.object : base)),
  );
  const inherited = bases.flatMap((base) => ofKind(base, 'class')).map((base) => lineageOf(machine, base));
  const libraries = [...bases.flatMap(({ names }) => names), ...inherited.flatMap((lineage) => lineage.libraries)];
  return {
    classes: linearised(
      item,
      inherited.map(({ classes }) => classes),
      (ancestor) => ancestor,
    ),
    libraries: [...new Set(libraries)],
  };
}

/** A class's `Ancestry`, with the classes as objects. */
export function lineageOf(machine: Machine, item: ClassObj): Lineage {
  let lineage = lineages.get(item);
  if (lineage) return lineage;
  lineages.set(item, { classes: [item], libraries: [] });
  const ancestry = item.scope ? undefined : ancestryOf(machine.program, item);
  lineage = ancestry
    ? {
        classes: [item, ...ancestry.classes.slice(1).map((ancestor) => classAt(machine, ancestor))],
        libraries: ancestry.libraries.flatMap((name) => machine.library.dotted(name) ?? []),
      }
    : evaluatedLineage(machine, item);
  lineages.set(item, lineage);
  return lineage;
}

const tables = new WeakMap<ClassIR, Map<string, { methods: Method[]; field?: Field }>>();

function declared(machine: Machine, item: ClassObj, name: string) {
  const code = classCode(machine, item);
  let table = code && tables.get(code);
  if (code && !table) {
    tables.set(code, (table = new Map()));
    for (const field of code.fields) table.set(field.name, { methods: [], field });
    for (const method of code.methods)
      table.set(method.name, { methods: [...(table.get(method.name)?.methods ?? []), method] });
  }
  return table?.get(name);
}

export function methodObject(machine: Machine, owner: ClassObj, method: Method, self?: Value): FunctionObj {
  const { key, name } = method.function;
  // The class's digest leaves out its methods' code, so that is fetched, and depended on, only when it is needed.
  const code = owner.scope?.code || owner.path === machine.path ? method.function : undefined;
  return newFunction(machine, { path: owner.path, key, name, scope: owner.scope }, code, owner, self);
}

function bindMethods(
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
  const counts = new Set(methods.filter((method) => !method.function.abstract).map(parameterCount));
  const added = classes.slice(classes.indexOf(owner) + 1).flatMap((later) => {
    const candidates = declared(machine, later, methods[0]?.name ?? '')?.methods ?? [];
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
    const written = field?.constant ? owner.slots.get(name)?.value : heap.readSlot(machine, owner, name);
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

/** The classes that could stand behind a declared interface or base class. */
function implementationsOf(machine: Machine, item: ClassObj, depth = 0): ClassObj[] {
  if (item.scope || !item.name || depth > 2) return [];
  const direct = subtypesOf(machine.program, item).map(({ path, key, name }) => classAt(machine, { path, key, name }));
  return direct
    .slice(0, MOST_IMPLEMENTATIONS)
    .flatMap((heir) => [heir, ...implementationsOf(machine, heir, depth + 1)]);
}

/** The classes that define one method of an interface, and have all its others. */
function lookalikesOf(machine: Machine, item: ClassObj, name: string): ClassObj[] {
  const wanted = lineageOf(machine, item).classes.flatMap((owner) => classCode(machine, owner)?.methods ?? []);
  const has = (heir: ClassObj, method: Method) =>
    lineageOf(machine, heir).classes.some((owner) => declared(machine, owner, method.name));
  return classesWith(machine.program, machine.language, name)
    .map((heir) => classAt(machine, heir))
    .filter((heir) => wanted.every((method) => has(heir, method)));
}

function implementedMember(machine: Machine, self: Instance, name: string, at: Span): Value | undefined {
  const { structuralInterfaces } = machine.language.semantics;
  let heirs = structuralInterfaces ? lookalikesOf(machine, self.class, name) : implementationsOf(machine, self.class);
  // A framework may put the object together from the implementations of each interface that it extends.
  const holder =
    heirs.length === 0 && lineageOf(machine, self.class).classes.find((owner) => declared(machine, owner, name));
  if (holder && !structuralInterfaces) heirs = implementationsOf(machine, holder);
  const members = heirs
    .filter((heir) => classCode(machine, heir)?.form === 'class' && declared(machine, heir, name))
    .slice(0, MOST_IMPLEMENTATIONS)
    // It shares the slots, so that what one method stores, the next one finds.
    .map((heir) =>
      instanceMember(machine, { ...self, class: heir, declared: false, blank: true, frozen: undefined }, name, at),
    );
  return V.joinAll(members);
}

function isUnimplemented(machine: Machine, self: Instance, member: Value | undefined): boolean {
  const methods = ofKind(member, 'function');
  const isInterface = classCode(machine, self.class)?.form === 'interface';
  if (methods.length === 0) return isInterface && (member === undefined || member === V.UNKNOWN);
  return methods.every((method) => {
    const code = codeOf(machine, method);
    return isInterface || (code !== undefined && isAbstract(code));
  });
}

export function instanceMember(machine: Machine, self: Instance, name: string, at: Span): Value | undefined {
  const { classes, libraries } = lineageOf(machine, self.class);
  let own = heap.readEntry(machine, self, name);
  const isMethod = () => classes.some((owner) => declared(machine, owner, name)?.methods.length);
  // Untrusted data that fills an object's fields does not replace its methods.
  if (own && !self.slots.has(name) && self.slots.has(SLOT.spread) && isMethod()) own = undefined;
  if (own?.taints.length && self.slots.has(SLOT.spread) && machine.language.semantics.typesAreEnforced) {
    const [data, holder] = [own, classes.find((owner) => declared(machine, owner, name)?.field)];
    if (holder)
      own = machine.beside(holder, () => withType(machine, data, declared(machine, holder, name)?.field?.type, at));
  }
  if (!own && self.declared && machine.seesSources) own = boundField(machine, classes, name);
  if (!own && self.blank && !isMethod()) {
    self.blank = false;
    self.frozen = { ...instanceSummary(machine, self.class), ...self.frozen };
    own = heap.readEntry(machine, self, name);
  }
  if (own && (own.objects.length + own.names.length + own.taints.length > 0 || heap.isCurrent(machine, self)))
    return own;
  let member = inheritedMember(machine, self, classes, name, at);
  if (self.declared && machine.hasData && machine.observations && isUnimplemented(machine, self, member))
    member = implementedMember(machine, self, name, at) ?? member;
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

function receiverHere(machine: Machine, at: Span): Value {
  let { scope } = machine.frame;
  while (scope && !scope.code?.receiver) scope = scope.parent;
  return readVariable(machine, scope?.code?.receiver ?? 'this', at);
}

/** The object or class whose member a bare name is, in a language that lets methods leave that out. */
export function implicitOwner(machine: Machine, name: string, at: Span): Value | undefined {
  const { library, program, frame } = machine;
  for (let { owner } = frame; owner;) {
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
  return undefined;
}

/** The classes that come after the running method's own, for the object that it runs on. */
function afterOwner(machine: Machine, self: Value): Lineage {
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

export function construct(machine: Machine, item: ClassObj, given: Invocation): Value {
  const invocation = Object.assign(redirected(given, undefined, given.positional), { construct: false, ignored: true });
  // Looking a member up by an untrusted value gives one of the members.
  if (classCode(machine, item)?.form === 'enum') return V.doubted(V.object(newInstance(OLD, item)), V.LIKELY);
  // The zero value of an interface is there to be given one of its implementations.
  if (classCode(machine, item)?.form === 'interface') return invocation.positional[0] ?? blankInstance(item);
  if (classCode(machine, item)?.underlying) return boxed(machine, item, given);
  if (!reasonToFollow(machine, item, invocation, true) || machine.frame.depth > MOST_DEPTH) {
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
  callFunction(machine, target, invocation, true);
  return V.object(self);
}
