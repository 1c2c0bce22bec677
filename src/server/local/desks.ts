/** What `gatehook ui` has in place of a team's policy and queue: this person's own. */
import { existsSync, readFileSync, statSync } from 'node:fs';
import type { Environment } from '../../core/event.ts';
import { digest } from '../../core/text.ts';
import { Approvals, GRANTED_MINUTES, type Request } from '../../engine/approvals.ts';
import { commandEvent } from '../../engine/command-event.ts';
import { decide } from '../../engine/decide.ts';
import { loadPolicy, userPolicyPath } from '../../engine/load-policy.ts';
import { validatePolicy } from '../../engine/validate-policy.ts';
import { redactSecrets } from '../../secrets/redact.ts';
import { strictText, writeDurably } from '../../state/files.ts';
import type { Locations } from '../../state/locations.ts';
import type { Approval } from '../../team/api.ts';
import { findProject, realPath } from '../../workspace/project.ts';
import { isoTime } from '../database/tables.ts';
import { toTrial } from '../judge.ts';
import { refusal } from '../refusal.ts';
import type { ApprovalQueue } from '../routes/approvals.ts';
import type { PolicyDesk } from '../routes/policy.ts';

/** Commands are tried in `cwd`, against the real disk and the project's policy. */
export function userPolicyDesk(locations: Locations, cwd: string, env: Environment): PolicyDesk {
  const path = userPolicyPath(locations);
  const project = findProject(cwd);
  const validate = (text: string) => validatePolicy(text, 'gatehook.yaml', project, locations);
  async function current() {
    const text = existsSync(path) ? strictText(readFileSync(path), path).replace(/^\uFEFF/, '') : '';
    // The file has no versions, but a save must still notice that an editor has changed it.
    return { version: Number.parseInt(digest(text).slice(0, 12), 16), text, path };
  }
  return {
    current,
    async save({ text, base }) {
      await validate(text);
      if (base !== undefined && base !== (await current()).version) {
        throw refusal(409, 'the file has changed meanwhile. Load it, and change it again.');
      }
      // It may be a link into a repository of dotfiles.
      writeDurably(realPath(path), text, statSync(path, { throwIfNoEntry: false })?.mode);
      return current();
    },
    async try(command, draft) {
      const { policy } = await loadPolicy(
        project,
        locations,
        false,
        draft === undefined ? draft : await validate(draft),
      );
      const event = commandEvent(command, cwd, env);
      const decided = await decide({ event, policy, project, locations }, { stages: ['judge'] });
      return toTrial(decided, (text) => redactSecrets(text, { root: project.root, env }));
    },
  };
}

export function localQueue(locations: Locations, machine: string): ApprovalQueue {
  const approvals = new Approvals(locations);
  const toApproval = ({ asked, expires, ...request }: Request): Approval => ({
    ...request,
    machine,
    effects: [],
    state: 'pending',
    asked: isoTime(asked),
    expires: isoTime(expires),
  });
  return {
    list: async () => approvals.waiting().map(toApproval),
    async decide(id, { decision }, approver) {
      const request = approvals.waiting().find((each) => each.id === id);
      if (!request) throw refusal(409, 'this call is no longer waiting.');
      if (decision === 'approve') approvals.grant(request, GRANTED_MINUTES);
      else approvals.dismiss(id);
      const state = decision === 'approve' ? 'approved' : 'denied';
      return { ...toApproval(request), state, approver, decided: isoTime(Date.now()) };
    },
  };
}
