import type { Environment } from './event.ts';

/** A command from the policy, such as a gate. */
export interface GateRun {
  command: string;
  /** Reach the command as `$1` and so on. */
  args?: string[];
  cwd: string;
  env: Environment;
  seconds: number;
  signal: AbortSignal;
}

/** How a gate went wrong. */
export interface GateFailure {
  /** As in "`npm test` failed with exit code 1". */
  how: string;
  timedOut: boolean;
  /** The end of what it printed. */
  tail: string;
}

/** Resolves to `undefined` when the command passes. */
export type RunGate = (run: GateRun) => Promise<GateFailure | undefined>;
