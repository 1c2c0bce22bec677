import { PROBE_SESSION } from '../../audit/fired.ts';
import { isReadOnly } from '../../core/effect.ts';
import type { Check, CheckContext } from '../../policy/check.ts';
import { CallsInFlight } from './in-flight.ts';

const CHANGES_NAMED_PATHS = new Set(['delete', 'write', 'discard', 'move', 'copy', 'hazard']);

const mayChangeFiles = ({ event, policy, effects }: CheckContext) =>
  policy.checkpoints.enabled && event.sessionId !== PROBE_SESSION && !isReadOnly(effects);

async function endCalls(context: CheckContext) {
  const calls = new CallsInFlight(context);
  const ended = context.event.moment === 'after-tool' ? calls.takeOwn() : calls.takeAll();
  return ended.length > 0 ? (await import('./end.ts')).endCalls(context, ended) : undefined;
}

export const checks: Check[] = [
  {
    name: 'checkpoint size',
    stage: 'judge',
    moments: ['before-tool'],
    run: async (context) =>
      mayChangeFiles(context) && context.effects.some(({ kind }) => CHANGES_NAMED_PATHS.has(kind))
        ? (await import('./too-large.ts')).warnOfTooLarge(context)
        : undefined,
  },
  {
    name: 'checkpoint',
    stage: 'record',
    moments: ['before-tool'],
    run: async (context) => (mayChangeFiles(context) ? (await import('./begin.ts')).beginCall(context) : undefined),
  },
  // Beside the analysis, which is on another thread.
  { name: 'loss', stage: 'verify', moments: ['after-tool'], run: endCalls },
  // A call that was refused or interrupted has no event of its own at its end.
  { name: 'loss', stage: 'record', moments: ['prompt', 'stop'], run: endCalls },
  {
    name: 'checkpoint upkeep',
    stage: 'record',
    moments: ['prompt', 'stop'],
    run: async (context) => (await import('./upkeep.ts')).startUpkeep(context),
  },
];
