import { randomInt } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { CompiledQuery, type Kysely } from 'kysely';
import type { AuditRecord } from '../../audit/record.ts';
import { storable, type Database, type Tables } from '../database/tables.ts';
import { addToTallies } from './tallies.ts';
import { FACETS, wordsOfEvent } from './words.ts';

type Row = Tables['events'];

interface Entry {
  record: AuditRecord;
  row: Row;
  isNew?: boolean;
}

interface Delivery {
  entries: Entry[];
  resolve: () => void;
  reject: (error: unknown) => void;
}

const COLUMNS = ['position', 'id', ...FACETS, 'words', 'record'] as const;
const ROWS_IN_STATEMENT = 1000;
const ROWS_IN_TRANSACTION = 5000;

/** Kysely's builder would take longer over these than the database does. */
function insertion(table: string, columns: readonly string[], values: unknown[], kind: Database['kind'], tail = '') {
  let count = 0;
  const row = () => `(${columns.map(() => (kind === 'sqlite' ? '?' : `$${++count}`)).join()})`;
  const rows = Array.from({ length: values.length / columns.length }, row).join();
  return CompiledQuery.raw(`insert into ${table} (${columns.join()}) values ${rows} ${tail}`, values);
}

const inPieces = <T>(items: T[]): T[][] =>
  Array.from({ length: Math.ceil(items.length / ROWS_IN_STATEMENT) }, (_, index) =>
    items.slice(index * ROWS_IN_STATEMENT, (index + 1) * ROWS_IN_STATEMENT),
  );

export interface Shipment {
  /** A list of audit records, as JSON. */
  records: string;
  machine: string;
}

export type Store = EventWriter['add'];

/** Stores audit records, each id once. Records that arrive together share one transaction, and so one flush to disk. */
export class EventWriter {
  private readonly queue: Delivery[] = [];
  private isWriting = false;
  /** Keeps replicas that write in the same millisecond apart. */
  private readonly offset = randomInt(900);
  private last = { time: 0, position: 0 };

  constructor(private readonly database: Database) {}

  /** Resolves, once they are durable, to how many of them were new. */
  async add({ records, machine }: Shipment): Promise<number> {
    const entries = (JSON.parse(records) as AuditRecord[]).map((record): Entry => ({
      record,
      row: this.rowOf(record, machine),
    }));
    await new Promise<void>((resolve, reject) => {
      this.queue.push({ entries, resolve, reject });
      if (!this.isWriting) void this.drain();
    });
    return entries.filter(({ isNew }) => isNew).length;
  }

  private rowOf(record: AuditRecord, machine: string): Row {
    // A machine whose clock runs ahead must not keep the top of the list.
    const time = Math.max(0, Math.min(Date.parse(record.time), Date.now()));
    const position = time === this.last.time ? this.last.position + 1 : time * 1000 + this.offset;
    this.last = { time, position };
    const facets = {
      machine,
      agent: storable(record.agent),
      session: storable(record.session),
      project: storable(record.project),
      decision: record.decision,
      rule: record.rule === undefined ? null : storable(record.rule),
    };
    return { position, id: record.id, ...facets, words: wordsOfEvent(record, facets), record: JSON.stringify(record) };
  }

  private async drain(): Promise<void> {
    this.isWriting = true;
    do {
      await nextTurn();
      let rows = 0;
      const end = this.queue.findIndex(({ entries }, index) => (rows += entries.length) > ROWS_IN_TRANSACTION && index);
      const batch = this.queue.splice(0, end < 0 ? this.queue.length : end);
      try {
        await this.write(batch.flatMap(({ entries }) => entries));
        for (const { resolve } of batch) resolve();
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    } while (this.queue.length > 0);
    this.isWriting = false;
  }

  private async write(entries: Entry[]): Promise<void> {
    // In the order of their ids, so that two replicas with the same records cannot each wait for the other.
    const distinct = [...new Map(entries.toReversed().map((entry) => [entry.row.id, entry])).values()];
    distinct.sort((a, b) => (a.row.id < b.row.id ? -1 : 1));
    await this.database.sql.transaction().execute(async (transaction) => {
      for (const piece of inPieces(distinct)) await this.insert(transaction, piece);
      const added = distinct.filter(({ isNew }) => isNew).sort((a, b) => a.row.position - b.row.position);
      for (const piece of this.database.kind === 'sqlite' ? inPieces(added) : []) {
        const values = piece.flatMap(({ row }) => [row.position, row.words]);
        await transaction.executeQuery(insertion('event_words', ['rowid', 'words'], values, 'sqlite'));
      }
      await addToTallies(
        transaction,
        added.map(({ record, row }) => [row.position / 1000, record]),
      );
    });
  }

  /** A row that is not taken either repeats an id, or has met another at its position and tries a later one. */
  private async insert(transaction: Kysely<Tables>, entries: Entry[], reach = 100): Promise<void> {
    const { kind } = this.database;
    const valuesOf = ({ row }: Entry) => COLUMNS.map((key) => (key === 'words' && kind === 'sqlite' ? '' : row[key]));
    const query = insertion('events', COLUMNS, entries.flatMap(valuesOf), kind, 'on conflict do nothing returning id');
    const taken = new Set((await transaction.executeQuery<{ id: string }>(query)).rows.map(({ id }) => id));
    for (const entry of entries) entry.isNew = taken.has(entry.row.id);
    const left = entries.filter(({ isNew }) => !isNew);
    if (left.length === 0) return;
    const ids = left.map(({ row }) => row.id);
    const known = await transaction.selectFrom('events').select('id').where('id', 'in', ids).execute();
    const repeated = new Set(known.map(({ id }) => id));
    const displaced = left.filter(({ row }) => !repeated.has(row.id));
    for (const { row } of displaced) row.position += randomInt(1, reach);
    if (displaced.length > 0) await this.insert(transaction, displaced, 2 * reach);
  }
}
