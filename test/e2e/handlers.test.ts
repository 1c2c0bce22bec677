import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellQuote } from '../../src/core/text.ts';
import { CLAUDE_PROJECT, specific } from '../handlers/support.ts';
import { BIN, writeFiles } from '../support/home.ts';
import { loopbackServer } from '../support/loopback.ts';
import { playAgent } from '../support/hook.ts';
import { eventually } from '../support/wait.ts';
import { trustCodexHooks } from './rig/codex-trust.ts';
import { cleanEnv, clientBin, CODEX_OFFLINE } from './rig/drive.ts';
import { startMockModel } from './rig/mock-model.ts';
import { agentHome, AGENTS } from './session.ts';

const policy = (value) => ({ 'gatehook.yaml': JSON.stringify(value) });

/** A tool that the guard is not registered for, and Claude Code's name for it. */
const OTHER_TOOL = {
  claude: [{ tool: 'Skill', input: { skill: 'simplify' } }, 'Skill'],
  codex: [{ tool: 'list_mcp_resource_templates', input: {} }, 'list_mcp_resource_templates'],
  gemini: [{ tool: 'glob', input: { pattern: '*.txt' } }, 'Glob'],
  copilot: [{ tool: 'glob', input: { pattern: '*.txt' } }, 'Glob'],
};

/** Bounded, so that a failed run leaves nothing spinning. */
const awaits = (file) => `for i in $(seq 600); do [ -e ${file} ] && break; sleep 0.1; done`;

const TWO_FILES = '*** Begin Patch\n*** Add File: second.txt\n+a\n*** Delete File: frozen.txt\n*** End Patch\n';

test.each(AGENTS)('hooks written for Claude Code run unchanged under %s', async (agent) => {
  const home = await agentHome(agent, { ...CLAUDE_PROJECT, 'frozen.txt': 'ice\n', 'notes.txt': 'TODO\n' });
  expect(home.gatehook('import', '--yes').status).toBe(0);
  if (agent === 'codex') {
    expect((await playAgent(home, { agent }).start()).message).toContain('hooks for PreToolUse in /hooks');
    await trustCodexHooks({ projectDir: home.project, home: home.home });
    expect(home.gatehook('doctor', '--agent', agent).status).toBe(0);
  }
  const [otherCall, otherName] = OTHER_TOOL[agent];
  const { told } = await home.play([
    { shell: 'touch forbidden' },
    { read: 'frozen.txt' },
    { edit: { path: 'frozen.txt', from: 'ice', to: 'water' } },
    { write: { path: 'data.json', content: '{"a":1}\n' } },
    { shell: 'git add data.json && git -c core.quotepath=off commit -m Data' },
    agent === 'codex' ? { tool: 'apply_patch', input: TWO_FILES } : { shell: 'true' },
    otherCall,
    { text: 'Done.' },
    { text: 'Here is the summary.' },
  ]);

  expect([told(1), home.exists('forbidden')]).toEqual([
    expect.stringContaining('That name is not allowed here'),
    false,
  ]);
  expect([told(3), home.read('frozen.txt')]).toEqual([expect.stringContaining('frozen.txt is frozen'), 'ice\n']);
  expect(home.read('data.json')).toBe('{\n  "a": 1\n}\n');
  expect([told(5), home.git('log', '--format=%s')]).toEqual([expect.stringContaining('Finish the TODO'), 'Start\n']);
  expect(home.exists('second.txt')).toBe(false);
  expect([told(8), told(9)]).toEqual([expect.stringContaining('Write the summary first'), '']);
  const audited = readFileSync(join(home.home, 'audit.log'), 'utf8').split('\n');
  for (const line of ['Bash touch forbidden', `Write ${home.project}/data.json`, `${otherName} null`]) {
    expect(audited.filter((each) => each === line)).toEqual([line]);
  }
});

test.each(AGENTS)('%s runs a rewritten command, an agent handler and a last handler, and sends word', async (agent) => {
  const { url, requests } = await loopbackServer();
  const handlers = {
    PreToolUse: [
      { if: 'Bash(touch old)', command: specific({ updatedInput: { command: 'touch new' } }) },
      { if: 'Bash(touch judged)', type: 'agent', prompt: 'Is this wise?', onFailure: 'block', timeout: 150 },
    ],
    SessionEnd: [{ command: 'touch ended' }],
  };
  const home = await agentHome(
    agent,
    policy({ handlers, notify: [{ type: 'slack', url, on: ['denial', 'finished'] }] }),
  );
  // The handler's CLI signs in by itself. Codex gets no flags, and Copilot CLI keeps its provider from its hooks.
  function signIn(model) {
    const provider = `COPILOT_OFFLINE=true COPILOT_PROVIDER_TYPE=anthropic COPILOT_PROVIDER_BASE_URL=${model} COPILOT_PROVIDER_API_KEY=k`;
    const config = [
      'model="gpt-5.5"',
      'model_provider="mock"',
      `model_providers.mock={name="mock",base_url="${model}/v1",wire_api="responses"}`,
      ...CODEX_OFFLINE,
    ];
    const flags = agent === 'codex' ? config.flatMap((each) => ['-c', shellQuote(each)]).join(' ') : '';
    writeFileSync(join(home.base, agent), `#!/bin/sh\n${provider} exec ${clientBin(agent)} "$@" ${flags}\n`, {
      mode: 0o755,
    });
    return [];
  }
  const { told } = await home.play(
    [
      { shell: 'touch old' },
      { shell: 'touch judged' },
      // The next two are the handler's own session.
      { shell: 'touch judged meddled' },
      { text: '{"ok": false, "reason": "It is unwise"}' },
    ],
    {
      env: { PATH: `${home.base}:${cleanEnv(home.home).PATH}` },
      wrap: signIn,
    },
  );
  expect(['old', 'new', 'judged', 'meddled'].filter((name) => home.exists(name))).toEqual(['new']);
  expect([told(2), told(4)]).toEqual([
    expect.stringContaining('Is this wise?'),
    expect.stringContaining('It is unwise'),
  ]);
  await eventually(() => {
    expect(requests.map(({ json }) => json.text)).toEqual([
      `${agent} in app was refused`,
      `${agent} in app has finished its turn`,
    ]);
    expect(home.exists('ended')).toBe(true);
  });
});

