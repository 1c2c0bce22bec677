import { setMaxListeners } from 'node:events';
import { withInput } from '../agents/decode.ts';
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

/** Handlers and gates share their time, so that together these stay below the timeout that the agents know. */
const STAGE_SECONDS: Record<Stage, number> = {
  handle: GATE_SECONDS.most + 5,
  judge: CHECK_SECONDS,
  gate: GATE_SECONDS.most + 5,
  verify: 50,
  record: CHECK_SECONDS,
};

export interface DecideOptions extends Pick<CheckContext, 'runGate' | 'trace'> {
  stages?: readonly Stage[];
  checks?: readonly Check[];
  /** Aborted when nobody waits for the answer any more. */
  signal?: AbortSignal;
  /** Gets each `ask` and `defer` before the next stage runs, and may lift it or harden it. */
  resolveAsk?: (ask: Objection, call: Call) => Verdict | Promise<Verdict>;
}

/** The event as a handler may have rewritten it, and what it would do. */
type Call = Pick<CheckContext, 'event' | 'effects'>;

export interface Decided extends Call {
  verdict: Verdict;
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
type InTime = <T>(work: (signal: AbortSignal) => T | Promise<T>) => Promise<T>;

/** One limit for all that `stage` runs through `inTime`. */
async function withDeadline<T>(seconds: number, outer: AbortSignal | undefined, stage: (inTime: InTime) => Promise<T>) {
  const controller = new AbortController();
  const { signal } = controller;
  // Each check of a stage may listen, and so may each handler.
  setMaxListeners(0, signal);
  const abandon = () => controller.abort(new Error('the agent stopped waiting'));
  const timer = setTimeout(() => controller.abort(new Error(`it took more than ${seconds} s`)), seconds * 1000);
  if (outer?.aborted) abandon();
  outer?.addEventListener('abort', abandon);
  const overdue = new Promise<never>((_resolve, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  // Nothing may be racing it.
  overdue.catch(() => {});
  try {
    return await stage(async (work) => {
      signal.throwIfAborted();
      return Promise.race([overdue, work(signal)]);
    });
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener('abort', abandon);
  }
}

/** Runs the checks on one event, stage by stage. The daemon, the fallback and the CLI all decide through this. */
export async function decide(
  setting: Pick<CheckContext, 'event' | 'policy' | 'project' | 'locations' | 'facts'>,
  options: DecideOptions = {},
): Promise<Decided> {
  const { stages = STAGES, checks = ALL_CHECKS, signal: outer, runGate, trace, resolveAsk = (ask) => ask } = options;
  const { policy, project, locations, facts } = setting;
  const policyOf: CheckContext['policyOf'] = async (other) => (await loadPolicy(other, locations)).policy;
  const commandsEnd = performance.now() + GATE_SECONDS.most * 1000;
  let { event } = setting;
  let effects: readonly Effect[] = [];

  async function workOutEffects(): Promise<Verdict> {
    effects = [];
    if (event.moment !== 'before-tool' || event.actions.length === 0) return PASS;
    try {
      const { effectsOf } = await import('../shell/effects.ts');
      effects = await withDeadline(CHECK_SECONDS, outer, (inTime) =>
        inTime((signal) => effectsOf(event, { signal, facts })),
      );
      return PASS;
    } catch (error) {
      return failure(event, messageOf(error));
    }
  }

  async function run(check: Check, inTime: InTime): Promise<Verdict | undefined> {
    try {
      return await inTime((signal) =>
        check.run({ policy, project, locations, facts, event, effects, policyOf, runGate, commandsEnd, trace, signal }),
      );
    } catch (error) {
      const cause = `the ${check.name} check failed (${messageOf(error)})`;
      if (check.stage !== 'record') return failure(event, cause);
      // The call was judged; lost bookkeeping is no reason to hold it back.
      return { decision: 'pass', message: oncePerSession(locations, event, `gatehook: ${cause}.`) };
    }
  }

  async function runTraced(check: Check, inTime: InTime): Promise<Verdict | undefined> {
    const began = performance.now();
    const verdict = await run(check, inTime);
    // Handlers report one by one.
    if (check.stage !== 'handle') trace?.({ name: check.name, verdict, milliseconds: performance.now() - began });
    return verdict;
  }

  /** From here on, the rewritten call is the one that is judged, gated and recorded. */
  async function takeUp(input: Record<string, unknown>): Promise<Verdict> {
    let rewritten: Event;
    try {
      rewritten = withInput(event, input);
    } catch (error) {
      return { decision: 'deny', rule: 'handler', reason: `A handler spoiled this call: ${messageOf(error)}.` };
    }
    if (event.moment === 'before-tool') {
      event = rewritten;
      return workOutEffects();
    }
    // The call was guarded before it came to a permission prompt, and what takes its place was not.
    const again = { ...options, stages: stages.filter((stage) => stage !== 'handle') };
    return (await decide({ ...setting, event: { ...rewritten, moment: 'before-tool' } }, again)).verdict;
  }

  let verdict = await workOutEffects();
  for (const stage of stages) {
    const due = checks.filter((check) => check.stage === stage && check.moments.includes(event.moment));
    if (due.length === 0 && stage !== 'judge') continue;
    const given = await withDeadline(STAGE_SECONDS[stage], outer, (inTime) =>
      Promise.all(due.map((check) => (trace ? runTraced : run)(check, inTime))),
    );
    // The guard's question comes before a handler's, since to approve one is to approve both.
    verdict = combine(stage === 'judge' ? [...given, verdict] : [verdict, ...given]);
    if (stage === 'handle') {
      if (verdict.input && verdict.decision !== 'deny') verdict = combine([await takeUp(verdict.input), verdict]);
      continue;
    }
    if (verdict.decision === 'ask' || verdict.decision === 'defer')
      verdict = await resolveAsk(verdict, { event, effects });
    // After a tool there is nothing left to hold back, and what it did must still be recorded.
    if ((verdict.decision === 'deny' || verdict.decision === 'defer') && event.moment !== 'after-tool') break;
  }
  return { verdict, event, effects };
}
