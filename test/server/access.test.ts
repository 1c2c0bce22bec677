import { readFileSync, statSync } from 'node:fs';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src/server/database/open.ts';
import { createAdminToken } from '../../src/server/team-server.ts';
import { githubToken } from '../secrets/tokens.ts';
import { eventually } from '../support/wait.ts';
import { clientOf, startReplica, testDatabase, testServer } from './support.ts';

/** Every documented route, with the roles that its description names. */
async function routesOf(server) {
  const { paths } = (await server.agent.get('/openapi.json')).body;
  return Object.entries<object>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { description }]) => ({
      name: `${method.toUpperCase()} ${path}`,
      description,
      call: (client) =>
        client.request(method.toUpperCase())(path.replace('{id}', 'none'), method === 'get' ? undefined : {}),
    })),
  );
}

async function reachedBy(client, routes) {
  const reached: string[] = [];
  for (const { name, call } of routes) if (![401, 403].includes((await call(client)).status)) reached.push(name);
  return reached.sort();
}

test('each role reaches its own routes and no other', async () => {
  const server = await testServer();
  const routes = await routesOf(server);
  const open = ['GET /healthz', 'GET /readyz'];
  const shared = [...open, 'GET /metrics', 'GET /v1/me', 'GET /v1/policy', 'GET /v1/approvals/{id}'];
  expect(await reachedBy(clientOf(server.url, undefined), routes)).toEqual(open);
  expect(await reachedBy(clientOf(server.url, 'gatehook_made-up'), routes)).toEqual(open);
  expect(await reachedBy(server.agent, routes)).toEqual(
    [
      ...shared,
      'POST /v1/hooks/claude',
      'POST /v1/events',
      'POST /v1/approvals',
      'PUT /v1/indexes',
      'GET /v1/indexes',
    ].sort(),
  );
  const reading = ['events', 'events/export', 'events/{id}', 'stats', 'approvals', 'policy/versions'];
  expect(await reachedBy(server.approver, routes)).toEqual(
    [
      ...shared,
      ...reading.map((path) => `GET /v1/${path}`),
      'POST /v1/approvals/{id}/decision',
      'POST /v1/policy/try',
    ].sort(),
  );
  expect(await reachedBy(server.admin, routes)).toHaveLength(routes.length);
  expect((await clientOf(server.url, undefined).get('/openapi.json')).status).toBe(401);
});

test('a token is kept only as a hash, and its revocation reaches every replica', async () => {
  const server = await testServer();
  const other = clientOf((await startReplica(server.database)).url, server.agent.secret);
  expect((await other.get('/v1/me')).body).toEqual({ name: 'laptop', role: 'agent', local: false });

  const { kind, sql: db } = await openDatabase(server.database);
  const stored = JSON.stringify(await db.selectFrom('tokens').selectAll().execute());
  await db.destroy();
  const files = kind === 'sqlite' ? [server.database, `${server.database}-wal`] : [];
  for (const file of files) expect(statSync(file).mode & 0o077).toBe(0);
  for (const text of [
    stored,
    JSON.stringify((await server.admin.get('/v1/tokens')).body),
    ...files.map((file) => readFileSync(file, 'latin1')),
  ]) {
    expect(text).not.toContain(server.agent.secret.slice(-20));
  }

  await server.admin.delete(`/v1/tokens/${server.agent.id}`);
  expect((await server.agent.get('/v1/me')).status).toBe(401);
  await eventually(async () => expect((await other.get('/v1/me')).status).toBe(401));
});

test('the first token is made once, the last admin stays, and a lost one can be replaced', async () => {
  const server = await testServer();
  expect((await startReplica(server.database)).firstToken).toBeUndefined();
  expect(await server.admin.delete('/v1/tokens/first')).toMatchObject({ status: 409 });
  expect(await server.admin.post('/v1/tokens', { name: 'laptop', role: 'approver' })).toMatchObject({ status: 409 });
  const spare = clientOf(server.url, await createAdminToken(server.database, 'spare'));
  expect(await spare.delete('/v1/tokens/first')).toMatchObject({ status: 200 });
});

test('replicas that start together set the database up once', async () => {
  const database = await testDatabase();
  // One SQLite file has one server.
  const replicas = await Promise.all(
    (database.startsWith('postgres') ? [1, 2, 3] : [1]).map(() => startReplica(database)),
  );
  expect(replicas.filter(({ firstToken }) => firstToken)).toHaveLength(1);
});

test("a later release's database is refused", async () => {
  const database = await testDatabase();
  const { sql: db } = await openDatabase(database);
  await sql`insert into gatehook_migrations (name, timestamp) values ('9999-later', '2099-01-01')`.execute(db);
  await db.destroy();
  await expect(startReplica(database)).rejects.toThrow('a later release');
});

