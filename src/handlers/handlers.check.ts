import { MOMENTS } from '../core/event.ts';
import type { Check } from '../policy/check.ts';

export const checks: Check[] = [
  {
    name: 'handlers',
    stage: 'handle',
    moments: MOMENTS,
    async run(context) {
      const { handlers, checks: own } = context.policy;
      // The team server runs nobody's code.
      return handlers.list.length + own.length > 0 && !context.facts
        ? (await import('./dispatch.ts')).dispatch(context)
        : undefined;
    },
  },
];
