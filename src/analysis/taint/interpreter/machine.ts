import type { Program } from '../../index/program.ts';
import type { Origin } from '../../index/symbols.ts';
import type { Call, ClassIR, Expression, FunctionIR } from '../../ir/nodes.ts';
import type { Language } from '../../languages/language.ts';
import type { Library } from '../../models/library.ts';
import type { HandlerModel, SinkKind } from '../../models/model.ts';
import type { FunctionRef } from '../../rule.ts';
import { ByFile } from '../domain/by-file.ts';
import { type Mask, maskOf } from '../domain/kinds.ts';
import type { Cell, ClassObj, Collection, FunctionObj, Invocation, Obj, Scope } from '../domain/objects.ts';
import { type Outcome, State } from '../domain/state.ts';
import type { CallStep, Checks, Shape, Site, Taint } from '../domain/taints.ts';
import { object, type Value } from '../domain/values.ts';

/** Somewhere that a jump can land, with the paths that have jumped there so far. */
export interface Landing {
  kind: 'break' | 'continue' | 'block' | 'return' | 'throw';
  label?: string;
  mark: number;
  outcomes: Outcome[];
}

/** One function that is being followed. */
export interface Frame {
  path: string;
  scope: Scope | undefined;
  code: FunctionIR | undefined;
  owner: ClassObj | undefined;
  parent: Frame | undefined;
  calls: CallStep | undefined;
  depth: number;
  /** How many of the calls that led here were followed only to learn types. */
  detours: number;
  /** Innermost last. A `try` in a caller is found through `parent`. */
  landings: Landing[];
  yields?: Collection;
  /** The framework that gets what the function returns. */
  returnsTo?: HandlerModel;
}

/** Untrusted data that has reached a sink. */
export interface Flow {
  kind: SinkKind;
  sink: Site & { end: number };
  calls: CallStep | undefined;
  taint: Taint;
  entry: FunctionRef;
  /** The entry point was taken for a handler by its looks. Where it is registered, more is known about its input. */
  guessed: boolean;
}

/** Functions that a framework will call in turn with one request. */
export interface Route {
  model: HandlerModel;
  handlers: Value[];
  path: string;
  /** The call that registers it. */
  invocation?: Invocation;
  /** What the framework has checked about the request's fields by then. */
  shapes: Shape[];
}

/** What was seen at the nodes of one file, for rules. */
export interface Observations {
  values: Map<Expression, Value>;
  callees: Map<Call, FunctionRef[]>;
  /** True when every run of the call ended the path. */
  exits: Map<Call, boolean>;
}

/** How many summaries deep an entry point may look. Each summary is worked out one level lower, so none needs itself. */
export const TOP_LEVEL = 4;

const kindsByLibrary = new WeakMap<Library, Mask>();

function kindsOf(library: Library): Mask {
  const kinds = kindsByLibrary.get(library) ?? maskOf([...library.sinkKinds]);
  kindsByLibrary.set(library, kinds);
  return kinds;
}

/** Follows the code of one file, or of one summary, on abstract values. */
export class Machine {
  readonly state = new State();
  readonly library: Library;
  /** The kinds that have a sink. Data that is harmless for all of them is not worth following. */
  readonly kinds: Mask;
  readonly main: FunctionIR | undefined;
  frame: Frame;
  observations?: Observations;

  readonly flows: Flow[] = [];
  readonly routes: Route[] = [];
  /** The file's functions and classes whose definitions have been passed, with what had been checked there. */
  readonly defined: { definition: FunctionObj | ClassObj; checks: Checks }[] = [];
  /** What needs no run of its own any more. */
  readonly entered = new Set<FunctionIR>();
  readonly ranAlone = new Set<FunctionIR>();
  readonly enteredClasses = new Set<ClassIR>();
  readonly registered = new Set<string>();
  /** The files that untrusted data was followed into, and the functions that a registered handler led it to. */
  readonly reached = new Set<string>();
  readonly covered = new Set<string>();
  /** How often each function or class has been followed only because it was given objects. */
  readonly wirings = new ByFile<number>();
  /** What runs before the routes that are registered from here on. */
  readonly middleware: Route[] = [];
  /** By the name of their event. */
  readonly listeners = new Map<string, Value>();
  /** Callbacks that wait for the running code to finish. */
  deferred: (() => void)[] = [];