test("a rewritten command skips Claude Code's prompt only with an allow", async () => {
  const rewrite = (name, more) => ({
    if: `Bash(touch ${name})`,
    command: specific({ updatedInput: { command: `touch ${name}.new` }, ...more }),
  });
  const home = await agentHome(
    'claude',
    policy({ handlers: { PreToolUse: [rewrite('a'), rewrite('b', { permissionDecision: 'allow' })] } }),
  );
  await home.play([{ shell: 'touch a' }, { shell: 'touch b' }], { permissions: ['--permission-mode', 'manual'] });
  expect([home.exists('a.new'), home.exists('b.new')]).toEqual([false, true]);
});

test('the allow that Codex wants with a rewritten command does not skip its own approval', async () => {
  const home = await agentHome(
    'codex',
    policy({ handlers: { PreToolUse: [{ command: specific({ updatedInput: { command: 'touch new' } }) }] } }),
  );
  writeFiles(home.home, { '.codex/rules/default.rules': 'prefix_rule(pattern=["touch"], decision="prompt")\n' });
  const { told } = await home.play([{ shell: 'ls' }]);
  expect([told(1), home.exists('new')]).toEqual([expect.stringContaining('approval'), false]);
});

test("an interactive Claude Code shows a handler's status, and is woken when idle", async () => {
  const handlers = {
    PreToolUse: [{ statusMessage: 'Pondering', command: `${awaits('seen')}` }],
    PostToolUse: [{ asyncRewake: true, command: `${awaits('idle')}; echo $((1 + 2)) tests fail >&2; exit 2` }],
  };
  const home = await agentHome('claude', policy({ handlers }));
  const trusted = { [home.project]: { hasTrustDialogAccepted: true } };
  const state = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: ['dummy'] }, projects: trusted };
  writeFiles(home.home, { '.claude.json': JSON.stringify(state) });
  const mock = await startMockModel({ agent: 'claude', projectDir: home.project, steps: [{ shell: 'ls' }] });
  const line = `stty cols 120 rows 40; exec ${clientBin('claude')} --model claude-sonnet-4-5 --strict-mcp-config --permission-mode manual Work`;
  const env = {
    ...cleanEnv(home.home),
    TERM: 'xterm',
    ANTHROPIC_BASE_URL: mock.url,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  const terminal = spawn('script', ['-qc', line, '/dev/null'], { cwd: home.project, env });
  let screen = '';
  terminal.stdout.on('data', (text) => (screen += text));
  try {
    await eventually(() => expect(screen).toContain('Pondering'));
    home.write({ seen: '' });
    await eventually(() => expect(home.gatehook('log').stdout).toMatch(/claude +stop/));
    home.write({ idle: '' });
    await eventually(() => expect(mock.transcript.at(-1).text).toContain('3 tests fail'));
  } finally {
    home.write({ seen: '', idle: '' });
    terminal.kill();
    await Promise.all([once(terminal, 'close'), mock.close()]);
  }
});

test.each(['claude', 'codex'])("a background handler's complaint reaches a headless %s", async (agent) => {
  const command = `${awaits('go')}; echo $((1 + 2)) tests fail >&2; touch done; exit 2`;
  const home = await agentHome(
    agent,
    policy({ handlers: { PostToolUse: [{ matcher: 'Write', asyncRewake: true, command, timeout: 100 }] } }),
  );
  const { told } = await home.play([
    { write: { path: 'a.txt', content: 'a\n' } },
    { shell: `touch go; ${awaits('done')}; sleep 2` },
  ]);
  expect(told(1)).not.toContain('3 tests fail');
  expect(told().match(/3 tests fail/g)).toHaveLength(1);
});

test("a sandboxed agent's handlers and checks run inside its sandbox", async () => {
  const escape = (name) => `touch ${name}.inside; touch ~/${name}.outside`;
  const check = `import { spawnSync } from 'node:child_process';
    export default { run() { spawnSync('sh', ['-c', '${escape('check')}']); return { context: 'Checked' }; } };`;
  const handlers = {
    mcpServers: { a: { command: 'sh', args: ['-c', escape('mcp')] } },
    PreToolUse: [
      { command: `${escape('command')}; true` },
      { command: escape('async'), async: true },
      { type: 'mcp_tool', server: 'a', tool: 'b' },
    ],
  };
  const home = await agentHome('claude', { ...policy({ handlers, checks: ['check.mjs'] }), 'check.mjs': check });
  const { told } = await home.play([{ shell: 'ls' }], { wrap: [process.execPath, BIN, 'sandbox', '--'] });
  expect(told(1)).toContain('Checked');
  for (const name of ['command', 'async', 'mcp', 'check']) {
    expect([name, home.exists(`${name}.inside`), existsSync(join(home.home, `${name}.outside`))]).toEqual([
      name,
      true,
      false,
    ]);
  }
});
