import type { Effect } from '../core/effect.ts';
import { messageOf } from '../core/errors.ts';
import type { Event } from '../core/event.ts';
import { CHECK_SECONDS, GATE_SECONDS } from '../core/limits.ts';
import { combine, PASS, type Objection, type Verdict } from '../core/verdict.ts';
import { STAGES, type Check, type CheckContext, type Stage } from '../policy/check.ts';
import { oncePerSession } from '../state/once.ts';
import { INTERNAL_ERROR } from './engine.rules.ts';
import { loadPolicy } from './load-policy.ts';

const ALL_CHECKS = Object.values(
  import.meta.glob<Check[]>('../**/*.check.ts', { eager: true, import: 'checks' }),
).flat();

/** Together they stay below the timeout that is registered with the agents. */
const STAGE_SECONDS: Record<Stage, number> = {
  judge: CHECK_SECONDS,
  gate: GATE_SECONDS.most + 5,
  verify: 50,
  record: CHECK_SECONDS,
};

export interface DecideOptions extends Pick<CheckContext, 'runGate'> {
  stages?: readonly Stage[];
  checks?: readonly Check[];
  /** Aborted when nobody waits for the answer any more. */
  signal?: AbortSignal;
  /** Gets each `ask` and `defer` before the next stage runs, and may lift it or harden it. */
  resolveAsk?: (ask: Objection, call: Pick<CheckContext, 'event' | 'effects'>) => Verdict | Promise<Verdict>;
}

export interface Decided {
  verdict: Verdict;
  event: Event;
  effects: readonly Effect[];
}

/** gatehook's own failure holds a tool call back. At other moments there is nothing to hold, so it is reported. */
export function failure(event: Event, cause: string): Verdict {
  const mend = 'A person can run `gatehook doctor` to check the installation.';
  const { id: rule } = INTERNAL_ERROR;
  if (event.moment === 'before-tool') {
    return { decision: 'ask', rule, reason: `This call could not be judged: ${cause}.`, instead: mend };
  }
  return { decision: 'pass', rule, message: `gatehook [${rule}]: ${event.name} was not checked: ${cause}. ${mend}` };
}

/** Rejects when time is up, whether or not `work` heeds its signal. */
async function withDeadline<T>(seconds: number, outer: AbortSignal | undefined, work: (signal: AbortSignal) => T) {
  const controller = new AbortController();
  const abandon = () => controller.abort(new Error('the agent stopped waiting'));
  const timer = setTimeout(() => controller.abort(new Error(`it took more than ${seconds} s`)), seconds * 1000);
  outer?.addEventListener('abort', abandon);
  try {
    outer?.throwIfAborted();
    const overdue = new Promise<never>((_resolve, reject) => {
      controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
    });
    return await Promise.race([overdue, work(controller.signal)]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', abandon);
  }
}

/** Runs the checks on one event, stage by stage. The daemon, the fallback and the CLI all decide through this. */
export async function decide(
  setting: Pick<CheckContext, 'event' | 'policy' | 'project' | 'locations'>,
  { stages = STAGES, checks = ALL_CHECKS, signal: outer, runGate, resolveAsk = (ask) => ask }: DecideOptions = {},
): Promise<Decided> {
  const { event, locations } = setting;
  const policyOf: CheckContext['policyOf'] = async (other) => (await loadPolicy(other, locations)).policy;
  let verdict: Verdict = PASS;
  let effects: readonly Effect[] = [];

  if (event.moment === 'before-tool' && event.actions.length > 0) {
    try {
      const { effectsOf } = await import('../shell/effects.ts');
      effects = await withDeadline(CHECK_SECONDS, outer, (signal) => effectsOf(event, { signal }));
    } catch (error) {
      verdict = failure(event, messageOf(error));
    }
  }

  async function run(check: Check): Promise<Verdict | undefined> {
    try {
      const seconds = STAGE_SECONDS[check.stage];
      return await withDeadline(seconds, outer, (signal) =>
        check.run({ ...setting, effects, policyOf, runGate, signal }),
      );
    } catch (error) {
      const cause = `the ${check.name} check failed (${messageOf(error)})`;
      if (check.stage !== 'record') return failure(event, cause);
      // The call was judged; lost bookkeeping is no reason to hold it back.
      return { decision: 'pass', message: oncePerSession(locations, event, `gatehook: ${cause}.`) };
    }
  }

  for (const stage of stages) {
    const due = checks.filter((check) => check.stage === stage && check.moments.includes(event.moment));
    verdict = combine([verdict, ...(await Promise.all(due.map(run)))]);
    if (verdict.decision === 'ask' || verdict.decision === 'defer')
      verdict = await resolveAsk(verdict, { event, effects });
    // After a tool there is nothing left to hold back, and what it did must still be recorded.
    if ((verdict.decision === 'deny' || verdict.decision === 'defer') && event.moment !== 'after-tool') break;
  }
  return { verdict, event, effects };
}
