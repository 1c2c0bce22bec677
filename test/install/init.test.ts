import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOOK_TIMEOUT_SECONDS } from '../../src/core/limits.ts';
import { toolCall } from '../agents/support.ts';
import { BIN, testHome, writeFiles } from '../support/home.ts';
import { ALL, fire, handlersIn, initAtTerminal, LOCAL_FILES, snapshot } from './support.ts';

const OK = { status: 0, stderr: '' };
const THEIRS = { matcher: 'Bash', hooks: [{ type: 'command', command: 'gatehook check x && ./mine.sh' }] };
const init = (home, agents, ...flags) => home.gatehook('init', '--agent', agents, '--yes', ...flags);

test('sets up every agent, out of git, failing closed, and says what is left to do', () => {
  const home = testHome();
  const run = init(home, ALL);
  expect(run).toMatchObject(OK);
  expect(run.stdout.match(/passed a harmless probe and stopped a forbidden one/g)).toHaveLength(5);
  expect(run.stdout).toMatch(/Left for you to do:.*Codex.*\/hooks.*Gemini CLI here and trust/s);
  expect(run.stdout.match(/cannot cover other worktrees/g)).toHaveLength(4);
  expect(home.git('status', '--porcelain')).toBe('');

  const timeout = HOOK_TIMEOUT_SECONDS;
  const before = (agent, event) => handlersIn(home, LOCAL_FILES[agent], event);
  expect(before('claude', 'PreToolUse')).toMatchObject([{ timeout, onFailure: 'block' }]);
  expect(before('codex', 'PreToolUse')).toMatchObject([{ timeout, onFailure: 'block' }]);
  expect(before('gemini', 'BeforeTool')).toMatchObject([{ timeout: timeout * 1000 }]);
  expect(before('cursor', 'preToolUse')).toMatchObject([{ timeout, failClosed: true }]);
  expect(before('copilot', 'preToolUse')).toMatchObject([{ timeoutSec: timeout }]);
  expect(before('claude', 'Stop')[0]).not.toHaveProperty('onFailure');

  const first = snapshot(home.project);
  expect(home.gatehook('init', '--agent', ALL)).toMatchObject(OK);
  expect(snapshot(home.project)).toEqual(first);
});

test('finds the agents that are present, by folder or by program', () => {
  const home = testHome();
  const env = { ...home.env, PATH: `${home.home}/bin:${home.env.PATH}` };
  const dryRun = () => home.run(process.execPath, [BIN, 'init', '--dry-run'], { env });
  writeFiles(home.home, { '.gemini/settings.json': '{}', 'bin/codex': '' });
  expect(dryRun().stdout).toMatch(/^Codex: add hooks.*^Gemini CLI: add hooks/ms);
});

test('changes nothing on a dry run, without consent, or on bad usage', async () => {
  const home = testHome();
  const before = snapshot(home.home);
  expect(init(home, ALL, '--dry-run')).toMatchObject({ ...OK, stdout: expect.stringContaining('.codex/hooks.json') });
  expect(home.gatehook('init', '--agent', 'claude')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--yes'),
  });
  expect(await initAtTerminal(home, /never/)).toEqual(['Go ahead?']);
  expect(init(home, 'claude,vim')).toMatchObject({ status: 2, stderr: expect.stringContaining('Choose from') });
  expect(init(home, 'claude', '--global', '--shared').status).toBe(2);
  expect(snapshot(home.home)).toEqual(before);
});

test('works from a subfolder, outside git, and under a path that needs quoting', () => {
  const home = testHome({ 'gatehook.yaml': '', 'src/a': '' }, { git: false, name: "it's $my äpp" });
  const env = { ...home.env, XDG_DATA_HOME: join(home.project, 'da ta') };
  const args = [BIN, 'init', '--agent', 'claude', '--yes'];
  expect(home.run(process.execPath, args, { env, cwd: join(home.project, 'src') })).toMatchObject(OK);
  expect(home.run(process.execPath, args, { env }).stdout).toContain('hooks are already in');
});

