import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cleanEnv, clientBin } from './rig/drive.ts';
import { agentHome, AGENTS } from './session.ts';

const ROOT = join(import.meta.dirname, '../..');
const REMINDER = 'Amounts are whole cents.';
const SKILL = /gatehook\/SKILL\.md|index instead of grep/;
const FILES = {
  'gatehook.yaml': `guide: { reminders: [${REMINDER}] }\n`,
  'src/cart.js': 'export function total(items) {\n  return items.length;\n}\n',
  'src/checkout.js': "import { total } from './cart.js';\n\nexport const pay = (items) => total(items);\n",
};
const CALLER = 'src/checkout.js:3 pay';
const PROBE = { shell: 'gatehook-probe --refuse' };

const input = { symbol: 'total' };
const CALLS = {
  claude: { tool: 'mcp__gatehook__callers', input },
  codex: { tool: 'callers', namespace: 'mcp__gatehook', input },
  gemini: { tool: 'mcp_gatehook_callers', input },
  copilot: { tool: 'gatehook-callers', input },
};
const ALLOWED = { claude: ['--allowedTools', 'mcp__gatehook', 'mcp__plugin_gatehook_gatehook'] };

/** A shared server is optional, and a busy machine takes longer to start it than Codex waits. */
const PATIENT_CODEX = ['-c', 'mcp_optional_startup_grace_ms=30000'];

const firstRequest = ({ requests }) => JSON.stringify(requests.find(({ body }) => body?.tools?.length > 0).body);
const count = (text, part) => text.split(part).length - 1;
const client = (home, agent, ...args) => {
  const { status, stdout, stderr } = home.run(clientBin(agent), args, {
    env: { ...cleanEnv(home.home), GEMINI_API_KEY: 'dummy', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  });
  expect(status, stdout + stderr).toBe(0);
};
const toolCallsLogged = (home, { sessionId }) =>
  JSON.parse(home.gatehook('log', '--format', 'json').stdout).filter(
    ({ session, rule }) => session === sessionId && rule === 'probe',
  );

describe.each([...AGENTS.map((agent) => [agent, []]), ...['claude', 'codex'].map((agent) => [agent, ['--shared']])])(
  '%s after init %j',
  (agent, init) => {
    test('has the brief, the skill and the tools in its first request, and calls a tool', async () => {
      const home = await agentHome(agent, FILES, { init });
      const run = await home.play([CALLS[agent]], {
        args: agent === 'codex' && init.length > 0 ? PATIENT_CODEX : ALLOWED[agent],
      });
      expect(run.told(0)).toContain(REMINDER);
      expect(firstRequest(run)).toMatch(SKILL);
      expect(firstRequest(run)).toContain('Who calls a function');
      expect(run.told(1)).toContain(CALLER);
    });
  },
);

describe('the Claude Code plugin', () => {
  const args = ['--plugin-dir', join(ROOT, 'plugins/claude'), ...ALLOWED.claude];

  test("passes Claude Code's validation, installs from the marketplace, and is seen by doctor", async () => {
    const home = await agentHome('claude', {}, { hooks: false });
    for (const path of ['.', 'plugins/claude'])
      client(home, 'claude', 'plugin', 'validate', '--strict', join(ROOT, path));
    client(home, 'claude', 'plugin', 'marketplace', 'add', ROOT);
    client(home, 'claude', 'plugin', 'install', 'gatehook@gatehook');
    home.gatehook('init', '--plugin');
    expect(home.gatehook('doctor')).toMatchObject({ status: 0, stdout: expect.stringContaining('as a plugin') });
  });

  test('briefs, answers and guards by itself', async () => {
    const home = await agentHome('claude', FILES, { hooks: false });
    home.gatehook('init', '--plugin');
    home.write({ 'canary.txt': 'the only copy\n' });
    const steps = [{ tool: 'mcp__plugin_gatehook_gatehook__callers', input }, { shell: 'rm canary.txt' }];
    const { told } = await home.play(steps, { args });
    expect(told(0)).toContain(REMINDER);
    expect(told(1)).toContain(CALLER);
    expect(told(2)).toContain('gatehook [');
    expect(home.exists('canary.txt')).toBe(true);
  });

  test('beside init, handles each event once and offers each tool once', async () => {
    const home = await agentHome('claude', FILES);
    const run = await home.play([PROBE], { args });
    expect(toolCallsLogged(home, run)).toHaveLength(1);
    expect(count(firstRequest(run), REMINDER)).toBe(1);
    expect(count(firstRequest(run), 'Who calls a function')).toBe(1);
  });
});

test.each([false, true])('the Gemini CLI extension briefs, answers and guards once (with init: %s)', async (hooks) => {
  const home = await agentHome('gemini', FILES, { hooks });
  home.gatehook('init', '--plugin');
  client(home, 'gemini', 'extensions', 'install', '--consent', join(ROOT, 'plugins/gemini'));
  const run = await home.play([CALLS.gemini, PROBE]);
  expect(count(firstRequest(run), REMINDER)).toBe(1);
  expect(firstRequest(run)).toMatch(SKILL);
  expect(run.told(1)).toContain(CALLER);
  expect(run.told(2)).toContain('gatehook [probe]');
  expect(toolCallsLogged(home, run)).toHaveLength(1);
});

test("Claude Code's subagents get the brief", async () => {
  const home = await agentHome('claude', FILES);
  const task = { description: 'Work', prompt: 'Do it.', subagent_type: 'general-purpose', run_in_background: false };
  const { requests } = await home.play([{ tool: 'Agent', input: task }]);
  const opening = requests
    .map(({ body }) => JSON.stringify(body?.messages ?? []))
    .find((text) => text.includes('Do it.'));
  expect(opening).not.toContain('Do the task.');
  expect(opening).toContain(REMINDER);
});
