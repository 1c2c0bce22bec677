import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database } from '../database/tables.ts';
import { HOUR } from './tallies.ts';

/** Few enough that hooks are not kept waiting. */
const ROWS_AT_ONCE = 500;

/** An index that nobody has replaced for this long is of a branch that is gone. */
const INDEX_DAYS = 90;

const daysAgo = (days: number) => Math.max(0, Date.now() - days * 24 * HOUR);

/** Removes the events and requests that are older than `keepDays`, if that is set. Any replica may, at any time. */
export async function removeOld({ kind, sql: db }: Database, keepDays: number | undefined, signal: AbortSignal) {
  await db.deleteFrom('indexes').where('uploaded', '<', daysAgo(INDEX_DAYS)).execute();
  if (keepDays === undefined) return;
  const cutoff = daysAgo(keepDays);
  const [hour, position] = [Math.floor(cutoff / HOUR), cutoff * 1000];
  await db.deleteFrom('approvals').where('expires', '<', cutoff).execute();
  await db.deleteFrom('tallies').where('hour', '<', hour).execute();
  const oldest = db.selectFrom('events').select('position').where('position', '<', position).orderBy('position');
  for (let removed = 1; removed > 0 && !signal.aborted; await nextTurn()) {
    removed = await db.transaction().execute(async (transaction) => {
      const some = oldest.limit(ROWS_AT_ONCE);
      if (kind === 'sqlite') await transaction.deleteFrom('event_words').where('rowid', 'in', some).execute();
      const { numDeletedRows } = await transaction
        .deleteFrom('events')
        .where('position', 'in', some)
        .executeTakeFirst();
      return Number(numDeletedRows);
    });
  }
}
