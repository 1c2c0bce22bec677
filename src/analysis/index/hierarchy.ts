import type { Expression } from '../ir/nodes.ts';
import type { Language } from '../languages/language.ts';
import { languageOf } from '../languages/registry.ts';
import type { FunctionRef } from '../rule.ts';
import { filesDefining, mentionsQuery } from './mentions.ts';
import type { Program, ProgramQuery } from './program.ts';
import { type Origin, originOfImport, originOfName } from './symbols.ts';

export type ClassRef = FunctionRef & { name: string };

function originOf(program: Program, path: string, expression: Expression): Origin | undefined {
  if (expression.kind === 'name')
    return originOfName(program, path, expression.name) ?? { kind: 'library', name: expression.name };
  // `Repository[User]`
  if (expression.kind === 'index') return originOf(program, path, expression.object);
  if (expression.kind !== 'member') return undefined;
  const [outer, language] = [originOf(program, path, expression.object), languageOf(path)];
  if (outer?.kind === 'library') return { kind: 'library', name: `${outer.name}.${expression.name}` };
  // A front end may hoist a nested class to a module variable of its dotted name.
  if (outer?.kind === 'class') return originOfName(program, outer.path, `${outer.key}.${expression.name}`);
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
  /** The class, its other parts and its ancestors in the project, in the order in which members are looked up. */
  classes: ClassRef[];
  /** Library names of its other ancestors. */
  libraries: string[];
}

const MOST_ANCESTORS = 48;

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

/** A file's classes of one name that are parts of a whole. */
const partsQuery: ProgramQuery<{ key: string; whole: string }[]> = {
  id: 'parts',
  compute: (program, path, wanted) =>
    (program.unit(path)?.file.classes ?? []).flatMap(({ key, name, whole }) =>
      name === wanted && whole !== undefined ? { key, whole } : [],
    ),
};

const otherPartsQuery: ProgramQuery<ClassRef[]> = {
  id: 'other-parts',
  compute(program, own, ownKey) {
    const { name = '', whole } = program.unit(own)?.classes.get(ownKey) ?? {};
    if (whole === undefined) return [];
    return [...new Set([own, ...filesDefining(program, name)])].flatMap((path) =>
      program.queries
        .get(partsQuery, path, name)
        .filter((part) => part.whole === whole && (path !== own || part.key !== ownKey))
        .map(({ key }) => ({ path, key, name })),
    );
  },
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
      const parts = program.queries.get(otherPartsQuery, own.path, own.key);
      const bases = [own, ...parts].flatMap((part) => program.queries.get(basesQuery, part.path, part.key));
      const inherited = bases.map((base) => {
        if (base?.kind === 'library') libraries.add(base.name);
        isStatic &&= Boolean(base) && base?.kind !== 'variable';
        return base?.kind === 'class' ? ancestorsOf({ path: base.path, key: base.key, name: base.name }) : [];
      });
      const all = linearised(own, [parts, ...inherited], keyOf);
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

const outerClassQuery: ProgramQuery<ClassRef | undefined> = {
  id: 'outer',
  compute(program, path, key) {
    const unit = program.unit(path);
    const inner = unit?.classes.get(key);
    const around = unit?.file.classes.filter(
      (outer) =>
        inner &&
        outer.start <= inner.start &&
        inner.end <= outer.end &&
        outer.end - outer.start > inner.end - inner.start,
    );
    const [nearest] = around?.sort((a, b) => b.start - a.start) ?? [];
    return nearest && { path, key: nearest.key, name: nearest.name };
  },
};

/** The class in whose text a class is written. */
export const outerClassOf = (program: Program, { path, key }: FunctionRef): ClassRef | undefined =>
  program.queries.get(outerClassQuery, path, key) ?? undefined;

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
export function methodsNamed(
  program: Program,
  language: Language,
  name: string,
  isWanted: (path: string) => boolean = () => true,
): MethodRef[] {
  const files = filesDefining(program, `${name}()`, language).filter(isWanted);
  return files.length > MOST_NAMESAKE_FILES
    ? []
    : files.flatMap((file) => program.queries.get(methodsQuery, file, name));
}

const MOST_IMPLEMENTING_FILES = 40;

/** The classes that define a method of one name, for interfaces that are implemented without being named. */
export function classesWith(program: Program, language: Language, method: string): ClassRef[] {
  return filesDefining(program, `${method}()`, language)
    .slice(0, MOST_IMPLEMENTING_FILES)
    .flatMap((file) => program.queries.get(methodsQuery, file, method).flatMap(({ owner }) => owner ?? []));
}

/** The classes that directly extend or implement one. */
export function subtypesOf(program: Program, { path, key, name }: ClassRef): ClassRef[] {
  return filesDefining(program, name)
    .flatMap((file) => program.queries.get(supertypesQuery, file))
    .filter(({ supertypes }) => supertypes.some((base) => base.path === path && base.key === key));
}

export const hierarchyQueries = [
  supertypesQuery,
  basesQuery,
  partsQuery,
  otherPartsQuery,
  ancestryQuery,
  outerClassQuery,
  mentionsQuery,
  methodsQuery,
];
