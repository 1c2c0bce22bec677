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
  /** The files, other than tests, for which `Language.definedWords` gives the word. */
  defining(word: string): string[];
}

export type Resolution =
  /** With `export`, it is that one of the file's names, as a namespace's class is. */
  | { kind: 'file'; path: string; export?: string }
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

/** The rest of the project, as `FrontEnd.inspect` sees it. */
export interface Inspector {
  resolve(path: string, specifier: string): Resolution;
  inspect(aspect: string, path: string): unknown;
}

export interface FrontEnd {
  /**
   * Answers the front end's own question about one file, such as which macros it defines. The answer is plain JSON and
   * is stored. No question may lead back to itself.
   */
  inspect?(aspect: string, path: string, text: string, project: Inspector): unknown;
  /** `error` says what is wrong and where. A file that has one is "not verified". */
  lower(path: string, text: string, surroundings?: unknown): FileIR | { error: string; offset: number };
  createResolver(files: ProjectFiles): Resolver;
}

/** Where languages differ in what one IR node means. */
export interface Semantics {
  /** What looping over a mapping gives. */
  mappingsYield: 'keys' | 'values' | 'entries';
  /** A decorator is called with the definition and replaces it. Otherwise it is only an annotation. */
  decoratorsWrap: boolean;
  /** `a.b` and `a['b']` are one thing. Otherwise a record's keys never hide its methods. */
  membersAreKeys: boolean;
  /** Declared types hold at run time, so a value declared as a number carries no text. */
  typesAreEnforced: boolean;
  /** In a method, a name that is no local may be a member of its class, of an ancestor or of a class around it. */
  implicitMembers?: boolean;
  /** The name `.method`, where it is visible, is a class whose static method can be called on its first argument. */
  extensionMethods?: boolean;
  /** A class's static method `operator +` or `operator -` is that operator, and `+` joins functions into one. */
  overloadsOperators?: boolean;
  /** A class implements an interface by having its methods, without naming it. */
  structuralInterfaces?: boolean;
  /** A name that is undeclared, or only a prototype, is whatever another file exports under it. */
  linksByName?: boolean;
  /** Texts are arrays behind pointers, which callees write through. */
  pointers?: boolean;
}

/** `languages/NAME/language.ts` exports one as `language`. That module stays light: the parser comes with `load`. */
export interface Language {
  /** Also the folder of its models, `models/NAME/`. */
  name: string;
  /** With the dot. */
  extensions: string[];
  /** For files that are known by their name or place. It is asked before any extension is. */
  claims?(path: string): boolean;
  semantics: Semantics;
  /** Settings and infrastructure, which define no symbols. */
  isData?: boolean;
  /** A file's meaning depends on others, so `lower` is given the answer of `inspect` for the aspect `surroundings`. */
  hasSurroundings?: boolean;
  /**
   * A quick scan that spares parsing every file. It gives `Name` when the text may derive from that class or hold a
   * part of it, and `name()` when it may define that method or, with `linksByName`, export that name.
   */
  definedWords?(text: string): Iterable<string>;
  /** For generated files that declare what hand-written code uses. */
  readsGenerated?(path: string): boolean;
  /** Called once, when the first file of the language is met. */
  load(): Promise<FrontEnd>;
}
