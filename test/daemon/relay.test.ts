import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { addressFile, readAddress, writeAddress } from '../../src/daemon/address.ts';
import { controlAll } from '../../src/daemon/client.ts';
import { parseExports } from '../../src/daemon/exports.ts';
import { installLauncher } from '../../src/daemon/launcher.ts';
import { serve } from '../../src/daemon/server.ts';
import { testHome, writeFiles } from '../support/home.ts';
import { playAgent, readReply, setPolicy, SILENT } from '../support/hook.ts';
import { eventually, isRunning } from '../support/wait.ts';

const POLICY = { 'gatehook.yaml': 'commands: [{ match: tool, decision: deny, reason: Pas ça 🚫 }]' };

async function daemonOf(home) {
  const [daemon] = await controlAll(home.locations, ':status');
  return daemon;
}

async function warmHome(options = {}) {
  const home = testHome(POLICY, { name: `it's a "naïve" $project` });
  const agent = playAgent(home, { relay: true, ...options });
  await agent.start();
  return { home, agent, daemon: await daemonOf(home) };
}

test('the first hook starts a daemon, which answers the rest, with nothing on PATH', async () => {
  const { home, agent } = await warmHome({ env: { PATH: '/nowhere' } });
  expect(await agent.shell('ls')).toMatchObject(SILENT);
  expect(await agent.shell('tool')).toMatchObject({ decision: 'deny', text: expect.stringContaining('Pas ça 🚫') });
  expect((await agent.shell(`: '${'é'.repeat(500_000)}'; tool`)).decision).toBe('deny');
  expect(await daemonOf(home)).toMatchObject({ events: 3 });
  expect(statSync(addressFile(home.locations)).mode & 0o777).toBe(0o600);
});

test('with the daemon killed, the same events get the same replies, and a new one starts', async () => {
  const { home, agent, daemon } = await warmHome();
  home.write({ 'draft.md': 'the only copy' });
  await agent.write('mine.md', "the agent's");
  for (const command of ['ls', 'tool', 'rm draft.md', 'rm mine.md', 'rm -rf ~', 'git reset --hard']) {
    const warm = await agent.shell(command);
    const { pid } = await daemonOf(home);
    process.kill(pid, 'SIGKILL');
    await eventually(() => expect(isRunning(pid)).toBe(false));
    expect(await agent.shell(command)).toEqual(warm);
    await daemonOf(home);
  }
  expect((await daemonOf(home)).pid).not.toBe(daemon.pid);
});

test('a stuck daemon is passed by and replaced, and leaves when it wakes', async () => {
  const { home, agent, daemon } = await warmHome();
  process.kill(daemon.pid, 'SIGSTOP');
  try {
    expect((await agent.shell('tool')).decision).toBe('deny');
    await eventually(() => expect(readAddress(addressFile(home.locations)).pid).not.toBe(daemon.pid));
  } finally {
    process.kill(daemon.pid, 'SIGCONT');
  }
  await eventually(() => expect(isRunning(daemon.pid)).toBe(false));
});

test("a stranger on the daemon's port gets no event and is not believed", async () => {
  const home = testHome(POLICY);
  let heard = '';
  const stranger = createServer((socket) => {
    socket.on('error', () => {}).on('data', (chunk) => (heard += chunk));
    socket.write('guess\n=0\n\0\0');
  });
  await once(stranger.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void stranger.close());
  writeAddress(addressFile(home.locations), { port: stranger.address().port, knock: 'knock', proof: 'proof', pid: 1 });
  expect((await playAgent(home, { relay: true }).shell('tool')).decision).toBe('deny');
  await daemonOf(home);
  expect(heard).toMatch(/^(knock\n)+$/);
});

test('a client without the knock is told nothing', async () => {
  const { home } = await warmHome();
  const socket = connect(readAddress(addressFile(home.locations)).port, '127.0.0.1');
  socket.write(`${'0'.repeat(32)}\n`);
  expect(await socket.toArray()).toEqual([]);
});

