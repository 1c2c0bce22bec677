import type { Span } from '../../ir/nodes.ts';
import { HARMLESS, type Mask, maskOf } from '../domain/kinds.ts';
import { type Collection, type Invocation, isCollection, type Obj, ofKind, SLOT } from '../domain/objects.ts';
import { check, decoded, NO_CHECKS, partOf, type Taint } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { perform } from '../behaviours/perform.ts';
import { invoke } from './calls.ts';
import { callIndexer, classMember, instanceMember, runSetter } from './classes.ts';
import {
  carriesData,
  elementOf,
  isCurrent,
  newCollection,
  readEntry,
  readSlot,
  writeEntry,
  writeSlot,
} from './heap.ts';
import { lengthOf } from './lengths.ts';
import { declared } from './lineage.ts';
import type { Machine } from './machine.ts';
import { checkWrite } from './sinks.ts';
import { libraryValue } from './sources.ts';
import { isHarmlessPrimitive } from './types.ts';
import { anyDefinitionIn, importValue, writeExport } from './variables.ts';

type Value = V.Value;

function functionMember(machine: Machine, item: Obj, name: string): Value | undefined {
  const own = readSlot(machine, item, name);
  // Its type is an interface of one method, whatever that is called.
  if (!own && machine.language.semantics.typesAreEnforced) return V.object(item);
  if (own || name !== 'prototype') return own;
  const value = V.object(newCollection(machine, 'record'));
  item.slots.set(name, { value });
  return value;
}

function recordMember(machine: Machine, item: Collection, name: string, at: Span): Value | undefined {
  const own = readEntry(machine, item, name);
  const getters = ofKind(own, 'function').filter(({ getter }) => getter);
  if (own && getters.length > 0) return invoke(machine, own, { ...at, receiver: V.object(item), positional: [] });
  return own ?? (item.prototype && readMember(machine, item.prototype, name, at));
}

function objectMember(machine: Machine, item: Obj, name: string, at: Span): Value | undefined {
  const { membersAreKeys } = machine.language.semantics;
  switch (item.kind) {
    case 'module':
      return importValue(machine, item.module, name, at);
    case 'instance':
      return instanceMember(machine, item, name, at);
    case 'class':
      return classMember(machine, item, name, at);
    case 'function':
      return functionMember(machine, item, name);
    case 'native':
      return machine.language.semantics.typesAreEnforced ? V.object(item) : readSlot(machine, item, `.${name}`);
    case 'record':
      // Where a literal is a mapping, attributes can still be set on a plain object, and are kept apart from keys.
      return membersAreKeys ? recordMember(machine, item, name, at) : readSlot(machine, item, `.${name}`);
    case 'list':
      return membersAreKeys && name === 'length' ? readSlot(machine, item, SLOT.size) : undefined;
    default:
      return readSlot(machine, item, `.${name}`);
  }
}

function taintMember(machine: Machine, taint: Taint, name: string, cleared: Mask): Taint {
  const part = partOf(taint, name, taint.form === 'container' ? 0 : maskOf(machine.library.vouchers.get(name), 0));
  const isSize = name === 'length' && taint.form !== 'container';
  return isSize || cleared ? { ...part, cleared: part.cleared | (isSize ? HARMLESS : cleared) } : part;
}

/** Properties of values that have no object are kept by the value's name. */
const propertyKeys = ({ names, taints }: Value, name: string): string[] =>
  (names.length > 0 ? names : taints.map(({ id }) => id)).map((owner) => `${owner}\0${name}`);

function opaqueMember(machine: Machine, value: Value, name: string, at: Span): Value {
  let result = V.UNKNOWN;
  for (const owner of value.names) {
    const member = libraryValue(machine, machine.library.memberName(owner, name), at);
    result = result === V.UNKNOWN ? member : V.join(result, member);
  }
  if (value.taints.length === 0 || result.taints.length > 0) return result;
  const entries = machine.library.entries(result.names, name);
  const sanitizers = entries.flatMap(({ readSanitizers }) => readSanitizers);
  const cleared = sanitizers.reduce((mask, { kinds }) => mask | maskOf(kinds), 0);
  const taints = value.taints.map((taint) => taintMember(machine, taint, name, cleared));
  const decodes = entries.some(({ decodesOnRead }) => decodesOnRead);
  return V.settled(V.altered(result, { taints: decodes ? taints.map(decoded) : taints }), machine.state.checks);
}

