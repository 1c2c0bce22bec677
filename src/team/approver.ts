import { describeCall, describeEffects, fingerprintOf, type Call } from '../audit/describe.ts';
import type { Approving } from '../audit/record.ts';
import { messageOf } from '../core/errors.ts';
import { lifted, refused } from '../core/outcomes.ts';
import { redactAll } from '../core/strings.ts';
import type { Objection, Verdict } from '../core/verdict.ts';
import type { ApprovalAnswer, ApprovalRequest } from './api.ts';

export interface HeldCall extends Call {
  /** Whether the agent can pause on this call, and is certain not to run it meanwhile. */
  canDefer: boolean;
  redact: (text: string) => string;
}

function verdictOn(objection: Objection, { state, id, approver, note }: ApprovalAnswer, held: HeldCall): Verdict {
  const repeat = held.event.moment === 'prompt' ? 'send the same prompt again' : 'repeat this exact call';
  switch (state) {
    case 'granted':
      return lifted(objection);
    case 'denied':
      return refused(objection, `${approver} denied it${note ? `: "${note}"` : ''}. Do not try it another way.`);
    case 'expired':
      return refused(objection, `Its request for approval has expired. To ask anew, ${repeat}.`);
    default: {
      const waits = `It waits for one of the team's approvers, as request ${id}.`;
      if (!held.canDefer) return refused(objection, `${waits} Once that is approved, ${repeat}.`);
      return { ...objection, instead: `${waits} Once that is answered, resume this session.` };
    }
  }
}

/** Puts a call that a team's rule holds to its approvers. Nothing but their `granted` lets it through. */
export async function putToApprover(
  objection: Objection,
  held: HeldCall,
  ask: (request: ApprovalRequest) => Promise<ApprovalAnswer>,
): Promise<{ verdict: Verdict; approving: Approving }> {
  const { event, redact } = held;
  try {
    const answer = await ask({
      fingerprint: fingerprintOf(held),
      agent: event.agent,
      ...redactAll({ session: event.sessionId, cwd: event.cwd, callId: event.callId, tool: event.tool }, redact),
      call: redact(describeCall(event)),
      rule: objection.rule,
      reason: redact(objection.reason),
      effects: describeEffects(held, objection.reason).map(redact),
      wait: !held.canDefer,
    });
    const approving = { approval: answer.state, request: answer.id, approver: answer.approver };
    return { verdict: verdictOn(objection, answer, held), approving };
  } catch (error) {
    const cause = `It needs one of the team's approvers, who could not be asked: ${messageOf(error)}`;
    return { verdict: refused(objection, cause), approving: {} };
  }
}