describe("other people's settings", () => {
  test('keep their place, since Codex trusts by position, and ours are mended in theirs', () => {
    const home = testHome();
    const file = LOCAL_FILES.codex;
    home.write({ [file]: JSON.stringify({ hooks: { PreToolUse: [THEIRS] } }) });
    init(home, 'codex');
    const settings = JSON.parse(home.read(file));
    const [, ours] = structuredClone(settings.hooks.PreToolUse);
    settings.hooks.PreToolUse[1].hooks[0].timeout = 1;
    settings.hooks.PreToolUse.push(THEIRS, { ...THEIRS, hooks: [...ours.hooks, ...THEIRS.hooks] });
    home.write({ [file]: JSON.stringify(settings) });
    expect(init(home, 'codex')).toMatchObject(OK);
    expect(JSON.parse(home.read(file)).hooks.PreToolUse).toEqual([THEIRS, ours, THEIRS, THEIRS]);
  });

  test.each([
    ['{\n  "model": \n}', 'is not valid JSON (line 3'],
    ['[]', 'does not hold a JSON object'],
    ['{"hooks": []}', 'is not an object'],
    ['{"hooks": {"Stop": {}}}', 'is not a list'],
    [Buffer.from('\uFEFF{}', 'utf16le'), 'is not UTF-8'],
  ])('stay untouched when they cannot be understood, and the other agents go ahead: %#', (content, cause) => {
    const home = testHome();
    home.write({ [LOCAL_FILES.claude]: content });
    expect(init(home, 'claude,codex')).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(fs.readFileSync(join(home.project, LOCAL_FILES.claude))).toEqual(Buffer.from(content));
    expect(home.exists(LOCAL_FILES.codex)).toBe(true);
  });

  test('keep a comment or a byte order mark, and the person hears when the agent cannot read it', () => {
    const home = testHome();
    home.write({
      [LOCAL_FILES.claude]: '// mine\n{}',
      [LOCAL_FILES.codex]: '\uFEFF{}',
      [LOCAL_FILES.gemini]: '{/**/}',
    });
    const { stdout } = init(home, 'claude,codex,gemini');
    expect(home.read(LOCAL_FILES.claude)).toMatch(/^\/\/ mine\n/);
    expect(stdout).toMatch(/Take the comments out of .*Claude Code/);
    expect(stdout).toMatch(/without a byte order mark: Codex/);
    expect(stdout).not.toMatch(/comments.*Gemini/);
  });

  test('keep their mode, and a link into a dotfiles folder stays one', () => {
    const home = testHome();
    const [link, target] = [join(home.home, '.claude/settings.json'), join(home.home, 'dotfiles/claude.json')];
    writeFiles(home.home, { [target]: '{}', '.claude/other': '' });
    fs.chmodSync(target, 0o600);
    fs.symlinkSync(target, link);
    expect(init(home, 'claude', '--global')).toMatchObject(OK);
    expect(fs.readlinkSync(link)).toBe(target);
    expect(fs.statSync(target).mode & 0o777).toBe(0o600);
    expect(handlersIn(home, target, 'Stop')).toHaveLength(1);
  });

  test('are not created through a dangling link', () => {
    const home = testHome({ '.claude/other': '' });
    fs.symlinkSync(join(home.home, '.profile'), join(home.project, LOCAL_FILES.claude));
    expect(init(home, 'claude')).toMatchObject({ status: 1, stderr: expect.stringContaining('does not exist') });
    expect(home.exists(join(home.home, '.profile'))).toBe(false);
  });
});

describe('scopes', () => {
  test("--global writes to each agent's own folder and not to the project", () => {
    const home = testHome();
    const before = snapshot(home.project);
    const env = { ...home.env, CODEX_HOME: join(home.home, 'cx'), CLAUDE_CONFIG_DIR: join(home.home, 'cl') };
    expect(home.run(process.execPath, [BIN, 'init', '--agent', ALL, '--global', '--yes'], { env })).toMatchObject(OK);
    const files = ['cl/settings.json', 'cx/hooks.json', '.gemini/settings.json', '.cursor/hooks.json'];
    for (const file of [...files, '.copilot/hooks/gatehook.json'])
      expect(home.read(join(home.home, file))).toContain(' user ');
    expect(snapshot(home.project)).toEqual(before);
  });

  test('--shared takes over from local hooks, holds no path of this machine, and a later init keeps it', () => {
    const home = testHome();
    init(home, ALL);
    expect(init(home, ALL, '--shared')).toMatchObject(OK);
    expect(home.git('ls-files', '--others', '--exclude-standard').trim().split('\n')).toEqual([
      '.agents/skills/gatehook/SKILL.md',
      '.claude/settings.json',
      '.claude/skills/gatehook/SKILL.md',
      '.codex/config.toml',
      '.codex/hooks.json',
      '.cursor/hooks.json',
      '.cursor/mcp.json',
      '.gemini/settings.json',
      '.github/hooks/gatehook.json',
      '.github/mcp.json',
      '.mcp.json',
    ]);
    const shared = snapshot(home.project);
    expect(JSON.stringify(shared)).not.toContain(home.home);
    expect(init(home, ALL)).toMatchObject(OK);
    expect(snapshot(home.project)).toEqual(shared);
  });

  test('shared hooks warn and pass on a machine that never had gatehook', () => {
    const home = testHome();
    init(home, 'claude,cursor', '--shared');
    const env = { ...home.env, HOME: join(home.base, 'stranger') };
    const reply = (file, event) =>
      fire(home, handlersIn(home, file, event)[0], toolCall('claude', 'Bash', {}), { env });
    const warned = { status: 0, stderr: expect.stringContaining('gatehook init') };
    expect(reply('.claude/settings.json', 'PreToolUse')).toMatchObject({ ...warned, stdout: '' });
    expect(JSON.parse(reply('.claude/settings.json', 'SessionStart').stdout).systemMessage).toContain('gatehook init');
    expect(reply('.cursor/hooks.json', 'preToolUse')).toMatchObject({ ...warned, stdout: '{"permission":"allow"}\n' });
  });

  test('a tracked file gets the form that is safe to commit', () => {
    const home = testHome({ [LOCAL_FILES.gemini]: '{}\n' });
    expect(init(home, 'gemini').stdout).toContain('git tracks .gemini/settings.json');
    expect(home.read(LOCAL_FILES.gemini)).not.toContain(home.home);
  });

  test('in a worktree, each file goes where its agent looks', () => {
    const home = testHome();
    const cwd = join(home.home, 'tree');
    home.git('worktree', 'add', '-q', cwd);
    expect(home.run(process.execPath, [BIN, 'init', '--agent', 'claude,codex,gemini', '--yes'], { cwd })).toMatchObject(
      OK,
    );
    const expected = [LOCAL_FILES.claude, LOCAL_FILES.codex, join(cwd, '.codex'), join(cwd, LOCAL_FILES.gemini)];
    expect(expected.filter((path) => !home.exists(path))).toEqual([]);
    expect(home.git('status', '--porcelain') + home.git('-C', cwd, 'status', '--porcelain')).toBe('');
  });
});
