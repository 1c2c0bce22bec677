import type { RuleInfo } from '../core/rule.ts';

export const NOT_VERIFIED: RuleInfo = {
  id: 'not-verified',
  area: 'gates',
  decision: 'deny',
  fixed: true,
  summary: 'A source file that the agent changed could not be analysed.',
  details:
    'It has a syntax error, is too large or is generated, or the analysis failed. Nothing is blocked: you and the ' +
    'agent are told the cause. Files under `analysis.exclude` are left out in silence.',
};

export const SUPPRESSED: RuleInfo = {
  id: 'suppressed-finding',
  area: 'gates',
  decision: 'deny',
  fixed: true,
  summary: 'The agent accepted a finding with a `gatehook-ignore` comment.',
  details: 'The comment holds. You are shown the finding and the reason that the agent gave.',
};

export const rules = [NOT_VERIFIED, SUPPRESSED];
