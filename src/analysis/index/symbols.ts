import type { FileIR } from '../ir/nodes.ts';
import { locate } from '../ir/positions.ts';
import type { Language, Resolution } from '../languages/language.ts';
import { languageOf } from '../languages/registry.ts';
import type { ResolvedImport } from '../rule.ts';
import { filesDefining } from './mentions.ts';
import type { Program, ProgramQuery } from './program.ts';
import type { Declaration } from './unit.ts';

/** What a name means, at the end of any chain of imports and re-exports. */
export type Origin =
  | { kind: 'function' | 'class'; path: string; key: string; name: string; abstract?: boolean }
  /** A module variable whose value must be worked out, or one `property` of it. */
  | { kind: 'variable'; path: string; name: string; property?: string }
  | { kind: 'module'; module: Resolution }
  | { kind: 'library'; name: string }
  | { kind: 'unknown' };

type Surface = Pick<FileIR, 'wildcards' | 'exportsVariable'> & { readable: boolean };

const UNKNOWN: Origin = { kind: 'unknown' };

const surfaceQuery: ProgramQuery<Surface> = {
  id: 'surface',
  compute(program, path) {
    const file = program.unit(path)?.file;
    return { wildcards: file?.wildcards ?? [], exportsVariable: file?.exportsVariable, readable: file !== undefined };
  },
};

/** The variable behind an exported name. It has no declaration when it is only a type. */
const exportQuery: ProgramQuery<{ variable: string; declaration?: Declaration } | undefined> = {
  id: 'export',
  compute(program, path, name) {
    const unit = program.unit(path);
    const variable = unit?.file.exports ? unit.file.exports.get(name) : name;
    const declaration = variable === undefined ? undefined : unit?.declarationOf(variable);
    return variable !== undefined && (declaration || unit?.file.exports) ? { variable, declaration } : undefined;
  },
};

/** Every name that a file exports itself, so that a package of many files costs one look at each. */
const exportedNamesQuery: ProgramQuery<string[]> = {
  id: 'exported',
  compute(program, path) {
    const file = program.unit(path)?.file;
    return file?.exports ? [...file.exports.keys()] : (file?.main.locals ?? []);
  },
};

export const exportedNames = (program: Program, path: string): string[] =>
  program.queries.get(exportedNamesQuery, path);

const MOST_LINKED_FILES = 8;

const isPrototype = (origin: Origin) => origin.kind === 'function' && origin.abstract;

class Search {
  private readonly seen = new Set<string>();

  constructor(
    private readonly program: Program,
    private readonly language: Language,
  ) {}

  declared(path: string, name: string, declaration: Declaration): Origin | undefined {
    if (declaration.kind === 'computed') return { kind: 'variable', path, name };
    if (declaration.kind !== 'import') return { ...declaration, path };
    return this.imported(this.program.resolve(path, declaration.specifier), declaration.name);
  }

  imported(module: Resolution, name: string | undefined): Origin | undefined {
    if (module.kind === 'opaque' || module.kind === 'missing') return UNKNOWN;
    if (module.kind === 'library') {
      return name === undefined || name === 'default' ? module : { kind: 'library', name: `${module.name}.${name}` };
    }
    if (module.kind === 'file' && module.export !== undefined) return this.exported(module.path, module.export);
    if (name === undefined) {
      const variable = module.kind === 'file' && this.program.queries.get(surfaceQuery, module.path).exportsVariable;
      return variable ? { kind: 'variable', path: module.path, name: variable } : { kind: 'module', module };
    }
    const exports = (path: string) => this.program.queries.get(exportedNamesQuery, path).includes(name);
    const file = module.kind === 'file' ? module.path : module.files.find(exports);
    const found = file === undefined ? undefined : this.exported(file, name);
    if (found && found.kind !== 'unknown') return found;
    const submodule = this.program.submodule(this.language, module.path, name);
    return submodule && submodule.kind !== 'missing' ? this.imported(submodule, undefined) : found;
  }

