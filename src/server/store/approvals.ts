import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { digest } from '../../core/text.ts';
import type { Approval, ApprovalAnswer, ApprovalRequest, Ruling, Token } from '../../team/api.ts';
import { isoTime, type Database, type Tables } from '../database/tables.ts';
import { redactBlind as redact } from '../judge.ts';
import { refusal } from '../refusal.ts';
import type { ApprovalQueue } from '../routes/approvals.ts';
import type { Policies } from './policies.ts';

type Row = Tables['approvals'];

const POLL_MILLISECONDS = 200;
const MOST_LISTED = 200;

export function toApproval({ id, machine, shown, state, asked, expires, approver, decided, note }: Row): Approval {
  const hasLapsed = (state === 'pending' || state === 'approved') && expires <= Date.now();
  return {
    id,
    machine,
    ...(JSON.parse(shown) as Pick<Approval, 'agent' | 'session' | 'cwd' | 'call' | 'rule' | 'reason' | 'effects'>),
    state: hasLapsed ? 'expired' : state,
    asked: isoTime(asked),
    expires: isoTime(expires),
    approver: approver ?? undefined,
    decided: decided === null ? undefined : isoTime(decided),
    note: note ?? undefined,
  };
}

const answerOf = ({ id, approver, note }: Row, state: ApprovalAnswer['state']): ApprovalAnswer => ({
  id,
  state,
  approver: approver ?? undefined,
  note: note ?? undefined,
});

/**
 * A request is `pending`, then `denied` or `approved`, and an approved one is then `used`. Each step is one update that
 * names the state it leaves, so of several replicas, approvers or calls only one can take it.
 */
export class Approvals implements ApprovalQueue {
  constructor(
    private readonly database: Database,
    private readonly policies: Policies,
    /** Ends every wait, when the server is about to stop. */
    private readonly stopping: AbortSignal,
    private readonly tellsSlack: boolean,
  ) {}

  private get all() {
    return this.database.sql.selectFrom('approvals').selectAll();
  }

  private get pending() {
    return this.all.where('state', '=', 'pending').where('expires', '>', Date.now());
  }

  private get update() {
    return this.database.sql.updateTable('approvals').returningAll();
  }

  private async expiry(): Promise<number> {
    return Date.now() + Math.round((await this.policies.settings()).approvalMinutes * 60_000);
  }

  /** Uses up the call's approval if it has one, and otherwise asks for one. `gone` tells that nobody waits any more. */
  async claim(request: ApprovalRequest, token: Token, gone: AbortSignal): Promise<ApprovalAnswer> {
    // What is shown is part of the key, so that an approval cannot be had for one call by showing another.
    const key = digest(JSON.stringify([token.id, request.fingerprint, request.cwd, request.call]));
    const { waitSeconds } = await this.policies.settings();
    const deadline = Date.now() + (request.wait ? waitSeconds * 1000 : 0);
    let answer = (await this.secondFiring(key, request)) ?? (await this.step(key, request, token));
    while (answer.state === 'waiting' && Date.now() < deadline && !this.stopping.aborted) {
      await sleep(POLL_MILLISECONDS);
      if (gone.aborted) break;
      answer = await this.step(key, request, token, answer.id);
    }
    return answer;
  }

  /** Codex puts a patch that was typed into its shell before the hooks twice, as two tools with one call id. */
  private async secondFiring(key: string, { agent, callId, tool }: ApprovalRequest) {
    if (agent !== 'codex' || !callId || !tool) return undefined;
    const again = this.update.set({ call_id: null }).where('call_key', '=', key).where('state', '=', 'used');
    const sameCall = again.where('call_id', '=', callId).where('tool', '!=', tool);
    const row = await sameCall.where('expires', '>', Date.now()).executeTakeFirst();
    return row && answerOf(row, 'granted');
  }

  private async step(key: string, request: ApprovalRequest, token: Token, awaited?: string): Promise<ApprovalAnswer> {
    const { callId: call_id = null, tool = null } = request;
    const open = await this.all.where('open_key', '=', key).executeTakeFirst();
    const unchanged = this.update.where('id', '=', open?.id ?? '').where('state', '=', open?.state ?? 'pending');
    if (!open) {
      const made = await this.insert(key, request, token);
      if (made) return answerOf(made, 'waiting');
    } else if (open.expires <= Date.now()) {
      const closed = await unchanged.set({ open_key: null }).executeTakeFirst();
      // A call that waited or is resumed is told. A new one asks anew.
      const isSameCall = open.id === awaited || (call_id !== null && open.call_id === call_id);
      if (closed && isSameCall) return answerOf(open, open.state === 'denied' ? 'denied' : 'expired');
    } else if (open.state === 'approved') {
      const used = await unchanged.set({ state: 'used', open_key: null, call_id, tool }).executeTakeFirst();
      if (used) return answerOf(used, 'granted');
    } else {
      if (!awaited) await unchanged.set({ call_id }).execute();
      return answerOf(open, open.state === 'denied' ? 'denied' : 'waiting');
    }
    // The request has changed meanwhile, so look again.
    return this.step(key, request, token, awaited);
  }

  private async insert(key: string, request: ApprovalRequest, token: Token): Promise<Row | undefined> {
    const { agent, session, cwd, rule, callId: call_id, tool } = request;
    const [call, reason, effects] = [redact(request.call), redact(request.reason), request.effects.map(redact)];
    return this.database.sql
      .insertInto('approvals')
      .values({
        id: randomBytes(6).toString('hex'),
        call_key: key,
        open_key: key,
        state: 'pending',
        machine: token.name,
        shown: JSON.stringify({ agent, session, cwd, call, rule, reason, effects }),
        call_id,
        tool,
        asked: Date.now(),
        expires: await this.expiry(),
        slack_due: this.tellsSlack ? Date.now() : null,
      })
      .onConflict((conflict) => conflict.doNothing())
      .returningAll()
      .executeTakeFirst();
  }

  async decide(id: string, { decision, note }: Ruling, approver: string): Promise<Approval> {
    const state = decision === 'approve' ? 'approved' : 'denied';
    const [expires, decided] = [await this.expiry(), Date.now()];
    const row = await this.update
      .set({
        state,
        approver,
        decided,
        expires,
        note: note ? redact(note) : null,
        slack_due: this.tellsSlack ? decided : null,
      })
      .where('id', '=', id)
      .where('state', '=', 'pending')
      .where('open_key', 'is not', null)
      .where('expires', '>', decided)
      .executeTakeFirst();
    if (row) return toApproval(row);
    const settled = await this.find(id);
    if (!settled.approver) throw refusal(409, 'this request has expired.');
    throw refusal(409, `${settled.approver} has already ${settled.state === 'denied' ? 'denied' : 'approved'} it.`);
  }

  async find(id: string): Promise<Approval> {
    const row = await this.all.where('id', '=', id).executeTakeFirst();
    if (!row) throw refusal(404, 'there is no such request.');
    return toApproval(row);
  }

  async countPending(): Promise<number> {
    const counting = this.pending.clearSelect().select((rows) => rows.fn.countAll<number>().as('count'));
    return (await counting.executeTakeFirstOrThrow()).count;
  }

  async list(onlyPending: boolean): Promise<Approval[]> {
    const rows = await (onlyPending ? this.pending : this.all).orderBy('asked', 'desc').limit(MOST_LISTED).execute();
    return rows.map(toApproval);
  }
}
