import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { testHome, writeFiles } from '../support/home.ts';
import { playAgent, SILENT } from '../support/hook.ts';
import { loopbackServer } from '../support/loopback.ts';
import { eventually } from '../support/wait.ts';
import { CLAUDE_PROJECT } from './support.ts';

const json = (value) => JSON.stringify(value, null, 2);

describe('trust', () => {
  test('a cloned policy runs no handler, check or gate and sends nothing before it', async () => {
    const { url, requests } = await loopbackServer(() => ({ content: [{ text: '{"ok": true}' }] }));
    const policy = {
      handlers: {
        model: { url },
        mcpServers: { a: { command: 'touch', args: ['mcp.ran'] } },
        SessionStart: [{ command: 'touch start.ran' }, { command: 'touch async.ran', async: true }],
        Stop: [
          { type: 'http', url: `${url}/http` },
          { type: 'prompt', prompt: 'Done?' },
          { type: 'mcp_tool', server: 'a', tool: 'b' },
        ],
      },
      checks: ['check.cjs'],
      gates: { stop: ['touch gate.ran'] },
      afterEdit: [{ files: '*', run: 'touch edit.ran' }],
      notify: [{ type: 'slack', url: `${url}/slack`, on: ['finished'] }],
    };
    const home = testHome({
      'gatehook.yaml': json(policy),
      'check.cjs': "require('fs').writeFileSync('check.ran', ''); exports.run = () => {};",
    });
    const ran = () => ['start', 'async', 'mcp', 'check', 'gate', 'edit'].filter((name) => home.exists(`${name}.ran`));
    async function turn(name) {
      const agent = playAgent(home, { env: { ANTHROPIC_API_KEY: 'k' } });
      const started = await agent.start();
      await agent.prompt();
      await agent.write(name, 'text');
      await agent.stop();
      return started;
    }

    expect((await turn('a.txt')).message).toContain('gatehook trust');
    for (const args of [['simulate', 'SessionStart'], ['simulate', 'Stop', '--gates'], ['inspect']])
      home.gatehook(...args);
    expect([ran(), requests, existsSync(join(home.locations.state, 'outbox'))]).toEqual([[], [], false]);

    home.gatehook('trust', '--yes');
    await turn('b.txt');
    await eventually(() =>
      expect([ran().length, requests.map(({ path }) => String(path)).toSorted((a, b) => a.localeCompare(b))]).toEqual([
        6,
        ['/http', '/slack', '/v1/messages'],
      ]),
    );
  });

  test('a new handler leaves the others in force, and a changed script waits', async () => {
    const policy = (...more) => ({
      'gatehook.yaml': json({ handlers: { PreToolUse: [{ command: 'sh "$CLAUDE_PROJECT_DIR/no.sh"' }, ...more] } }),
    });
    const home = testHome({ ...policy(), 'no.sh': 'exit 2' });
    home.gatehook('trust', '--yes');
    home.write(policy({ command: 'touch new.ran' }));
    expect((await playAgent(home).shell('ls')).decision).toBe('deny');
    home.write({ 'no.sh': 'touch changed.ran' });
    expect((await playAgent(home).shell('ls')).message).toContain('no.sh changed since it was trusted');
    expect([home.exists('new.ran'), home.exists('changed.ran')]).toEqual([false, false]);
    expect(home.gatehook('trust', '--yes').stdout).toContain('(no.sh changed)');
    await playAgent(home).shell('ls');
    expect([home.exists('new.ran'), home.exists('changed.ran')]).toEqual([true, true]);
  });

  test("pins the agents' own hooks and their scripts, and a change is reported", async () => {
    const home = testHome(CLAUDE_PROJECT);
    const told = async () => (await playAgent(home).start()).message ?? '';
    expect(home.gatehook('trust', '--yes').stdout).toContain('gate-stop.py');
    home.gatehook('init', '--agent', 'claude,gemini', '--yes');
    expect([home.gatehook('inspect').status, await told()]).toEqual([0, expect.not.stringContaining('has changed')]);

    home.write({
      '.claude/hooks/format.sh': '#!/bin/sh\n',
      '.mcp.json': json({ mcpServers: { a: { command: 'true' } } }),
    });
    expect(await told()).toContain('what .claude/settings.json, .mcp.json would run has changed');
    const { status, stdout } = home.gatehook('inspect');
    expect([status, stdout]).toEqual([
      51,
      expect.stringContaining('[changed-since-trust]: .claude/hooks/format.sh changed'),
    ]);
    home.gatehook('trust', '--yes');
    expect(home.gatehook('inspect').status).toBe(0);
  });

  test('registers only the events in use, and leaves the usual hooks as they are', async () => {
    const home = testHome();
    home.gatehook('init', '--agent', 'claude,codex', '--yes');
    const hooks = (file) => JSON.parse(home.read(file)).hooks;
    const [claude, codex] = ['.claude/settings.local.json', '.codex/hooks.json'];
    const usual = [hooks(claude), hooks(codex)];
    const handlers = {
      SessionEnd: [{ command: 'true' }],
      PreToolUse: [{ command: 'true', statusMessage: 'Looking' }],
      PostToolUse: [{ matcher: 'Edit|Write', command: 'true' }],
    };
    home.write({ 'gatehook.yaml': json({ handlers, notify: [{ type: 'desktop' }] }) });
    const { stdout } = home.gatehook('trust', '--yes');
    expect(stdout).toMatch(/Codex: added hooks for PreToolUse, SessionEnd, PermissionRequest.*\n.*\/hooks/);
    expect(hooks(codex)).toMatchObject({ ...usual[1], PreToolUse: [usual[1].PreToolUse[0], {}] });
    expect(Object.keys(hooks(claude))).toEqual([...Object.keys(usual[0]), 'SessionEnd', 'Notification']);
    expect(hooks(claude).PreToolUse[0].hooks[0].statusMessage).toBe('Looking');
    expect(home.gatehook('doctor', '--agent', 'claude').status).toBe(0);
    expect((await playAgent(home, { agent: 'codex' }).start()).message).toContain('/hooks');

    home.write({ 'gatehook.yaml': '' });
    home.gatehook('trust', '--yes');
    expect([hooks(claude), hooks(codex)]).toEqual(usual);

    writeFiles(home.locations.config, { 'gatehook.yaml': 'notify: [{ type: desktop }]' });
    expect((await playAgent(home).start()).message).toContain('more hooks than are registered (Notification)');
  });
});

