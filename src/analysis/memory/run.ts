import type { FunctionIR, Span, TypeRef } from '../ir/nodes.ts';
import type { FunctionRef } from '../rule.ts';
import { type Choices, mix } from './choices.ts';
import type { CopyLoop } from './copy-loops.ts';
import type { Linker } from './linker.ts';
import { Block, type Cause, Cell, Memory, type Value } from './store.ts';

export interface Frame {
  path: string;
  code: FunctionIR;
  owner: FunctionRef | undefined;
  variables: Map<string, Cell>;
  caller: Frame | undefined;
  /** The call, in the caller. */
  at: Span;
  depth: number;
  /** Stands for the calls that led here. */
  context: number;
  /** The guesses without which this point would not have been reached. */
  guards: Guess[];

  /** The declared types of its variables. */
  types?: Map<string, TypeRef>;
  hasReturned: boolean;
  result?: Value;
  /** What it returns a reference to. */
  place?: Cell;
}

/** A branch whose outcome was not known. */
export interface Guess {
  /** How many came before it. */
  number: number;
  frame: Frame;
  subjects: Value[];
}

export type FaultKind =
  | 'freed-use'
  | 'second-free'
  | 'null-use'
  | 'unchecked-allocation'
  | 'overflow'
  | 'dangling'
  | 'unclosed';

export interface Fault {
  kind: FaultKind;
  frame: Frame;
  at: Span;
  cause: Cause | undefined;
  /** The pointer's name, or what an overflow's message says. */
  subject: string;
}

/** Thrown to end a run. It is made once, since a stack trace costs more than most runs do. */
export const END = new Error('end of the run');
/** Thrown for a C++ `throw`. */
export const THROWN = new Error('thrown by the analysed code');

/** One way through a function and what it calls. */
export class Run {
  readonly memory = new Memory();
  readonly guesses: Guess[] = [];
  /** The frees and nulls so far. */
  readonly causes: Cause[] = [];
  /** Values by how they were worked out, and the outcomes of comparisons, so that asking twice gives one answer. */
  readonly values = new Map<string, Value>();
  readonly outcomes = new Map<string, number>();
  /** Where each function that is not followed was first called, and where each list of arguments was first given. */
  readonly called = new Map<string, Span>();
  private readonly globals = new Map<string, Cell>();
  /** The files that the function under analysis has opened itself. */
  readonly opened: { file: Value; cause: Cause }[] = [];
  private latestCause = 0;
  /** The innermost loop of the running function. */
  loop: CopyLoop | undefined;
  /** The last call that gave a reference. */
  reference: { call: Span; place: Cell } | undefined;
  /** The way to take at a branch when neither is new. */
  usualWay = false;
  /** Set by a call that is not known to return. */
  mayHaveEnded = false;
  steps = 0;

  constructor(
    readonly linker: Linker,
    private readonly choices: Choices,
    public frame: Frame,
    readonly report: (fault: Fault) => void,
  ) {}

  global(key: string): Cell {
    const cell = this.globals.get(key) ?? new Cell(new Block(true));
    this.globals.set(key, cell);
    return cell;
  }

  cause(at: Span, note: string): Cause {
    return { frame: this.frame, at, note, guesses: this.guesses.length };
  }

  input(at: Span): Cause {
    return { ...this.cause(at, 'untrusted data enters'), needsInput: true };
  }

  /** Keeps track of a cause, so that the ways on from it are explored and later guesses can put it in doubt. */
  watch<T extends Cause>(cause: T): T {
    this.latestCause = mix(this.frame.context, cause.at.end);
    return this.note(cause);
  }

  /** The same for one that is too common to explore from. */
  note<T extends Cause>(cause: T): T {
    for (let { frame } = this; frame.caller; frame = frame.caller) (cause.guards ??= []).push(...frame.guards);
    this.causes.push(cause);
    return cause;
  }

  /** A way that skips an assignment was taken, and the program may never take it. */
  doubtNulls(): void {
    for (const cause of this.causes) if ('kind' in cause && cause.kind === 'assigned') cause.isDoubted = true;
  }

  /** What has happened since there were `count` causes may not lead here. */
  doubt(count = 0): void {
    for (const cause of this.causes.slice(count)) cause.isDoubted = true;
  }

  /** The run leaves a branch or a call, which it entered when it had `count` causes and had made `guesses`. */
  leave(count: number, guesses: number): void {
    if (this.guesses.length === guesses) return;
    for (const cause of this.causes.slice(count)) cause.isConditional ||= cause.guesses > guesses || undefined;
  }

  guess(at: Span, subjects: Value[]): boolean {
    const { frame, guesses } = this;
    const guess = { number: guesses.length, frame, subjects };
    guesses.push(guess);
    frame.guards.push(guess);
    if (subjects.some(({ root }) => root.provenance === 'guess')) {
      for (const cause of this.causes) if (cause.isConditional ?? 'kind' in cause) cause.isDoubted = true;
    }
    return this.choices.choose(mix(mix(frame.context, at.start), at.end), this.latestCause, this.usualWay);
  }
}
