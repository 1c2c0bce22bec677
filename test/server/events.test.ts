import fc from 'fast-check';
import { expect, test } from 'vitest';
import { newSecret } from '../../src/server/store/tokens.ts';
import { eventually } from '../support/wait.ts';
import { ago, clientOf, FINDING, recordOf, startReplica, testServer } from './support.ts';

const ship = async (client, events) => (await client.post('/v1/events', { events })).body;
const commands = (events) => events.map(({ actions }) => actions[0].command);

test('a record counts once, however often and however it is sent', async () => {
  const server = await testServer();
  const events = Array.from({ length: 30 }, (_, index) =>
    recordOf(`echo ${index}`, { decision: 'deny', rule: 'publish' }),
  );
  const receipts = await Promise.all(
    [events, events.toReversed(), [...events, ...events]].map((batch) => ship(server.agent, batch)),
  );
  expect(receipts.reduce((sum, { stored }) => sum + stored, 0)).toBe(30);
  expect(await ship(server.agent, events)).toEqual({ stored: 0, repeated: 30, rejected: [] });
  expect(await server.events()).toHaveLength(30);
  expect(await server.events('q=echo')).toHaveLength(30);
  expect((await server.admin.get('/v1/stats')).body.total).toMatchObject({
    decisions: { deny: 30 },
    rules: { publish: 30 },
  });
});

test('thousands of records of one millisecond are all kept', async () => {
  const server = await testServer();
  const time = ago(1);
  for (const size of [1500, 700]) {
    await ship(
      server.agent,
      Array.from({ length: size }, () => recordOf('ls', { time })),
    );
    await ship(server.agent, [recordOf('pwd')]);
  }
  const { body } = await server.admin.get('/v1/events/export?q=ls');
  expect(
    new Set(
      body
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).id),
    ).size,
  ).toBe(2200);
});

test('a bad record is named and holds up no other, and a sender cannot pose as another', async () => {
  const server = await testServer();
  const events = [null, recordOf('ls', { time: 'noon' }), recordOf('pwd', { machine: 'other', later: 1 })];
  expect(await ship(server.agent, events)).toMatchObject({
    stored: 1,
    rejected: [{ index: 0 }, { index: 1, problem: expect.stringContaining('time:') }],
  });
  expect(await server.events()).toMatchObject([{ machine: 'laptop', later: 1 }]);
});

