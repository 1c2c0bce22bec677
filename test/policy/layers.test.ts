import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadPolicy } from '../../src/engine/load-policy.ts';
import { ruleSetting } from '../../src/policy/sections/rules.ts';
import { findProject } from '../../src/workspace/project.ts';
import { BIN, testHome, writeFiles } from '../support/home.ts';
import { playAgent, setPolicy, SILENT } from '../support/hook.ts';

const load = (home, folder = home.project) => loadPolicy(findProject(folder), home.locations);
const FORBID_TOOL = 'commands: [{ match: tool run, decision: deny }]\n';
const commitGate = { id: 'commit-gate', decision: 'deny' } as const;

test('a cloned policy tightens at once, and the rest waits for trust', async () => {
  const home = testHome({
    'gatehook.yaml': `${FORBID_TOOL}rules: { commit-gate: ask }
protect: { paths: [db/**], maxWriteBytes: 900000000 }
gates: { commit: [touch ran], stop: [touch ran] }
afterEdit: [{ files: "**", run: touch ran }]
audit: { include: [prompts] }`,
  });
  const { policy, waiting } = await load(home);
  expect(waiting).toEqual(['protect', 'rules', 'afterEdit', 'gates', 'audit']);
  expect(policy.protect).toEqual({ paths: ['db/**'], maxWriteBytes: 5_000_000 });
  expect(ruleSetting(policy, commitGate)).toBe('deny');

  const agent = playAgent(home);
  expect((await agent.start()).message).toContain('gatehook trust');
  expect((await agent.shell('tool run')).decision).toBe('deny');
  expect(await agent.write('a.txt', 'a')).toMatchObject(SILENT);
  expect(await agent.shell('git commit -m a')).toMatchObject(SILENT);
  expect(await agent.stop()).toMatchObject(SILENT);
  expect(home.exists('ran')).toBe(false);

  expect(home.gatehook('trust')).toMatchObject({ status: 1, stderr: expect.stringContaining('--yes') });
  expect(home.gatehook('trust', '--yes').stdout).toContain('touch ran');
  expect((await load(home)).waiting).toEqual([]);
  expect(ruleSetting((await load(home)).policy, commitGate)).toBe('ask');
  home.gatehook('trust', '--revoke');
  expect((await load(home)).waiting).toEqual(waiting);
});

test('a policy that only tightens needs no trust', async () => {
  const home = testHome({ 'gatehook.yaml': `${FORBID_TOOL}rules: { stop-gate: deny }\nprotect: { maxWriteBytes: 9 }` });
  expect(await load(home)).toMatchObject({ waiting: [], problems: [], policy: { protect: { maxWriteBytes: 9 } } });
});

test('trust is pinned to each section, and to the repository with all its worktrees', async () => {
  const home = testHome();
  await setPolicy(home, 'gates: { stop: [make] }\n');
  home.git('worktree', 'add', '-q', '../tree');
  expect((await load(home, join(home.project, '../tree'))).policy.gates.stop).toHaveLength(1);

  home.write({ 'gatehook.yaml': '\ufeff# a comment\r\ngates:\r\n  stop: [make]\r\nprotect: { paths: [db] }' });
  expect((await load(home)).waiting).toEqual([]);
  cpSync(home.project, `${home.project}-clone`, { recursive: true });
  expect((await load(home, `${home.project}-clone`)).waiting).toEqual(['gates']);
  home.write({ 'gatehook.yaml': 'gates: { stop: [make evil] }' });
  expect(await load(home)).toMatchObject({ waiting: ['gates'], policy: { gates: { stop: [] } } });
});

test('a new gate waits, and leaves the trusted ones in force', async () => {
  const home = testHome();
  await setPolicy(home, 'gates: { commit: [a], stop: [b] }\nafterEdit: [{ files: x, run: c }]');
  home.write({
    'gatehook.yaml': 'gates: { commit: [a, b], stop: [d, b] }\nafterEdit: [{ files: x, run: c }, { files: y, run: c }]',
  });
  expect(await load(home)).toMatchObject({
    waiting: ['afterEdit', 'gates'],
    policy: { gates: { commit: [{ run: 'a' }], stop: [{ run: 'b' }] }, afterEdit: [{ files: ['x'] }] },
  });
});

test('a policy under the other spelling of its name is pointed out', async () => {
  const { problems } = await load(testHome({ 'gatehook.yml': FORBID_TOOL }));
  expect(problems).toEqual([expect.stringContaining('gatehook.yml is not read. Name it gatehook.yaml.')]);
});

test('a policy below the root is pointed out once, to whoever works under it', async () => {
  const home = testHome({ 'packages/web/gatehook.yaml': FORBID_TOOL, 'packages/web/src/a.ts': '' });
  const cwd = join(home.project, 'packages/web/src');
  const notice = `${home.project}/packages/web/gatehook.yaml is not read. Move its settings to ${home.project}/gatehook.yaml`;
  const agent = playAgent(home);
  expect(await agent.shell('ls')).toMatchObject(SILENT);
  expect((await agent.shell('ls', { cwd })).message).toContain(notice);
  expect(await agent.shell('ls', { cwd })).toMatchObject(SILENT);
  expect(home.run(process.execPath, [BIN, 'doctor'], { cwd }).stdout).toContain(notice);
});

test("the user's file is trusted, and lies under the project's", async () => {
  const home = testHome();
  writeFiles(home.locations.config, { 'gatehook.yaml': 'rules: { commit-gate: off }\nprotect: { paths: [a] }' });
  expect(ruleSetting((await load(home)).policy, commitGate)).toBe('off');
  home.write({ 'gatehook.yaml': 'rules: { commit-gate: ask }\nprotect: { paths: [b] }' });
  const { policy, waiting } = await load(home);
  expect([ruleSetting(policy, commitGate), policy.protect.paths, waiting]).toEqual(['ask', ['a', 'b'], []]);
});

test('a broken file leaves the last good policy in force, and the person is told once', async () => {
  const home = testHome({ 'gatehook.yaml': FORBID_TOOL });
  const agent = playAgent(home);
  await agent.start();
  home.write({ 'gatehook.yaml': 'commands: [' });
  expect(await agent.shell('ls')).toMatchObject({
    decision: 'pass',
    message: expect.stringContaining('gatehook.yaml:1'),
  });
  expect(await agent.shell('ls')).toMatchObject(SILENT);
  expect((await agent.shell('tool run')).decision).toBe('deny');
});

test.each([
  ['rules: { comit-gate: ask }', ':1: rules.comit-gate: unknown rule. Did you mean "commit-gate"?'],
  ['rules: { internal-error: off }', 'cannot be changed'],
  [
    'commands:\n  - match: pnpm add\n    decision: ask\n    examples:\n      match:\n        - cd web && pnpm add zod\n        - pnpm i zod',
    ':7: commands.0.examples.match.1: "pnpm add" does not match the example "pnpm i zod"',
  ],
  ['commands: [{ match: pnpm, decision: ask, examples: { pass: [pnpm install] } }]', '"pnpm" matches the example'],
])('%j is refused on load', async (text, problem) => {
  expect((await load(testHome({ 'gatehook.yaml': text }))).problems).toEqual([expect.stringContaining(problem)]);
});

test('an agent stays under its policy in a nested repository and in a plain folder', async () => {
  const home = testHome({ 'gatehook.yaml': FORBID_TOOL });
  home.git('init', '-q', 'vendor/lib');
  const agent = playAgent(home);
  await agent.start();
  for (const cwd of [join(home.project, 'vendor/lib'), home.home]) {
    expect((await agent.shell('tool run', { cwd })).decision).toBe('deny');
  }
});
