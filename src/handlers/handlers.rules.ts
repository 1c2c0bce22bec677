import type { RuleInfo } from '../core/rule.ts';

export const HANDLER: RuleInfo = {
  id: 'handler',
  area: 'gates',
  decision: 'deny',
  fixed: true,
  summary: "One of the policy's `handlers` objected, or failed with `onFailure: block`.",
  details: "The decision and the reason are the handler's own. `gatehook simulate` shows what each handler answers.",
};

export const CHECK: RuleInfo = {
  id: 'check',
  area: 'gates',
  decision: 'deny',
  fixed: true,
  summary: "One of the policy's `checks` objected, or failed with `onFailure: block`.",
  details: "The decision and the reason are the check's own. `gatehook simulate` shows what each check answers.",
};

export const rules = [HANDLER, CHECK];
