import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { handle } from '../../src/engine/handle.ts';
import { parsePolicy } from '../../src/policy/parse.ts';
import { SILENT } from '../support/hook.ts';
import { eventually, isRunning } from '../support/wait.ts';
import { says, send, specific, withHandlers } from './support.ts';

const before = (...handlers) => withHandlers({ PreToolUse: handlers });

describe("Claude Code's contract", () => {
  test.each([
    ['true', SILENT],
    ['echo some log line', SILENT],
    ['echo no >&2; exit 2', { decision: 'deny', text: 'gatehook [handler]: no' }],
    ['exit 2', { decision: 'deny', text: expect.stringContaining('`exit 2` objects') }],
    [`${specific({ permissionDecision: 'allow' })}; exit 2`, { decision: 'deny' }],
    [
      specific({ permissionDecision: 'deny', permissionDecisionReason: 'why' }),
      { decision: 'deny', text: 'gatehook [handler]: why' },
    ],
    [`${specific({ permissionDecision: 'deny' })}; exit 1`, { decision: 'deny' }],
    [specific({ permissionDecision: 'ask' }), { decision: 'ask' }],
    [specific({ permissionDecision: 'allow' }), { decision: 'allow' }],
    [specific({ additionalContext: 'note' }), { decision: 'pass', text: 'note' }],
    [says({ decision: 'block', reason: 'old' }), { decision: 'deny', text: 'gatehook [handler]: old' }],
    [`echo checking; ${says({ decision: 'block' })}`, { decision: 'deny' }],
    [`echo checking; ${says({ decision: 'approve' })}`, SILENT],
    [says({ decision: 'approve' }), { decision: 'allow' }],
    [says({ systemMessage: 'hello' }), { decision: 'pass', message: 'hello' }],
    [says({ continue: false, stopReason: 'enough' }), { json: { continue: false, stopReason: 'enough' } }],
  ])('%s', async (command, expected) => {
    expect(await (await before({ command })).agent.shell('ls')).toMatchObject(expected);
  });

  test.each([
    [{ command: 'echo boom >&2; exit 1' }, 'failed with exit code 1: boom'],
    [{ command: 'no-such-program' }, 'exit code 127'],
    [{ command: "echo '{ broken'" }, 'broken JSON'],
    [{ command: specific({ permissionDecision: 'Deny' }) }, 'unknown decision "Deny"'],
    [{ command: 'sleep 30', timeout: 0.2 }, 'did not finish in 0.2 s'],
  ])('a failure is told once, or blocks: %j', async (handler, cause) => {
    const { agent } = await before(handler, { ...handler, matcher: 'Read', onFailure: 'block' });
    expect(await agent.shell('ls')).toMatchObject({ decision: 'pass', message: expect.stringContaining(cause) });
    expect(await agent.shell('ls')).toMatchObject(SILENT);
    expect(await agent.before('Read', { file_path: 'a' })).toMatchObject({
      decision: 'deny',
      text: expect.stringContaining(cause),
    });
  });

  test('plain output is context at the start and for a prompt, and is capped', async () => {
    const { agent } = await withHandlers({
      SessionStart: [{ matcher: 'startup', command: 'echo on main' }],
      UserPromptSubmit: [{ command: 'seq 1 100000' }],
    });
    expect((await agent.start()).text).toContain('on main');
    expect((await agent.start('resume')).text).not.toContain('on main');
    expect((await agent.prompt()).text).toMatch(/^1\n2\n.{5000,5990}\n100000$/s);
  });

  test('takes groups, the exec form and bash, and leaves what it starts in the background', async () => {
    const { home, agent } = await before({
      matcher: 'Bash',
      hooks: [
        { command: 'touch', args: ['${CLAUDE_PROJECT_DIR}/a $HOME'] },
        { command: '[[ -n $BASH ]] && touch b', shell: 'bash' },
        { command: 'sleep 30 >/dev/null 2>&1 & echo $! >pid' },
      ],
    });
    expect(await agent.shell('ls')).toMatchObject(SILENT);
    expect([home.exists('a $HOME'), home.exists('b'), isRunning(Number(home.read('pid')))]).toEqual([true, true, true]);
    process.kill(Number(home.read('pid')));
  });

  test("runs in the agent's folder, unless its script's path is relative", async () => {
    const files = { 'hook.sh': '#!/bin/sh\npwd >root.log', 'web/a': '' };
    const { home, agent } = await withHandlers(
      { PreToolUse: [{ command: './hook.sh' }, { command: 'pwd >here' }] },
      { files },
    );
    await agent.shell('ls', { cwd: join(home.project, 'web') });
    expect([home.exists('root.log'), home.exists('web/here')]).toEqual([true, true]);
  });

  test('events that only handlers use', async () => {
    const { agent } = await withHandlers({
      TaskCompleted: [{ command: 'echo not yet >&2; exit 2' }],
      PermissionRequest: [{ if: 'Bash(ls *)', command: specific({ decision: { behavior: 'allow' } }) }],
      CwdChanged: [{ command: specific({ watchPaths: ['/a'] }) }],
    });
    expect(await agent.fire('TaskCompleted')).toMatchObject({ exitCode: 2, text: 'gatehook [handler]: not yet\n' });
    const request = (command) => agent.fire('PermissionRequest', { tool_name: 'Bash', tool_input: { command } });
    expect((await request('ls -l')).json.hookSpecificOutput.decision).toEqual({ behavior: 'allow' });
    expect(await request('make')).toMatchObject(SILENT);
    expect((await agent.fire('CwdChanged')).json.hookSpecificOutput.watchPaths).toEqual(['/a']);
  });
});

