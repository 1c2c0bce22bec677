import type { FileIR, Span } from '../../analysis/ir/nodes.ts';
import { locate } from '../../analysis/ir/positions.ts';
import {
  addTo,
  type Definition,
  type Kind,
  type Outline,
  type Role,
  type Term,
  type TermId,
  type Use,
} from './outline.ts';

export interface Variable {
  /** An `any` term, which grows with each assignment. */
  term: TermId;
  /** Where its values go: `term`, or the value of the definition that stands for it. */
  values?: TermId;
  /** It stands for a definition or an import, so its uses are references. */
  isNamed?: boolean;
  isImport?: boolean;
  /** It has a declared type, which its values do not change. */
  isTyped?: boolean;
}

export interface Scope {
  parent?: Scope;
  span: Span;
  variables: Map<string, Variable>;
  /** The innermost definition around it. */
  within: number;
  /** The class of the method around it. */
  owner?: number;
  /** The variable that holds that method's receiver. */
  receiver?: Variable;
  /** Where what it returns goes. */
  returns?: TermId;
}

export function lookUp(scope: Scope | undefined, name: string): Variable | undefined {
  return scope && (scope.variables.get(name) ?? lookUp(scope.parent, name));
}

/** As it stands in the source. A front end may number a variable, name it in full or mark it with `%`. */
export const writtenName = (name: string): string => name.replace(/^.*[.: ]|^%=?(?=\D)|(?<=.)#\d+$/g, '');

export const isIdentifier = (name: string): boolean => /^[#~]?[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);

const WORD_CHARACTER = /[\p{ID_Continue}$]/u;

/** The offset of `word` as a whole word, or -1. */
export function findWord(text: string, word: string, from = 0, to = text.length): number {
  const part = from === 0 && to === text.length ? text : text.slice(from, to);
  for (let at = part.indexOf(word); at >= 0; at = part.indexOf(word, at + 1)) {
    const isWhole = !WORD_CHARACTER.test(part.charAt(at - 1)) && !WORD_CHARACTER.test(part.charAt(at + word.length));
    if (isWhole) return from + at;
  }
  return -1;
}

/** An outline while it is being drawn up. */
export class Draft {
  readonly terms: Term[] = [['any'], ['foreign']];
  readonly definitions: Definition[] = [];
  readonly renames: Outline['renames'] = [];
  readonly parameterTypes = new Map<string, TermId[]>();
  readonly scopes: Scope[] = [];
  /** The offsets of the words that are accounted for. */
  readonly claimed = new Set<number>();
  /** From the start of each literal to its end. */
  readonly literals = new Map<number, number>();
  private readonly known = new Map<string, TermId>();
  private readonly pending = new Map<number, { name: string; use: Use; variable?: Variable }>();

  constructor(readonly file: FileIR) {}

  term(...term: Term): TermId {
    const key = term.join('\0');
    return this.known.get(key) ?? this.known.set(key, this.terms.push(term) - 1).get(key) ?? 0;
  }

  /** A term that `include` adds to. */
  open(): TermId {
    return this.terms.push(['any']) - 1;
  }

  include(open: TermId, term: TermId): void {
    const choices = this.terms[open];
    if (choices?.[0] === 'any' && term !== 0 && term !== open && !choices.includes(term)) choices.push(term);
  }

  record(entries: [string, TermId][]): TermId {
    return this.terms.push(['record', ...entries]) - 1;
  }

  /** One that a front end made up has the span of other code. */
  literal({ start, end }: Span): void {
    const { text } = this.file;
    if (/["'`/]/.test(text.charAt(start)) || /[`}]/.test(text.charAt(start - 1))) this.literals.set(start, end);
  }

  /** Its name is looked for from the start of `named`. */
  define(name: string, kind: Kind, owner: number, whole: Span, named: Span = whole): number {
    const found = findWord(this.file.text, name, named.start, named.end);
    this.claimed.add(found);
    const [line, first] = [this.lineOf(found < 0 ? named.start : found), this.lineOf(whole.start)];
    const last = this.lineOf(Math.max(whole.start, whole.end - 1));
    const definition = { name, kind, owner, line, first: Math.min(first, line), last: Math.max(last, line) };
    return this.definitions.push({ ...definition, value: this.open() }) - 1;
  }

  /** A node that a front end made up has no word in the source, and is no use. */
  use(name: string, at: Span, term: TermId, role: Role, scope: Scope, variable?: Variable): void {
    const { text } = this.file;
    const atEnd = at.end - name.length;
    const offset = atEnd >= at.start && text.startsWith(name, atEnd) ? atEnd : findWord(text, name, at.start, at.end);
    // A front end may put an import that the source does not have where the name is first used.
    const isFree = !this.claimed.has(offset) || (role !== 'import' && this.pending.get(offset)?.use[2] === 'import');
    if (offset < 0 || !isFree) return;
    this.claimed.add(offset);
    this.pending.set(offset, { name, use: [this.lineOf(offset), term, role, scope.within], variable });
  }

  /** Those of plain local variables are dropped. */
  uses(): Outline['uses'] {
    const byName = new Map<string, Use[]>();
    for (const { name, use, variable } of this.pending.values())
      if (!variable || variable.isNamed) addTo(byName, name, use);
    return [...byName].map(([name, uses]) => [name, uses.sort(([a], [b]) => a - b)]);
  }

  private lineOf(offset: number): number {
    return locate(this.file, offset).line;
  }
}
