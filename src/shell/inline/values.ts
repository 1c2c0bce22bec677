import { isKnown, UNKNOWN } from '../values.ts';
import type { Node } from './syntax.ts';

/** Something of a library's, known only by its dotted name, such as `shutil.rmtree`. */
export class Thing {
  constructor(
    readonly name: string,
    /** What it was made from: the path of a `Path`, of an open file or of a database. */
    readonly subject?: string,
  ) {}

  member(key: string): Thing {
    return new Thing(`${this.name.slice(0, 200)}.${key}`, this.subject);
  }
}

export class Scope {
  readonly variables = new Map<string, Value>();

  constructor(readonly outer?: Scope) {}

  owner(name: string): Scope | undefined {
    return this.variables.has(name) ? this : this.outer?.owner(name);
  }
}

export class Closure {
  constructor(
    readonly parameters: readonly Node[],
    readonly body: Node,
    readonly scope: Scope,
  ) {}
}

export type Dictionary = Map<string, Value>;

/** Whatever cannot be worked out is a string with a hole in it. */
export type Value = string | number | boolean | null | RegExp | Thing | Closure | Value[] | Map<string, Value>;

export const pathOf = (text: string): Thing => new Thing('Path', text);

export const isPath = (value: Value | undefined): value is Thing & { name: 'Path' } =>
  value instanceof Thing && value.name === 'Path';

/** `undefined` when it could go either way. */
export function truthOf(value: Value): boolean | undefined {
  if (typeof value === 'string') return isKnown(value) ? value !== '' : undefined;
  if (value instanceof Thing) return isPath(value) || undefined;
  if (Array.isArray(value)) return value.length > 0 && (value.includes(UNKNOWN) ? undefined : true);
  return Boolean(value);
}

/** A value that can be compared with another, if it is wholly known. */
export function plainOf(value: Value): string | number | boolean | null | undefined {
  const plain = isPath(value) ? value.subject : value;
  if (typeof plain === 'string') return isKnown(plain) ? plain : undefined;
  return typeof plain === 'object' && plain !== null ? undefined : plain;
}

export const asValue = (truth: boolean | undefined): Value => truth ?? UNKNOWN;
