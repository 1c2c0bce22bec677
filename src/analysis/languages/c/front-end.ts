import type { FrontEnd } from '../language.ts';
import { loadGrammar } from '../tree-sitter.ts';
import { Builder } from './builder.ts';
import { collectDeclarations } from './declarations.ts';
import { lowerFile } from './definitions.ts';
import { Expansion } from './preprocessor/expansion.ts';
import { preprocess } from './preprocessor/preprocess.ts';
import { repaired } from './preprocessor/repair.ts';
import { type Token, tokenize } from './preprocessor/tokens.ts';
import { createResolver } from './resolver.ts';
import { type Directives, inheritedMacros, specifierOf, type Surroundings, surroundingsOf } from './surroundings.ts';
import { Symbols } from './symbols.ts';

/** A `.h` file may be either language. */
function isCppCode(path: string, tokens: readonly Token[]): boolean {
  if (!path.endsWith('.h')) return !path.endsWith('.c');
  return tokens.some(({ text }, at) => {
    const next = tokens[at + 1]?.text ?? '';
    return (
      text === '::' || (text === 'template' && next === '<') || (/^(?:class|namespace)$/.test(text) && /^\w/.test(next))
    );
  });
}

interface Scanned {
  tokens: Token[];
  isCpp: boolean;
}

function directivesOf({ tokens, isCpp }: Scanned): Directives {
  const own = tokens.filter(({ operands }) => operands);
  const { macros, includes } = preprocess(own, new Map(), { isCpp, directivesOnly: true });
  return {
    macros: [...macros].flatMap(([name, macro]): Directives['macros'] => (macro ? [[name, macro]] : [])),
    includes: includes.map((include) => ({ specifier: specifierOf(include), aside: include.aside })),
  };
}

function wordsOf({ tokens }: Scanned): Set<string> {
  const words = new Set<string>();
  for (const { text, operands } of tokens) {
    words.add(text);
    if (operands) for (const operand of operands) words.add(operand.text);
  }
  return words;
}

export async function loadFrontEnd(): Promise<FrontEnd> {
  const [parseC, parseCpp] = await Promise.all([loadGrammar('c'), loadGrammar('cpp')]);

  // One edit asks several questions about the same text.
  let last: (Scanned & { path: string; text: string }) | undefined;
  function scan(path: string, text: string): Scanned {
    if (last?.path !== path || last.text !== text) {
      const tokens = tokenize(text);
      last = { path, text, tokens, isCpp: isCppCode(path, tokens) };
    }
    return last;
  }

  function parseAs(isCpp: boolean, tokens: Token[], macros: Surroundings['macros']) {
    const preprocessed = preprocess(tokens, new Map(macros), { isCpp });
    const source = new Expansion(repaired(preprocessed.tokens));
    return { isCpp, source, includes: preprocessed.includes, ...(isCpp ? parseCpp : parseC)(source.text) };
  }

  /** A header that shows no sign of C++ may be C++ all the same. */
  function parse(path: string, { tokens, isCpp }: Scanned, macros: Surroundings['macros']) {
    const parsed = parseAs(isCpp, tokens, macros);
    const other = parsed.fault && !isCpp && path.endsWith('.h') ? parseAs(true, tokens, macros) : undefined;
    return other && !other.fault ? other : parsed;
  }

  return {
    inspect(aspect, path, text, project) {
      const scanned = scan(path, text);
      const directives = directivesOf(scanned);
      if (aspect === 'directives') return directives;
      if (aspect === 'surroundings') return surroundingsOf(path, directives, wordsOf(scanned), project);
      let symbols = new Symbols(false);
      try {
        const { isCpp, source, root } = parse(
          path,
          scanned,
          inheritedMacros(path, directives, wordsOf(scanned), project),
        );
        symbols = new Symbols(isCpp);
        collectDeclarations(source, root, symbols, path);
      } catch (error) {
        // The header itself is reported as too complex. Those that include it do without its declarations.
        if (!(error instanceof RangeError)) throw error;
      }
      return symbols.toDeclarations();
    },
    lower(path, text, given) {
      const surroundings = given as Surroundings | undefined;
      const scanned = scan(path, text);
      const { isCpp, source, root, fault, includes } = parse(path, scanned, surroundings?.macros ?? []);
      const symbols = new Symbols(isCpp);
      if (surroundings) symbols.add(surroundings.declarations);
      collectDeclarations(source, root, symbols, path);
      const builder = new Builder(text, path, source, symbols);
      builder.faultAt = fault?.offset;
      for (const include of includes) {
        builder.imports.push({ start: include.start, end: include.end, specifier: specifierOf(include), names: [] });
      }
      const file = lowerFile(builder, root);
      return {
        ...file,
        expansions: source.macroUses(),
        fault: fault && { ...fault, offset: source.spanOf({ start: fault.offset, end: 0 }).start },
      };
    },
    createResolver,
  };
}
