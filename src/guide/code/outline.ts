/**
 * What one file defines and uses. It is worked out from that file alone, so it is stored with the file's content and an
 * edit redoes one outline. What a name means elsewhere is left as a term, which the linker evaluates when asked.
 * It holds names and line numbers, and no other text of the file.
 */

/** A position in `Outline.terms`. */
export type TermId = number;

export type Term =
  /** Any one of these. With none, nothing is known. */
  | ['any', ...TermId[]]
  /** The first of these that is found. */
  | ['first', ...TermId[]]
  /** Not the project's: a primitive, or something of a library. */
  | ['foreign']
  | ['definition', position: number]
  /** A name that the file does not declare. */
  | ['global', name: string]
  | ['import', specifier: string, name?: string]
  | ['member', object: TermId, name: string]
  | ['record', ...[name: string, value: TermId][]]
  /** What calling it gives, a value of that type, a list of it, one of its elements, an instance of its bases. */
  | ['call' | 'instance' | 'list' | 'element' | 'super', of: TermId]
  /** A parameter of an inline function that has no declared type. `receiver` is what the function is handed to. */
  | ['callback', name: string, receiver: TermId];

export const UNKNOWN: TermId = 0;
export const FOREIGN: TermId = 1;

export type Kind =
  | 'class'
  | 'interface'
  | 'enum'
  | 'function'
  | 'method'
  | 'constructor'
  | 'property'
  | 'field'
  | 'variable'
  | 'type'
  | 'macro';

/** Stands for the top level where a position in `Outline.definitions` is expected. */
export const TOP = -1;

export interface Definition {
  name: string;
  kind: Kind;
  /** The class or function that it stands in. */
  owner: number;
  /** Reached through its owner, as `owner.name`. */
  isMember?: boolean;
  /** A field that is only assigned, and so may be an ancestor's. */
  isImplied?: boolean;
  /** Only another name for its value, with no place in the source. */
  isAlias?: boolean;
  /** The line of its name, and its first and last. */
  line: number;
  first: number;
  last: number;
  /** What it holds, or what it returns. */
  value: TermId;
  bases?: TermId[];
  /** Types with one name and one `whole` are parts of one type. */
  whole?: string;
  /** A part that only adds methods to a type which is declared elsewhere. */
  isAddition?: boolean;
}

export type Role = 'read' | 'write' | 'call' | 'import' | 'base';

export type Use = [line: number, term: TermId, role: Role, within: number];

export interface Outline {
  terms: Term[];
  definitions: Definition[];
  uses: [name: string, uses: Use[]][];
  /** Imports that take another name. `default` also stands for a whole module. */
  renames: [imported: string, local: string, term: TermId][];
  exports: [name: string, term: TermId][];
  /** What the module is as a value, where that is not just its exports. */
  moduleValue?: TermId;
  wildcards: { specifier: string; exported: boolean; visible: boolean }[];
  imports: { specifier: string; names: string[] }[];
  /** The declared types of parameters, by the parameter's name. */
  parameterTypes: [name: string, types: TermId[]][];
}

export const isType = ({ kind }: Definition): boolean => kind === 'class' || kind === 'interface' || kind === 'enum';

export const isCallable = ({ kind }: Definition): boolean =>
  kind === 'function' || kind === 'method' || kind === 'constructor';

export function addTo<K, V>(table: Map<K, V[]>, key: K, value: V): void {
  const list = table.get(key);
  if (list) list.push(value);
  else table.set(key, [value]);
}
