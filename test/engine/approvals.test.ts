import { expect, onTestFinished, test, vi } from 'vitest';
import { testHome } from '../support/home.ts';
import { playAgent, SILENT } from '../support/hook.ts';

function setUp() {
  const home = testHome({
    'gatehook.yaml':
      'commands: [{ match: tool, decision: ask }, { match: never, decision: deny }]\nprotect: { paths: [db/**] }',
  });
  const waiting = () => JSON.parse(home.gatehook('approve', '--format', 'json').stdout);
  return { home, waiting, codex: playAgent(home, { agent: 'codex' }) };
}

test('where an ask would not hold, it is a deny that a person lifts for one exact call', async () => {
  const { home, waiting, codex } = setUp();
  const refusal = await codex.shell('tool a');
  expect(refusal).toMatchObject({ decision: 'deny', text: expect.stringContaining('gatehook approve') });
  const [request] = waiting();
  expect(request).toMatchObject({ call: 'tool a', rule: 'policy-command' });
  expect(refusal.stdout).not.toContain(request.id.slice(0, 6));

  expect(home.gatehook('approve').stdout).toContain('tool a');
  expect((await codex.shell('tool a')).decision).toBe('deny');
  expect(home.gatehook('approve', request.id.slice(0, 8)).status).toBe(0);
  expect((await codex.shell('tool b')).decision).toBe('deny');
  expect((await codex.shell('tool a', { cwd: `${home.project}/.git` })).decision).toBe('deny');
  const replies = await Promise.all([1, 2, 3].map(() => codex.shell('tool a')));
  expect(replies.map(({ decision }) => decision).sort((a, b) => a.localeCompare(b))).toEqual(['deny', 'deny', 'pass']);
});

test('an approval expires', async () => {
  const { home, codex } = setUp();
  await codex.shell('tool');
  home.gatehook('approve', '--yes', '--minutes', '2');
  vi.setSystemTime(Date.now() + 3 * 60_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await codex.shell('tool')).decision).toBe('deny');
});

test('a deny cannot be approved, and --yes never picks among several calls', async () => {
  const { home, waiting, codex } = setUp();
  await codex.shell('tool && never');
  expect(waiting()).toEqual([]);
  await codex.shell('tool a');
  await codex.shell('tool b');
  expect(home.gatehook('approve', '--yes').status).toBe(1);
  expect(waiting()).toHaveLength(2);
});

test('a call cannot redraw the list that the person reads', async () => {
  const { home, codex } = setUp();
  await codex.shell('tool "\u001b[2K\rls"');
  expect(home.gatehook('approve').stdout).toContain(String.raw`tool "\u{1b}[2K\u{d}ls"`);
});

test('a Codex patch that fires twice is one call', async () => {
  const { home, codex } = setUp();
  home.write({ 'db/1.sql': 'a\n' });
  const patch = '*** Begin Patch\n*** Update File: db/1.sql\n@@\n-a\n+b\n*** End Patch\n';
  const asShell = (tool_use_id) => codex.shell(`apply_patch <<'EOF'\n${patch}EOF`, { tool_use_id });
  const asPatch = (tool_use_id) => codex.before('apply_patch', { command: patch }, { tool_use_id });
  expect((await asShell('first')).decision).toBe('deny');
  home.gatehook('approve', '--yes');
  expect(await asShell('second')).toMatchObject(SILENT);
  expect(await asPatch('second')).toMatchObject(SILENT);
  expect((await asPatch('third')).decision).toBe('deny');
});
