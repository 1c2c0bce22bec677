import type { Check } from '../policy/check.ts';
import { closeCall, openCall, takeStock } from './bookkeeping.ts';
import { configConcerns, noteHooks } from './config-change.ts';
import { judge, verdictFor } from './judge.ts';

export const checks: Check[] = [
  { name: 'guard', stage: 'judge', moments: ['before-tool'], run: judge },
  {
    name: 'hook settings',
    stage: 'judge',
    moments: ['config-change'],
    run(context) {
      const verdict = verdictFor(context.policy, configConcerns(context));
      // There is nobody to ask at this moment.
      return verdict.decision === 'pass' ? undefined : { ...verdict, decision: 'deny' };
    },
  },
  { name: 'hook settings', stage: 'record', moments: ['session-start'], run: noteHooks },
  { name: 'ledger', stage: 'record', moments: ['session-start', 'prompt'], run: takeStock },
  { name: 'ledger', stage: 'record', moments: ['before-tool'], run: openCall },
  { name: 'ledger', stage: 'judge', moments: ['after-tool'], run: (context) => closeCall(context, false) },
  { name: 'ledger', stage: 'record', moments: ['after-tool'], run: (context) => closeCall(context, true) },
];
