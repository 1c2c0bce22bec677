import type { Check } from '../policy/check.ts';
import { oncePerSession } from '../state/once.ts';

export const checks: Check[] = [
  {
    name: 'events-in-use',
    stage: 'record',
    moments: ['session-start'],
    async run({ event, policy, project, locations }) {
      if (policy.handlers.list.length + policy.notify.length === 0) return undefined;
      const { awaitedStep } = await import('./awaiting.ts');
      const step = awaitedStep(
        { cwd: event.cwd, project, locations, home: locations.home, env: event.env },
        event.agent,
        policy,
      );
      return { decision: 'pass', message: step && oncePerSession(locations, event, `gatehook: ${step}`) };
    },
  },
];
