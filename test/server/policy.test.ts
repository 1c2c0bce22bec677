import { expect, test } from 'vitest';
import { newSecret } from '../../src/server/store/tokens.ts';
import { eventually } from '../support/wait.ts';
import { clientOf, startReplica, testServer } from './support.ts';

test('each save is a version, and a roll-back is another', async () => {
  const { admin, agent, database } = await testServer();
  const elsewhere = clientOf((await startReplica(database)).url, agent.secret);
  expect((await agent.get('/v1/policy')).body).toEqual({ version: 0, text: '' });
  await admin.put('/v1/policy', { text: '\ufeff# ours\r\nrules:\r\n  publish: deny', note: 'No releases' });
  await admin.put('/v1/policy', { text: 'rules: { publish: off }' });
  expect((await agent.shell('npm publish')).decision).toBe('pass');

  await admin.post('/v1/policy/rollback', { version: 1 });
  expect((await agent.shell('npm publish')).decision).toBe('deny');
  await eventually(async () => expect((await elsewhere.shell('npm publish')).decision).toBe('deny'));
  expect((await admin.get('/v1/policy/versions')).body.versions).toMatchObject([
    { version: 3, author: 'admin', note: 'Rolled back to version 1', text: expect.stringContaining('# ours') },
    { version: 2 },
    { version: 1, note: 'No releases' },
  ]);
  expect((await admin.post('/v1/policy/rollback', { version: 9 })).status).toBe(404);
});

test('a bad policy is refused with its line, and changes nothing', async () => {
  const { admin } = await testServer();
  const problems = {
    'rules:\n  publsh: deny': 'policy:2: rules.publsh: unknown rule. Did you mean "publish"?',
    'protect:\n  path: [a]': 'policy:2: protect.path: unknown key.',
    'rules: [': 'policy:1:',
    'commands:\n  - { match: make, decision: ask, examples: { pass: [make all] } }': 'matches the example',
    [`gates:\n  stop: [deploy ${newSecret()}]`]: 'holds a secret',
  };
  for (const [text, problem] of Object.entries(problems)) {
    expect(await admin.put('/v1/policy', { text })).toMatchObject({
      status: 400,
      body: { error: expect.stringContaining(problem) },
    });
  }
  expect((await admin.get('/v1/policy')).body.version).toBe(0);
});

test('of several edits of one version, one is saved', async () => {
  const { admin } = await testServer();
  const saves = await Promise.all([1, 2, 3, 4].map((each) => admin.put('/v1/policy', { text: `# ${each}`, base: 0 })));
  expect(saves.map(({ status }) => status).sort((a, b) => a - b)).toEqual([200, 409, 409, 409]);
});

test('a command can be tried under a draft, and leaves no trace', async () => {
  const server = await testServer();
  const tried = async (text) =>
    (await server.approver.post('/v1/policy/try', { command: 'cd web && pnpm add zod', text })).body;
  expect(await tried(undefined)).toEqual({ decision: 'pass', effects: [] });
  expect(await tried('commands: [{ match: pnpm add, decision: ask }]')).toMatchObject({
    decision: 'defer',
    rule: 'policy-command',
  });
  expect([await server.events(), await server.pending()]).toEqual([[], []]);
});
