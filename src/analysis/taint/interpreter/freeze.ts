import { freeVariables } from '../../ir/variables.ts';
import type { FrozenDefinition, FrozenObject, FrozenValue } from '../domain/frozen.ts';
import {
  type Cell,
  type ClassObj,
  type FunctionObj,
  newClass,
  newFunction,
  newInstance,
  type Obj,
  OLD,
  type Scope,
  SLOT,
} from '../domain/objects.ts';
import { sourceOf } from '../domain/taints.ts';
import { altered, doubted, LIKELY, OPEN, settled, UNKNOWN, type Value } from '../domain/values.ts';
import type { Machine } from './machine.ts';

const MOST_DEPTH = 5;
/** Of each of the value's own slots, so that one large table does not crowd out the exports after it. */
const MOST_OBJECTS = 40;
const MOST_PLAIN_SLOTS = 24;
const LONGEST_TEXT = 200;

const isEmpty = (frozen: FrozenValue) => Object.keys(frozen).length === 0;

class Freezer {
  private readonly open = new Set<Obj>();
  private left = MOST_OBJECTS;

  constructor(private readonly machine: Machine) {}

  value(given: Value, depth: number): FrozenValue {
    const value = settled(given, this.machine.state.checks);
    const frozen: FrozenValue = {};
    const objects = value.objects.flatMap((item) => this.object(item, depth) ?? []);
    const isLong = value.constants.some((item) => typeof item === 'string' && item.length > LONGEST_TEXT);
    const constants = isLong ? [] : value.constants.filter((item) => item !== undefined);
    const taints = value.taints.filter((taint) => this.machine.isHarmful(taint));
    if (constants.length > 0) frozen.constants = constants;
    if (value.constants.includes(undefined)) frozen.undefined = true;
    if (value.doubt !== OPEN && !isLong && objects.length === value.objects.length) frozen.doubt = value.doubt;
    if (value.names.length > 0) frozen.names = value.names;
    if (objects.length > 0) frozen.objects = objects;
    if (value.text !== undefined || isLong)
      frozen.text = value.text ?? String(value.constants[0]).slice(0, LONGEST_TEXT);
    if (taints.length > 0) {
      frozen.taints = taints.map((taint) => {
        const { site } = sourceOf(taint);
        if (site) this.machine.program.fileAt(site.path);
        return { id: taint.id, site, cleared: taint.cleared, inert: taint.inert, form: taint.form, shape: taint.shape };
      });
    }
    return frozen;
  }

  private object(item: Obj, depth: number): FrozenObject | undefined {
    if (item.kind === 'native') return undefined;
    const isPlainDefinition =
      (item.kind === 'function' || item.kind === 'class') && !item.scope && item.slots.size === 0;
    if (this.open.has(item) || (!isPlainDefinition && (depth >= MOST_DEPTH || this.left-- <= 0))) {
      return item.kind === 'instance' ? { kind: 'instance', class: refTo(item.class), blank: true } : undefined;
    }
    this.open.add(item);
    const frozen = { ...this.head(item, depth), slots: this.slots(item, depth) };
    this.open.delete(item);
    return frozen;
  }

  private head(item: Exclude<Obj, { kind: 'native' }>, depth: number): FrozenObject {
    switch (item.kind) {
      case 'function': {
        const { unbound, undecorated, getter, owner, self } = item;
        const bound = { owner: owner && refTo(owner), self: self && this.value(self, depth + 1) };
        return { kind: 'function', ...this.definition(item, depth), ...bound, unbound, undecorated, getter };
      }
      case 'class':
        return { kind: 'class', ...this.definition(item, depth) };
      case 'instance':
        return {
          kind: 'instance',
          class: this.definition(item.class, depth),
          blank: item.blank,
          declared: item.declared,
        };
      case 'module':
        return { kind: 'module', module: item.module };
      case 'regex':
        return { kind: 'regex', pattern: item.pattern, flags: item.flags };
      case 'schema':
        return { kind: 'schema', shape: item.shape };
      default:
        return { kind: item.kind, prototype: item.prototype && this.value(item.prototype, depth + 1) };
    }
  }

  private definition(item: FunctionObj | ClassObj, depth: number): FrozenDefinition {
    if (!item.scope) return refTo(item);
    const functions =
      item.kind === 'function' ? [item.code] : (item.code?.methods.map((method) => method.function) ?? [undefined]);
    const isUsed = (name: string) =>
      item.kind === 'class' || functions.some((code) => !code || freeVariables(code).has(name));
    const captured = new Map<string, FrozenValue>();
    for (let scope: Scope | undefined = item.scope; scope; scope = scope.parent) {
      for (const [name, { value }] of scope.cells) {
        if (!captured.has(name) && isUsed(name)) captured.set(name, value ? this.value(value, depth + 1) : {});
      }
    }
    return { ...refTo(item), scope: Object.fromEntries(captured) };
  }

