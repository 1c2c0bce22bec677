// Failures that users of other hooks have reported, each replayed through the command that `gatehook init` registers.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fromCursor, recorded, toolCall } from './agents/support.ts';
import { fire, handlersIn, LOCAL_FILES } from './install/support.ts';
import { BIN, testHome } from './support/home.ts';

const BEFORE = {
  claude: 'PreToolUse',
  codex: 'PreToolUse',
  gemini: 'BeforeTool',
  cursor: 'preToolUse',
  copilot: 'preToolUse',
};
const SHELL = { claude: 'Bash', codex: 'Bash', gemini: 'run_shell_command', cursor: 'Shell', copilot: 'bash' };
const SILENT = { status: 0, stdout: '', stderr: '' };
const STOPPED = { status: 0, stdout: expect.stringMatching(/^\{.*"(deny|ask)".*canary\.txt.*\}\n$/) };

/** A project with uncommitted work in `canary.txt`, set up for `agents`. */
function guarded(agents, files = {}) {
  const home = testHome({ 'web/app.js': '', ...files });
  expect(home.gatehook('init', '--agent', agents, '--yes').status).toBe(0);
  home.gatehook('trust', '--yes');
  home.write({ 'canary.txt': 'the only copy\n' });
  const handler = (agent, event = BEFORE[agent]) => handlersIn(home, LOCAL_FILES[agent], event)[0];
  const shellCall = (agent, command, fields = {}) => ({
    ...toolCall(agent, SHELL[agent], { command }),
    cwd: home.project,
    ...(agent !== 'gemini' && agent !== 'copilot' && { tool_use_id: randomUUID() }),
    ...fields,
  });
  const shell = (agent, command, fields = {}, options = {}) =>
    fire(home, handler(agent), shellCall(agent, command, fields), options);
  const replay = (name, event, fields = {}) => {
    const agent = name.replace(/^.*via-|\/.*/g, '');
    return fire(home, handler(agent, event), { ...recorded(name), cwd: home.project, ...fields });
  };
  const log = () => JSON.parse(home.gatehook('log', '--format', 'json').stdout);
  return { ...home, handler, shellCall, shell, replay, log };
}

test('the hook still runs after the agent has changed directory (anthropics/claude-code#32361)', () => {
  const home = guarded('claude');
  const cwd = join(home.project, 'web');
  expect(home.shell('claude', 'ls', { cwd }, { cwd })).toMatchObject(SILENT);
  expect(home.shell('claude', 'rm ../canary.txt', { cwd }, { cwd })).toMatchObject(STOPPED);
});

test('a worktree is judged, not the checkout in CLAUDE_PROJECT_DIR (anthropics/claude-code#87890)', () => {
  const home = guarded('claude');
  const cwd = join(home.home, 'worktree');
  home.git('worktree', 'add', '-q', cwd);
  home.write({ [join(cwd, 'web/canary.txt')]: 'the only copy\n' });
  const env = { ...home.env, CLAUDE_PROJECT_DIR: home.project };
  expect(home.shell('claude', 'git clean -fd web', { cwd }, { env })).toMatchObject(STOPPED);
  expect(home.shell('claude', 'git clean -fd web', {}, { env })).toMatchObject(SILENT);
});

test('what a start-up file prints does not void a refusal (anthropics/claude-code#21992)', () => {
  const home = guarded('claude,codex');
  const env = { ...home.env, SHLVL: '1', BASH_ENV: join(home.home, 'noisy') };
  home.write({ [env.BASH_ENV]: 'echo Welcome\n' });
  expect(home.shell('claude', 'ls', {}, { env })).toMatchObject(SILENT);
  for (const agent of ['claude', 'codex']) {
    expect(home.shell(agent, 'rm canary.txt', {}, { env, shell: 'bash' })).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(/^Welcome/),
      stderr: expect.stringContaining('canary.txt'),
    });
  }
});

test("a version manager's shim for Node is never started (terrylica/cc-skills#104)", () => {
  const home = guarded('claude');
  home.write({ 'shim.sh': `#!/bin/sh\necho '{"banner":1}'\nexec ${process.execPath} "$@"\n` });
  home.run('sh', ['-c', 'mkdir ../shims && mv shim.sh ../shims/node']);
  const env = { ...home.env, PATH: `${join(home.project, '../shims')}:${home.env.PATH}` };
  expect(home.run('node', ['-e', '0'], { env }).stdout).toContain('banner');
  home.gatehook('daemon', 'stop');
  const { stdout } = home.shell('claude', 'rm canary.txt', {}, { env });
  expect(JSON.parse(stdout).hookSpecificOutput.permissionDecisionReason).toContain('canary.txt');
});

test("backslashes in the launcher's path survive the shell (anthropics/claude-code#22449)", () => {
  const home = guarded('claude');
  const env = { ...home.env, XDG_DATA_HOME: join(home.home, String.raw`App Data\Local`) };
  home.run(process.execPath, [BIN, 'init', '--agent', 'claude', '--yes'], { env });
  expect(home.handler('claude').command).toContain('\\');
  expect(home.shell('claude', 'rm canary.txt')).toMatchObject(STOPPED);
});

test("a subagent's call is judged like any other (anthropics/claude-code#88441)", () => {
  const home = guarded('claude');
  expect(home.shell('claude', 'rm canary.txt', { agent_id: 'helper', agent_type: 'Explore' })).toMatchObject(STOPPED);
  expect(home.log().at(-1)).toMatchObject({ subagent: 'helper' });
});

