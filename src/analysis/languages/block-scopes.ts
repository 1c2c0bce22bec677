import { named } from '../ir/build.ts';
import type * as IR from '../ir/nodes.ts';
import { FileBuilder, type OpenScope } from './file-builder.ts';

/** A declared variable: its name in the IR, and what the front end wants to remember of it. */
export interface Binding<Note> {
  local: string;
  note?: Note;
}

interface FunctionScope extends OpenScope {
  /** Names that it has used in their outer meaning, which a later declaration must not capture. */
  free: Set<string>;
  outer?: FunctionScope;
}

/** What lowering one file has gathered so far, for a language whose variables belong to a block. */
export class BlockScopes<Note = never> extends FileBuilder<FunctionScope> {
  private blocks = [new Map<string, Binding<Note>>()];

  constructor(text: string) {
    super(text, { key: '', locals: new Set(), free: new Set() });
  }

  inBlock<T>(lower: () => T): T {
    this.blocks.push(new Map());
    const result = lower();
    this.blocks.pop();
    return result;
  }

  inFunction<T>(key: string, lower: () => T): T {
    return this.inScope({ key, locals: new Set(), free: new Set(), outer: this.scope }, () => this.inBlock(lower));
  }

  /** Lowers something that belongs to the top level, wherever it is written. */
  atTopLevel<T>(lower: () => T): T {
    return this.inScope(this.module, lower);
  }

  /** A new variable of the innermost block. One that would hide another gets a number. */
  declare(name: string, at: IR.Span, note?: Note): IR.Name {
    const { locals, free } = this.scope;
    const isHiding = this.isInFunction ? free.has(name) || this.isTaken(name) : locals.has(name);
    let local = name;
    for (let count = 2; isHiding && (local === name || this.isTaken(local)); count++) local = `${name}#${count}`;
    locals.add(local);
    this.bind(name, { local, note });
    return named(local, at);
  }

  /** Makes `name` stand for a variable that exists already. */
  bind(name: string, binding: Binding<Note>): void {
    this.blocks.at(-1)?.set(name, binding);
  }

  lookup(name: string): Binding<Note> | undefined {
    return this.blocks.findLast((block) => block.has(name))?.get(name);
  }

  inThisBlock(name: string): Binding<Note> | undefined {
    return this.blocks.at(-1)?.get(name);
  }

  /** Whether a variable of that name, in scope or not, would be found before one from outside the file. */
  isTaken(local: string): boolean {
    let scope: FunctionScope | undefined = this.scope;
    while (scope && !scope.locals.has(local)) scope = scope.outer;
    return scope !== undefined;
  }

  /** A name that the file does not declare. */
  outside(name: string, at: IR.Span): IR.Name {
    for (let scope: FunctionScope | undefined = this.scope; scope; scope = scope.outer) scope.free.add(name);
    return named(name, at);
  }

  temporary(at: IR.Span): IR.Name {
    let count = this.scope.locals.size + 1;
    while (this.isTaken(`%${count}`)) count++;
    this.scope.locals.add(`%${count}`);
    return named(`%${count}`, at);
  }

  /** Records a function. Call it inside `inFunction`, once the body is lowered. */
  addFunction(parts: Omit<IR.FunctionIR, 'key' | 'locals'>): IR.FunctionIR {
    const lowered = { ...parts, key: this.scope.key, locals: this.locals };
    this.functions.push(lowered);
    return lowered;
  }
}
