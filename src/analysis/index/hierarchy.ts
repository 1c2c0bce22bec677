import type { Expression } from '../ir/nodes.ts';
import { languageOf } from '../languages/registry.ts';
import type { FunctionRef } from '../rule.ts';
import { isTest } from './paths.ts';
import type { Program, ProgramQuery } from './program.ts';
import type { Source } from './sources.ts';
import { type Origin, originOfImport, originOfName } from './symbols.ts';

export type ClassRef = FunctionRef & { name: string };

const CLASS_HEADER = /\b(?:class|record|interface|struct|enum)[ \t]+\w+((?:(?!:[ \t]*\r?\n)[^{;]){1,400})/g;

/** `def name(`, or an indented `name(...) {`, `name: (` or `name = async`. */
const METHOD_HEADER =
  /^[ \t]+(?:(?:async|def|public|static|override)[ \t]+)*(\w+)(?=\(.*[{(,:]\s*$|\s*[:=]\s*(?:async|function|\())/gm;

const definedWords = new WeakMap<Source, Set<string>>();

/** Tells which files may derive from a class, or define a `method()`, without parsing them all. */
function wordsDefinedIn(source: Source): Set<string> {
  let words = definedWords.get(source);
  if (!words) {
    words = new Set([...source.text.matchAll(CLASS_HEADER)].flatMap(([, header]) => header?.match(/\w+/g) ?? []));
    for (const [, name] of source.text.matchAll(METHOD_HEADER)) words.add(`${name}()`);
    definedWords.set(source, words);
  }
  return words;
}

function originOf(program: Program, path: string, expression: Expression): Origin | undefined {
  if (expression.kind === 'name')
    return originOfName(program, path, expression.name) ?? { kind: 'library', name: expression.name };
  // `Repository[User]`
  if (expression.kind === 'index') return originOf(program, path, expression.object);
  if (expression.kind !== 'member') return undefined;
  const [outer, language] = [originOf(program, path, expression.object), languageOf(path)];
  if (outer?.kind === 'library') return { kind: 'library', name: `${outer.name}.${expression.name}` };
  return outer?.kind === 'module' && language
    ? originOfImport(program, language, outer.module, expression.name)
    : undefined;
}

/** A file's classes, each with the project's classes that it directly extends or implements. */
export const supertypesQuery: ProgramQuery<(ClassRef & { supertypes: FunctionRef[] })[]> = {
  id: 'supertypes',
  compute: (program, path) =>
    (program.unit(path)?.file.classes ?? []).map(({ key, name, bases, interfaces = [] }) => ({
      path,
      key,
      name,
      supertypes: [...bases, ...interfaces].flatMap((base) => {
        const origin = originOf(program, path, base);
        return origin?.kind === 'class' ? { path: origin.path, key: origin.key } : [];
      }),
    })),
};

export interface Ancestry {
  /** The class and its ancestors in the project, in the order in which members are looked up. */
  classes: ClassRef[];
  /** Library names of its other ancestors. */
  libraries: string[];
}

const MOST_ANCESTORS = 24;

/** Puts a class before its bases' ancestors, and a shared ancestor after all that derive from it. */
export function linearised<T>(own: T, inherited: T[][], keyOf: (item: T) => unknown): T[] {
  const all = inherited.flat().filter((item) => keyOf(item) !== keyOf(own));
  const last = new Map(all.map((item, position) => [keyOf(item), position]));
  return [own, ...all.filter((item, position) => last.get(keyOf(item)) === position)].slice(0, MOST_ANCESTORS);
}

/** `undefined` stands for a base that is computed. */
const basesQuery: ProgramQuery<(Origin | undefined)[]> = {
  id: 'bases',
  compute: (program, path, key) =>
    (program.unit(path)?.classes.get(key)?.bases ?? []).map((base) => originOf(program, path, base)),
};

const ancestryQuery: ProgramQuery<Ancestry | undefined> = {
  id: 'ancestry',
  compute(program, path, key) {
    const libraries = new Set<string>();
    const known = new Map<string, ClassRef[]>();
    const keyOf = (item: ClassRef) => `${item.path}\0${item.key}`;
    let isStatic = true;
    const ancestorsOf = (own: ClassRef): ClassRef[] => {
      const seen = known.get(keyOf(own));
      if (seen) return seen;
      known.set(keyOf(own), []);
      const inherited = program.queries.get(basesQuery, own.path, own.key).map((base) => {
        if (base?.kind === 'library') libraries.add(base.name);
        isStatic &&= Boolean(base) && base?.kind !== 'variable';
        return base?.kind === 'class' ? ancestorsOf({ path: base.path, key: base.key, name: base.name }) : [];
      });
      const all = linearised(own, inherited, keyOf);
      known.set(keyOf(own), all);
      return all;
    };
    const classes = ancestorsOf({ path, key, name: '' });
    return isStatic ? { classes, libraries: [...libraries] } : undefined;
  },
};

/** `undefined` when a base class can only be found by running code. */
export const ancestryOf = (program: Program, { path, key }: FunctionRef): Ancestry | undefined =>
  program.queries.get(ancestryQuery, path, key) ?? undefined;

const productFiles = new WeakMap<readonly string[], string[]>();

/** The files, other than tests, that seem to define a word. */
const mentionsQuery: ProgramQuery<string[]> = {
  id: 'mentions',
  volatile: true,
  compute({ sources }, _path, word) {
    const files = productFiles.get(sources.paths) ?? sources.paths.filter((path) => languageOf(path) && !isTest(path));
    productFiles.set(sources.paths, files);
    return files.filter((path) => wordsDefinedIn(sources.lastKnown(path)).has(word));
  },
};

type MethodRef = FunctionRef & { owner?: ClassRef };

const methodsQuery: ProgramQuery<MethodRef[]> = {
  id: 'methods',
  compute(program, path, name) {
    const unit = program.unit(path);
    return (unit?.file.functions ?? [])
      .filter((code) => code.name === name && !code.abstract)
      .map((code) => {
        const owner = unit?.ownerOf(code);
        return { path, key: code.key, owner: owner && { path, key: owner.key, name: owner.name } };
      });
  },
};

const MOST_NAMESAKE_FILES = 4;

/** The project's methods of one name, when they are few. */
export function methodsNamed(program: Program, name: string): MethodRef[] {
  const files = program.queries.get(mentionsQuery, '', `${name}()`);
  return files.length > MOST_NAMESAKE_FILES
    ? []
    : files.flatMap((file) => program.queries.get(methodsQuery, file, name));
}

/** The classes that directly extend or implement one. */
export function subtypesOf(program: Program, { path, key, name }: ClassRef): ClassRef[] {
  return program.queries
    .get(mentionsQuery, '', name)
    .flatMap((file) => program.queries.get(supertypesQuery, file))
    .filter(({ supertypes }) => supertypes.some((base) => base.path === path && base.key === key));
}

export const hierarchyQueries = [supertypesQuery, basesQuery, ancestryQuery, mentionsQuery, methodsQuery];
