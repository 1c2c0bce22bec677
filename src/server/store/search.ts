import { sql, type Kysely } from 'kysely';
import type { AuditRecord } from '../../audit/record.ts';
import type { EventFilter, EventPage, StoredEvent } from '../../team/api.ts';
import { storable, type Database, type Tables } from '../database/tables.ts';
import { FACETS, wordsOfFilter } from './words.ts';

type Found = Pick<Tables['events'], 'position' | 'machine' | 'record'>;

interface Query {
  filter: EventFilter;
  words: string[];
  /** Positions from `from` up to, but not including, `to`. */
  from: number;
  to: number;
  limit: number;
}

const FOUND = ['position', 'machine', 'record'] as const;

/** How many of the newest rows PostgreSQL reads through before it turns to its index. */
const RECENT_ROWS = 3000;
/** It reads on if, at the rate seen in those, this many times as many would fill the page. */
const MOST_STRETCH = 7;

const toEvent = ({ record, machine }: Found): StoredEvent => ({ ...(JSON.parse(record) as AuditRecord), machine });

function facetsMatch(filter: EventFilter) {
  const tests = FACETS.flatMap((facet) => (filter[facet] ? sql`${sql.ref(facet)} = ${storable(filter[facet])}` : []));
  return sql<boolean>`${sql.join([sql`true`, ...tests], sql` and `)}`;
}

const between = (db: Kysely<Tables>, { from, to }: Query) =>
  db.selectFrom('events').where('position', '>=', from).where('position', '<', to).orderBy('position', 'desc');

/** FTS5 walks the lists of its words in the order of position, so a page costs the same at any size. */
async function searchSqlite(db: Kysely<Tables>, { filter, words, from, to, limit }: Query): Promise<Found[]> {
  const match = words.map((word) => `"${word}"`).join(' ');
  // Numbers are bound as floats, which FTS5 would not narrow its walk by.
  const { rows } = await sql<Found>`
    select position, machine, record from event_words cross join events on position = event_words.rowid
    where event_words match ${match} and ${facetsMatch(filter)}
      and event_words.rowid >= cast(${from} as integer) and event_words.rowid < cast(${to} as integer)
    order by event_words.rowid desc limit ${limit}`.execute(db);
  return rows;
}

/**
 * A GIN index knows no order, and the planner cannot tell a rare word from one that is absent. So common words are
 * found by reading the newest rows, and the index is asked only for the others.
 */
async function searchPostgres(db: Kysely<Tables>, query: Query): Promise<Found[]> {
  const { filter, words, from, to, limit } = query;
  const patterns = words.map((word) => `% ${word.replaceAll('_', String.raw`\_`)} %`);
  const amongNewest = (rows: number) =>
    db
      .selectFrom(between(db, query).selectAll().limit(rows).as('recent'))
      .select(FOUND)
      .where(sql<boolean>`' ' || words || ' ' like all (${patterns})`)
      .where(facetsMatch(filter))
      .orderBy('position', 'desc')
      .limit(limit)
      .execute();
  let recent = await amongNewest(RECENT_ROWS);
  if (recent.length < limit && recent.length * MOST_STRETCH >= limit) {
    recent = await amongNewest(2 * MOST_STRETCH * RECENT_ROWS);
  }
  if (recent.length === limit) return recent;
  const { rows } = await sql<Found>`
    with matches as materialized (
      select position from events where string_to_array(words, ' ') @> ${words} and ${facetsMatch(filter)})
    select position, machine, record from events where position in (
      select position from matches where position >= ${from} and position < ${to} order by position desc limit ${limit})
    order by position desc`.execute(db);
  return rows;
}

/** The newest first. `cursor` is the `next` of the page before. */
export async function searchEvents(
  { kind, sql: db }: Database,
  filter: EventFilter,
  size: number,
  cursor?: string,
): Promise<EventPage> {
  const words = wordsOfFilter(filter);
  if (!words) return { events: [], next: null };
  const within = (position: number) => Math.min(Math.max(position, 0), Number.MAX_SAFE_INTEGER);
  const from = within(filter.since ? Date.parse(filter.since) * 1000 : 0);
  const to = within(Math.min(Number(cursor ?? Infinity), filter.until ? Date.parse(filter.until) * 1000 : Infinity));
  const query = { filter, words, from, to, limit: size + 1 };
  const rows = await (words.length === 0
    ? between(db, query).select(FOUND).limit(query.limit).execute()
    : (kind === 'sqlite' ? searchSqlite : searchPostgres)(db, query));
  const page = rows.slice(0, size);
  return { events: page.map(toEvent), next: rows.length > size ? String(page.at(-1)?.position) : null };
}

export async function eventById({ sql: db }: Database, id: string): Promise<StoredEvent | undefined> {
  const row = await db.selectFrom('events').select(FOUND).where('id', '=', id).executeTakeFirst();
  return row && toEvent(row);
}
