import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Effect, HazardRule } from '../core/effect.ts';
import type { Facts } from '../workspace/facts.ts';
import { Disk } from './disk.ts';
import type { State } from './state.ts';
import { display, Holes, type Stream } from './values.ts';

export const LIMITS = { commandBytes: 8 * 1024 * 1024, nesting: 64, steps: 100_000 };

/** The command is too long, too deep or too much work to follow. The message says which. */
export class LimitError extends Error {}

/** Another machine or a container, about which this disk says nothing. */
export interface Remote {
  name: string;
  /** Its own files vanish anyway, as with `docker run`. */
  throwaway?: boolean;
  /** Folders of this machine (`outside`, resolved) that it can reach. */
  mounts?: readonly { inside: string; outside: string }[];
}

/** Standard input. `read` takes from the front of it. */
export interface Input {
  stream: Stream;
  /** What is left, once `read` has begun. */
  rest?: string;
}

/** Where a command runs, and what its streams are joined to. */
export interface Context {
  stdin: Input;
  stdout: Stream[];
  stderr: Stream[];
  depth: number;
  remote?: Remote;
  /** The script file being followed, if it was on disk before the call. */
  script?: string;
  /** The status is being tested, so `set -e` does not apply. */
  tested?: boolean;
  /** The functions and scripts under way, outermost first. */
  callers: readonly string[];
  /** In a pipeline or in the background. */
  forked?: boolean;
  /** Folders that a bare `*` in this command's words listed. */
  swept?: ReadonlySet<string>;
}

/** The interpreter, for the parts that it calls and that call it in turn. */
export interface Runner {
  /** Runs shell text in the current shell, as `eval` does. */
  source(text: string, state: State, context: Context): Promise<State[]>;
  /** Runs shell text to the end of its process, exit trap included. Resolves to whether it succeeds. */
  shell(text: string, state: State, context: Context): Promise<boolean | undefined>;
  program(argv: readonly string[], state: State, context: Context): Promise<boolean | undefined>;
}

/** One tool call, as it is followed through. */
export class Simulation {
  readonly effects: Effect[] = [];
  readonly holes = new Holes();
  readonly disk: Disk;
  /** Counts the conditions that could go either way. */
  forks = 0;
  /** An unknown program has run, so the disk may no longer be as it seems. */
  disturbed = false;
  steps = 0;
  stepLimit = LIMITS.steps;
  private serial = 0;
  private readonly notes = new Map<() => unknown, unknown>();
  private turnStarted = performance.now();

  constructor(
    readonly facts: Facts,
    readonly runner: Runner,
    private readonly signal?: AbortSignal,
  ) {
    this.disk = new Disk(facts);
  }

  emit(effect: Effect): void {
    if (effect.kind === 'unknown' || effect.kind === 'change') this.disturbed = true;
    this.effects.push(effect);
  }

  hazard(rule: HazardRule, reason: string, instead: string, path?: string): void {
    this.emit({ kind: 'hazard', rule, reason: display(reason), instead: display(instead), ...(path && { path }) });
  }

  /** A number that is new within this call, for naming temporary files. */
  next(): number {
    return ++this.serial;
  }

  /** What a program's model remembers from one run to the next within this call. `create` is also the key. */
  memory<T>(create: () => T): T {
    if (!this.notes.has(create)) this.notes.set(create, create());
    return this.notes.get(create) as T;
  }

  /** A command costs one step, and more for many `words`. */
  async step(words = 0): Promise<void> {
    this.steps += 1 + words / 8;
    if (this.steps > this.stepLimit) throw new LimitError(`it takes more than ${LIMITS.steps} steps to follow`);
    await this.breathe();
  }

  /** Lets the daemon's other work in. */
  async breathe(): Promise<void> {
    if (performance.now() - this.turnStarted < 5) return;
    await nextTurn();
    this.signal?.throwIfAborted();
    this.turnStarted = performance.now();
  }

  /** The stream reaches the model or, with `to`, leaves the machine. */
  expose({ origins }: Stream, to?: string): void {
    for (const origin of origins) {
      if (origin.kind === 'file') Object.assign(origin.read, to ? { sentTo: display(to) } : { shown: true });
      if (origin.kind === 'variable')
        this.emit({ kind: 'reveal', name: origin.name, search: origin.search, to: to && display(to) });
      if (origin.kind === 'credential') {
        this.hazard(
          'secret-exposure',
          `\`${origin.command}\` would ${to ? `send a credential to ${to}` : 'print a credential into the conversation'}.`,
          'Hand it straight to the program that needs it, as in `TOKEN="$(…)" program`.',
        );
      }
    }
  }
}

export function deeper(context: Context): Context {
  if (context.depth >= LIMITS.nesting) throw new LimitError(`it nests more than ${LIMITS.nesting} levels deep`);
  return { ...context, depth: context.depth + 1 };
}
