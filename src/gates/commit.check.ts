import type { Check } from '../policy/check.ts';

export const checks: Check[] = [
  {
    name: 'commit-gate',
    stage: 'gate',
    moments: ['before-tool'],
    async run(context) {
      if (!context.effects.some(({ kind }) => kind === 'commit')) return undefined;
      const { gateCommits } = await import('./commit.ts');
      return gateCommits(context);
    },
  },
];
