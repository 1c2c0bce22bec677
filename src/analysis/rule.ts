import type { Finding, Location, Severity } from '../core/finding.ts';
import type { RuleInfo } from '../core/rule.ts';
import type { Program } from './index/program.ts';
import type { Call, Constant, Expression, FileIR, FunctionIR, Span } from './ir/nodes.ts';
import type { Resolution } from './languages/language.ts';

export interface FunctionRef {
  path: string;
  key: string;
}

/** What the engine worked out about expressions, through variables, imports, fields and calls. */
export interface Meanings {
  /**
   * The library names that an expression may have, as models write them: `crypto.createHash`, `hashlib.md5`,
   * `pg.Pool().query`, `open()`. An undeclared name is its own library name. Empty when none is known.
   */
  namesOf(expression: Expression): readonly string[];
  /** Its one constant value, if it has one. Code that constant branches skip has none. */
  constantOf(expression: Expression): { value: Constant } | undefined;
  /** The constant in a field of an object, such as `rejectUnauthorized` in options that were built elsewhere. */
  fieldOf(expression: Expression, ...path: string[]): { value: Constant } | 'absent' | 'unknown';
  /** What sort of built-in value it is. A `map` is a `Map` or a dictionary, but not a JavaScript object. */
  shapeOf(expression: Expression): 'list' | 'map' | 'text' | 'regex' | undefined;
  /** The project's functions that a call may run. Constructing a class runs its constructor. */
  calleesOf(call: Call): readonly FunctionRef[];
  /** Whether a call is known never to return: `abort(404)`, `ctx.throw()`, a helper that always throws. */
  neverReturns(call: Call): boolean;
}

/** A fact about one function that callers in any file can ask for. It is stored, and redone only when it may differ. */
export interface Summary<T> {
  id: string;
  /** Returns plain JSON without positions, which would change whenever lines move. */
  compute(context: FunctionContext): T;
}

interface CodeContext extends Meanings {
  file: FileIR;
  language: string;
  /** `undefined` when the chain of summaries that ask for summaries is more than three deep. */
  summaryOf<T>(summary: Summary<T>, target: FunctionRef): T | undefined;
}

/** Look only at `function`, and not at the rest of `file`. */
export interface FunctionContext extends CodeContext {
  function: FunctionIR;
}

export interface Report {
  /** Never quotes a literal from the code, which may be a secret. */
  message: string;
  /** Replaces the rule's own. */
  fix?: string;
  severity?: Severity;
  /** Findings of one rule and group have one cause, as the imports in a knot of files do, so only a few are shown. */
  group?: string;
  /** The way that leads to it, from its cause. */
  trace?: Finding['trace'];
  /** The span is in this other file. */
  path?: string;
}

export interface FileContext extends CodeContext {
  /** Whether the path is that of a test, a fixture, an example or a benchmark. */
  isTest: boolean;
  /** For a rule that follows calls itself. What it reads of other files is recorded, so that it is run again. */
  program: Program;
  resolve(specifier: string): Resolution;
  /** Whether a module offers a name, through re-exports and submodules. `undefined` when that cannot be told. */
  hasExport(module: Resolution, name: string): boolean | undefined;
  /** The fingerprint is made of the rule, the file and the first line of the span's text. */
  report(at: Span, report: Report): void;
}

export interface ResolvedImport extends Location {
  specifier: string;
  names: string[];
  typeOnly: boolean;
  lazy: boolean;
  /** The module itself, then each imported name that is a submodule of it. */
  targets: Resolution[];
}

export interface ProjectContext {
  /** The files that are being analysed. Report only in these. */
  paths: readonly string[];
  /** The policy's `architecture` section. */
  architecture: unknown;
  /** Of any file in the project. Stored, so it is cheap. */
  importsOf(path: string): readonly ResolvedImport[];
  /** `identity` tells this finding from the rule's others in the file, and holds no position. */
  report(at: Location, identity: string, report: Report): void;
}

/** Each `analysis/**\/NAME.rules.ts` exports a list of these as `rules`. */
export interface AnalysisRule extends RuleInfo {
  area: 'analysis';
  severity: Severity;
  cwe?: number;
  fix: string;
  /** Names of languages. Absent means all. */
  languages?: string[];
  /** Unfinished work causes it, so it waits for the end of the turn. */
  waitsForStop?: boolean;
  /** The summaries that `checkFile` asks for, and those that they ask for. */
  summaries?: Summary<unknown>[];
  /** Its findings are stored, so it must depend on nothing but its context. */
  checkFile?(context: FileContext): void;
  /** Runs on every analysis, so it must be quick. */
  checkProject?(context: ProjectContext): void;
}
