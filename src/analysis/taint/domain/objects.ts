import type { Call, ClassIR, Field, FunctionIR, Method } from '../../ir/nodes.ts';
import type { Resolution } from '../../languages/language.ts';
import type { FrozenValue } from './frozen.ts';
import type { Shape } from './taints.ts';
import type { Value } from './values.ts';

/** A variable or a field. Only `State.write` changes one that other code can already see. */
export interface Cell {
  value: Value | undefined;
  /** The last value written on any path, for rules, which look after the run. */
  last?: Value;
  /** `State.clock` when its scope or object was made. */
  born?: number;
}

/** The variables of one call. */
export interface Scope {
  cells: Map<string, Cell>;
  parent: Scope | undefined;
  /** Absent for a scope that comes from a summary. */
  code: FunctionIR | undefined;
}

/** Slots that no key in a program can name. */
export const SLOT = {
  /** Values under keys that are not known. */
  rest: '\0rest',
  /** Keys that are not known. */
  keys: '\0keys',
  /** Stands for the last of those keys, which is certainly there. */
  lastKey: '\0last-key',
  /** A list's length. */
  size: '\0size',
  /** Untrusted objects that were spread into it. */
  spread: '\0spread',
  /** Marks a list as the several results of one call. */
  results: '\0results',
  /** What a buffer holds, or what a matcher looks at. */
  text: '\0text',
} as const;

export const isKey = (slot: string): boolean => !slot.startsWith('\0');

interface Slots {
  slots: Map<string, Cell>;
  /** Slots from a summary, which are filled in when they are first read. */
  frozen?: Record<string, FrozenValue>;
  /** The run of an entry point that made it. In any other, or once this is -1, unseen code may have changed it. */
  epoch: number;
  born?: number;
  /** Something unknown was spread into it, so it may have any other key. */
  partial?: boolean;
}

export interface Collection extends Slots {
  /** A `record` is a literal. A `map`'s keys are never its members. */
  kind: 'list' | 'record' | 'map' | 'promise' | 'buffer';
  /** Adding to a set keeps no order. */
  unordered?: boolean;
  /** Made by `new` on a plain function. */
  prototype?: Value;
}

export interface Definition extends Slots {
  path: string;
  key: string;
  name: string;
  /** Absent at the top level. */
  scope?: Scope;
}

export interface FunctionObj extends Definition {
  kind: 'function';
  code?: FunctionIR;
  /** Library names of the type of the variable that it was declared as. */
  types?: readonly string[];
  /** The class that it is a method of. */
  owner?: ClassObj;
  self?: Value;
  /** A method that was read from its class: the first argument is the receiver. */
  unbound?: boolean;
  /** One of several methods of its name, which the arguments choose between. */
  overloaded?: boolean;
  /** Its decorators have been dealt with. */
  undecorated?: boolean;
  /** Reading the slot that holds it calls it. */
  getter?: boolean;
}

export type Members = Map<string, { methods: Method[]; field?: Field }>;

export interface ClassObj extends Definition {
  kind: 'class';
  code?: ClassIR;
  /** What that declares. Like the next three, it is kept once it has been asked for. */
  members?: Members;
  lineage?: Lineage;
  implementations?: ClassObj[];
  /** Bare names that are not its members. Most are those of other classes, and are met over and over. */
  nonMembers?: Set<string>;
}

export interface Lineage {
  classes: ClassObj[];
  libraries: string[];
}

export interface Instance extends Slots {
  kind: 'instance';
  class: ClassObj;
  /** Its constructor has not been run, so its fields come from the class's summary. */
  blank?: boolean;
  /** Known only by a declared type, so it may be of a subclass. */
  declared?: boolean;
}

export interface Invocation {
  /** Where findings at this call are reported, and where it ends. */
  start: number;
  end: number;
  node?: Call;
  receiver?: Value;
  /** The member that is called. */
  method?: string;
  positional: Value[];
  named?: Map<string, Value>;
  /** What any argument that is not listed may be, after a spread of unknown length. */
  extra?: Value;
  construct?: boolean;
  /** Nothing uses the result. */
  ignored?: boolean;
  /** Assigns to the expression that is an argument, or the receiver. */
  assignTo?: (argument: number | 'receiver', value: Value) => void;
  /** The positions of `out` arguments. */
  outs?: number[];
}

export type Obj =
  | Collection
  | FunctionObj
  | ClassObj
  | Instance
  | (Slots & { kind: 'module'; module: Resolution })
  | (Slots & { kind: 'regex'; pattern: string | undefined; flags: string })
  | (Slots & { kind: 'schema'; shape: Shape })
  /** A function that the engine supplies, such as a promise's `resolve`. */
  | (Slots & { kind: 'native'; run: (invocation: Invocation) => Value });

/** When an object was made. */
export type Age = Pick<Slots, 'epoch' | 'born'>;

/** Of what comes from a summary or a declaration. */
export const OLD: Age = { epoch: -1, born: undefined };

type Place = Pick<Definition, 'path' | 'key' | 'name' | 'scope'>;

// These are made in great numbers, so each kind is written out once, with all its fields, and has one hidden class.
export const newFunction = (
  { epoch, born }: Age,
  { path, key, name, scope }: Place,
  code?: FunctionIR,
  owner?: ClassObj,
  self?: Value,
): FunctionObj => ({
  kind: 'function',
  slots: new Map(),
  frozen: undefined,
  epoch,
  born,
  path,
  key,
  name,
  scope,
  code,
  owner,
  self,
  types: undefined,
  unbound: undefined,
  overloaded: undefined,
  undecorated: undefined,
  getter: undefined,
});

export function changedFunction(item: FunctionObj, changes: Partial<FunctionObj>): FunctionObj {
  return Object.assign(newFunction(item, item), item, changes);
}

export const newClass = ({ epoch, born }: Age, { path, key, name, scope }: Place, code?: ClassIR): ClassObj => ({
  kind: 'class',
  slots: new Map(),
  frozen: undefined,
  epoch,
  born,
  path,
  key,
  name,
  scope,
  code,
  members: undefined,
  lineage: undefined,
  implementations: undefined,
  nonMembers: undefined,
});

export const newInstance = ({ epoch, born }: Age, type: ClassObj, blank = false, declared = false): Instance => ({
  kind: 'instance',
  slots: new Map(),
  frozen: undefined,
  epoch,
  born,
  class: type,
  blank,
  declared,
});

export const isCollection = (item: Obj): item is Collection =>
  item.kind === 'list' || item.kind === 'record' || item.kind === 'map';

export const isCallable = ({ kind }: Obj): boolean => kind === 'function' || kind === 'class' || kind === 'native';

export function ofKind<Kind extends Obj['kind']>(value: Value | undefined, kind: Kind): (Obj & { kind: Kind })[] {
  return value?.objects.filter((item): item is Obj & { kind: Kind } => item.kind === kind) ?? [];
}
