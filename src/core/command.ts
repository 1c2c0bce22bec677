import type { Environment } from './event.ts';

/** A command from the policy, such as a gate or a handler. */
export interface GateRun {
  command: string;
  /** Reach the command as `$1` and so on. */
  args?: string[];
  /** Makes it a hook: it reads this, its two outputs are kept apart, and what it starts in the background lives on. */
  input?: string;
  cwd: string;
  env: Environment;
  seconds: number;
  signal: AbortSignal;
}

export interface Ending {
  /** The exit code, or the signal that ended it. */
  status: number | string;
  timedOut: boolean;
  /** For a gate, the end of both outputs. */
  stdout: string;
  stderr: string;
}

/** How a gate went wrong. */
export interface GateFailure {
  /** As in "`npm test` failed with exit code 1". */
  how: string;
  timedOut: boolean;
  /** The end of what it printed. */
  tail: string;
}

export type RunGate = (run: GateRun) => Promise<Ending>;