function actingMember(machine: Machine, subject: Value, name: string, { start, end }: Span): Value | undefined {
  const behaviour = machine.library.properties.get(name);
  const isMeant = (item: Obj) => isCollection(item) && !readSlot(machine, item, `.${name}`);
  if (!behaviour || !(behaviour === 'identity' ? subject.ifTrue : subject.objects.some(isMeant))) return undefined;
  return perform(machine, { behaviour, isFunction: false }, { start, end, receiver: subject, positional: [] });
}

/** A number in an object that untrusted data has filled: its declared type says more than the data does. */
function isTypedField(machine: Machine, { objects, names }: Value, name: string): boolean {
  const [item] = objects;
  if (item?.kind !== 'instance' || objects.length + names.length > 1 || !item.slots.has(SLOT.spread)) return false;
  const type = declared(machine, item.class, name)?.field?.type;
  return machine.language.semantics.typesAreEnforced && type !== undefined && isHarmlessPrimitive(type);
}

export function readMember(machine: Machine, value: Value, name: string, at: Span): Value {
  const acted = machine.library.properties.size > 0 && actingMember(machine, value, name, at);
  if (acted) return acted;
  const length = machine.hasData && (name === 'length' || name === 'Length') && lengthOf(machine, value, at);
  if (length) return length;
  const isOpaque = value.names.length > 0 || value.taints.length > 0;
  if (isOpaque && machine.properties.size > 0) {
    const written = V.joinAll(propertyKeys(value, name).map((key) => machine.properties.get(key)?.value));
    if (written) return V.settled(written, machine.state.checks);
  }
  let result = isOpaque && !isTypedField(machine, value, name) ? opaqueMember(machine, value, name, at) : undefined;
  for (const item of value.objects) {
    const member = objectMember(machine, item, name, at) ?? V.UNKNOWN;
    result = result ? V.join(result, member) : member;
  }
  // `a?.b` is not always `b`.
  return V.doubted(
    result ?? V.UNKNOWN,
    value.constants.length > 0 ? V.OPEN : value.doubt === V.EXACT ? V.EXACT : V.LIKELY,
  );
}

/** `value[key]`, and what `get` gives. */
export function readIndex(machine: Machine, value: Value, key: Value, at: Span): Value {
  const name = V.keyOf(key);
  const isMember = name !== undefined && machine.language.semantics.membersAreKeys && !/^-?\d+$/.test(name);
  if (isMember && !value.objects.some(({ kind }) => kind === 'map')) return readMember(machine, value, name, at);
  return readKey(machine, value, key, at);
}

