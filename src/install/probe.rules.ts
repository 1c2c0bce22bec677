import type { RuleInfo } from '../core/rule.ts';

/** No such program exists, so a probe that got through would do nothing. */
export const PROBE_PROGRAM = 'gatehook-probe';
export const REFUSE_FLAG = '--refuse';

export const PROBE: RuleInfo = {
  id: 'probe',
  area: 'guard',
  decision: 'deny',
  fixed: true,
  summary: 'A harmless command that is always refused, to show that the hooks work.',
  details: `\`init\` and \`doctor\` send it through the registered hook. To test an agent itself, ask it to run \`${PROBE_PROGRAM} ${REFUSE_FLAG}\`: "command not found" means that it is not guarded.`,
};

export const rules = [PROBE];
