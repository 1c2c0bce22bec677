import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, testHome } from '../support/home.ts';
import { ALL, LOCAL_FILES, snapshot } from './support.ts';

const THEIRS = {
  [LOCAL_FILES.claude]: '\uFEFF{\r\n\t"hooks": {"Stop": [], "PreToolUse": [{"hooks": [{"command": "./a.sh"}]}]}\r\n}',
  [LOCAL_FILES.codex]: '{}\n',
  [LOCAL_FILES.gemini]: '// top\n{\n    "theme": "dark", /* why */\n    "hooks": {} // none yet\n}\n',
  [LOCAL_FILES.cursor]: '{"version":1,"hooks":{"stop":[{"command":"gatehook log"}]}}',
  '.github/workflows/ci.yml': '',
};

test.each([
  ['no settings', {}, []],
  ["other people's settings", THEIRS, []],
  ['shared settings', THEIRS, ['--shared']],
])('gives back the project byte for byte, with %s', (_, files, flags) => {
  const home = testHome();
  home.write(files);
  const before = snapshot(home.project);
  home.gatehook('init', '--agent', ALL, '--yes', ...flags);
  expect(snapshot(home.project)).not.toEqual(before);
  expect(home.gatehook('uninstall', '--yes')).toMatchObject({ status: 0, stderr: '' });
  expect(snapshot(home.project)).toEqual(before);
  expect(home.gatehook('uninstall')).toMatchObject({ status: 0, stdout: 'gatehook has no hooks here.\n' });
});

test('a dry run names each change once, and no agent that was never set up', () => {
  const home = testHome();
  home.gatehook('init', '--agent', 'claude,codex,gemini', '-y');
  home.gatehook('init', '--agent', 'claude', '--global', '-y');
  const before = snapshot(home.project);
  const { status, stdout } = home.gatehook('uninstall', '--dry-run', '-y');
  expect([status, snapshot(home.project)]).toEqual([0, before]);
  const lines = stdout.split('\n');
  expect(lines).toEqual([...new Set(lines)]);
  expect(lines.filter((line) => line.includes('.agents/skills'))).toHaveLength(1);
  expect(stdout).not.toMatch(/Cursor|Copilot/);
});

test('keeps what was added since, even inside our group, and keeps it out of git', () => {
  const home = testHome();
  home.gatehook('init', '--agent', 'claude', '--yes');
  const settings = JSON.parse(home.read(LOCAL_FILES.claude));
  const theirs = { type: 'command', command: './mine.sh' };
  settings.hooks.Stop[0].hooks.push(theirs);
  home.write({ [LOCAL_FILES.claude]: JSON.stringify({ ...settings, model: 'x' }) });
  home.gatehook('uninstall', '--yes');
  expect(JSON.parse(home.read(LOCAL_FILES.claude))).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] }, model: 'x' });
  expect(home.git('status', '--porcelain')).toBe('');
});

test("can be narrowed to an agent, the project or the user's own files, and asks first", () => {
  const home = testHome();
  for (const flags of [[], ['--global']]) home.gatehook('init', '--agent', 'claude,codex', '--yes', ...flags);
  const files = [LOCAL_FILES.claude, LOCAL_FILES.codex, '../../.claude/settings.json', '../../.codex/hooks.json'];
  const leftAfter = (...flags) => {
    home.gatehook('uninstall', ...flags);
    return files.map(home.exists);
  };
  expect(leftAfter()).toEqual([true, true, true, true]);
  expect(leftAfter('--yes', '--agent', 'claude', '--project')).toEqual([false, true, true, true]);
  expect(leftAfter('--yes', '--agent', 'codex', '--global')).toEqual([false, true, true, false]);
  expect(leftAfter('--yes')).toEqual([false, false, false, false]);
});

test('leaves a broken file alone and says so', () => {
  const home = testHome();
  home.gatehook('init', '--agent', 'claude,codex', '--yes');
  const broken = home.read(LOCAL_FILES.claude).slice(0, -5);
  home.write({ [LOCAL_FILES.claude]: broken });
  expect(home.gatehook('uninstall', '--yes')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('untouched'),
  });
  expect([home.read(LOCAL_FILES.claude), home.exists(LOCAL_FILES.codex)]).toEqual([broken, false]);
});

test("does not bring another worktree's hooks into git", () => {
  const home = testHome();
  const cwd = join(home.home, 'tree');
  home.git('worktree', 'add', '-q', cwd);
  home.gatehook('init', '--agent', 'gemini', '--yes');
  home.run(process.execPath, [BIN, 'init', '--agent', 'gemini', '--yes'], { cwd });
  home.gatehook('uninstall', '--yes');
  expect(home.exists(join(cwd, LOCAL_FILES.gemini))).toBe(true);
  expect(home.git('-C', cwd, 'status', '--porcelain')).toBe('');
});
