import type { FileIR } from '../ir/nodes.ts';

/** The project as it is being analysed, which may differ from the disk. Paths are relative to its root. */
export interface ProjectFiles {
  /** Every file that is not ignored, of any type, sorted. */
  paths: readonly string[];
  has(path: string): boolean;
  /** Also true for what git ignores, such as generated code. */
  existsOnDisk(path: string): boolean;
  /** A resolver is made anew when a file that it read changes, or when any file comes or goes. */
  read(path: string): string | undefined;
}

export type Resolution =
  | { kind: 'file'; path: string }
  /** A folder or namespace. Its names are those that its `files` export, and then its submodules. */
  | { kind: 'package'; path: string; files: string[] }
  /** Outside the project. Models know it by `name`: `fs/promises`, `os.path`. */
  | { kind: 'library'; name: string }
  /** In the project, but not code that can be followed: an asset, or an ignored file. */
  | { kind: 'opaque' }
  /** Certainly meant to be in the project, and not there. */
  | { kind: 'missing' };

export interface Resolver {
  resolve(specifier: string, importer: string): Resolution;
  /** What `module.name` is when the module has no such variable. `module` is the path of a file or a package. */
  submodule?(module: string, name: string): Resolution | undefined;
}

export interface FrontEnd {
  /** `error` says what is wrong and where. A file that has one is "not verified". */
  lower(path: string, text: string): FileIR | { error: string; offset: number };
  createResolver(files: ProjectFiles): Resolver;
}

/** Where languages differ in what one IR node means. */
export interface Semantics {
  /** What looping over a mapping gives. */
  mappingsYield: 'keys' | 'entries';
  /** A decorator is called with the definition and replaces it. Otherwise it is only an annotation. */
  decoratorsWrap: boolean;
  /** `a.b` and `a['b']` are one thing. Otherwise a record's keys never hide its methods. */
  membersAreKeys: boolean;
  /** Declared types hold at run time, so a value declared as a number carries no text. */
  typesAreEnforced: boolean;
}

/** `languages/NAME/language.ts` exports one as `language`. That module stays light: the parser comes with `load`. */
export interface Language {
  /** Also the folder of its models, `models/NAME/`. */
  name: string;
  /** With the dot. */
  extensions: string[];
  semantics: Semantics;
  /** Called once, when the first file of the language is met. */
  load(): Promise<FrontEnd>;
}
