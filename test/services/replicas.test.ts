import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startProcess } from '../server/processes.ts';
import { clientOf, query, recordOf, teamAt } from '../server/support.ts';
import { testHome } from '../support/home.ts';
import { eventually } from '../support/wait.ts';
import { startPostgres } from './postgres.mjs';

test('with a replica killed and the database crashed under load, nothing acknowledged is lost or doubled', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.remove);
  const home = testHome();
  const start = () =>
    startProcess(home, ['serve', '--port', '0', '--rate-limit', '100000'], { GATEHOOK_DATABASE: postgres.url });
  const replicas = await Promise.all([start(), start()]);
  const team = await teamAt(replicas[1].url, replicas[0].secret ?? replicas[1].secret);
  await team.setPolicy({ rules: { publish: 'ask' }, server: { waitSeconds: 0 } });
  await eventually(async () =>
    expect((await clientOf(replicas[0].url, team.agent.secret).shell('npm publish')).decision).toBe('deny'),
  );

  let [turn, isLoaded] = [0, true];
  const seen = { failures: 0, shipped: [], hooked: [], requests: [] };
  /** One try on the next replica. Resolves to nothing if that is dead, or cannot reach the database. */
  async function attempt({ secret }, act) {
    const reply = await act(clientOf(replicas[turn++ % 2].url, secret)).catch(() => undefined);
    if (reply?.status < 500 && reply.id !== null) return reply;
    seen.failures++;
    return sleep(20, undefined);
  }
  async function persist(member, act) {
    for (;;) {
      const reply = await attempt(member, act);
      if (reply) return reply;
    }
  }

  async function ship() {
    const events = Array.from({ length: 20 }, () => recordOf('make shipped'));
    // Twice at once, as by a machine that gave up on its first try too early.
    const receipts = await Promise.all(
      [1, 2].map(() => persist(team.agent, (client) => client.post('/v1/events', { events }))),
    );
    expect(receipts.map(({ status }) => status)).toEqual([200, 200]);
    seen.shipped.push(...events.map(({ id }) => id));
  }
  async function hook() {
    const reply = await attempt(team.agent, (client) => client.shell('make hooked'));
    if (reply?.id) seen.hooked.push(reply.id);
  }
  async function contend() {
    const call = {
      fingerprint: crypto.randomUUID(),
      agent: 'claude',
      cwd: '/',
      call: 'x',
      rule: 'x',
      reason: '',
      effects: [],
      wait: false,
    };
    const claim = () => persist(team.agent, (client) => client.post('/v1/approvals', call));
    const { id } = (await claim()).body;
    const rulings = turn % 2 ? ['approve', 'deny', 'approve'] : ['deny', 'approve', 'deny'];
    const answers = await Promise.all(
      rulings.map((decision) =>
        persist(team.approver, (client) => client.post(`/v1/approvals/${id}/decision`, { decision })),
      ),
    );
    const claims = await Promise.all([claim(), claim(), claim()]);
    seen.requests.push({
      id,
      answers: answers.filter(({ status }) => status === 200).map(({ body }) => body.state),
      grants: claims.filter(({ body }) => body.state === 'granted').length,
    });
  }
  const load = [ship, ship, ship, hook, hook, hook, contend, contend, contend].map(async (work) => {
    while (isLoaded) await work();
  });
  async function progress() {
    const counts = () => [seen.shipped.length / 20, seen.hooked.length, seen.requests.length];
    const before = counts();
    await eventually(() =>
      expect(Math.min(...counts().map((count, index) => count - before[index]))).toBeGreaterThan(15),
    );
  }

  try {
    await progress();
    await replicas[0].stop('SIGKILL');
    await progress();
    await postgres.crash();
    const statusOf = async (path) => (await team.admin.get(path)).status;
    expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503]);
    expect(await team.agent.shell('ls')).toMatchObject({ status: 200, decision: 'deny' });
    await postgres.start();
    await progress();
    replicas[0] = await start();
    await progress();
  } finally {
    isLoaded = false;
  }
  await Promise.all(load);

  const rows = await query(
    postgres.url,
    "select record::json->>'id' as id, words like '%shipped%' as shipped from events",
  );
  const stored = new Set(rows.map(({ id }) => id));
  expect(stored.size).toBe(rows.length);
  expect([...seen.shipped, ...seen.hooked].filter((id) => !stored.has(id))).toEqual([]);
  expect(rows.filter(({ shipped }) => shipped)).toHaveLength(seen.shipped.length);
  const [{ sum }] = await query(postgres.url, "select sum(count) from tallies where name like 'decisions %'");
  expect(Number(sum)).toBe(rows.length);

  const states = new Map(
    (await query(postgres.url, 'select id, state from approvals')).map(({ id, state }) => [id, state]),
  );
  for (const { id, answers, grants } of seen.requests) {
    // A reply may be lost with its replica, so none is possible too.
    expect([[], [states.get(id) === 'used' ? 'approved' : 'denied']]).toContainEqual(answers);
    expect(grants).toBeLessThanOrEqual(states.get(id) === 'used' ? 1 : 0);
  }
  expect(new Set(seen.requests.map(({ id }) => states.get(id)))).toEqual(new Set(['used', 'denied']));
  expect(seen.failures).toBeGreaterThan(0);
  expect(replicas[1].output()).not.toContain(new URL(postgres.url).password);
  console.log(
    `${rows.length} events and ${seen.requests.length} contested approvals, through ${seen.failures} failed requests.`,
  );
});
