import type { Effect } from '../core/effect.ts';
import type { Check, CheckContext } from '../policy/check.ts';

const bookkeeping = () => import('./bookkeeping.ts');
const hookSettings = () => import('./config-change.ts');

const needsJudging = (effect: Effect): boolean =>
  effect.kind === 'read'
    ? effect.shown || effect.sentTo !== undefined
    : !['exec', 'unknown', 'change', 'index', 'commit', 'reveal'].includes(effect.kind);

const mayMakeFiles = ({ kind }: Effect): boolean => kind === 'write' || kind === 'move' || kind === 'unknown';

const afterTool = (isLast: boolean) => async (context: CheckContext) => {
  const onlyReads = context.event.actions.every(({ kind }) => kind === 'read' || kind === 'search');
  return onlyReads ? undefined : (await bookkeeping()).closeCall(context, isLast);
};

export const checks: Check[] = [
  {
    name: 'guard',
    stage: 'judge',
    moments: ['before-tool'],
    run: async (context) =>
      context.effects.some(needsJudging) ? (await import('./judge.ts')).judge(context) : undefined,
  },
  {
    name: 'hook-settings',
    stage: 'judge',
    moments: ['config-change'],
    run: async (context) => (await hookSettings()).judgeConfigChange(context),
  },
  {
    name: 'hook-settings',
    stage: 'record',
    moments: ['session-start'],
    run: async (context) => (await hookSettings()).noteHooks(context),
  },
  {
    name: 'ledger',
    stage: 'record',
    moments: ['session-start', 'prompt'],
    run: async (context) => (await bookkeeping()).takeStock(context),
  },
  {
    name: 'ledger',
    stage: 'record',
    moments: ['before-tool'],
    run: async (context) => (context.effects.some(mayMakeFiles) ? (await bookkeeping()).openCall(context) : undefined),
  },
  // Once at the start, since a later stage may end the event, and again for what an after-edit command rewrote.
  { name: 'ledger', stage: 'judge', moments: ['after-tool'], run: afterTool(false) },
  { name: 'ledger', stage: 'record', moments: ['after-tool'], run: afterTool(true) },
];
