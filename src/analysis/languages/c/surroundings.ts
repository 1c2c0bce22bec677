import type { Inspector } from '../language.ts';
import type { Macro } from './preprocessor/macros.ts';
import type { Include } from './preprocessor/preprocess.ts';
import { type Declarations, lastPart, Symbols, type TypeSymbol } from './symbols.ts';
import type { CType } from './types.ts';

/** What a file's directives say, read without its headers. */
export interface Directives {
  macros: [name: string, macro: Macro][];
  includes: { specifier: string; aside: boolean }[];
}

/** As much of a file's headers as the file uses, so that other changes to them leave it alone. */
export interface Surroundings {
  macros: Directives['macros'];
  declarations: Declarations;
}

export const specifierOf = ({ name, isAngled }: Include): string => (isAngled ? `<${name}>` : name);

const MOST_HEADERS = 400;

/** All that a file includes, at any depth. Those that a plain Linux build leaves out come last. */
function headersOf(path: string, own: Directives, project: Inspector): Map<string, Directives & { aside: boolean }> {
  const headers = new Map([[path, { ...own, aside: false }]]);
  for (const takesAside of [false, true]) {
    for (const [includer, { includes }] of headers) {
      for (const { specifier, aside } of includes) {
        const found = aside && !takesAside ? undefined : project.resolve(includer, specifier);
        if (found?.kind !== 'file' || headers.has(found.path) || headers.size > MOST_HEADERS) continue;
        headers.set(found.path, { ...(project.inspect('directives', found.path) as Directives), aside: takesAside });
      }
    }
  }
  headers.delete(path);
  return headers;
}

/** The macros that `words` lead to. It adds the words of their bodies to `words`. */
function macrosUsed(headers: ReturnType<typeof headersOf>, words: Set<string>): Surroundings['macros'] {
  const all = new Map<string, Macro>();
  for (const { macros, aside } of headers.values()) {
    for (const [name, macro] of macros) {
      const known = all.get(name);
      if (!known || (known.aside && !macro.aside && !aside)) all.set(name, aside ? { ...macro, aside } : macro);
    }
  }
  const used = new Map<string, Macro>();
  for (const word of words) {
    const macro = all.get(word);
    if (!macro) continue;
    used.set(word, macro);
    for (const [at, inner] of macro.body.entries()) {
      words.add(inner);
      // `PREFIX_ ## name` may be any macro that starts so.
      const isPrefix = macro.body[at + 1] === '##' && inner.length > 2 && !macro.parameters?.includes(inner);
      for (const name of isPrefix ? all.keys() : []) if (name.startsWith(inner)) words.add(name);
    }
  }
  return [...used].sort(([a], [b]) => Number(a > b) - Number(a < b));
}

/** Those that the file names, and the types of all the members that it names. */
function declarationsUsed(all: Symbols, words: ReadonlySet<string>): Declarations {
  const { types, values, ...rest } = all.toDeclarations();
  const used = new Set<TypeSymbol>(types.filter(({ name }) => words.has(lastPart(name))));
  const use = (type: CType | undefined) => {
    const symbol = type && all.findType(type.name, type.scope);
    if (symbol) used.add(symbol);
    type?.arguments?.forEach(use);
  };
  const named = values.filter(({ name }) => words.has(lastPart(name)));
  for (const { type } of named) use(type);
  for (const { alias, layout } of used) {
    use(alias);
    layout?.bases.forEach(use);
    for (const { name, type } of [...(layout?.fields ?? []), ...(layout?.methods ?? [])])
      if (words.has(name)) use(type);
  }
  return { ...rest, types: types.filter((symbol) => used.has(symbol)), values: named };
}

export const inheritedMacros = (path: string, own: Directives, words: Set<string>, project: Inspector) =>
  macrosUsed(headersOf(path, own, project), words);

export function surroundingsOf(path: string, own: Directives, words: Set<string>, project: Inspector): Surroundings {
  const headers = headersOf(path, own, project);
  const macros = macrosUsed(headers, words);
  const all = new Symbols(true);
  for (const header of headers.keys()) all.add(project.inspect('declarations', header) as Declarations);
  return { macros, declarations: declarationsUsed(all, words) };
}