  /** Module variables, by path and name, and properties of library values, by library name or taint id. */
  readonly shared = new ByFile<Cell>();
  readonly properties = new Map<string, Cell>();
  readonly globals = new ByFile<Value>();
  readonly definitions = new ByFile<Obj>();
  /** What the names that no function declares mean, by path and name. */
  readonly origins = new ByFile<Origin | null>();
  /** Untrusted data that was put into a component's state, by the call that declares the state. */
  readonly remembered = new Map<string, Value>();
  /** Module variables whose statements are being run, when this machine works out such a variable. */
  defining?: Set<string>;

  entry: { ref: FunctionRef; guessed: boolean; shapes: Shape[] };
  epoch = 0;
  nextEpoch = 1;
  /** How many entry points have been started inside one another. */
  nesting = 0;
  /** Until untrusted data has been met, no argument needs to be searched for it. */
  hasData = false;
  /** The same for any entry point so far. */
  hadData = false;
  /** The files in whose variables it has been stored, where any of their functions may read it, and those variables. */
  sharedData: readonly { path: string; name: string }[] = [];
  /** The operand of the `await` that was met last. */
  awaited?: Expression;
  /** How many calls of the project's code have not been followed. */
  unseenCalls = 0;
  /** The constant that was last put in a static field. It is still there until code that is not followed has run. */
  justSet?: { value: Value; unseenCalls: number };
  steps = 0;
  /** The step at which the running detour must stop following calls. */
  detourEnd = 0;
  /** What calls gave, for reuse once an entry point has become costly. */
  results = new Map<string, Value>();
  /** Those of them that hold for the file's later entry points too. */
  readonly lastingResults = new Map<string, Value>();
  /** A call with untrusted data was not followed, because the entry point had used up its steps. */
  gaveUp = false;

  constructor(
    readonly program: Program,
    readonly language: Language,
    readonly path: string,
    readonly level: number,
    /** Off for tests, whose requests are their own. */
    readonly seesSources = true,
  ) {
    this.library = program.libraryOf(language);
    this.kinds = kindsOf(this.library);
    this.main = program.unit(path)?.file.main;
    this.entry = { ref: { path, key: '' }, guessed: false, shapes: [] };
    this.frame = frameAt(path, undefined);
  }

  get born(): number {
    return this.state.clock;
  }

  /** The parts that every new object has. */
  fresh(): Pick<Obj, 'slots' | 'epoch' | 'born'> {
    return { slots: new Map(), epoch: this.epoch, born: this.state.clock };
  }

  native(run: (invocation: Invocation) => Value): Value {
    return object({ kind: 'native', ...this.fresh(), run });
  }

  /** Notes that untrusted data is in a module variable, or in a static field of a class of that name. */
  share(path: string, name: string): void {
    if (!this.sharedData.some((known) => known.path === path && known.name === name))
      this.sharedData = [...this.sharedData, { path, name }];
  }

  isHarmful(taint: Taint): boolean {
    return (this.kinds & ~taint.cleared) !== 0;
  }

  within<T>(frame: Frame, run: () => T): T {
    const outer = this.frame;
    this.frame = frame;
    const result = run();
    this.frame = outer;
    return result;
  }

  /** Evaluates something that is written beside a definition: a type, a decorator, a base class. */
  beside<T>(definition: ClassObj | { path: string; scope?: Scope; owner?: ClassObj }, run: () => T): T {
    const { path, scope } = definition;
    const around = 'kind' in definition && definition.kind === 'class' ? definition : (definition as FunctionObj).owner;
    const owner = this.language.semantics.implicitMembers ? around : undefined;
    const { depth, detours, calls } = this.frame;
    const wasDead = this.state.dead;
    const result = this.within(Object.assign(frameAt(path, scope), { owner, depth: depth + 1, detours, calls }), run);
    this.state.dead = wasDead;
    return result;
  }

  /** Runs the callbacks that were waiting for this point. */
  flush(): void {
    const waiting = this.deferred;
    this.deferred = [];
    for (const callback of waiting) callback();
  }
}

export const frameAt = (path: string, scope: Scope | undefined): Frame => ({
  path,
  scope,
  code: undefined,
  owner: undefined,
  parent: undefined,
  calls: undefined,
  depth: 0,
  detours: 0,
  landings: [],
  yields: undefined,
  returnsTo: undefined,
});

export const refKey = ({ path, key }: FunctionRef): string => `${path}\0${key}`;
