import { appendFileSync, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { appendRecord, auditFolder } from '../../src/audit/log.ts';
import { newSecret } from '../../src/server/store/tokens.ts';
import { TeamClient } from '../../src/team/client.ts';
import { projectNameOf, teamIndexFor } from '../../src/team/indexes.ts';
import { membershipFile, shippedFile, teamFolder } from '../../src/team/membership.ts';
import { teamStatus } from '../../src/team/status.ts';
import { shipEvents, unshippedBytes } from '../../src/team/sync.ts';
import { recordOf, startReplica, testServer } from '../server/support.ts';
import { testHome } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';
import { eventually } from '../support/wait.ts';
import { cli, logIn, memberHome } from './support.ts';

const commandsOn = async (team) => (await team.events()).map(({ actions }) => actions[0].command).reverse();

test("login takes only an agent's token, for a server that answers, and keeps it private", async () => {
  const [team, home] = [await testServer(), testHome()];
  const refusals = [
    [await logIn(home, team, team.approver.secret), 'approve its own calls'],
    [await logIn(home, team, newSecret()), 'unknown or has been revoked'],
    [await logIn(home, team, ''), 'on stdin'],
    [await logIn(home, { ...team, url: 'http://gatehook.invalid' }), '--allow-http'],
    [await logIn(home, { ...team, url: 'localhost:7417' }), "server's address"],
  ] as const;
  for (const [result, problem] of refusals)
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(problem) });
  expect(existsSync(teamFolder(home.locations))).toBe(false);

  const { status, stdout } = await logIn(home, { ...team, url: `${team.url}/` });
  expect([status, stdout]).toEqual([0, expect.stringContaining(`Logged in to ${team.url} as laptop`)]);
  expect(stdout).not.toContain(team.agent.secret);
  expect(statSync(membershipFile(home.locations).path).mode & 0o077).toBe(0);
});

test('events are shipped from login to logout, without secrets, and catch up after an outage', async () => {
  const [team, home] = [await testServer(), testHome()];
  const agent = playAgent(home);
  await agent.shell('echo before');
  await logIn(home, team);
  await agent.shell(`echo ${newSecret()}`);
  await eventually(async () => expect(await commandsOn(team)).toEqual([expect.stringMatching(/^echo \[redacted /)]));

  await team.close();
  expect(await agent.shell('echo offline')).toMatchObject({ stdout: '' });
  expect(await teamStatus(home.locations)).toEqual({
    problems: [],
    notes: [expect.stringContaining('not shipped yet'), expect.stringContaining('cannot be reached')],
  });
  await startReplica(team.database, { port: team.port });
  await eventually(async () => expect((await commandsOn(team)).slice(1)).toEqual(['echo offline']));

  await agent.shell('echo last');
  expect((await cli(home, ['logout'])).status).toBe(0);
  await agent.shell('echo after');
  expect((await commandsOn(team)).slice(1)).toEqual(['echo offline', 'echo last']);
  expect(existsSync(teamFolder(home.locations))).toBe(false);
});

test('without its mark, a machine still ships nothing from before login or after logout', async () => {
  const [team, home] = [await testServer(), testHome()];
  const log = (command) => appendRecord(home.locations, recordOf(command));
  log('echo before');
  await logIn(home, team);
  const client = await TeamClient.of(home.locations);
  log('echo during');
  shippedFile(home.locations).remove();
  expect(await shipEvents(client, home.locations)).toMatchObject({ sent: 1 });
  expect(unshippedBytes(home.locations)).toBe(0);

  await cli(home, ['logout']);
  log('echo after');
  // A courier may be in mid-round.
  await shipEvents(client, home.locations);
  expect(await commandsOn(team)).toEqual(['echo during']);
  expect(existsSync(teamFolder(home.locations))).toBe(false);
});

test('shipping survives a lost receipt, rotation, a torn line, a long record and a deleted log', async () => {
  const team = await testServer();
  const home = await memberHome(team);
  const rotation = { segmentBytes: 2000, segments: 50 };
  const logged = [];
  const log = (command, fields = {}) => {
    appendRecord(home.locations, recordOf(command, fields), rotation);
    logged.push(command);
  };
  for (let index = 0; index < 30; index++) log(`echo ${index}`);
  log('long', { output: 'x '.repeat(400_000) });
  log('after the long one');
  await cli(home, ['sync']);
  shippedFile(home.locations).remove();
  appendFileSync(join(auditFolder(home.locations), '000001.jsonl'), '{"v":1,"id":"torn');
  await cli(home, ['sync']);
  rmSync(auditFolder(home.locations), { recursive: true });
  for (let index = 0; index < 10; index++) log(`echo again ${index}`);
  await cli(home, ['sync']);
  expect(await commandsOn(team)).toEqual(logged);
  expect((await cli(home, ['sync'])).stdout).toContain('Shipped 0 events');
});

test('the person is told of a revoked token, and a new one ships what waited', async () => {
  const team = await testServer();
  const home = await memberHome(team);
  await team.admin.delete(`/v1/tokens/${team.agent.id}`);
  const agent = playAgent(home);
  await agent.shell('echo waiting');
  await eventually(async () => expect((await agent.shell('ls')).message).toContain('revoked'));
  expect((await teamStatus(home.locations)).problems).toEqual([expect.stringContaining('revoked')]);
  await logIn(home, team, (await team.member('new laptop', 'agent')).secret);
  await agent.shell('ls');
  await eventually(async () => expect(await commandsOn(team)).toContain('echo waiting'));
});

test("CI uploads an index, a laptop restores it, and the laptop's findings reach the server with their path", async () => {
  const team = await testServer();
  const files = {
    'src/store.js':
      "const db = require('pg');\nconst pool = new db.Pool();\nexports.find = (name) => pool.query(`select * from t where n = '${name}'`);\n",
  };
  const [ci, laptop] = [await memberHome(team, files), await memberHome(team, files)];
  ci.git('remote', 'add', 'origin', 'https://ci@example.com/Acme/shop.git');
  laptop.git('remote', 'add', 'origin', 'git@example.com:acme/shop');
  laptop.git('checkout', '-qb', 'fix');
  const restoredByHook = () => teamIndexFor(laptop.locations, laptop.project, join(laptop.base, 'none'), laptop.env);
  expect(await restoredByHook()).toBeUndefined();
  expect((await cli(ci, ['index', '--upload'])).stdout).toContain('as example.com/acme/shop, branch main');
  expect(await restoredByHook()).toBeInstanceOf(Buffer);
  expect((await cli(laptop, ['index', '--restore'])).stdout).toContain(
    'Restored the index of 1 file, from the branch main',
  );

  const route =
    "const app = require('express')();\nconst { find } = require('./store');\napp.get('/', (req, res) => find(req.query.name));\n";
  await playAgent(laptop).write('src/app.js', route);
  const [{ findings }] = await eventually(async () =>
    (await team.events('has=findings')).slice(0, 1).length ? team.events('has=findings') : expect.unreachable(),
  );
  expect(findings).toMatchObject([{ rule: 'sql-injection' }]);
  expect([findings[0].trace[0].path, findings[0].trace.at(-1).path]).toEqual(['src/app.js', 'src/store.js']);
});

test.each([
  'https://user:pass@example.com/acme/shop.git',
  'ssh://git@example.com:2222/acme/shop/',
  'git@example.com:acme/shop.git',
  'example.com:/acme/shop',
])('%s names the same project', (remote) => {
  expect(projectNameOf(remote)).toBe('example.com/acme/shop');
});
