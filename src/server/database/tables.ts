import type { Kysely } from 'kysely';
import type { Role } from '../../team/api.ts';

/** Times are milliseconds since the epoch. */
export interface Tables {
  tokens: {
    id: string;
    name: string;
    role: Role;
    hash: string;
    slack_user: string | null;
    created: number;
    revoked: number | null;
  };
  policies: { version: number; text: string; author: string; note: string | null; created: number };
  events: {
    /** The event's time in microseconds, moved on as far as it takes to be unique. */
    position: number;
    id: string;
    machine: string;
    agent: string;
    session: string;
    project: string;
    decision: string;
    rule: string | null;
    /** What the search index holds, with spaces between. SQLite keeps it only in `event_words`. */
    words: string;
    record: string;
  };
  event_words: { rowid: number; words: string };
  /** Counts by the hour, so that a chart costs the same however many events there are. */
  tallies: { hour: number; name: string; count: number };
  approvals: {
    id: string;
    /** A digest of the token and the exact call. */
    call_key: string;
    /** `call_key` until the request is used or found expired. Being unique, it lets a call have one open request. */
    open_key: string | null;
    state: 'pending' | 'approved' | 'used' | 'denied';
    machine: string;
    /** What the approver is shown, as JSON. */
    shown: string;
    /** The call that asked last, or that used the approval. */
    call_id: string | null;
    tool: string | null;
    asked: number;
    expires: number;
    approver: string | null;
    decided: number | null;
    note: string | null;
    slack_message: string | null;
    /** When Slack is next to be brought up to date. */
    slack_due: number | null;
    /** Until when a replica has that job to itself. */
    slack_lease: number | null;
  };
  indexes: { project: string; branch: string; data: Uint8Array; uploader: string; uploaded: number };
}

export interface Database {
  kind: 'sqlite' | 'postgres';
  sql: Kysely<Tables>;
}

export const isoTime = (time: number): string => new Date(time).toISOString();

/** PostgreSQL's text cannot hold a NUL, and neither database half a surrogate pair. */
export const storable = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