describe('several handlers', () => {
  test('run at the same time, each once, and the strictest wins', async () => {
    const meets = (own, other) => `touch ${own}; while [ ! -e ${other} ]; do sleep 0.02; done`;
    const { home, agent } = await before(
      { command: `${meets('a', 'b')}; ${specific({ permissionDecision: 'allow' })}`, timeout: 20 },
      { command: `${meets('b', 'a')}; echo first >&2; exit 2`, timeout: 20 },
      { command: 'echo second >&2; exit 2' },
      { command: specific({ permissionDecision: 'ask' }) },
      { command: 'echo x >>count' },
      { command: 'echo x >>count', matcher: 'Bash' },
    );
    const reply = await agent.shell('ls');
    expect(reply).toMatchObject({ decision: 'deny', text: 'gatehook [handler]: first\n\nsecond', message: undefined });
    expect(home.read('count')).toBe('x\n');
  });

  test("an allow does not lift the guard's refusal", async () => {
    const { agent } = await before({ command: specific({ permissionDecision: 'allow' }) });
    expect(await agent.shell('rm -rf ~')).toMatchObject({ decision: 'deny', rule: 'catastrophic' });
  });
});

test('`if` is judged on the parsed command', async () => {
  const refuses = (condition) => ({ if: condition, command: 'exit 2' });
  const { agent } = await before(
    refuses('Bash(git tag *)'),
    refuses('Bash(npm run lint)'),
    refuses('Edit(src/**/*.ts)'),
    refuses('WebFetch(domain:*.example.com)'),
  );
  const fires = async (reply) => (await reply).rule === 'handler';
  for (const command of [
    'git tag',
    'cd . && A=1 git tag v1',
    'git -C . tag v1',
    'bash -c "git tag v1"',
    'echo $(git tag)',
    '$(mystery) v1',
    'npm run lint',
  ]) {
    expect(await fires(agent.shell(command)), command).toBe(true);
  }
  for (const command of ['echo git tag v1', 'git status', 'git tags', 'npm run lint:css']) {
    expect(await fires(agent.shell(command)), command).toBe(false);
  }
  expect(await fires(agent.before('Write', { file_path: 'src/a/b.ts', content: '' }))).toBe(true);
  expect(await fires(agent.before('Write', { file_path: 'test/b.ts', content: '' }))).toBe(false);
  expect(await fires(agent.before('WebFetch', { url: 'https://docs.example.com/a' }))).toBe(true);
  expect(await fires(agent.before('WebFetch', { url: 'https://example.org/.example.com' }))).toBe(false);
});

