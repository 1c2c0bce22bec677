import type { Expression } from '../ir/nodes.ts';
import { languageOf } from '../languages/registry.ts';
import type { FunctionRef } from '../rule.ts';
import { isTest } from './paths.ts';
import type { Program, ProgramQuery } from './program.ts';
import type { Source } from './sources.ts';
import { type Origin, originOfImport, originOfName } from './symbols.ts';

export type ClassRef = FunctionRef & { name: string };

const CLASS_HEADER = /\b(?:class|record|interface|struct|enum)[ \t]+\w+((?:(?!:[ \t]*\r?\n)[^{;]){1,400})/g;

const headerWords = new WeakMap<Source, Set<string>>();

/** Tells which files may derive from a class without parsing them all. */
function wordsInHeaders(source: Source): Set<string> {
  let words = headerWords.get(source);
  if (!words) {
    words = new Set([...source.text.matchAll(CLASS_HEADER)].flatMap(([, header]) => header?.match(/\w+/g) ?? []));
    headerWords.set(source, words);
  }
  return words;
}

function originOf(program: Program, path: string, expression: Expression): Origin | undefined {
  if (expression.kind === 'name') return originOfName(program, path, expression.name);
  // `Repository[User]`
  if (expression.kind === 'index') return originOf(program, path, expression.object);
  if (expression.kind !== 'member') return undefined;
  const [outer, language] = [originOf(program, path, expression.object), languageOf(path)];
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

/** The files, other than tests, that mention a name in the header of a class. */
const mentionsQuery: ProgramQuery<string[]> = {
  id: 'mentions',
  volatile: true,
  compute: ({ sources }, _path, name) =>
    sources.paths.filter(
      (path) => languageOf(path) && wordsInHeaders(sources.lastKnown(path)).has(name) && !isTest(path),
    ),
};

/** The classes that directly extend or implement one. */
export function subtypesOf(program: Program, { path, key, name }: ClassRef): ClassRef[] {
  return program.queries
    .get(mentionsQuery, '', name)
    .flatMap((file) => program.queries.get(supertypesQuery, file))
    .filter(({ supertypes }) => supertypes.some((base) => base.path === path && base.key === key));
}

export const hierarchyQueries = [supertypesQuery, mentionsQuery];
