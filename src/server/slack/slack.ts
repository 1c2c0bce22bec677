import { createHmac, timingSafeEqual } from 'node:crypto';
import { messageOf } from '../../core/errors.ts';
import type { Database, Tables } from '../database/tables.ts';
import { toApproval } from '../store/approvals.ts';
import { messageFor } from './message.ts';

export interface SlackSettings {
  botToken: string;
  signingSecret: string;
  channel: string;
  api: string;
  /** The dashboard's address, as approvers reach it. */
  dashboard?: string;
}

const SECONDS = { call: 10, lease: 15, signature: 300, giveUp: 3600 };

export class Slack {
  constructor(
    private readonly settings: SlackSettings,
    private readonly database: Database,
  ) {}

  /** Whether Slack sent this body, and lately. */
  hasSigned(body: Uint8Array, timestamp = '', signature = ''): boolean {
    const hmac = createHmac('sha256', this.settings.signingSecret).update(`v0:${timestamp}:`).update(body);
    const [expected, given] = [Buffer.from(`v0=${hmac.digest('hex')}`), Buffer.from(signature)];
    const isFresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= SECONDS.signature;
    return isFresh && given.length === expected.length && timingSafeEqual(given, expected);
  }

  async call(method: string, fields: object): Promise<{ channel?: string; ts?: string }> {
    try {
      const response = await fetch(`${this.settings.api}/${method}`, {
        method: 'POST',
        headers: {
          authorization: `Bearer ${this.settings.botToken}`,
          'content-type': 'application/json; charset=utf-8',
        },
        body: JSON.stringify({ channel: this.settings.channel, ...fields }),
        signal: AbortSignal.timeout(SECONDS.call * 1000),
      });
      const text = await response.text();
      // Slack answers 200 to most of what it refuses.
      const reply = (response.ok ? JSON.parse(text) : {}) as {
        ok?: boolean;
        error?: string;
        channel?: string;
        ts?: string;
      };
      if (!reply.ok) throw new Error(reply.error ?? `status ${response.status}`);
      return reply;
    } catch (error) {
      throw new Error(`Slack's ${method} failed: ${messageOf(error)}`, { cause: error });
    }
  }

  /** Posts the requests that are new, and rewrites those that are settled. What fails is tried again after its lease. */
  async catchUp(stopping: AbortSignal): Promise<void> {
    const db = this.database.sql;
    while (!stopping.aborted) {
      const now = Date.now();
      const isFree = (table: typeof due) =>
        table.where((row) => row.or([row('slack_lease', 'is', null), row('slack_lease', '<=', now)]));
      const due = db.selectFrom('approvals').select(['id', 'slack_lease']).where('slack_due', '<=', now);
      const next = await isFree(due).orderBy('slack_due').limit(1).executeTakeFirst();
      if (!next) return;
      const row = await db
        .updateTable('approvals')
        .set({ slack_lease: now + SECONDS.lease * 1000 })
        .where('id', '=', next.id)
        .where('slack_due', '<=', now)
        .where('slack_lease', next.slack_lease === null ? 'is' : '=', next.slack_lease)
        .returningAll()
        .executeTakeFirst();
      if (row) await this.show(row);
    }
  }

  private async show(row: Tables['approvals']): Promise<void> {
    const approval = toApproval(row);
    const isPending = approval.state === 'pending';
    const message = messageFor(approval, this.settings.dashboard);
    let place = row.slack_message;
    if (place === null && isPending) {
      const { channel, ts } = await this.call('chat.postMessage', {
        ...message,
        unfurl_links: false,
        unfurl_media: false,
      });
      place = JSON.stringify({ channel, ts });
    } else if (place !== null && Date.now() < row.expires + SECONDS.giveUp * 1000) {
      await this.call('chat.update', { ...message, ...(JSON.parse(place) as object) });
    }
    const update = this.database.sql.updateTable('approvals').where('id', '=', row.id);
    // An answer that came meanwhile has made the message due again. Otherwise it is due when the request expires.
    const decided = row.decided === null ? update.where('decided', 'is', null) : update;
    await decided.set({ slack_due: isPending ? row.expires : null }).execute();
    await update.set({ slack_message: place, slack_lease: null }).execute();
  }
}