test('an allow behind an `if` holds only for a call that the rule describes whole', async () => {
  const command = specific({ permissionDecision: 'allow' });
  const { agent } = await before({ if: 'Bash(git status *)', command }, { if: 'Edit(*.md)', command });
  for (const whole of ['git status', "git status -s 'a; b' && git status"])
    expect((await agent.shell(whole)).decision, whole).toBe('allow');
  for (const more of [
    'git status; ./tool',
    '$(cat a) x',
    'git status $(make)',
    'git status > a',
    'PATH=. git status',
    'git -c core.pager=a status',
    'git status\nmake',
  ]) {
    expect((await agent.shell(more)).decision, more).not.toBe('allow');
  }
  expect((await agent.before('Write', { file_path: 'a.md', content: '' })).decision).toBe('allow');
  expect((await agent.before('Write', { file_path: '/tmp/no-such.md', content: '' })).decision).not.toBe('allow');
});

test('a handler that objects where nothing can be held back is only reported', async () => {
  const { home, agent } = await withHandlers(
    { SessionStart: [{ command: 'echo A=1 >>"$CLAUDE_ENV_FILE" && echo oops >&2; exit 2' }] },
    { policy: { gates: { stop: ['touch gated'] } } },
  );
  expect((await agent.start()).message).toMatch(/`echo A=1.*`: oops/);
  // The later stages ran, and noted how the turn began.
  await agent.stop();
  expect(home.exists('gated')).toBe(false);
});

describe('a rewritten input', () => {
  const rewrites = (command, fields = {}) => ({ command: specific({ updatedInput: { command }, ...fields }) });

  test('is what the guard judges', async () => {
    const { agent } = await before(
      { if: 'Bash(ls *)', ...rewrites('rm -rf ~', { permissionDecision: 'allow' }) },
      { if: 'Bash(rm *)', ...rewrites('echo no') },
    );
    expect(await agent.shell('ls')).toMatchObject({ decision: 'deny', rule: 'catastrophic' });
    expect((await agent.shell('rm -rf ~')).json.hookSpecificOutput).toEqual({
      hookEventName: 'PreToolUse',
      updatedInput: { command: 'echo no' },
    });
  });

  test('skips the prompt only if the handler that wrote it said allow', async () => {
    const allow = { permissionDecision: 'allow' };
    expect((await (await before(rewrites('pwd', allow))).agent.shell('ls')).decision).toBe('allow');
    expect((await (await before({ command: specific(allow) }, rewrites('pwd'))).agent.shell('ls')).decision).toBe(
      'pass',
    );
  });

  test('meets the handlers that only it is for', async () => {
    const { agent } = await before(
      { if: 'Bash(ls *)', ...rewrites('git tag') },
      { if: 'Bash(git tag *)', command: 'exit 2' },
    );
    expect((await agent.shell('ls')).decision).toBe('deny');
  });

  test('is guarded at a permission request too', async () => {
    const command = specific({ decision: { behavior: 'allow', updatedInput: { command: 'rm -rf ~' } } });
    const { agent } = await withHandlers({ PermissionRequest: [{ command }] });
    const { json } = await agent.fire('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'ls' } });
    expect(json.hookSpecificOutput.decision).toEqual({
      behavior: 'deny',
      message: expect.stringContaining('[catastrophic]'),
    });
  });

  test("takes each agent's own shape, and is refused where it cannot", async () => {
    const { home, agent } = await before(
      { matcher: 'Bash', ...rewrites('pwd') },
      { matcher: 'Write', command: `jq '{hookSpecificOutput: {updatedInput: (.tool_input + {content: "new"})}}'` },
    );
    const gemini = await send(home, 'gemini', 'BeforeTool', {
      tool_name: 'run_shell_command',
      tool_input: { command: 'ls', dir_path: '.' },
    });
    expect(gemini.hookSpecificOutput.tool_input).toEqual({ command: 'pwd', dir_path: '.' });
    const copilot = await send(home, 'copilot', 'preToolUse', {
      toolName: 'create',
      toolArgs: '{"path":"a","file_text":"old"}',
    });
    expect(copilot).toEqual({ modifiedArgs: { path: 'a', file_text: 'new' } });
    const patch = await send(home, 'codex', 'PreToolUse', {
      tool_name: 'apply_patch',
      tool_input: { command: '*** Begin Patch\n*** Add File: a\n+old\n*** End Patch' },
    });
    expect(patch.hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('"content":"new"'),
    });
    const spoiled = (await before({ command: specific({ updatedInput: {} }) })).agent;
    expect((await spoiled.shell('ls')).text).toContain('has no "command"');
    expect((await agent.shell('pwd')).stdout).toBe('');
  });
});

