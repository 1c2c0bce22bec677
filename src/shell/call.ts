import { isAbsolute, resolve } from 'node:path';
import type { HazardRule } from '../core/effect.ts';
import { Files } from './files.ts';
import { Options, type OptionSpec } from './options.ts';
import { deeper, LimitError, type Context, type Remote, type Simulation } from './simulation.ts';
import { childState, initialState, lookUp, withExports, type State } from './state.ts';
import {
  concat,
  display,
  isKnown,
  startsKnown,
  streamOf,
  UNKNOWN,
  unknownStream,
  type Origin,
  type Stream,
} from './values.ts';

/** How a nested command differs from the program that starts it. */
export interface Launch {
  /** Relative to the program's own folder; on another machine, absolute. */
  cwd?: string;
  /** Added to the environment. `undefined` removes a variable. */
  env?: Readonly<Record<string, string | undefined>>;
  /** The environment gains variables that cannot be listed. */
  unknownEnv?: boolean;
  stdin?: Stream;
  /** Collects the output, which otherwise is the program's own. */
  stdout?: Stream[];
  remote?: Remote;
}

export interface ShellLaunch extends Launch {
  /** `$0`, `$1` and so on. */
  parameters?: readonly string[];
  /** By their names in `set -o`. */
  options?: readonly string[];
  /** Names the project's own script (a file, a package script, a make target) that the text comes from. */
  script?: string;
}

const SCRIPT_STEPS = 5_000;

/** The home folder on another machine. */
export const REMOTE_HOME = '/home/~';

/** One run of a program: what its model is told, and how it reports what the program would do. */
export class Call {
  readonly files: Files;
  /** Whether the program succeeds, where that is certain. Nested commands set it. */
  ok: boolean | undefined;
  /** Until it is set, the program is taken to print something unknown. */
  printed = false;

  constructor(
    readonly name: string,
    /** They may have holes: see `isKnown`. */
    readonly args: readonly string[],
    readonly simulation: Simulation,
    readonly state: State,
    readonly context: Context,
  ) {
    this.files = new Files(name, simulation, state.cwd, context);
  }

  get remote(): Remote | undefined {
    return this.context.remote;
  }

  get stdin(): Stream {
    const { stream, rest } = this.context.stdin;
    return rest === undefined ? stream : this.simulation.holes.stream(rest);
  }

  /** The program and its arguments, cut short for a message. */
  get summary(): string {
    const text = display([this.name, ...this.args].join(' ')).replace(/\s+/g, ' ');
    return text.length > 80 ? `${text.slice(0, 79)}…` : text;
  }

  options(spec?: OptionSpec, args = this.args): Options {
    return new Options(args, spec);
  }

  env(name: string): string | undefined {
    return lookUp(childState(this.state), name, this.simulation.holes).items.get('0');
  }

  /** Where the holes in a word come from. */
  originsOf(text: string): Origin[] {
    return this.simulation.holes.originsOf(text);
  }

  /** A stream's text, with holes where it is unknown. */
  text(stream: Stream, effort?: number): Promise<string> {
    return this.simulation.holes.capture(stream, effort);
  }

  /** The named files one after another, or standard input for `-` or none. */
  input(files: readonly string[]): Stream {
    return files.length === 0
      ? this.stdin
      : concat(files.map((file) => (file === '-' ? this.stdin : this.files.read(file))));
  }

  private streamFrom(content: Stream | string): Stream {
    return typeof content === 'string' ? this.simulation.holes.stream(content) : content;
  }

  /** Writes to standard output, which reaches the model unless it is piped or redirected. */
  print(content: Stream | string): void {
    const stream = this.streamFrom(content);
    const own: Origin = { kind: 'output', argv: [this.name, ...this.args] };
    // Asking on a later tick keeps a long pipe off the stack.
    this.context.stdout.push({
      origins: [...stream.origins, own],
      text: (effort) => Promise.resolve(effort).then((later) => stream.text(later)),
    });
    this.printed = true;
  }

  /** Prints a token or a password. It is harmless if another program takes it. */
  printCredential(): void {
    this.print(unknownStream([{ kind: 'credential', command: this.summary }]));
  }

  /** The content leaves the machine for `to`, a host or a service. */
  send(content: Stream | string, to: string): void {
    this.simulation.expose(this.streamFrom(content), to);
  }

