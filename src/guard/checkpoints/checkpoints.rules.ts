import type { RuleInfo } from '../../core/rule.ts';

export const NO_CHECKPOINT: RuleInfo = {
  id: 'no-checkpoint',
  area: 'guard',
  decision: 'ask',
  summary: 'A call deletes or replaces files, and the checkpoint before it failed.',
  details:
    'The usual cause is a full disk. `gatehook undo` could not take the call back, so a person decides. Any other ' +
    'call passes, and the person is told once.',
};

export const WORK_LOST: RuleInfo = {
  id: 'work-lost',
  area: 'guard',
  decision: 'deny',
  summary: "A call made the person's uncommitted work, a stash or an unmerged branch vanish.",
  details:
    'The call has run. The agent and the person are told what is gone, and the `gatehook undo` command that brings ' +
    "it back. What git still has, build output, the agent's own files, moves and ordinary edits are no loss.",
};

export const rules = [NO_CHECKPOINT, WORK_LOST];
