import { member, named } from '../../ir/build.ts';
import type * as IR from '../../ir/nodes.ts';
import { FileBuilder, type OpenScope } from '../file-builder.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';
import type { SyntaxFault } from '../tree-sitter.ts';

interface Scope extends OpenScope {
  /** Names under `global` or `nonlocal`. */
  outer: Map<string, 'global' | 'nonlocal'>;
  /** The variables of the comprehensions that are open, which do not leak into the function. */
  renamed: Map<string, string>;
  /** While a class body is open: the class, and the names that the body has bound so far. */
  classBody?: { owner: IR.Expression; names: Set<string> };
  tryDepth: number;
  yields?: boolean;
}

const openScope = (key: string, renamed: Scope['renamed']): Scope => ({
  key,
  locals: new Set(),
  outer: new Map(),
  renamed,
  tryDepth: 0,
});

/** What lowering one file has gathered so far, and the scope that it is in. */
export class Builder extends FileBuilder<Scope> {
  /** What each module variable was last set to, for expanding type aliases. */
  readonly aliases = new Map<string, SyntaxNode>();
  /** The first error of those that the grammar lets through. */
  fault?: SyntaxFault;
  isTypeChecking = false;

  constructor(text: string) {
    super(text, openScope('', new Map()));
  }

  inFunction<T>(key: string, lower: () => T): T {
    return this.inScope(openScope(key, new Map(this.scope.renamed)), lower);
  }

  /** Runs `lower` with one thing about the scope changed. */
  with<K extends 'renamed' | 'classBody' | 'tryDepth', T>(key: K, value: Scope[K], lower: () => T): T {
    const { scope } = this;
    const before = scope[key];
    scope[key] = value;
    const result = lower();
    scope[key] = before;
    return result;
  }

  /** The variable that an assignment to `name` sets. */
  bind(name: string, at: IR.Span): IR.Name {
    const { renamed, outer, locals } = this.scope;
    const local = renamed.get(name) ?? name;
    const declared = outer.get(local);
    if (declared !== 'nonlocal') (declared ? this.module.locals : locals).add(local);
    return named(local, at);
  }

  variable(name: string, at: IR.Span): IR.Expression {
    const { renamed, classBody } = this.scope;
    const local = renamed.get(name);
    return !local && classBody?.names.has(name) ? member(classBody.owner, name, at) : named(local ?? name, at);
  }

  /** Gives a comprehension's variable a name of its own. */
  rename(name: string): void {
    const { renamed, locals } = this.scope;
    const local = `${name}#${locals.size + 1}`;
    renamed.set(name, local);
    locals.add(local);
  }

  /** The grammar accepts a block that is empty, or whose lines do not line up. Python does not. */
  checkIndentation(block: SyntaxNode | undefined): void {
    if (block?.type === 'block' && block.children.length === 0) {
      this.fault ??= { error: 'Expected an indented block', offset: block.start };
    }
    let expected = block?.type === 'module' ? 0 : undefined;
    for (const { start } of block?.children ?? []) {
      let lineStart = start;
      while (this.text[lineStart - 1] === ' ' || this.text[lineStart - 1] === '\t') lineStart--;
      const startsLine = lineStart === 0 || this.text[lineStart - 1] === '\n';
      if (!startsLine || this.text[lineStart - 2] === '\\') continue;
      expected ??= start - lineStart;
      if (start - lineStart !== expected) this.fault ??= { error: 'Unexpected indentation', offset: start };
    }
  }

  temporary(at: IR.Span): IR.Name {
    return this.bind(`%${this.scope.locals.size + 1}`, at);
  }
}
