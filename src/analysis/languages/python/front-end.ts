import type { FrontEnd } from '../language.ts';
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
      const file = builder.file(path, lowerBlock(builder, root));
      return builder.fault ?? file;
    },
    createResolver,
  };
}
