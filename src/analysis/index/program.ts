import { digest } from '../../core/text.ts';
import type { ClassIR, FileIR, FunctionIR } from '../ir/nodes.ts';
import type { Language, Resolution } from '../languages/language.ts';
import { languageOf, languages } from '../languages/registry.ts';
import type { Library } from '../models/library.ts';
import { Queries, type Query } from './queries.ts';
import type { Failure, Sources } from './sources.ts';
import type { Store } from './store.ts';
import { Unit } from './unit.ts';
import { frontEndOf, type Units } from './units.ts';

export type ProgramQuery<T> = Query<Program, T>;

const isPosition = (key: string) => key === 'start' || key === 'end';

const textQuery: ProgramQuery<string> = { id: 'text', compute: (program, path) => program.sources.get(path).hash };

/** Changes when a function's code does, but not when it only moves. */
const functionQuery: ProgramQuery<string> = {
  id: 'function',
  compute(program, path, key) {
    const lowered = program.unit(path)?.functions.get(key) ?? null;
    return digest(JSON.stringify(lowered, (name, value: unknown) => (isPosition(name) ? undefined : value)));
  },
};

/** The same for a class without its methods' code. */
const classQuery: ProgramQuery<string> = {
  id: 'class',
  compute(program, path, key) {
    const lowered = program.unit(path)?.classes.get(key);
    const methods = lowered?.methods.map((method) => ({ ...method, function: method.function.key }));
    return digest(
      JSON.stringify({ ...lowered, methods }, (name, value: unknown) => (isPosition(name) ? undefined : value)),
    );
  },
};

const resolveQuery: ProgramQuery<Resolution | undefined> = {
  id: 'resolve',
  volatile: true,
  compute(program, path, specifier) {
    const language = languageOf(path);
    return (
      language &&
      program.units.resolve(language, `${path}\0${specifier}`, (resolver) => resolver.resolve(specifier, path))
    );
  },
};

const submoduleQuery: ProgramQuery<Resolution | undefined> = {
  id: 'submodule',
  volatile: true,
  compute(program, module, argument) {
    const [languageName, name = ''] = argument.split('\0');
    const language = languages.find((candidate) => candidate.name === languageName);
    return (
      language &&
      program.units.resolve(language, `\0${module}\0${name}`, (resolver) => resolver.submodule?.(module, name))
    );
  },
};

const inspectQuery: ProgramQuery<unknown> = {
  id: 'inspect',
  compute(program, path, aspect) {
    const language = languageOf(path);
    return (
      language &&
      frontEndOf(language).inspect?.(aspect, path, program.sources.get(path).text, {
        resolve: (importer, specifier) => program.resolve(importer, specifier),
        inspect: (other, file) => program.queries.get(inspectQuery, file, other),
      })
    );
  },
};

/** The project's code, as queries see it. Each read of another file is recorded as a need of the running query. */
export class Program {
  readonly queries: Queries<Program>;

  constructor(
    readonly sources: Sources,
    readonly units: Units,
    readonly store: Store,
    readonly libraryOf: (language: Language) => Library,
    queries: ProgramQuery<unknown>[],
  ) {
    const own = [textQuery, functionQuery, classQuery, resolveQuery, submoduleQuery, inspectQuery];
    this.queries = new Queries<Program>(this, sources, store, [...own, ...queries]);
  }

  /** Records no need of the file's text, so it is only for a query about this very file. */
  lowered(path: string): Unit | Failure | undefined {
    const language = languageOf(path);
    const surroundings = language?.hasSurroundings ? this.queries.memo(inspectQuery, path, 'surroundings') : undefined;
    return language && this.units.get(language, path, surroundings);
  }

  /** Like `lowered`. */
  unit(path: string): Unit | undefined {
    const lowered = this.lowered(path);
    return lowered instanceof Unit ? lowered : undefined;
  }

  /** For positions and quotations, which change with any edit. */
  fileAt(path: string): FileIR | undefined {
    this.need(textQuery, path);
    return this.unit(path)?.file;
  }

  functionAt(path: string, key: string): FunctionIR | undefined {
    this.need(functionQuery, path, key);
    return this.unit(path)?.functions.get(key);
  }

  classAt(path: string, key: string): ClassIR | undefined {
    this.need(classQuery, path, key);
    return this.unit(path)?.classes.get(key);
  }

  resolve(path: string, specifier: string): Resolution {
    return this.queries.get(resolveQuery, path, specifier) ?? { kind: 'opaque' };
  }

  submodule(language: Language, module: string, name: string): Resolution | undefined {
    return this.queries.get(submoduleQuery, module, `${language.name}\0${name}`) ?? undefined;
  }

  private need(query: ProgramQuery<string>, path: string, argument?: string): void {
    if (path !== this.queries.subject) this.queries.get(query, path, argument);
  }
}
