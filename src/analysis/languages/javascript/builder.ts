import { named } from '../../ir/build.ts';
import { createKeys } from '../../ir/keys.ts';
import type * as IR from '../../ir/nodes.ts';

/** The variable that stands for both `module.exports` and `exports`. */
export const COMMON_EXPORTS = 'module.exports';

interface Block {
  /** From the name in the source to the name in the IR. */
  names: Map<string, string>;
  parent?: Block;
}

interface OpenFunction {
  key: string;
  locals: Set<string>;
  top: Block;
  isArrow: boolean;
  usesArguments: boolean;
  parent?: OpenFunction;
}

/** What lowering one file has gathered so far, and the scopes that it is inside. */
export class Builder {
  readonly functions: IR.FunctionIR[] = [];
  readonly classes: IR.ClassIR[] = [];
  readonly imports: IR.Import[] = [];
  readonly exports = new Map<string, string>();
  readonly wildcards: IR.FileIR['wildcards'] = [];
  usesCommonExports = false;
  tryDepth = 0;
  private readonly uniqueKey = createKeys();
  private block: Block = { names: new Map() };
  private open: OpenFunction = { key: '', locals: new Set(), top: this.block, isArrow: false, usesArguments: false };

  get locals(): string[] {
    return [...this.open.locals];
  }

  get isInFunction(): boolean {
    return this.open.parent !== undefined;
  }

  get usesArguments(): boolean {
    return this.open.usesArguments;
  }

  key(label: string): string {
    return this.uniqueKey(this.open.key ? `${this.open.key}/${label}` : label);
  }

  memberKey(owner: string, name: string): string {
    return this.uniqueKey(`${owner}.${name}`);
  }

  inBlock<T>(lower: () => T): T {
    const outer = this.block;
    this.block = { names: new Map(), parent: outer };
    const result = lower();
    this.block = outer;
    return result;
  }

  inFunction<T>(key: string, isArrow: boolean, lower: () => T): T {
    const { open, tryDepth } = this;
    const result = this.inBlock(() => {
      this.open = { key, locals: new Set(), top: this.block, isArrow, usesArguments: false, parent: open };
      this.tryDepth = 0;
      return lower();
    });
    this.open = open;
    this.tryDepth = tryDepth;
    return result;
  }

  /** A variable of the current block. */
  declare(name: string): string {
    const { block, open } = this;
    const known = block.names.get(name);
    if (known) return known;
    const shadows = block !== open.top && (open.locals.has(name) || this.lookUp(name) !== undefined);
    const local = shadows ? `${name}#${open.locals.size + 1}` : name;
    block.names.set(name, local);
    open.locals.add(local);
    return local;
  }

  lookUp(name: string): string | undefined {
    for (let block: Block | undefined = this.block; block; block = block.parent) {
      const local = block.names.get(name);
      if (local) return local;
    }
    return undefined;
  }

  isDeclaredHere(name: string): boolean {
    return this.block.names.has(name);
  }

  temporary(at: IR.Span): IR.Name {
    const name = `%${this.open.locals.size + 1}`;
    this.open.locals.add(name);
    return named(name, at);
  }

  variable(name: string, at: IR.Span): IR.Name {
    const local = this.lookUp(name);
    if (local) return named(local, at);
    if (name === 'exports') return this.commonExports(at);
    if (name === 'arguments') {
      let owner = this.open;
      while (owner.isArrow && owner.parent) owner = owner.parent;
      owner.usesArguments = true;
    }
    return named(name, at);
  }

  commonExports(at: IR.Span): IR.Name {
    this.usesCommonExports = true;
    return named(COMMON_EXPORTS, at);
  }
}
