import type { Verdict } from '../core/verdict.ts';
import type { Check, CheckContext } from '../policy/check.ts';
import { PROBE, PROBE_PROGRAM, REFUSE_FLAG } from './probe.rules.ts';

/** Goes by the parsed command, so that a refusal shows the whole way of an event to be working, under any policy. */
function run({ effects }: CheckContext): Verdict | undefined {
  const isProbe = effects.some(
    (effect) => effect.kind === 'exec' && effect.argv[0] === PROBE_PROGRAM && effect.argv[1] === REFUSE_FLAG,
  );
  return isProbe ? { decision: 'deny', rule: PROBE.id, reason: 'The probe was refused: the hooks work.' } : undefined;
}

export const checks: Check[] = [{ name: 'probe', stage: 'judge', moments: ['before-tool'], run }];
