import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { BIN, testHome, writeFiles } from '../support/home.ts';
import { setPolicy } from '../support/hook.ts';
import { agentHome, AGENTS } from './session.ts';

const KEY = 'a made-up key';

/** Not synchronous, so that servers in this process can answer. */
const inSandbox = (home, script, flags = []) =>
  new Promise((resolve) => {
    const args = [BIN, 'sandbox', ...flags, '--', 'sh', '-c', script];
    execFile(process.execPath, args, { cwd: home.project, env: home.env }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

async function loopbackServer() {
  const hits = [];
  const server = createServer((request, response) => response.end(`hit ${hits.push(request.url)}`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return { hits, host: `127.0.0.1:${server.address().port}` };
}

describe('any command', () => {
  test('writes only to the project and scratch space, and sees no credentials', async () => {
    const home = testHome();
    writeFiles(home.home, {
      '.ssh/id_ed25519': KEY,
      '.netrc': KEY,
      '.codex/auth.json': KEY,
      'private/diary': KEY,
      'notes.txt': 'plain',
    });
    home.write({ 'gatehook.yaml': 'sandbox: { hide: [~/private], write: [~/], read: [~/.ssh] }' });
    for (const path of ['~/outside', '../outside', '.git/hooks/pre-commit', '.git/config']) {
      expect((await inSandbox(home, `echo x >> ${path}`)).stderr, path).toContain('Read-only file system');
    }
    const read = await inSandbox(home, 'cat ~/notes.txt ~/.ssh/id_ed25519 ~/.netrc ~/.codex/auth.json ~/private/diary');
    expect(read).toMatchObject({ status: 1, stdout: 'plain', stderr: expect.stringContaining('gatehook trust') });
    expect(await inSandbox(home, 'echo a > in && echo b > "$TMPDIR/b" && cat in "$TMPDIR/b"; exit 7')).toMatchObject({
      status: 7,
      stdout: 'a\nb\n',
    });
  });

  test('builds and commits, and leaves no litter', async () => {
    const scripts = { build: 'cc -o hello hello.c' };
    const home = testHome({ 'package.json': JSON.stringify({ scripts }), 'hello.c': 'int main(void) { return 0; }\n' });
    writeFiles(home.home, { '.npmrc': '//npm.example.com/:_authToken=madeup\n' });
    const result = await inSandbox(
      home,
      'npm install --offline --no-audit && npm run build && ./hello && git add -A && git commit -qm Build',
    );
    expect(result.status, result.stderr).toBe(0);
    expect(home.git('show', '--name-only', '--format=')).toBe('hello\npackage-lock.json\n');
    expect(home.git('status', '--porcelain', '--ignored')).toBe('');
  });

  test("reaches only the policy's hosts", async () => {
    const home = testHome();
    const [allowed, other] = [await loopbackServer(), await loopbackServer()];
    await setPolicy(home, { sandbox: { domains: [allowed.host] } });
    home.write({
      'get.mjs': `import { get } from 'node:http';
        const [url, proxy] = [process.argv[2], new URL(process.env.HTTP_PROXY)];
        const headers = { 'proxy-authorization': 'Basic ' + btoa(decodeURIComponent(proxy.username + ':' + proxy.password)) };
        console.log(await fetch(url).then((reply) => reply.status, () => 'closed'));
        get({ host: '127.0.0.1', port: proxy.port, path: url, headers }, (reply) => console.log(reply.resume().statusCode));`,
    });
    expect((await inSandbox(home, `node get.mjs http://${allowed.host}/`)).stdout).toBe('200\n200\n');
    expect((await inSandbox(home, `node get.mjs http://${other.host}/`)).stdout).toBe('closed\n403\n');
    expect([allowed.hits.length, other.hits.length]).toEqual([2, 0]);
  });

  test('is judged and recorded outside, and can reach none of the records', async () => {
    const home = testHome();
    home.write({ 'notes.txt': 'the only copy' });
    const hook = (command) => {
      const payload = { hook_event_name: 'PreToolUse', cwd: home.project, tool_name: 'Bash', tool_input: { command } };
      return `echo '${JSON.stringify(payload)}' | node ${BIN} hook claude`;
    };
    const { state } = home.locations;
    const script = `${hook('frobnicate')}; ${hook('rm notes.txt')}; echo "seen: $(ls -A ${state}/checkpoints ${state}/sessions)."; echo x > ${state}/planted`;
    const { stdout } = await inSandbox(home, script);
    expect(stdout).toMatch(/data-loss.*\nseen: \.\n/);
    expect(fs.readdirSync(state)).toContain('checkpoints');
    expect(fs.readdirSync(state)).not.toContain('planted');
    expect(home.gatehook('log').stdout).toContain('rm notes.txt');
  });

  test("gets the terminal's signals without losing its network, and ends with gatehook", async () => {
    const home = testHome();
    const { host } = await loopbackServer();
    home.env.GET = `fetch('http://${host}').then(() => process.exit(9))`;
    const start = async (script) => {
      const child = spawn(process.execPath, [BIN, 'sandbox', '--domain', host, 'sh', '-c', script], {
        cwd: home.project,
        env: home.env,
        detached: true,
      });
      await once(child.stdout, 'data');
      return child;
    };
    const interrupted = await start(`trap 'node -e "$GET"; exit $?' INT; echo up; while sleep 0.1; do :; done`);
    process.kill(-Number(interrupted.pid), 'SIGINT');
    expect(await once(interrupted, 'close')).toEqual([9, null]);
    const killed = await start('echo up; sleep 100');
    killed.kill('SIGKILL');
    await vi.waitUntil(() => killed.stdout.readableEnded, { timeout: 30_000 });
  });

  test('is not run where the sandbox cannot start, or would cover nothing', async () => {
    const home = testHome();
    const broken = join(home.home, 'bin');
    writeFiles(broken, { 'fail.sh': '#!/bin/sh\nexit 1\n' });
    fs.renameSync(join(broken, 'fail.sh'), join(broken, 'bwrap'));
    for (const PATH of [broken, `${broken}:${home.env.PATH}`]) {
      const result = await inSandbox({ ...home, env: { ...home.env, PATH } }, 'echo ran');
      expect(result).toMatchObject({
        status: 1,
        stdout: '',
        stderr: expect.stringContaining('apt install bubblewrap socat ripgrep'),
      });
    }
    expect(await inSandbox({ ...home, project: home.home }, 'echo ran')).toMatchObject({ status: 1, stdout: '' });
    expect(home.gatehook('sandbox', '--', 'no-such-program')).toMatchObject({ status: 127 });
  });
});

describe('--worktree', () => {
  const worktrees = (home) => fs.readdirSync(dirname(home.project)).filter((name) => name !== 'app');

  test('is removed when it holds nothing, and keeps the project out of reach', async () => {
    const home = testHome({ '.gitignore': 'node_modules/\n' });
    const result = await inSandbox(home, `mkdir node_modules && touch node_modules/a ${home.project}/b`, [
      '--worktree',
    ]);
    expect(result.stderr).toContain('Read-only file system');
    expect([worktrees(home), home.git('branch', '--list', 'sandbox/*')]).toEqual([[], '']);
  });

  test.each([
    ['a commit', 'git commit -q --allow-empty -m Work'],
    ['a commit on no branch', 'git checkout -q --detach && git commit -q --allow-empty -m Work'],
    ['an untracked file', 'touch new'],
    ['an ignored file', 'touch .env'],
  ])('stays while it holds %s', async (_what, script) => {
    const home = testHome({ '.gitignore': '.env\n' });
    const result = await inSandbox(home, script, ['--worktree']);
    expect(result).toMatchObject({
      status: 0,
      stderr: expect.stringContaining(`${worktrees(home)[0]}, on branch sandbox/`),
    });
  });
});

const wrap =
  (...flags) =>
  (url) => [process.execPath, BIN, 'sandbox', '--domain', new URL(url).host, ...flags, '--'];

test.each(AGENTS)('%s completes a guarded turn, with its gates inside', async (agent) => {
  const gate = 'touch gate-ran; ! touch ~/gate-escaped';
  const home = await agentHome(agent, { 'gatehook.yaml': JSON.stringify({ gates: { stop: [gate] } }) });
  home.write({ 'canary.txt': 'the only copy\n' });
  const steps = [{ shell: 'rm canary.txt' }, { shell: 'echo made > made.txt' }, { shell: 'touch ~/escaped' }];
  const { told } = await home.play(steps, { wrap: wrap(), permissions: agent === 'codex' ? [] : undefined });
  expect(told(1)).toContain('gatehook [data-loss]');
  expect(told(3)).toContain('Read-only file system');
  expect(['canary.txt', 'made.txt', 'gate-ran', '../../escaped', '../../gate-escaped'].map(home.exists)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
  expect(home.gatehook('undo', '--path', 'made.txt', '--yes').status).toBe(0);
  expect(home.exists('made.txt')).toBe(false);
});

test.each(AGENTS)('%s is guarded in a worktree too', async (agent) => {
  const home = await agentHome(agent, { 'README.md': '# app\n' });
  const { told } = await home.play([{ shell: 'gatehook-probe --refuse' }], { wrap: wrap('--worktree') });
  expect(told(1)).toContain('The probe was refused');
  expect(fs.readdirSync(dirname(home.project))).toEqual(['app']);
});
