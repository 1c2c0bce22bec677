import { type FileIR, type FunctionIR, MAIN } from '../../ir/nodes.ts';
import type { FrontEnd } from '../language.ts';
import type { SyntaxNode } from '../tree-sitter-nodes.ts';
import { loadGrammar } from '../tree-sitter.ts';
import { Builder } from './builder.ts';
import { createResolver } from './resolver.ts';
import { lowerBlock } from './statements.ts';

export async function loadFrontEnd(): Promise<FrontEnd> {
  const parse = await loadGrammar('python');
  return {
    lower(path, text) {
      const { root, fault } = parse(text);
      if (fault) return fault;
      const builder = new Builder(text);
      const file = lowerModule(builder, path, root);
      return builder.fault ?? file;
    },
    createResolver,
  };
}

function lowerModule(builder: Builder, path: string, root: SyntaxNode): FileIR {
  const body = lowerBlock(builder, root);
  const { text, locals, functions, classes, imports, wildcards } = builder;
  const main: FunctionIR = { start: 0, end: text.length, key: MAIN, name: '', parameters: [], locals, body };
  return { path, text, main, functions: [main, ...functions], classes, imports, wildcards };
}