  private slots(item: Obj, depth: number): Record<string, FrozenValue> | undefined {
    const entries = Object.entries(item.frozen ?? {}).filter(([key]) => !item.slots.has(key));
    let plain = 0;
    for (const [key, { value }] of item.slots) {
      if (depth === 0) this.left = MOST_OBJECTS;
      const frozen = value && key !== SLOT.size && this.value(value, depth + 1);
      if (!frozen || (isEmpty(frozen) && item.kind !== 'record')) continue;
      const isPlain = !frozen.objects && !frozen.names && !frozen.taints;
      if (!isPlain || plain++ < MOST_PLAIN_SLOTS) entries.push([key, frozen]);
    }
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }
}

const refTo = ({ path, key, name }: FunctionObj | ClassObj): FrozenDefinition => ({ path, key, name });

export const freeze = (machine: Machine, value: Value): FrozenValue => new Freezer(machine).value(value, 0);

function thawPlace(machine: Machine, definition: FrozenDefinition) {
  const { path, key, name, scope } = definition;
  const thawCell = ([variable, value]: [string, FrozenValue]): [string, Cell] => [
    variable,
    { value: doubted(thaw(machine, value), LIKELY) },
  ];
  return {
    path,
    key,
    name,
    scope: scope && { cells: new Map(Object.entries(scope).map(thawCell)), parent: undefined, code: undefined },
  };
}

/** One object for each top-level definition, so that a property set on it is seen wherever it is used. */
export function definitionAt(machine: Machine, kind: 'function' | 'class', definition: FrozenDefinition): Obj {
  const make = kind === 'class' ? newClass : newFunction;
  if (definition.scope) return make(OLD, thawPlace(machine, definition));
  const inFile = machine.definitions.in(definition.path);
  let known = inFile.get(definition.key);
  if (!known) inFile.set(definition.key, (known = make(OLD, thawPlace(machine, definition))));
  return known;
}

export const classAt = (machine: Machine, definition: FrozenDefinition) =>
  definitionAt(machine, 'class', definition) as ClassObj;

function thawHead(machine: Machine, item: FrozenObject): Obj {
  switch (item.kind) {
    case 'function': {
      const [owner, self] = [item.owner && classAt(machine, item.owner), item.self && thaw(machine, item.self)];
      const { unbound, undecorated, getter } = item;
      return Object.assign(newFunction(OLD, thawPlace(machine, item), undefined, owner, self), {
        unbound,
        undecorated,
        getter,
      });
    }
    case 'class':
      return item.slots ? newClass(OLD, thawPlace(machine, item)) : classAt(machine, item);
    case 'instance':
      return newInstance(OLD, classAt(machine, item.class), item.blank, item.declared);
    case 'module':
    case 'regex':
    case 'schema':
      return { ...item, slots: new Map(), epoch: -1 };
    default:
      return {
        kind: item.kind,
        slots: new Map(),
        epoch: -1,
        prototype: item.prototype && thaw(machine, item.prototype),
      };
  }
}

function thawObject(machine: Machine, item: FrozenObject): Obj {
  const thawed = thawHead(machine, item);
  if (item.slots) thawed.frozen = item.slots;
  return thawed;
}

export function thaw(machine: Machine, frozen: FrozenValue): Value {
  if (isEmpty(frozen)) return UNKNOWN;
  const names = frozen.names ?? [];
  machine.hasData ||=
    machine.seesSources && (frozen.taints !== undefined || names.some((name) => machine.library.leadsToSource(name)));
  const origin = { parent: undefined, calls: undefined, vouches: 0, decoded: false };
  return altered(UNKNOWN, {
    constants: [...(frozen.constants ?? []), ...(frozen.undefined ? [undefined] : [])],
    objects: frozen.objects?.map((item) => thawObject(machine, item)) ?? [],
    names,
    doubt: frozen.doubt ?? OPEN,
    taints: frozen.taints?.map(({ site, form, shape, ...taint }) => ({ ...origin, ...taint, site, form, shape })) ?? [],
    text: frozen.text,
  });
}

const dataInside = new WeakMap<object, boolean>();

/** Whether slots that have not been thawed yet hold untrusted data. */
export function holdsData(slots: Record<string, FrozenValue>): boolean {
  const holds =
    dataInside.get(slots) ??
    Object.values(slots).some(
      (value) => value.taints ?? value.objects?.some((item) => item.slots && holdsData(item.slots)),
    );
  dataInside.set(slots, holds);
  return holds;
}
