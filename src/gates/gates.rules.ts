import type { RuleInfo } from '../core/rule.ts';

export const AFTER_EDIT: RuleInfo = {
  id: 'after-edit',
  area: 'gates',
  decision: 'deny',
  summary: 'An `afterEdit` command failed on a file that the agent edited.',
  details: 'The edit stands. The end of the output goes to the agent as context, so that it can mend the file.',
};

export const COMMIT_GATE: RuleInfo = {
  id: 'commit-gate',
  area: 'gates',
  decision: 'deny',
  summary: 'A command in `gates.commit` failed or ran out of time.',
  details: 'The commit is refused, with the end of the output. Set to `ask`, a person can let it through.',
};

export const COMMIT_UNCHECKED: RuleInfo = {
  id: 'commit-unchecked',
  area: 'gates',
  decision: 'deny',
  summary: 'The commit gates cannot see what a commit would contain.',
  details:
    'Gates run on the working tree before the call starts. They would check the wrong files if the same call edits ' +
    'files before it commits, or if a file is staged with other content than it has on disk. Applies only where ' +
    'there are commit gates.',
};

export const STOP_GATE: RuleInfo = {
  id: 'stop-gate',
  area: 'gates',
  decision: 'deny',
  summary: 'A command in `gates.stop` failed at the end of a turn that changed files.',
  details:
    'The agent is sent back, at most `gates.stopTries` times in a turn. A command that is known to have failed ' +
    'before the turn is only reported to the person.',
};

export const rules = [AFTER_EDIT, COMMIT_GATE, COMMIT_UNCHECKED, STOP_GATE];
