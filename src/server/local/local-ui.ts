import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { MiddlewareHandler } from 'hono';
import { PROBE_SESSION } from '../../audit/fired.ts';
import { readSegment, segments } from '../../audit/log.ts';
import type { Environment } from '../../core/event.ts';
import type { Locations } from '../../state/locations.ts';
import type { Token } from '../../team/api.ts';
import { Access, type Env } from '../access.ts';
import { IN_MEMORY, openDatabase } from '../database/open.ts';
import { listen, type Running } from '../listen.ts';
import { refusal } from '../refusal.ts';
import { queueRoutes } from '../routes/approvals.ts';
import { readingRoutes } from '../routes/events.ts';
import { policyRoutes } from '../routes/policy.ts';
import { createSite } from '../site.ts';
import { EventWriter } from '../store/events.ts';
import { hashOf, newSecret } from '../store/tokens.ts';
import { checkpointRoute } from './checkpoints.ts';
import { localQueue, userPolicyDesk } from './desks.ts';

/** Of 10 MB each. They are held in memory. */
const FILES_SHOWN = 10;
const BYTES_AT_ONCE = 500_000;
const REQUESTS_A_SECOND = 100;

/** A page elsewhere can send requests to loopback, and with a name that it points there, read the replies too. */
const ownPagesOnly: MiddlewareHandler<Env> = (c, next) => {
  const [host = '', origin] = [c.req.header('host'), c.req.header('origin')];
  if (!/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/.test(host)) throw refusal(403, 'open this as 127.0.0.1 or localhost.');
  if (origin !== undefined && origin !== `http://${host}`) throw refusal(403, 'other origins are refused.');
  return next();
};

/** Returns a function that copies what the log has gained, the newest file first. */
function follower(locations: Locations, writer: EventWriter, machine: string, stopping: AbortSignal) {
  const offsets = new Map<number, number>();
  return async (files: number) => {
    for (const number of segments(locations).slice(-files).reverse()) {
      while (!stopping.aborted) {
        const offset = offsets.get(number) ?? 0;
        const { records, end } = readSegment(locations, number, offset, BYTES_AT_ONCE);
        if (end === offset) break;
        const shown = records.filter(({ session }) => session !== PROBE_SESSION);
        await writer.add({ records: JSON.stringify(shown), machine });
        offsets.set(number, end);
      }
    }
  };
}

interface Options {
  locations: Locations;
  cwd: string;
  env: Environment;
  port: number;
  report: (error: unknown) => void;
}

/** The dashboard over one person's own log. Its token lasts as long as it runs. */
export async function startLocalUi({
  locations,
  cwd,
  env,
  port,
  report,
}: Options): Promise<Running & { secret: string }> {
  const [secret, machine, stop] = [newSecret(), hostname(), new AbortController()];
  const token: Token = { id: 'local', name: env['USER'] || 'you', role: 'admin', created: new Date().toISOString() };
  const access = new Access(async (given) => (hashOf(given) === hashOf(secret) ? token : undefined), REQUESTS_A_SECOND);
  const database = await openDatabase(IN_MEMORY);
  const site = createSite({ access, local: true, front: ownPagesOnly, report });
  readingRoutes(site, database);
  policyRoutes(site, userPolicyDesk(locations, cwd, env));
  queueRoutes(site, localQueue(locations, machine));
  checkpointRoute(site, locations, env);

  const readOn = follower(locations, new EventWriter(database), machine, stop.signal);
  await readOn(1);
  const running = await listen(site, '127.0.0.1', port);
  const following = (async () => {
    for (; !stop.signal.aborted; await sleep(250)) await readOn(FILES_SHOWN).catch(report);
  })();
  return {
    url: running.url,
    secret,
    async close() {
      stop.abort();
      await Promise.all([running.close(), following]);
      await database.sql.destroy();
    },
  };
}