test('a body past the limit is refused, whether or not it declares its length', async () => {
  const { url, admin } = await testServer();
  const body = JSON.stringify({ name: 'x'.repeat(2 ** 20), role: 'agent' });
  expect(await admin.post('/v1/tokens', body)).toMatchObject({
    status: 413,
    body: { error: expect.stringContaining('1 MB') },
  });
  const headers = { authorization: `Bearer ${admin.secret}`, 'content-type': 'application/json' };
  const streamed = await fetch(`${url}/v1/tokens`, {
    method: 'POST',
    headers,
    body: new Blob([body]).stream(),
    duplex: 'half',
  });
  expect(streamed.status).toBe(413);
});

test('a token past its rate is refused, and others are not', async () => {
  const { agent, approver, url } = await testServer({ rateLimit: 1 });
  const burst = (client, length) => Promise.all(Array.from({ length }, () => client.get('/v1/me')));
  const replies = await burst(agent, 40);
  expect(replies.filter(({ status }) => status === 200).length).toBeGreaterThanOrEqual(10);
  expect(replies.find(({ status }) => status === 429).headers.get('retry-after')).toBe('1');
  expect((await burst(clientOf(url, 'wrong'), 100)).map(({ status }) => status)).toContain(429);
  expect((await approver.get('/v1/me')).status).toBe(200);
});

test.each([
  ['POST', '/v1/tokens', '{"name":', 'Malformed JSON'],
  ['POST', '/v1/tokens', { name: ' ', role: 'agent' }, 'name:'],
  ['POST', '/v1/tokens', { name: 'a\0b', role: 'agent' }, 'control character'],
  ['POST', '/v1/tokens', { name: 'a', role: 'owner' }, 'role:'],
  ['POST', '/v1/tokens', { name: 'a', role: 'agent', slackUser: 'U012AB3CD' }, 'cannot approve'],
  ['GET', '/v1/events?limit=0', undefined, 'limit:'],
  ['GET', '/v1/events?decison=deny', undefined, 'decison'],
  ['GET', '/v1/events?since=yesterday', undefined, 'since:'],
  ['GET', '/v1/events?session=%00', undefined, 'session:'],
  ['GET', '/v1/events/%00', undefined, 'id:'],
])('%s %s with %j names what is wrong', async (method, path, body, problem) => {
  const { admin } = await testServer();
  expect(await admin.request(method)(path, body)).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining(problem) },
  });
});

test("a secret is refused as a token's name, and redacted in a note", async () => {
  const server = await testServer();
  const { admin, agent } = server;
  const refused = await admin.post('/v1/tokens', { name: `ci ${agent.secret}`, role: 'agent' });
  expect(refused).toMatchObject({ status: 400, body: { error: expect.stringContaining('name: holds a secret') } });
  expect(JSON.stringify((await admin.get('/v1/tokens')).body)).not.toContain(agent.secret);

  const text = 'rules: { publish: ask }\nserver: { waitSeconds: 0 }';
  expect((await admin.put('/v1/policy', { text, note: githubToken() })).body.note).toMatch(/^\[redacted GitHub/);
  await agent.shell('npm publish');
  const [{ id }] = await server.pending();
  expect((await server.decide(id, 'deny', githubToken())).body.note).toMatch(/^\[redacted GitHub/);
});

test('metrics count decisions, requests and what is waiting', async () => {
  const server = await testServer();
  await server.setPolicy({ rules: { publish: 'ask' }, server: { waitSeconds: 0 } });
  await server.agent.shell('npm publish');
  const { body } = await server.agent.get('/metrics');
  expect(body).toContain('gatehook_decisions_total{decision="deny"} 1');
  expect(body).toContain('gatehook_approvals_pending 1');
  expect(body).toContain('gatehook_events_stored_total 1');
  expect(body).toContain(
    'gatehook_request_duration_seconds_count{method="POST",route="/v1/hooks/claude",status="200"} 1',
  );
});

test('stopping answers the calls that wait, and loses none of their records', async () => {
  const server = await testServer();
  await server.setPolicy({ rules: { publish: 'ask' }, server: { waitSeconds: 25 } });
  const waiting = server.agent.shell('npm publish');
  await eventually(async () => expect(await server.pending()).toHaveLength(1));
  await server.close();
  const { decision, id } = await waiting;
  expect(decision).toBe('deny');
  const again = clientOf((await startReplica(server.database)).url, server.admin.secret);
  expect((await again.get(`/v1/events/${id}`)).body).toMatchObject({ approval: 'waiting' });
});