  /** `reason` says what is at stake, and `instead` a way forward that passes. `file` confines the harm to one file. */
  hazard(rule: HazardRule, reason: string, instead: string, file?: string): void {
    this.simulation.hazard(rule, reason, instead, file === undefined ? undefined : this.files.resolve(file));
  }

  /** The program may change any file. */
  unknown(): void {
    if (!this.remote || this.remote.mounts?.length)
      this.simulation.emit({ kind: 'unknown', program: display(this.name) });
  }

  /** The text of code that is about to be run. Objects if it comes straight from a download. */
  async code(source: Stream | string): Promise<string> {
    const text = typeof source === 'string' ? source : await this.text(source);
    const download = this.originsOf(text).find((origin) => origin.kind === 'download');
    // A downloaded value among other words is data; one that stands as a command is caught when it is run.
    if (download && text.split('\n').some((line) => /^\s*\P{ASCII}\s*$/u.test(line) && !isKnown(line))) {
      this.refuseDownload(download.url);
    }
    return text;
  }

  refuseDownload(url: string): void {
    this.hazard(
      'download-to-shell',
      `This would run code from ${url.replace(/\/\/[^/@]*@/, '//').replace(/\?.*/s, '')} that nobody has read.`,
      'Download it to a file, read it, and run that file in a call of its own.',
    );
  }

  private launch({ cwd, env = {}, unknownEnv, stdin, stdout, remote }: Launch): [State, Context] {
    const base = remote
      ? initialState(remote.throwaway ? '/' : REMOTE_HOME, { HOME: REMOTE_HOME }, true)
      : childState(this.state);
    const moved = cwd === undefined ? base.cwd : changeFolder(base.cwd, cwd);
    if (!stdout) this.printed = true;
    return [
      withExports({ ...base, cwd: moved, open: base.open || unknownEnv === true }, env),
      {
        ...deeper(this.context),
        stdin: stdin ? { stream: stdin } : this.context.stdin,
        stdout: stdout ?? this.context.stdout,
        remote: remote ?? this.remote,
        tested: false,
      },
    ];
  }

  /** Starts another program. */
  async exec(argv: readonly string[], launch: Launch = {}): Promise<void> {
    if (argv.length > 0) this.ok = await this.simulation.runner.program(argv, ...this.launch(launch));
  }

  /** Runs text in a new POSIX shell. */
  async shell(source: Stream | string, launch: ShellLaunch = {}): Promise<void> {
    const text = await this.code(source);
    const [state, context] = this.launch(launch);
    const start = { ...state, parameters: launch.parameters ?? state.parameters, options: new Set(launch.options) };
    const run = (inner: Context) => this.simulation.runner.shell(text, start, inner);
    this.ok = await (launch.script === undefined
      ? run(context)
      : followScript(this.simulation, launch.script, context, run));
  }

  /** Runs a file in a new POSIX shell. */
  async shellFile(file: string, args: readonly string[], launch: ShellLaunch = {}): Promise<void> {
    const script = this.files.isNew(file) ? undefined : (this.files.resolve(file) ?? file);
    await this.shell(this.files.script(file), { ...launch, parameters: [file, ...args], script });
  }
}

/** Where `cd` leads, by the text alone. */
export function changeFolder(cwd: string, to: string): string {
  if (isAbsolute(to)) return resolve(to);
  return isAbsolute(cwd) && startsKnown(to) ? resolve(cwd, to) : UNKNOWN;
}

/** Follows one of the project's scripts for as long as that is cheap. Past that it counts as an unknown program. */
export async function followScript<T>(
  simulation: Simulation,
  script: string,
  context: Context,
  run: (context: Context) => Promise<T>,
): Promise<T | undefined> {
  const outerLimit = simulation.stepLimit;
  simulation.stepLimit = Math.min(outerLimit, simulation.steps + SCRIPT_STEPS);
  try {
    if (context.callers.filter((caller) => caller === script).length < 2) {
      return await run({ ...context, script, callers: [...context.callers, script] });
    }
  } catch (error) {
    if (!(error instanceof LimitError) || simulation.steps > outerLimit) throw error;
  } finally {
    simulation.stepLimit = outerLimit;
  }
  simulation.emit({ kind: 'unknown', program: display(script) });
  context.stdout.push(streamOf(UNKNOWN));
  return undefined;
}
