import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { startProcess } from '../server/processes.ts';
import { clientOf } from '../server/support.ts';
import { testHome } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';
import { eventually } from '../support/wait.ts';
import { cli } from './support.ts';

test('`serve` needs no set-up, prints its first token once, and stops cleanly', async () => {
  const home = testHome();
  const first = await startProcess(home, ['serve', '--port', '0']);
  expect((await clientOf(first.url, first.secret).shell('rm -rf ~')).decision).toBe('deny');
  expect(await cli(home, ['serve', '--port', new URL(first.url).port])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is in use'),
  });
  expect(await first.stop()).toBe(0);

  const second = await startProcess(home, ['serve', '--port', '0']);
  expect(second.secret).toBeUndefined();
  expect((await clientOf(second.url, first.secret).get('/v1/events')).body.events).toMatchObject([
    { rule: 'catastrophic' },
  ]);
});

test('`serve` names what is wrong with its settings, and never a password', async () => {
  const home = testHome({ 'notes.txt': 'Not a database, and long enough to be told from one.\n'.repeat(20) });
  const failures = [
    [['--database', 'mysql://root:hunter2@localhost/db'], {}, 'either a postgres:// URL'],
    [
      ['--database', `postgres://root:hunter2@localhost/db?host=${home.base}`],
      {},
      'PostgreSQL database cannot be opened',
    ],
    [['--database', 'notes.txt'], {}, 'not a database'],
    [[], { GATEHOOK_SLACK_BOT_TOKEN: 'hunter2' }, 'GATEHOOK_SLACK_SIGNING_SECRET'],
  ] as const;
  for (const [args, env, problem] of failures) {
    const { status, stderr } = await cli(home, ['serve', '--port', '0', ...args], { env });
    expect([status, stderr]).toEqual([1, expect.stringContaining(problem)]);
    expect(stderr).not.toContain('hunter2');
  }
  expect(home.git('status', '--porcelain')).toBe('');
});

test('`ui` follows the log, and refuses other origins, other host names and strangers', async () => {
  const home = testHome();
  const agent = playAgent(home);
  await agent.shell('echo before');
  const { url, secret, stop } = await startProcess(home, ['ui']);
  await agent.shell('echo meanwhile');
  await eventually(async () => expect((await clientOf(url, secret).get('/v1/events')).body.events).toHaveLength(2));

  async function statusOf(path, headers) {
    const [response] = await once(
      get(url + path, { headers: { authorization: `Bearer ${secret}`, ...headers } }),
      'response',
    );
    expect(response.resume().headers).not.toHaveProperty('access-control-allow-origin');
    return response.statusCode;
  }
  const { port } = new URL(url);
  for (const path of ['/', '/v1/events']) {
    expect(await statusOf(path, { origin: url })).toBe(200);
    expect(await statusOf(path, { host: `localhost:${port}` })).toBe(200);
    for (const origin of ['https://example.com', 'null', 'http://127.0.0.1:1'])
      expect(await statusOf(path, { origin })).toBe(403);
    for (const name of ['example.com', 'localhost.example.com'])
      expect(await statusOf(path, { host: `${name}:${port}` })).toBe(403);
  }
  expect(await statusOf('/v1/events', { authorization: 'Bearer wrong' })).toBe(401);
  expect(await stop('SIGINT')).toBe(0);
});