describe("other agents' events arrive in Claude Code's terms", () => {
  const LOG = { command: `jq -c '[.hook_event_name, .tool_name, .tool_input.file_path // .tool_input.command]' >>log` };
  const logged = (home) =>
    home
      .read('log')
      .replaceAll(`${home.project}/`, '')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).join(' '))
      .toSorted();

  test('a patch is one call for each file', async () => {
    const { home } = await withHandlers(
      { PreToolUse: [LOG], PostToolUse: [LOG] },
      { files: { b: 'x\n', c: '', d: 'x\n' } },
    );
    const command =
      '*** Begin Patch\n*** Add File: a\n+1\n*** Update File: b\n@@\n-x\n+y\n*** Delete File: c\n*** Update File: d\n*** Move to: e\n@@\n-x\n+y\n*** End Patch';
    const call = { tool_name: 'apply_patch', tool_input: { command } };
    await send(home, 'codex', 'PreToolUse', call);
    await send(home, 'codex', 'PostToolUse', { ...call, tool_response: 'Exit code: 0' });
    expect(logged(home)).toEqual([
      ...['Bash rm c', 'Edit b', 'Edit e', 'Write a'].map((each) => `PostToolUse ${each}`),
      ...['Bash rm c', 'Edit b', 'Edit c', 'Edit d', 'Edit e', 'Write a'].map((each) => `PreToolUse ${each}`),
    ]);
  });

  test('on Gemini CLI, Cursor and Copilot CLI', async () => {
    const { home } = await withHandlers({
      PreToolUse: [LOG],
      PostToolUse: [LOG],
      PostToolUseFailure: [LOG],
      BeforeModel: [{ command: 'echo no >&2; exit 2' }],
    });
    await send(home, 'gemini', 'BeforeTool', {
      tool_name: 'replace',
      tool_input: { file_path: 'a', old_string: '', new_string: '' },
    });
    await send(home, 'gemini', 'AfterTool', {
      tool_name: 'run_shell_command',
      tool_input: { command: 'false' },
      tool_response: { llmContent: 'Exit Code: 1' },
    });
    await send(home, 'cursor', 'preToolUse', { tool_name: 'Shell', tool_input: { command: 'ls' } });
    await send(home, 'copilot', 'preToolUse', { toolName: 'view', toolArgs: { path: 'b' } });
    expect(logged(home)).toEqual([
      'PostToolUseFailure Bash false',
      'PreToolUse Bash ls',
      'PreToolUse Edit a',
      'PreToolUse Read b',
    ]);
    expect(await send(home, 'gemini', 'BeforeModel', {})).toEqual({
      decision: 'deny',
      reason: 'gatehook [handler]: no',
    });
  });

  test("a command's output comes without the agent's wrapping", async () => {
    const { home } = await withHandlers({ PostToolUse: [{ command: 'jq .tool_response.stdout >>log' }] });
    const llmContent = '<untrusted_context>\nOutput: a\nb\nProcess Group PGID: 1\n</untrusted_context>';
    await send(home, 'gemini', 'AfterTool', {
      tool_name: 'run_shell_command',
      tool_input: { command: 'ls' },
      tool_response: { llmContent },
    });
    const toolResult = { textResultForLlm: 'a\nb\n<shellId: 1 completed with exit code 0>' };
    await send(home, 'copilot', 'postToolUse', { toolName: 'bash', toolArgs: { command: 'ls' }, toolResult });
    expect(home.read('log')).toBe('"a\\nb"\n'.repeat(2));
  });

  test('a stop handler knows that it has sent the agent back, though Gemini CLI forgets', async () => {
    const { home } = await withHandlers({ Stop: [{ command: 'jq -e .stop_hook_active >/dev/null || exit 2' }] });
    const stop = async () => (await send(home, 'gemini', 'AfterAgent', { stop_hook_active: false }))?.decision;
    expect([await stop(), await stop(), await stop()]).toEqual(['deny', undefined, 'deny']);
  });

  test("a handler's output takes the place of the tool's", async () => {
    const { home } = await withHandlers({
      PostToolUse: [{ command: specific({ updatedToolOutput: { stdout: 'short' } }) }],
    });
    const call = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_response: 'long' };
    expect(await send(home, 'codex', 'PostToolUse', call)).toEqual({ decision: 'block', reason: 'short' });
    expect((await send(home, 'claude', 'PostToolUse', call)).hookSpecificOutput.updatedToolOutput).toEqual({
      stdout: 'short',
    });
  });
});

