import { member, named } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { BlockScopes } from '../block-scopes.ts';
import { Jumps } from '../jumps.ts';
import { call } from '../shorthand.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';

/** What the declaration of a name shows it to be. */
export type Note = 'channel' | 'pointer' | 'import' | 'type-parameter';

/** The function that is being lowered. */
export interface Context {
  node?: SyntaxNode;
  results: { type: SyntaxNode | undefined; variable?: IR.Name }[];
  jumps: Jumps;
  /** Holds what a deferred function's `recover()` gives. */
  panic?: IR.Name;
  /** Variables that the branches around this point have found not to be nil. */
  present: string[];
  /** For an unlabelled `break`, when what it leaves was lowered to a chain of `if`s. */
  exit?: { label: string; isUsed: boolean };
}

export const newContext = (node?: SyntaxNode, panic?: IR.Name): Context => ({
  node,
  results: [],
  jumps: new Jumps(),
  present: [],
  panic,
});

const MAP_OF_POINTERS = /\b(\w+)[ \t]+(?::?=[ \t]*(?:make\()?)?map\[[\w.]+\]\*/g;

/** The specifier of the file's own package. */
export const OWN_PACKAGE = '.';

/** Syntax that acts as a library call does. Models know it as `go.NAME`, which no program can spell. */
export const operation = (name: string, values: IR.Expression[], at: IR.Span): IR.Call =>
  call(member(named('go', at), name, at), values, at);

export class Builder extends BlockScopes<Note> {
  context = newContext();
  /** The file's types, wherever they are written. */
  readonly definitions: IR.Statement[] = [];
  /** What each of the file's top-level types is declared as. */
  readonly underlying = new Map<string, SyntaxNode>();
  readonly ownFunctions = new Set<string>();
  /** By `Type.field`, the file's functions that a literal puts there. */
  readonly storedFunctions = new Map<string, IR.Expression[]>();
  readonly channelFields = new Set([...this.text.matchAll(/\b(\w+)[ \t]+(?:<-)?chan\b/g)].map(([, name]) => name));
  readonly usedImports = new Set<string>();
  /** The names of variables, fields and parameters that the file declares as such. */
  readonly mapsOfPointers = new Set([...this.text.matchAll(MAP_OF_POINTERS)].map(([, name]) => name));

  variable(name: string, at: IR.Span): IR.Expression {
    const binding = this.lookup(name);
    if (binding?.note === 'import') this.usedImports.add(name);
    if (binding) return named(binding.local, at);
    // A block that has ended had a variable of this name.
    if (this.isTaken(name)) return { kind: 'import', start: at.start, end: at.end, specifier: OWN_PACKAGE, name };
    return this.outside(name, at);
  }

  noteOf(node: SyntaxNode | undefined): Note | undefined {
    return node?.type.endsWith('identifier') ? this.lookup(this.textOf(node))?.note : undefined;
  }

  /** Whether it is one of the language's own names, and not something that hides it. */
  isBuiltIn(node: SyntaxNode | undefined, name: string): boolean {
    return node?.type === 'identifier' && this.textOf(node) === name && !this.lookup(name);
  }

  within<T>(context: Context, lower: () => T): T {
    const outer = this.context;
    this.context = context;
    const result = lower();
    this.context = outer;
    return result;
  }
}