export function readKey(machine: Machine, value: Value, key: Value, at: Span): Value {
  const name = V.keyOf(key);
  if (value.names.some((type) => machine.library.typeWrappers.has(type)))
    return ofKind(key, 'list').length > 0 ? elementOf(machine, key) : key;
  const text = V.likelyConstant(value);
  if (typeof text === 'string' && V.isExactConstant(value) && typeof V.likelyConstant(key) === 'number') {
    return V.constant(text.at(Number(name)));
  }
  const parts = value.objects.map((item) => {
    // `Repository[User]`, `decode[Order]`
    if (item.kind === 'class' || (item.kind === 'function' && machine.language.semantics.typesAreEnforced))
      return V.object(item);
    if (item.kind === 'module' && name === undefined) return anyDefinitionIn(machine, item.module, at);
    return callIndexer(machine, item, '[]', [key], at) ?? readEntry(machine, item, name) ?? V.UNKNOWN;
  });
  if (value.names.length > 0 || value.taints.length > 0) {
    const written = name === undefined ? [] : propertyKeys(value, name).map((id) => machine.properties.get(id)?.value);
    const names = value.names.flatMap((owner) => machine.library.canonical(`${owner}[]`) ?? []);
    const taints = value.taints.map((taint) => partOf(taint, name));
    const source = names.map((item) => libraryValue(machine, item, at, name)).find((item) => item.taints.length > 0);
    parts.push(
      V.settled(V.joinAll(written) ?? source ?? V.altered(V.UNKNOWN, { names, taints }), machine.state.checks),
    );
  }
  const found = V.doubted(V.joinAll(parts) ?? V.UNKNOWN, name === undefined ? V.OPEN : value.doubt);
  // Finding something under an untrusted key shows that the key is one of the table's.
  const isTable = key.taints.length > 0 && value.objects.some(isCollection) && !carriesData(machine, value);
  return isTable ? V.altered(found, { ifTrue: check(key.taints, HARMLESS) }) : found;
}

function writeProperty(machine: Machine, owner: Value, name: string, value: Value, at: Span): void {
  const isWorthKeeping =
    owner.taints.length > 0 || value.taints.length > 0 || value.objects.length > 0 || value.names.length > 0;
  for (const key of propertyKeys(owner, name)) {
    let cell = machine.properties.get(key);
    if (!cell) {
      const before = opaqueMember(machine, owner, name, at);
      if (!isWorthKeeping && before.taints.length === 0) continue;
      machine.properties.set(key, (cell = { value: undefined }));
    }
    // The branch that does not write it keeps what it was, without what has been checked on this one.
    const { checks } = machine.state;
    machine.state.checks = NO_CHECKS;
    cell.value ??= opaqueMember(machine, owner, name, at);
    machine.state.checks = checks;
    machine.state.write(cell, V.doubted(value, V.LIKELY));
  }
}

export function writeMember(
  machine: Machine,
  owner: Value,
  name: string,
  value: Value,
  at: Span,
  assignTo?: Invocation['assignTo'],
): void {
  checkWrite(machine, owner, name, value, at, undefined, assignTo);
  writeProperty(machine, owner, name, value, at);
  const { membersAreKeys } = machine.language.semantics;
  for (const item of owner.objects) {
    if (item.kind === 'module') writeExport(machine, item.module, name, value);
    else if (item.kind === 'instance' && runSetter(machine, item, name, value, at)) continue;
    else if (item.kind === 'list' && name === 'length') item.epoch = -1;
    else {
      if (item.kind === 'class' && carriesData(machine, value)) machine.share(item.path, item.name);
      if (item.kind === 'class' && V.isExactConstant(value))
        machine.justSet = { value, unseenCalls: machine.unseenCalls };
      const isKeyed = item.kind === 'record' ? membersAreKeys : ['instance', 'class', 'function'].includes(item.kind);
      writeEntry(machine, item, V.constant(isKeyed ? name : `.${name}`), value, owner.objects.length === 1);
    }
  }
}

export function writeIndex(machine: Machine, owner: Value, key: Value, value: Value, at: Span): void {
  const name = V.keyOf(key);
  if (owner.names.length > 0) checkWrite(machine, owner, name, value, at, key);
  if (name !== undefined) writeProperty(machine, owner, name, value, at);
  for (const item of owner.objects) {
    if (!callIndexer(machine, item, '[]=', [key, value], at))
      writeEntry(machine, item, key, value, owner.objects.length === 1);
  }
}

export function removeEntry(machine: Machine, owner: Value, key: Value): void {
  const [item] = owner.objects;
  const name = V.keyOf(key);
  for (const map of owner.objects) if (map.slots.has(SLOT.lastKey)) writeSlot(machine, map, SLOT.lastKey, undefined);
  if (item && owner.objects.length === 1 && name !== undefined) {
    writeSlot(machine, item, name, item.kind === 'instance' || !isCurrent(machine, item) ? V.UNDEFINED : undefined);
  }
}
