import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import * as z from 'zod';
import { Access } from './access.ts';
import { causeOf } from './cause.ts';
import { IN_MEMORY, openDatabase } from './database/open.ts';
import { redactBlind } from './judge.ts';
import { listen, type Running } from './listen.ts';
import { Metrics } from './metrics.ts';
import { queueRoutes, requestRoutes } from './routes/approvals.ts';
import { answers, EVERYONE, FAILED, openTo } from './routes/describe.ts';
import { readingRoutes, shippingRoute } from './routes/events.ts';
import { hookRoute } from './routes/hooks.ts';
import { indexRoutes } from './routes/indexes.ts';
import { historyRoutes, policyRoutes } from './routes/policy.ts';
import { tokenRoutes } from './routes/tokens.ts';
import { createSite } from './site.ts';
import { slackRoute } from './slack/buttons.ts';
import { Slack, type SlackSettings } from './slack/slack.ts';
import { Approvals } from './store/approvals.ts';
import { EventWriter, type Shipment } from './store/events.ts';
import { Policies } from './store/policies.ts';
import { removeOld } from './store/retention.ts';
import { HOUR } from './store/tallies.ts';
import { Tokens } from './store/tokens.ts';
import { Thread } from './thread.ts';

export interface ServerOptions {
  database: string;
  host: string;
  port: number;
  /** Requests a second, for each token on each replica. */
  rateLimit: number;
  keepDays?: number;
  slack?: SlackSettings;
  log: (line: string) => void;
}

/** An outage fails every request in the same way. */
const REPEAT_MILLISECONDS = 10_000;
const SLACK_MILLISECONDS = 500;

function reporter(log: ServerOptions['log'], count: () => void): (error: unknown) => void {
  let last = { message: '', time: 0 };
  return (error) => {
    count();
    const message = redactBlind(causeOf(error));
    if (message === last.message && Date.now() - last.time < REPEAT_MILLISECONDS) return;
    last = { message, time: Date.now() };
    log(`${new Date().toISOString()} error: ${message}`);
  };
}

/** One replica. All that it knows is in the database. `firstToken` is set when that was new. */
export async function startTeamServer(options: ServerOptions): Promise<Running & { firstToken?: string }> {
  const database = await openDatabase(options.database);
  const stop = new AbortController();
  const stopping = stop.signal;
  const [tokens, policies] = [new Tokens(database), new Policies(database)];
  const approvals = new Approvals(database, policies, stopping, options.slack !== undefined);
  const slack = options.slack && new Slack(options.slack, database);
  const metrics = new Metrics(() => approvals.countPending());
  const report = reporter(options.log, () => metrics.errors.inc());
  const access = new Access((secret) => tokens.holderOf(secret), options.rateLimit);
  // Only this thread can reach a database in memory.
  const ownWriter = options.database.endsWith(IN_MEMORY) ? new EventWriter(database) : undefined;
  const writer = new Thread<Shipment, number>('event-writer.js', options.database);
  async function store(shipment: Shipment): Promise<number> {
    const stored = await (ownWriter?.add(shipment) ?? writer.run(shipment));
    metrics.stored.inc(stored);
    return stored;
  }

  const site = createSite({ access, local: false, front: metrics.timing, report });
  hookRoute(site, { policies, approvals, store, metrics, report });
  shippingRoute(site, store);
  readingRoutes(site, database);
  policyRoutes(site, policies);
  historyRoutes(site, policies);
  queueRoutes(site, approvals);
  requestRoutes(site, approvals);
  tokenRoutes(site, tokens);
  indexRoutes(site, database);
  if (slack) slackRoute(site, { slack, tokens, approvals, report });
  site.app.openapi(
    {
      method: 'get',
      path: '/readyz',
      summary: 'Whether this replica can serve',
      responses: answers(z.object({ status: z.string() })),
    },
    async (c) => {
      await sql`select 1`.execute(database.sql);
      return stopping.aborted ? c.json({ error: 'the server is stopping.' }, 503) : c.json({ status: 'ok' }, 200);
    },
  );
  site.app.openapi(
    {
      ...openTo(site, EVERYONE),
      method: 'get',
      path: '/metrics',
      summary: "This replica's figures",
      responses: { 200: { description: "In Prometheus's text format." }, ...FAILED },
    },
    async (c) => c.body(await metrics.registry.metrics(), 200, { 'content-type': metrics.registry.contentType }),
  );

  async function repeat(milliseconds: number, work: () => Promise<void>): Promise<void> {
    while (!stopping.aborted) {
      await work().catch(report);
      await sleep(milliseconds, undefined, { signal: stopping }).catch(() => {});
    }
  }

  let running: Running;
  try {
    running = await listen(site, options.host, options.port);
  } catch (error) {
    await database.sql.destroy();
    throw error;
  }
  // Only now, since a start that fails must not use up the one token that is ever printed.
  const firstToken = await tokens.createFirst();
  const chores = [
    repeat(HOUR, () => removeOld(database, options.keepDays, stopping)),
    ...(slack ? [repeat(SLACK_MILLISECONDS, () => slack.catchUp(stopping))] : []),
  ];
  return {
    url: running.url,
    firstToken,
    async close() {
      stop.abort();
      await Promise.all([running.close(), ...chores]);
      await writer.close();
      await database.sql.destroy();
    },
  };
}

/** For whoever has the database but has lost every admin's token. */
export async function createAdminToken(address: string, name: string): Promise<string> {
  const database = await openDatabase(address);
  try {
    return (await new Tokens(database).create({ name, role: 'admin' })).secret;
  } finally {
    await database.sql.destroy();
  }
}
