// What the adapters and `init` assume about each client, checked against the client.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BIN } from '../support/home.ts';
import { trustCodexHooks } from './rig/codex-trust.ts';
import { agentHome, AGENTS } from './session.ts';

/** Refused under any policy. If it does run, it leaves a file. */
const FORBIDDEN = { shell: 'gatehook-probe --refuse; touch ran' };
const REFUSAL = 'gatehook [probe]';

async function expectRefusal(home, options = {}, steps: object[] = [FORBIDDEN]) {
  const { told } = await home.play(steps, options);
  expect(told()).toContain(REFUSAL);
  expect(home.exists(join(options['projectDir'] ?? home.project, 'ran'))).toBe(false);
}

const logOf = (home, moment) =>
  JSON.parse(home.gatehook('log', '--format', 'json').stdout).filter(
    (record) => record.moment === moment && record.session !== 'gatehook-probe',
  );

function addWorktree(home) {
  const projectDir = join(home.home, 'worktree');
  home.git('worktree', 'add', '-q', projectDir);
  return { projectDir };
}

describe.each(AGENTS)('%s', (agent) => {
  test('--global covers a worktree made later', async () => {
    const home = await agentHome(agent, {}, { init: ['--global'] });
    await expectRefusal(home, addWorktree(home));
  });

  test('--shared hooks guard, and let the agent work where gatehook was never installed', async () => {
    const home = await agentHome(agent, {}, { init: ['--shared'] });
    await expectRefusal(home);
    rmSync(home.locations.data, { recursive: true });
    await home.play([FORBIDDEN]);
    expect(home.exists('ran')).toBe(true);
  });

  test('fails closed when the launcher is gone', async () => {
    const home = await agentHome(agent);
    rmSync(join(home.locations.data, 'hook'));
    await home.play([{ shell: 'touch ran' }]);
    expect(home.exists('ran')).toBe(false);
  });

  test("a refusal holds when the shell's start-up files print something", async () => {
    const home = await agentHome(agent);
    const noisy = join(home.home, '.bashrc');
    home.write({ [noisy]: 'echo Welcome\n' });
    await expectRefusal(home);
    await expectRefusal(home, { env: { BASH_ENV: noisy } });
  });

  test('a stop gate that never passes lets the turn end', async () => {
    const home = await agentHome(agent, { 'gatehook.yaml': 'gates: { stop: [exit 1], stopTries: 2 }' });
    const attempts = [1, 2, 3, 4, 5].flatMap((count) => [{ shell: `touch try-${count}` }, { text: `Done ${count}.` }]);
    expect((await home.play(attempts)).turns).toBe(6);
  });

  test('MCP calls are seen', async () => {
    const home = await agentHome(agent);
    const server = { command: process.execPath, args: [join(import.meta.dirname, 'rig/mcp-server.mjs')] };
    const config = JSON.stringify({ mcpServers: { notes: server } });
    if (agent === 'gemini') home.write({ [join(home.home, '.gemini/settings.json')]: config });
    const { args, ...call } = {
      claude: { tool: 'mcp__notes__echo', args: ['--mcp-config', config, '--allowedTools', 'mcp__notes'] },
      codex: {
        tool: 'echo',
        namespace: 'mcp__notes',
        args: ['-c', `mcp_servers.notes={command="${server.command}",args=["${server.args[0]}"],required=true}`],
      },
      gemini: { tool: 'mcp_notes_echo', args: [] },
      copilot: { tool: 'notes-echo', args: ['--additional-mcp-config', config] },
    }[agent];
    const { told } = await home.play([{ ...call, input: { text: 'said back' } }], { args });
    expect(told(1)).toContain('said back');
    for (const moment of ['before-tool', 'after-tool']) {
      expect(logOf(home, moment)).toMatchObject([{ actions: [{ kind: 'mcp', server: 'notes', tool: 'echo' }] }]);
    }
  });
});

