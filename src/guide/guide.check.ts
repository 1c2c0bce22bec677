import type { Check } from '../policy/check.ts';

export const checks: Check[] = [
  {
    name: 'brief',
    stage: 'record',
    moments: ['session-start'],
    run: async (context) => (context.policy.guide.brief ? (await import('./brief.ts')).greet(context) : undefined),
  },
];
