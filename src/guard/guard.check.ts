import { combine } from '../core/verdict.ts';
import type { Check } from '../policy/check.ts';
import { ruleSetting } from '../policy/sections/rules.ts';
import { guardRule } from './guard.rules.ts';

export const checks: Check[] = [
  {
    name: 'guard',
    stage: 'judge',
    moments: ['before-tool'],
    run: ({ effects, policy }) =>
      combine(
        effects.map((effect) => {
          if (effect.kind !== 'hazard') return undefined;
          const decision = ruleSetting(policy, guardRule(effect.rule));
          return decision === 'off'
            ? undefined
            : { decision, rule: effect.rule, reason: effect.reason, instead: effect.instead };
        }),
      ),
  },
];
