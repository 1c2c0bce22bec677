import type { RuleInfo } from '../core/rule.ts';

export const INTERNAL_ERROR: RuleInfo = {
  id: 'internal-error',
  area: 'guard',
  decision: 'ask',
  fixed: true,
  summary: 'gatehook could not judge a tool call.',
  details:
    'The payload was malformed, a check failed, or time ran out. Every agent lets a call through when its hook ' +
    'fails, so gatehook asks instead. The reason names the cause; `gatehook doctor` checks the installation.',
};

export const rules = [INTERNAL_ERROR];
