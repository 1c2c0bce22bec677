import { canDefer } from '../agents/protocol.ts';
import type { Call } from '../audit/describe.ts';
import type { Approving } from '../audit/record.ts';
import { messageOf } from '../core/errors.ts';
import { lifted, refused } from '../core/outcomes.ts';
import type { Objection, Verdict } from '../core/verdict.ts';
import type { Locations } from '../state/locations.ts';
import { Approvals } from './approvals.ts';

/** Finds out, for one event, whether the person or the team's approver lets through what a rule holds back. */
export class Consent {
  /** For the record. */
  approving: Approving = {};
  /** The call for which `gatehook approve` now lists a request. */
  private requested: Call | undefined;

  constructor(
    private readonly locations: Locations,
    private readonly redact: (text: string) => string,
    private readonly signal: AbortSignal | undefined,
  ) {}

  async resolve(objection: Objection, call: Call): Promise<Verdict> {
    const { event } = call;
    if (event.moment !== 'before-tool' && event.moment !== 'prompt') return objection;
    const { approval, approver } = this.approving;
    // The person's own approval never lifts a team's rule.
    if (approval === 'granted' && (approver !== undefined || objection.decision === 'ask')) return lifted(objection);
    if (objection.decision === 'ask') return this.askPerson(objection, call);

    const [{ putToApprover }, { runErrand }] = await Promise.all([
      import('../team/approver.ts'),
      import('../team/courier.ts'),
    ]);
    const held = { ...call, canDefer: canDefer(event), redact: this.redact };
    const { verdict, approving } = await putToApprover(objection, held, (request) =>
      runErrand(this.locations, 'approval', request, this.signal),
    );
    this.approving = approving;
    return verdict;
  }

  /** A later stage may settle the call, which `gatehook approve` could then no longer lift. */
  close({ decision }: Verdict): void {
    const isWaiting = this.approving.approval === 'waiting' && this.approving.request === undefined;
    if (this.requested && decision !== 'ask' && !isWaiting) new Approvals(this.locations).withdraw(this.requested);
  }

  private askPerson(ask: Objection, call: Call): Verdict {
    const { event } = call;
    const approvals = new Approvals(this.locations);
    if (approvals.redeem(call)) {
      this.approving = { approval: 'granted' };
      return lifted(ask);
    }
    try {
      // Also where the agent can ask, since a headless run turns the question into a refusal.
      approvals.request(call, ask, this.redact);
      this.requested = call;
    } catch (error) {
      return event.accepts.ask ? ask : refused(ask, `It cannot be approved either: ${messageOf(error)}.`);
    }
    if (event.accepts.ask) return ask;
    this.approving = { approval: 'waiting' };
    return refused(
      ask,
      event.moment === 'prompt'
        ? 'To send it anyway, once, run `gatehook approve` in a terminal and send the same prompt again.'
        : 'If it is needed, ask the person to run `gatehook approve` in their own terminal, then repeat this exact call.',
    );
  }
}
