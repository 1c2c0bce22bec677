import { sql, type Kysely } from 'kysely';
import type { AuditRecord } from '../../audit/record.ts';
import type { Stats } from '../../team/api.ts';
import { isoTime, storable, type Database, type Tables } from '../database/tables.ts';

type Tally = Tables['tallies'];

export const HOUR = 3_600_000;

/** Latencies are counted in steps of this ratio, so a percentile is right to within a tenth. */
const STEP = 1.2;

function namesOf({ decision, rule, findings = [], ms, request, approval }: AuditRecord): string[] {
  // A call that is refused only until somebody approves it is no denial.
  const question = request ? 'defer' : 'ask';
  return [
    `decisions ${approval === 'waiting' ? question : decision}`,
    ...findings.map(({ severity }) => `findings ${severity}`),
    ...(decision !== 'pass' && rule ? [`rules ${storable(rule.slice(0, 100))}`] : []),
    // Waiting for an approver is no slowness of the hook.
    ...(request ? [] : [`ms ${Math.round(Math.log(Math.max(ms, 0.1)) / Math.log(STEP))}`]),
  ];
}

export async function addToTallies(db: Kysely<Tables>, events: [time: number, record: AuditRecord][]): Promise<void> {
  const tallies = new Map<string, Tally>();
  for (const [time, record] of events) {
    const hour = Math.floor(time / HOUR);
    for (const name of namesOf(record)) {
      const tally = tallies.get(`${hour} ${name}`);
      if (tally) tally.count++;
      else tallies.set(`${hour} ${name}`, { hour, name, count: 1 });
    }
  }
  // In one order on every replica, or two could deadlock.
  const rows = [...tallies].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tally]) => tally);
  for (let start = 0; start < rows.length; start += 1000) {
    await db
      .insertInto('tallies')
      .values(rows.slice(start, start + 1000))
      .onConflict((on) => on.columns(['hour', 'name']).doUpdateSet({ count: sql`tallies.count + excluded.count` }))
      .execute();
  }
}

function countsOf(rows: readonly Tally[], group: string): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { name, count } of rows.filter(({ name }) => name.startsWith(`${group} `))) {
    const key = name.slice(group.length + 1);
    counts.set(key, (counts.get(key) ?? 0) + count);
  }
  return Object.fromEntries(counts);
}

function summarize(rows: readonly Tally[]) {
  const steps = Object.entries(countsOf(rows, 'ms')).sort(([a], [b]) => Number(a) - Number(b));
  const total = steps.reduce((sum, [, count]) => sum + count, 0);
  function percentile(share: number): number {
    let seen = 0;
    const [step] = steps.find(([, count]) => (seen += count) >= share * total) ?? [];
    return Number((STEP ** Number(step)).toPrecision(2));
  }
  return {
    decisions: countsOf(rows, 'decisions'),
    findings: countsOf(rows, 'findings'),
    latency: total > 0 ? { p50: percentile(0.5), p95: percentile(0.95) } : null,
  };
}

/** `count` periods of `hours` each, from the hour that holds `start`. */
export async function readStats({ sql: db }: Database, start: number, hours: number, count: number): Promise<Stats> {
  const first = Math.floor(start / HOUR);
  const tallies = db.selectFrom('tallies').selectAll().where('hour', '>=', first);
  const rows = await tallies.where('hour', '<', first + hours * count).execute();
  const periods = Array.from({ length: count }, (): Tally[] => []);
  for (const row of rows) periods[Math.floor((row.hour - first) / hours)]?.push(row);
  return {
    total: { ...summarize(rows), rules: countsOf(rows, 'rules') },
    periods: periods.map((own, index) => ({ start: isoTime((first + index * hours) * HOUR), ...summarize(own) })),
  };
}