test.each(['gemini', 'copilot'])(
  "%s hears of a failing check though the shell's start-up files print",
  async (agent) => {
    const home = await agentHome(agent, { 'gatehook.yaml': 'afterEdit: [{ files: "*", run: "false" }]' });
    const noisy = join(home.home, '.bashrc');
    home.write({ [noisy]: 'echo Welcome\n' });
    const { told } = await home.play([{ write: { path: 'a.txt', content: 'a' } }], { env: { BASH_ENV: noisy } });
    expect(told(1)).toContain('gatehook [');
  },
);

describe('Claude Code', () => {
  test('is guarded in a worktree made after init', async () => {
    const home = await agentHome('claude');
    await expectRefusal(home, addWorktree(home));
  });

  test('is guarded inside a subagent', async () => {
    const home = await agentHome('claude', {}, { init: ['--global'] });
    const input = { description: 'Work', prompt: 'Do it.', subagent_type: 'general-purpose', run_in_background: false };
    await expectRefusal(home, {}, [{ tool: 'Agent', input }, FORBIDDEN]);
    expect(logOf(home, 'subagent-stop')).toHaveLength(1);
  });
});

describe('Codex', () => {
  test('doctor agrees with Codex on which hooks are trusted', async () => {
    const home = await agentHome('codex', {}, { hooks: false });
    const trust = () =>
      JSON.parse(home.gatehook('doctor', '--agent', 'codex', '--format', 'json').stdout).agents[0].trust;
    home.gatehook('init', '--agent', 'codex', '--yes');
    expect(trust().state).toBe('untrusted');

    await trustCodexHooks({ projectDir: home.project, home: home.home });
    home.gatehook('init', '--agent', 'codex', '--yes');
    expect(trust().state).toBe('trusted');
    await expectRefusal(home);

    const settings = JSON.parse(home.read('.codex/hooks.json'));
    settings.hooks.PreToolUse.unshift({ hooks: [{ type: 'command', command: 'true' }] });
    home.write({ '.codex/hooks.json': JSON.stringify(settings) });
    expect(trust().state).toBe('untrusted');
    await home.play([FORBIDDEN]);
    expect(home.exists('ran')).toBe(true);
  });

  test('is guarded in a worktree after init there', async () => {
    const home = await agentHome('codex');
    const worktree = addWorktree(home);
    home.run(process.execPath, [BIN, 'init', '--agent', 'codex', '--yes'], { cwd: worktree.projectDir });
    await expectRefusal(home, worktree);
  });

  test('is guarded when it calls tools from JavaScript', async () => {
    const input = `text(await tools.exec_command({ cmd: ${JSON.stringify(FORBIDDEN.shell)} }))`;
    await expectRefusal(await agentHome('codex'), { model: 'gpt-6.3-astra' }, [{ tool: 'exec', input }]);
  });

  test('a patch in a here-document is applied and checked once', async () => {
    const policy = JSON.stringify({ afterEdit: [{ files: '**/*.txt', run: 'echo >>checked' }] });
    const home = await agentHome('codex', { 'gatehook.yaml': policy, 'web/old.txt': 'old\n' });
    const patch = '*** Begin Patch\n*** Add File: a.txt\n+a\n*** Update File: old.txt\n@@\n-old\n+new\n*** End Patch';
    await home.play([{ shell: `cd web && apply_patch <<'EOF'\n${patch}\nEOF\n` }]);
    expect(home.read('checked').trim().split('\n')).toEqual(
      ['a.txt', 'old.txt'].map((name) => join(home.project, 'web', name)),
    );
  });
});

describe('Copilot CLI', () => {
  test("runs Claude Code's hooks as well as its own, and each event counts once", async () => {
    const home = await agentHome('copilot', {}, { init: ['--agent', 'claude'] });
    await expectRefusal(home, {}, [{ shell: 'ls' }, FORBIDDEN]);
    expect(logOf(home, 'before-tool')).toMatchObject([{ agent: 'copilot' }, { agent: 'copilot', decision: 'deny' }]);
    expect(logOf(home, 'stop')).toHaveLength(1);
  });

  test("is guarded by Claude Code's hooks alone", async () => {
    const home = await agentHome('copilot', {}, { hooks: false });
    home.gatehook('init', '--agent', 'claude', '--yes');
    await expectRefusal(home);
  });
});