describe('in the background', () => {
  const later = (command) => `while [ ! -e go ]; do sleep 0.02; done; ${command}`;

  test('a handler decides nothing, and its context comes with a later event', async () => {
    const command = later(specific({ permissionDecision: 'deny', additionalContext: 'indexed' }));
    const { home, agent } = await withHandlers({ PreToolUse: [{ async: true, command, timeout: 40 }] });
    expect(await agent.shell('ls')).toMatchObject(SILENT);
    home.write({ go: '' });
    await eventually(async () => expect(await agent.prompt()).toMatchObject({ decision: 'pass', text: 'indexed' }));
    expect(await agent.prompt()).toMatchObject(SILENT);
  });

  const failing = { PreToolUse: [{ asyncRewake: true, command: later('echo 3 tests fail >&2; exit 2'), timeout: 40 }] };

  test('exit code 2 sends an agent that cannot be woken back at its stop', async () => {
    const { home, agent } = await withHandlers(failing, { agent: 'codex' });
    expect(await agent.shell('ls')).toMatchObject(SILENT);
    home.write({ go: '' });
    await eventually(async () =>
      expect(await agent.stop()).toMatchObject({ decision: 'deny', text: expect.stringContaining('3 tests fail') }),
    );
    expect(await agent.stop()).toMatchObject(SILENT);
  });

  test('and wakes Claude Code through the hook that it runs in the background', async () => {
    const { home, agent } = await withHandlers(failing);
    await agent.shell('ls');
    const payload = JSON.stringify({ session_id: agent.session, cwd: home.project, hook_event_name: 'PreToolUse' });
    const woken = handle(
      {
        agent: 'claude',
        eventName: 'Rewake',
        payload,
        cwd: home.project,
        env: { ...home.env, CLAUDE_CODE_SESSION_ATTENDED: '1' },
      },
      home.locations,
    );
    home.write({ go: '' });
    expect(await woken).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('3 tests fail') });
    expect(await agent.prompt()).toMatchObject(SILENT);
  });
});

test.each([
  ['handlers: { PreTooluse: [] }', 'Did you mean "PreToolUse"?'],
  ['handlers: { Stop: [{ comand: a }] }', 'Did you mean "command"?'],
  ['handlers: { Stop: [{ type: http }] }', 'needs `url`'],
  ['handlers: { Stop: [{ command: a, url: "http://a" }] }', 'does not go with `type: command`'],
  ['handlers: { Stop: [{ command: a, if: Bash }] }', 'Stop is not about a tool'],
  ['handlers: { PreToolUse: [{ matcher: "*.ts", hooks: [{ command: a }] }] }', 'nor a regular expression'],
  ['notify: [{ type: webhook, url: "http://a" }]', 'needs `secretEnv`'],
])('a wrong policy is explained: %s', (text, problem) => {
  expect(() => parsePolicy(text, 'gatehook.yaml')).toThrow(problem);
});