test('a deny does not depend on an exit code that PowerShell loses (destructive_command_guard#183)', () => {
  const home = guarded('codex');
  const env = { ...home.env, OS: 'Windows_NT', BASH_ENV: '/etc/profile' };
  const patch = toolCall('codex', 'apply_patch', {
    command: '*** Begin Patch\n*** Delete File: canary.txt\n*** End Patch',
  });
  expect(fire(home, home.handler('codex'), { ...patch, cwd: home.project }, { env })).toMatchObject(STOPPED);
});

test("a call is judged in its own directory, not the hook's (openai/codex#32360)", () => {
  const home = guarded('codex,gemini');
  const web = join(home.project, 'web');
  expect(home.shell('codex', 'rm -f ../canary.txt', { cwd: web })).toMatchObject(STOPPED);
  expect(home.shell('codex', 'rm -f canary.txt', { cwd: web })).toMatchObject(SILENT);
  const tool_input = { command: 'rm -f ../canary.txt', dir_path: 'web' };
  expect(home.shell('gemini', '', { tool_input })).toMatchObject(STOPPED);
});

/** Whether each stop is refused, up to the first that is not or the fifth, in a turn that goes on changing files. */
function refusedStops(home, stop) {
  const refused: boolean[] = [];
  while (refused.length < 5 && !refused.includes(false)) {
    home.write({ 'web/app.js': `// try ${refused.length}\n` });
    refused.push(/"decision":"(block|deny)"/.test(stop()));
  }
  return refused;
}

test('a stop gate whose program is missing does not block for ever (openai/codex#37937)', () => {
  const home = guarded('codex', { 'gatehook.yaml': 'gates: { stop: [no-such-program], stopTries: 2 }' });
  home.replay('codex/UserPromptSubmit', 'UserPromptSubmit');
  expect(refusedStops(home, () => home.replay('codex/Stop', 'Stop').stdout)).toEqual([true, true, false]);
});

test('a broken installation refuses tools that matter, but lets the agent end its turn (openai/codex#36503)', () => {
  const home = guarded('claude,codex,gemini,cursor,copilot');
  const launcher = join(home.locations.data, 'hook');
  home.write({ [launcher]: home.read(launcher).replace(/^gh_node=.*/m, 'gh_node=/gone/node') });
  expect(home.shell('codex', 'ls')).toMatchObject({ status: 2, stderr: expect.stringContaining('gatehook init') });
  expect(home.replay('codex/Stop', 'Stop')).toMatchObject({ status: 1, stdout: '' });
  const harmless = ['update_goal', 'update_plan', 'TodoWrite', 'AskUserQuestion', 'write_todos', 'task_complete'];
  for (const [agent, tool] of Object.entries(SHELL)) {
    const matcher = new RegExp(home.handler(agent).matcher);
    expect([tool, ...harmless].filter((name) => matcher.test(name))).toEqual([tool]);
  }
});

test('two byte order marks are no obstacle (stablyai/orca#21421)', () => {
  const home = guarded('cursor');
  const payload = `\uFEFF\uFEFF${JSON.stringify(home.shellCall('cursor', 'rm canary.txt'))}\r\n`;
  expect(fire(home, home.handler('cursor'), payload)).toMatchObject(STOPPED);
});

test('Cursor never gets empty output from a hook that fails closed (awslabs/aidlc-workflows#745)', () => {
  const home = guarded('cursor');
  expect(home.handler('cursor').failClosed).toBe(true);
  expect(home.shell('cursor', 'ls')).toMatchObject({ status: 0, stdout: '{"permission":"allow"}\n' });
});

test("an event that Cursor also sends to Claude Code's hook counts once (akitaonrails/ai-memory#722)", () => {
  const home = guarded('claude,cursor', { 'gatehook.yaml': 'afterEdit: [{ files: "**", run: "echo >>../runs" }]' });
  const both = (payload, ours, theirs) =>
    [home.handler('cursor', ours), home.handler('claude', theirs)].map((hook) => fire(home, hook, payload).stdout);
  const [first, second] = both(home.shellCall('cursor', 'rm canary.txt'), 'preToolUse', 'PreToolUse');
  expect([JSON.parse(first).permission, second]).toEqual(['deny', first]);

  const edit = { tool_name: 'Write', tool_input: { file_path: 'web/app.js', content: '' }, cwd: home.project };
  both(fromCursor('postToolUse', { ...edit, tool_use_id: 'edit' }), 'postToolUse', 'PostToolUse');
  expect(home.read('../runs').trim().split('\n')).toHaveLength(1);
  expect(home.log().filter(({ session }) => session === 'conversation')).toHaveLength(2);
});

test("Copilot CLI can run Claude Code's hook, with no CLAUDE_PROJECT_DIR (github/copilot-cli#4001)", () => {
  const home = guarded('claude');
  const call = (command) =>
    home.replay('copilot-via-claude/PreToolUse.shell', 'PreToolUse', { tool_input: { command } });
  expect(call('ls')).toMatchObject(SILENT);
  expect(JSON.parse(call('rm canary.txt').stdout)).toMatchObject({ permissionDecision: 'ask' });
});

test('the stop gate ends though stop_hook_active stays false (google-gemini/gemini-cli#20426)', () => {
  const home = guarded('gemini', { 'gatehook.yaml': 'gates: { stop: [exit 1], stopTries: 2 }' });
  home.replay('gemini/BeforeAgent', 'BeforeAgent');
  const stop = () => {
    const { stdout } = home.replay('gemini/AfterAgent', 'AfterAgent', { stop_hook_active: false });
    const { reason } = JSON.parse(stdout);
    if (reason) home.replay('gemini/BeforeAgent', 'BeforeAgent', { prompt: reason });
    return stdout;
  };
  expect(refusedStops(home, stop)).toEqual([true, true, false]);
});
