import { createKeys } from '../ir/keys.ts';
import { type FileIR, MAIN } from '../ir/nodes.ts';
import type * as IR from '../ir/nodes.ts';

/** A function that is being lowered, or the top level, whose key is empty. */
export interface OpenScope {
  key: string;
  locals: Set<string>;
}

/** What lowering one file has gathered so far. A front end adds its language's way of finding a variable. */
export abstract class FileBuilder<Scope extends OpenScope> {
  readonly functions: IR.FunctionIR[] = [];
  readonly classes: IR.ClassIR[] = [];
  readonly imports: IR.Import[] = [];
  readonly wildcards: FileIR['wildcards'] = [];
  readonly uniqueKey = createKeys();
  scope: Scope;

  constructor(
    readonly text: string,
    protected readonly module: Scope,
  ) {
    this.scope = module;
  }

  get locals(): string[] {
    return [...this.scope.locals];
  }

  get isInFunction(): boolean {
    return this.scope !== this.module;
  }

  textOf(node: IR.Span | undefined): string {
    return node ? this.text.slice(node.start, node.end) : '';
  }

  key(label: string): string {
    return this.uniqueKey(this.scope.key ? `${this.scope.key}/${label}` : label);
  }

  file(path: string, body: IR.Statement[], exports?: FileIR['exports']): FileIR {
    const { text, locals, functions, classes, imports, wildcards } = this;
    const main: IR.FunctionIR = { start: 0, end: text.length, key: MAIN, name: '', parameters: [], locals, body };
    return { path, text, main, functions: [main, ...functions], classes, imports, wildcards, exports };
  }

  protected inScope<T>(scope: Scope, lower: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = lower();
    this.scope = outer;
    return result;
  }
}