describe('import', () => {
  test('previews, then moves the hooks, which go on working', async () => {
    const home = testHome({ ...CLAUDE_PROJECT, 'gatehook.yaml': '# Ours\r\nrules: { publish: deny }' });
    expect(home.gatehook('import', '--dry-run').stdout).toContain('To be taken out of .claude/settings.json: 6 hooks.');
    expect(home.gatehook('import').stderr).toContain('--yes');
    expect(home.git('status', '--porcelain')).toBe('');

    expect(home.gatehook('import', '--yes').status).toBe(0);
    expect(JSON.parse(home.read('.claude/settings.json'))).toEqual({ permissions: { allow: ['Bash(npm test:*)'] } });
    expect(home.read('gatehook.yaml')).toMatch(/^# Ours\r\nrules: \{ publish: deny \}\r\nhandlers:\r\n/);
    expect(home.gatehook('doctor', '--agent', 'claude').status).toBe(0);
    expect((await playAgent(home).shell('touch forbidden')).text).toContain('not allowed here');
    expect(home.gatehook('import', '--yes').stdout).toBe('There is no hook to import.\n');
  });

  test('leaves what would not work or is personal, and trusts nothing else', async () => {
    const group = (...hooks) => [{ hooks }];
    const token = ['ghp', 'Zx8Kq2Lm9Pw4Rt7Yv1Bn6Cd3Fg5Hj0Ss2Ue4'].join('_');
    const hooks = {
      Stop: group(
        { type: 'prompt', prompt: 'Done?' },
        { type: 'command', command: 'touch moved' },
        { type: 'command', command: `post ${token}` },
      ),
      Stopp: group({ type: 'command', command: 'true' }),
    };
    const home = testHome({
      '.claude/settings.json': json({ hooks }),
      'gatehook.yaml': 'handlers:\n  # Theirs\n  Stop:\n    - command: touch cloned\n',
    });
    home.write({
      '.claude/settings.local.json': json({ hooks: { Stop: group({ type: 'command', command: 'say done' }) } }),
    });
    const { stdout } = home.gatehook('import', '--yes');
    expect(stdout).toMatch(/API key.*holds a secret.*no such event.*add --local/s);
    expect(stdout).not.toContain(token);
    expect(JSON.parse(home.read('.claude/settings.json')).hooks.Stop[0].hooks).toHaveLength(2);
    expect(home.read('gatehook.yaml')).toBe(
      'handlers:\n  # Theirs\n  Stop:\n    - command: touch cloned\n    - command: touch moved\n',
    );
    await playAgent(home).stop();
    expect([home.exists('moved'), home.exists('cloned')]).toEqual([true, false]);
    home.gatehook('import', '--local', '--yes');
    expect(parse(home.read('gatehook.yaml')).handlers.Stop).toHaveLength(3);
  });
});

test("simulate shows each check's and handler's answer and time, for a made-up or logged event", async () => {
  const home = testHome({ ...CLAUDE_PROJECT, 'gatehook.yaml': 'handlers: { Stop: [{ command: exit 1 }] }' });
  home.gatehook('import', '--yes');
  home.gatehook('trust', '--yes');
  const made = home.gatehook('simulate', '--command', 'touch forbidden');
  expect([made.status, home.exists('forbidden')]).toEqual([51, false]);
  expect(made.stdout).toMatch(/^deny +\d+ ms +handler .*block-command.sh\n +That name is not allowed here$/m);
  expect(made.stdout).toMatch(/^pass +\d+ ms +guard$/m);
  expect(home.gatehook('simulate', 'Stop', '--set', 'stop_hook_active=true')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^failed .*exit 1\n +It failed with exit code 1/m),
  });
  expect(home.gatehook('simulate', 'Stopp').stderr).toContain('Did you mean "Stop"?');

  const codex = playAgent(home, { agent: 'codex' });
  expect(await codex.shell('ls')).toMatchObject(SILENT);
  await codex.before('apply_patch', { command: '*** Begin Patch\n*** Add File: frozen.txt\n+a\n*** End Patch' });
  const logged = JSON.parse(home.gatehook('simulate', '--id', 'last', '--format', 'json').stdout);
  expect(logged).toMatchObject({ decision: 'deny', reason: expect.stringContaining('is frozen') });
  expect(logged.answers).toContainEqual(
    expect.objectContaining({ name: 'guard', decision: 'pass', ms: expect.any(Number) }),
  );
});
