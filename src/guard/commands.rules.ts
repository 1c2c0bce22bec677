import type { RuleInfo } from '../core/rule.ts';

export const POLICY_COMMAND: RuleInfo = {
  id: 'policy-command',
  area: 'guard',
  decision: 'ask',
  fixed: true,
  summary: "A command matches an entry of the policy's `commands`.",
  details: 'Each entry sets its own decision and reason. It matches parsed commands, wherever they are nested.',
};

export const rules = [POLICY_COMMAND];
