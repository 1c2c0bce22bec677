import type { Language } from '../languages/language.ts';
import { languageOf } from '../languages/registry.ts';
import { isTest } from './paths.ts';
import type { Program, ProgramQuery } from './program.ts';
import type { Source, Sources } from './sources.ts';

const CLASS_HEADER =
  /\b(partial[ \t]+)?(?:class|record|interface|struct|enum)[ \t]+(\w+)((?:(?!:[ \t]*\r?\n)[^{;]){0,400})/g;

/** `def name(`, or an indented `name(...) {`, `name: (` or `name = async`. */
const METHOD_HEADER =
  /^[ \t]+(?:(?:async|def|public|static|override)[ \t]+)*(\w+)(?=\(.*[{(,:]\s*$|\s*[:=]\s*(?:async|function|\())/gm;

function* usualWords(text: string): Iterable<string> {
  for (const [, partial, name = '', header] of text.matchAll(CLASS_HEADER)) {
    if (partial) yield name;
    yield* header?.match(/\w+/g) ?? [];
  }
  for (const [, name] of text.matchAll(METHOD_HEADER)) yield `${name}()`;
}

/** From each word to the files, other than tests, that seem to define it. */
class Mentions {
  private readonly files = new Map<string, Set<string>>();
  private readonly scanned = new Map<string, { source: Source; words: string[] }>();
  private paths?: readonly string[];
  private mark = 0;

  /** Goes up whenever an answer may have changed. */
  version = 0;

  filesWith(word: string): string[] {
    return [...(this.files.get(word) ?? [])].sort();
  }

  update(sources: Sources): this {
    const isListed = this.paths === sources.paths;
    if (!isListed) for (const path of this.scanned.keys()) if (!sources.has(path)) this.forget(path);
    for (const path of isListed ? sources.changes.since(this.mark) : sources.paths) {
      if (!sources.has(path) || !languageOf(path) || isTest(path)) continue;
      const source = sources.lastKnown(path);
      const before = this.scanned.get(path);
      if (source === before?.source) continue;
      this.forget(path);
      const words = [...new Set(languageOf(path)?.definedWords?.(source.text) ?? usualWords(source.text))];
      if (words.join() !== before?.words.join()) this.version++;
      this.scanned.set(path, { source, words });
      for (const word of words) this.files.set(word, (this.files.get(word) ?? new Set<string>()).add(path));
    }
    [this.paths, this.mark] = [sources.paths, sources.changes.mark];
    return this;
  }

  private forget(path: string): void {
    for (const word of this.scanned.get(path)?.words ?? []) this.files.get(word)?.delete(path);
    this.scanned.delete(path);
  }
}

const tables = new WeakMap<Sources, Mentions>();

export function mentionsIn(sources: Sources): Mentions {
  const table = tables.get(sources) ?? new Mentions();
  tables.set(sources, table);
  return table.update(sources);
}

export const mentionsQuery: ProgramQuery<string[]> = {
  id: 'mentions',
  volatile: true,
  compute: ({ sources }, _path, word) => mentionsIn(sources).filesWith(word),
};

/** The files that may define a word, as `Language.definedWords` writes it. */
export const filesDefining = (program: Program, word: string, language?: Language): string[] =>
  program.queries.get(mentionsQuery, '', word).filter((path) => !language || languageOf(path) === language);