  /** Through `export *`, `from a import *` and their like. */
  throughWildcards(path: string, name: string, role: 'exported' | 'visible'): Origin | undefined {
    let fallback: Origin | undefined;
    for (const wildcard of this.program.queries.get(surfaceQuery, path).wildcards) {
      const found = wildcard[role] && this.imported(this.program.resolve(path, wildcard.specifier), name);
      if (!found) continue;
      // A library is taken to have only the names that a model gives it.
      const library = this.program.libraryOf(this.language);
      const isGuess = found.kind === 'library' && !library.knows(library.dotted(found.name) ?? '');
      if (found.kind !== 'unknown' && !isGuess) return found;
      fallback = UNKNOWN;
    }
    return fallback;
  }

  /** The definition that a linker would find. Of several, the one in the nearest folder. */
  linked(from: string, name: string): Origin | undefined {
    // A project's fallback for a library's function does not hide what is known about that.
    if (this.program.libraryOf(this.language).entry(name)) return undefined;
    const nearness = (path: string) => {
      let length = 0;
      while (length < from.length && path[length] === from[length]) length++;
      return length;
    };
    const files = filesDefining(this.program, `${name}()`).filter((path) => languageOf(path)?.semantics.linksByName);
    for (const path of files.sort((a, b) => nearness(b) - nearness(a)).slice(0, MOST_LINKED_FILES)) {
      const { variable, declaration } = this.program.queries.get(exportQuery, path, name) ?? {};
      const origin = variable !== undefined && declaration && this.declared(path, variable, declaration);
      if (origin && !isPrototype(origin)) return origin;
    }
    return undefined;
  }

  private exported(path: string, name: string): Origin | undefined {
    const key = `${path}\0${name}`;
    if (this.seen.has(key)) return undefined;
    this.seen.add(key);
    const own = this.program.queries.get(exportQuery, path, name);
    if (own) return (own.declaration && this.declared(path, own.variable, own.declaration)) ?? UNKNOWN;
    const { exportsVariable, readable } = this.program.queries.get(surfaceQuery, path);
    if (!readable) return UNKNOWN;
    if (exportsVariable) return { kind: 'variable', path, name: exportsVariable, property: name };
    return name === 'default' ? undefined : this.throughWildcards(path, name, 'exported');
  }
}

const nameQuery: ProgramQuery<Origin | undefined> = {
  id: 'name',
  compute(program, path, name) {
    const language = languageOf(path);
    if (!language) return undefined;
    const search = new Search(program, language);
    const declaration = program.unit(path)?.declarationOf(name);
    const found = declaration
      ? (search.declared(path, name, declaration) ?? UNKNOWN)
      : search.throughWildcards(path, name, 'visible');
    const known = found?.kind === 'unknown' && !declaration ? undefined : found;
    const isUnlinked = language.semantics.linksByName && (!known || isPrototype(known));
    return (isUnlinked ? search.linked(path, name) : undefined) ?? known;
  },
};

/** What a name that no function declares means in a file. `undefined` for a global. */
export const originOfName = (program: Program, path: string, name: string): Origin | undefined =>
  program.queries.get(nameQuery, path, name) ?? undefined;

/** `undefined` when the module certainly has no such name. Without a name, the module itself. */
export const originOfImport = (program: Program, language: Language, module: Resolution, name?: string) =>
  new Search(program, language).imported(module, name);

export const importsQuery: ProgramQuery<ResolvedImport[]> = {
  id: 'imports',
  compute(program, path) {
    const [file, language] = [program.unit(path)?.file, languageOf(path)];
    if (!file || !language) return [];
    return file.imports.map(({ start, specifier, names, typeOnly = false, lazy = false }) => {
      const module = program.resolve(path, specifier);
      const isInProject = module.kind === 'file' || module.kind === 'package';
      const submodules = isInProject
        ? names.flatMap(({ name }) => program.submodule(language, module.path, name) ?? [])
        : [];
      const targets = [module, ...submodules.filter(({ kind }) => kind !== 'missing')];
      return { ...locate(file, start), specifier, names: names.map(({ name }) => name), typeOnly, lazy, targets };
    });
  },
};

export const symbolQueries = [surfaceQuery, exportQuery, exportedNamesQuery, nameQuery, importsQuery];
