import { combine } from '../core/verdict.ts';
import type { Check } from '../policy/check.ts';
import { matchesAny } from './commands.pattern.ts';
import { POLICY_COMMAND } from './commands.rules.ts';

export const checks: Check[] = [
  {
    name: 'commands',
    stage: 'judge',
    moments: ['before-tool'],
    run: ({ policy, effects }) =>
      combine(
        policy.commands
          .filter(({ match }) => matchesAny(match, effects))
          .map(({ match, decision, reason = '' }) => ({
            decision,
            rule: POLICY_COMMAND.id,
            reason: `The policy ${decision === 'deny' ? 'forbids' : 'asks before'} \`${match}\`. ${reason}`.trim(),
          })),
      ),
  },
];
