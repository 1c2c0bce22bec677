import { named } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { FileBuilder, type OpenScope } from '../file-builder.ts';

/** The variable that stands for both `module.exports` and `exports`. */
export const COMMON_EXPORTS = 'module.exports';

interface Block {
  /** From the name in the source to the name in the IR. */
  names: Map<string, string>;
  parent?: Block;
}

interface OpenFunction extends OpenScope {
  top: Block;
  isArrow: boolean;
  usesArguments: boolean;
  parent?: OpenFunction;
}

/** What lowering one file has gathered so far, and the scopes that it is inside. */
export class Builder extends FileBuilder<OpenFunction> {
  readonly exports = new Map<string, string>();
  usesCommonExports = false;
  tryDepth = 0;
  private block = this.module.top;

  constructor(text: string) {
    super(text, { key: '', locals: new Set(), top: { names: new Map() }, isArrow: false, usesArguments: false });
  }

  get usesArguments(): boolean {
    return this.scope.usesArguments;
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
    const { scope: parent, tryDepth } = this;
    this.tryDepth = 0;
    const result = this.inBlock(() =>
      this.inScope({ key, locals: new Set(), top: this.block, isArrow, usesArguments: false, parent }, lower),
    );
    this.tryDepth = tryDepth;
    return result;
  }

  /** A variable of the current block. */
  declare(name: string): string {
    const { block, scope } = this;
    const known = block.names.get(name);
    if (known) return known;
    const shadows = block !== scope.top && (scope.locals.has(name) || this.lookUp(name) !== undefined);
    const local = shadows ? `${name}#${scope.locals.size + 1}` : name;
    block.names.set(name, local);
    scope.locals.add(local);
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
    const name = `%${this.scope.locals.size + 1}`;
    this.scope.locals.add(name);
    return named(name, at);
  }

  variable(name: string, at: IR.Span): IR.Name {
    const local = this.lookUp(name);
    if (local) return named(local, at);
    if (name === 'exports') return this.commonExports(at);
    if (name === 'arguments') {
      let owner = this.scope;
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