test('a secret in a shipped record is not stored', async () => {
  const server = await testServer();
  const secret = newSecret();
  await ship(server.agent, [recordOf(`deploy --with ${secret}`)]);
  expect(commands(await server.events())[0]).toMatch(/^deploy --with \[redacted /);
  expect(await server.events(`q=${secret.split('_')[1]}`)).toEqual([]);
});

test('any text comes back as it was sent', async () => {
  const server = await testServer();
  const texts = [
    ...fc.sample(fc.string({ unit: 'binary', minLength: 1 }), { seed: 1, numRuns: 50 }),
    '\0',
    '\ud800',
    `'"\\%_`,
    '__proto__',
    'x'.repeat(20_000),
  ];
  const events = texts.map((text) => recordOf(text, { session: text, project: text, rule: text, decision: 'ask' }));
  expect(await ship(server.agent, events)).toMatchObject({ stored: texts.length });
  expect(commands(await server.events()).sort()).toEqual(texts.sort());
  for (const q of texts.slice(0, 20))
    expect((await server.admin.get(`/v1/events?${new URLSearchParams({ q: q.slice(0, 99) })}`)).status).toBe(200);
  expect((await server.admin.get('/v1/stats')).status).toBe(200);
});

test('search finds by words, facets and time, the newest first', async () => {
  const server = await testServer();
  await ship(server.agent, [
    recordOf('rm -rf src/Café', { time: ago(50), decision: 'ask', rule: 'data-loss', reason: 'It is the only copy.' }),
    recordOf('git push --force', {
      time: ago(10),
      decision: 'deny',
      rule: 'force-push',
      agent: 'codex',
      session: 'a-b',
    }),
    recordOf('echo 日本語 decision=deny', {
      time: ago(5),
      session: 'a_b',
      project: '/home/dev/blog',
      findings: [FINDING],
    }),
  ]);
  // From a machine that was offline, so it arrives last.
  await ship(await server.member('ci', 'agent'), [recordOf('git status', { time: ago(30) })]);
  const found = async (search) => commands(await server.events(search)).map((command) => command.split(' ')[1]);
  const searches = {
    '': ['日本語', 'push', 'status', '-rf'],
    'q=git': ['push', 'status'],
    'q=--FORCE git': ['push'],
    'q=gi': [],
    'q=cafe\u0301': ['-rf'],
    'q=日本語': ['日本語'],
    'q=only copy': ['-rf'],
    'q=git OR rm': [],
    'q=*': [],
    'decision=deny': ['push'],
    'rule=data-loss': ['-rf'],
    'agent=codex&q=git': ['push'],
    'session=a-b': ['push'],
    'project=/home/dev/blog': ['日本語'],
    'machine=ci': ['status'],
    'has=findings&q=critical': ['日本語'],
    [`since=${ago(40)}&until=${ago(7)}`]: ['push', 'status'],
    [`q=git&until=${ago(20)}`]: ['status'],
    'since=9999-01-01': [],
    'until=1900-01-01&q=git': [],
  };
  for (const [search, expected] of Object.entries(searches)) expect(await found(search), search).toEqual(expected);
});

test('pages of a search hold each match once, also of a word that only old events have', async () => {
  const server = await testServer();
  const events = Array.from({ length: 4500 }, (_, index) =>
    recordOf(`${index % 150 ? 'ls' : 'make'} ${index}`, { time: ago(index) }),
  );
  await ship(server.agent, events);
  const seen = [];
  for (let cursor = ''; cursor !== null;) {
    const { body } = await server.admin.get(`/v1/events?q=make&limit=7${cursor && `&cursor=${cursor}`}`);
    seen.push(...commands(body.events));
    cursor = body.next;
    await ship(server.agent, [recordOf('make new')]);
  }
  expect(seen).toEqual(commands(events).filter((command) => command.startsWith('make')));
  expect((await server.admin.get('/v1/events?q=make&limit=29&until=' + events[0].time)).body.events).toHaveLength(29);
  expect(commands(await server.events('q=4499'))).toEqual(['ls 4499']);
});

test('in CSV, formulas and line breaks stay text in their cells', async () => {
  const server = await testServer();
  const typed = [
    '=HYPERLINK("http://example.com","x")',
    '+1',
    '-2',
    '@SUM(A1)',
    '\t=1',
    'a,b\n=2',
    'a;=3',
    'café',
    ' =4\u202e',
  ];
  await ship(
    server.agent,
    typed.map((command, index) => recordOf(command, { time: ago(index + 1), session: '=1+1' })),
  );
  const { body, headers } = await server.admin.get('/v1/events/export?format=csv');
  expect(headers.get('content-disposition')).toContain('attachment');
  const [header, ...rows] = body.split('\r\n');
  expect(header).toMatch(/^\ufefftime,machine,agent,session,/);
  expect(rows.slice(0, -1).map((row) => /,'=1\+1,.*,Bash,(.*),pass,/s.exec(row)[1])).toEqual([
    `"'=HYPERLINK(""http://example.com"",""x"")"`,
    "'+1",
    "'-2",
    "'@SUM(A1)",
    `"'\t=1"`,
    '"a,b\n=2"',
    '"a;=3"',
    'café',
    String.raw`' =4\u{202e}`,
  ]);
  expect((await server.admin.get('/v1/events/export?format=csv&q=nothing')).body).toBe(`${header}\r\n`);
});

test('statistics count by period, and give percentiles to within a tenth', async () => {
  const server = await testServer();
  await ship(server.agent, [
    ...Array.from({ length: 100 }, (_, index) => recordOf('ls', { ms: index + 1, time: '2026-03-01T10:30:00Z' })),
    recordOf('x', { time: '2026-03-02T01:00:00+02:00', decision: 'deny', rule: 'publish', findings: [FINDING] }),
    recordOf('x', { time: '2026-03-02T00:00:00Z', decision: 'deny', approval: 'waiting', request: 'a', ms: 15_000 }),
  ]);
  const { periods } = (await server.admin.get('/v1/stats?since=2026-03-01T00:00:00Z&hours=24&periods=2')).body;
  expect(periods).toMatchObject([
    { decisions: { pass: 100, deny: 1 }, findings: { critical: 1 } },
    { start: '2026-03-02T00:00:00.000Z', decisions: { defer: 1 }, latency: null },
  ]);
  expect(Math.abs(periods[0].latency.p50 / 50 - 1)).toBeLessThan(0.1);
  expect(Math.abs(periods[0].latency.p95 / 95 - 1)).toBeLessThan(0.1);
});

test('old events are removed only when a retention is set', async () => {
  const server = await testServer();
  const old = Array.from({ length: 600 }, () => recordOf('make old', { time: ago(31 * 24 * 60) }));
  await ship(server.agent, [...old, recordOf('make new', { time: ago(29 * 24 * 60) })]);
  await server.close();
  await (await startReplica(server.database)).close();
  const eventsOn = async ({ url }) =>
    (await clientOf(url, server.admin.secret).get('/v1/events?q=make&limit=1000')).body.events;
  expect(await eventsOn(await startReplica(server.database, { keepDays: 32 }))).toHaveLength(601);
  const keeping = await startReplica(server.database, { keepDays: 30 });
  await eventually(async () => expect(commands(await eventsOn(keeping))).toEqual(['make new']));
  expect(keeping.log).toEqual([]);
});

test("an index comes from its branch, or else from the project's main one", async () => {
  const { agent } = await testServer();
  const at = (branch, project = 'example.com/shop') => `/v1/indexes?${new URLSearchParams({ project, branch })}`;
  for (const [branch, text] of [
    ['main', 'stale'],
    ['main', 'of main\0'],
    ['fix/é', 'of the fix'],
  ]) {
    expect(
      (await agent.put(at(branch), Buffer.from(text), { 'content-type': 'application/octet-stream' })).status,
    ).toBe(200);
  }
  expect((await agent.get(at('fix/é'))).body).toBe('of the fix');
  expect((await agent.get(at('new'))).body).toBe('of main\0');
  expect((await agent.get(at('main', 'example.com/blog'))).status).toBe(404);
});