test("a slow gate delays no other decision, gets the hook's environment, and ends with the daemon", async () => {
  const { home, agent, daemon } = await warmHome({ env: { MARK: 'a "rare"\nvalue é' } });
  const gate = 'test -e ../pid && exit 1; printf %s "$MARK" > ../mark; echo $$ > ../pid; exec sleep 600';
  await setPolicy(home, { gates: { commit: [gate] } });
  const commit = agent.shell('git commit -am a');
  await eventually(() => expect(home.read('../pid')).toMatch(/\n/));
  expect(await agent.shell('ls')).toMatchObject(SILENT);
  expect(home.read('../mark')).toBe('a "rare"\nvalue é');

  process.kill(daemon.pid, 'SIGKILL');
  expect(await commit).toMatchObject({ decision: 'deny', rule: 'commit-gate' });
  await eventually(() => expect(isRunning(Number(home.read('../pid')))).toBe(false));
  await daemonOf(home);
  const stored = readdirSync(home.locations.state, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(stored.filter((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8').includes('rare'))).toEqual(
    [],
  );
});

test('many first hooks at once start one daemon, and `daemon stop` ends it', async () => {
  const home = testHome(POLICY);
  const agent = playAgent(home, { relay: true });
  const replies = await Promise.all(Array.from({ length: 6 }, () => agent.shell('tool')));
  expect(replies.map(({ decision }) => decision)).toEqual(Array(6).fill('deny'));
  const { pid } = await daemonOf(home);
  expect(home.gatehook('daemon', 'status').stdout).toMatch(new RegExp(`^Running: pid ${pid},.*\n$`));
  expect(home.gatehook('daemon', 'stop').stdout).toBe('Stopped 1 daemon.\n');
  await eventually(() => expect(isRunning(pid)).toBe(false));
});

test('an idle daemon leaves, and takes its address along', async () => {
  const { locations } = testHome();
  await serve(locations, 50);
  expect(readdirSync(join(locations.state, 'daemons'))).toEqual([]);
});

describe('a launcher that cannot reach gatehook', () => {
  const crashingNode = '#!/bin/sh\necho "Error: out of order" >&2\nexit 1\n';
  test.each([
    ['gh_node', '/gone/node', 'has gone'],
    ['gh_dist', '/gone/dist', 'no longer installed'],
    ['gh_node', 'node.sh', 'out of order'],
  ])('with %s=%s refuses tools, but never a stop', async (name, value, cause) => {
    const home = testHome({ 'node.sh': crashingNode });
    const launcher = installLauncher(home.locations).bash;
    const setting = `${name}=${value.replace('node.sh', './node.sh')}`;
    writeFileSync(launcher, readFileSync(launcher, 'utf8').replace(new RegExp(`^${name}=.*`, 'm'), setting));
    const agent = playAgent({ ...home, launcher }, { relay: true });
    expect(await agent.shell('ls')).toMatchObject({
      exitCode: 2,
      text: expect.stringMatching(`${cause}.*gatehook init\n$`),
    });
    expect((await agent.stop()).exitCode).toBe(1);
  });
});

test("the agent's NODE_OPTIONS and BASH_ENV do not reach into the hook", async () => {
  const home = testHome(POLICY);
  writeFiles(home.home, { noisy: 'echo hello' });
  const env = { NODE_OPTIONS: '--require /gone.js', BASH_ENV: join(home.home, 'noisy') };
  expect(await playAgent(home, { relay: true, env }).shell('ls')).toMatchObject(SILENT);
});

test('the Node launcher gives the same reply', async () => {
  const { home, agent } = await warmHome();
  const input = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'tool' } });
  const args = [installLauncher(home.locations).node, 'claude', 'project', 'PreToolUse'];
  const { stdout, stderr, status } = home.run(process.execPath, args, { input });
  expect(readReply({ stdout, stderr, exitCode: status })).toEqual(await agent.shell('tool'));
});

test("any environment survives bash's `export -p`", () => {
  const awkward = fc.constantFrom(
    '"',
    "'",
    '\\',
    '$',
    '`',
    '\n',
    '\r',
    '\x01',
    '\x1b',
    '\x7f',
    'é',
    '🚫',
    ' ',
    '7',
    '\ndeclare -x A="',
  );
  const values = fc.sample(fc.string({ unit: awkward }), { seed: 1, numRuns: 300 });
  const env = Object.fromEntries(values.map((value, index) => [`V${index}`, value]));
  for (const LANG of ['C', 'C.UTF-8']) {
    const printed = execFileSync('bash', ['--norc', '-pc', 'export -p'], {
      env: { ...env, LANG, PATH: process.env.PATH },
    });
    expect(parseExports(printed)).toMatchObject(env);
  }
});
