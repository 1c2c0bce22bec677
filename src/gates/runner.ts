import type { GateFailure, GateRun } from '../core/command.ts';
import type { CheckContext } from '../policy/check.ts';
import type { Gate } from '../policy/sections/gates.ts';

export type Runner = (gate: Gate, run: Pick<GateRun, 'cwd'> & Partial<GateRun>) => Promise<GateFailure | undefined>;

/** Runs the gates of one event, which share one allowance of time so that the agent never gives up first. */
export function gateRunner({ event, signal, commandsEnd, runGate: inSandbox }: CheckContext): Runner {
  return async (gate, run) => {
    const { failureOf, runCommand } = await import('./run.ts');
    const seconds = Math.max(0, Math.min(gate.timeout, (commandsEnd - performance.now()) / 1000));
    const ending = await (inSandbox ?? runCommand)({ command: gate.run, env: event.env, seconds, signal, ...run });
    return failureOf(ending, seconds);
  };
}

/** The first line says what happened, and is all that the audit log keeps. */
export function describeFailure(gate: Gate, { how, tail }: GateFailure, subject = ''): string {
  return `\`${gate.run}\` ${how}${subject}.${tail ? `\n${tail}` : ''}`;
}
