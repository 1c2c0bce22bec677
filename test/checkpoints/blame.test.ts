import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { githubToken } from '../secrets/tokens.ts';
import { setPolicy, SILENT } from '../support/hook.ts';
import { workingProject } from './support.ts';

const listed = (app) => JSON.parse(app.undo('--list', '--format', 'json'));

describe('a call that is not seen to end', () => {
  test.each([
    ['rm -rf notes', true],
    ['frobnicate', true],
    ['frobnicate', false],
  ])("is not blamed for the person's edits: %s, with a later prompt: %s", async (command, isPrompted) => {
    const app = workingProject();
    await app.opaque(() => app.write({ 'README.md': 'by the agent' }));
    await app.agent.shell(command);
    const mine = { 'mine.txt': 'new', 'src/index.ts': 'edited', 'notes/ideas.md': 'edited too' };
    app.write(mine);
    if (command.startsWith('rm')) app.remove('data/app.db');
    if (isPrompted) await app.agent.prompt();
    const [{ id, ...row }] = listed(app);
    expect(row).toMatchObject({ ended: false, changed: [] });
    expect(app.undo('--yes')).toContain(`gatehook undo ${id} --all`);
    expect(app.gatehook('undo', id, '--yes').status).toBe(1);
    expect(['README.md', ...Object.keys(mine)].map(app.read)).toEqual(['# app\n', ...Object.values(mine)]);
  });

  test('gives back what vanished, and the rest with --all', async () => {
    const app = workingProject();
    const before = app.tree();
    await app.agent.shell('frobnicate');
    app.remove('notes');
    app.write({ 'README.md': 'by either' });
    await app.agent.stop();
    const [{ id }] = listed(app);
    app.undo('--yes');
    expect([app.exists('notes/ideas.md'), app.read('README.md')]).toEqual([true, 'by either']);
    app.undo(id, '--all', '--yes');
    expect(app.tree()).toEqual(before);
  });
});

test('of calls that overlap, the last to end is undone, without the edits that ran beside it', async () => {
  const app = workingProject();
  const slow = { tool_name: 'Bash', tool_input: { command: 'frobnicate' }, tool_use_id: 'slow' };
  await app.agent.fire('PreToolUse', slow);
  await app.agent.write('new/kept.txt', 'by the edit');
  await app.agent.write('README.md', 'by the edit');
  app.remove('notes', 'README.md');
  await app.agent.fire('PostToolUse', { ...slow, tool_response: {} });
  expect(listed(app)[0]).toMatchObject({ call: 'frobnicate', changed: ['README.md', 'notes/ideas.md'] });
  expect(app.undo('--yes')).not.toContain('skip');
  expect(['new/kept.txt', 'README.md'].map(app.read)).toEqual(['by the edit', 'by the edit']);
  expect(app.exists('notes/ideas.md')).toBe(true);
});

describe('refs', () => {
  test('that an unknown program drops are missed at once, and come back', async () => {
    const app = workingProject();
    app.git('stash', 'push', '-qm', 'half done');
    app.git('branch', 'feature/a', app.git('commit-tree', '-m', 'Only here', 'HEAD^{tree}').trim());
    const refs = app.git('for-each-ref');
    await app.opaque(() => app.write({ 'README.md': 'good work' }));
    const { message } = await app.opaque(() => [app.git('branch', '-D', 'feature/a'), app.git('stash', 'clear')]);
    expect(message).toMatch(/the branch feature\/a, the stash ".*half done"/);
    app.undo('--yes');
    expect([app.git('for-each-ref'), app.read('README.md')]).toEqual([refs, 'good work']);
  });

  test('are no loss when merged, applied, amended or moved on', async () => {
    const app = workingProject();
    app.git('branch', 'merged');
    app.git('stash', '-q');
    expect(await app.opaque(() => [app.git('branch', '-d', 'merged'), app.git('stash', 'pop')])).toMatchObject(SILENT);
    expect(await app.opaque(() => app.git('commit', '--amend', '-am', 'Again'))).toMatchObject(SILENT);
    await app.opaque(() => app.commit());
    expect(listed(app)[0].changed).toEqual([]);
  });
});

describe('a repository that a call made', () => {
  const clone = (app) => app.opaque(() => app.git('clone', '-q', '.', 'third/o'));

  test('goes, comes back, and goes again', async () => {
    const app = workingProject();
    const before = app.tree();
    await clone(app);
    const after = app.tree();
    for (const expected of [before, after, before]) {
      app.undo('--yes');
      expect(app.tree()).toEqual(expected);
    }
  });

  test('stays whole once the person has committed to it', async () => {
    const app = workingProject();
    await clone(app);
    app.git('-C', 'third/o', 'commit', '--allow-empty', '-m', 'Mine');
    const before = app.tree();
    expect(app.gatehook('undo', '--yes')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('third/o (its repository has changed since)'),
    });
    expect(app.tree()).toEqual(before);
  });
});

test('a new folder that holds other files is skipped, not failed on', async () => {
  const app = workingProject();
  await app.opaque(() => app.write({ 'web/a.js': 'a', 'web/node_modules/b.js': 'b' }));
  expect(app.undo('--yes')).toMatch(/remove +web\/a\.js\n +skip +web \(it holds other files\)/);
});

test("something too large to record is missed at once, unless it was moved or the agent's own", async () => {
  const app = workingProject();
  await setPolicy(app, { checkpoints: { maxFileBytes: 1000 } });
  app.write({ 'video.mov': 'x'.repeat(2000), 'other.mov': 'y'.repeat(2000) });
  await app.opaque(() => app.write({ 'download.iso': 'z'.repeat(2000) }));
  expect(await app.opaque(() => app.remove('download.iso'))).toMatchObject(SILENT);
  expect(await app.opaque(() => fs.renameSync(app.path('other.mov'), app.path('b.mov')))).toMatchObject(SILENT);
  expect((await app.opaque(() => app.remove('video.mov'))).message).toMatch(/cannot bring it back: video\.mov\.$/);
  expect(listed(app)[0]).toMatchObject({ changed: ['video.mov'], lostWork: true });
  expect(app.gatehook('undo', '--yes')).toMatchObject({ status: 1, stdout: expect.stringContaining('video.mov') });
});

test.each([
  ['tmp', 'build'],
  ['tmp/db/dev.sqlite3', 'build/.env'],
])('databases and env files among ignored output come back: %s', async (...removed) => {
  const app = workingProject();
  app.write({ '.gitignore': 'tmp/\nbuild/\n', 'tmp/db/dev.sqlite3': 'rows', 'build/.env': 'A=1', 'build/a.js': '' });
  expect((await app.opaque(() => app.remove(...removed))).message).toContain('build/.env, tmp/db/dev.sqlite3');
  app.undo('--yes');
  expect(['tmp/db/dev.sqlite3', 'build/.env'].map(app.read)).toEqual(['rows', 'A=1']);
  expect(app.exists('build/a.js')).toBe(!removed.includes('build'));
});

test('an approved delete does not stop the agent', async () => {
  const app = workingProject();
  const approved = await app.shell('rm -r notes');
  expect(approved.text).toMatch(/gatehook undo \w+`\nThe call named it and was allowed, so carry on\.$/);
  expect((await app.opaque(() => app.remove('src'))).text).toContain('stop and tell them');
});

test('a name is shown on one line, and without the secret in it', async () => {
  const app = workingProject();
  await app.opaque(() => app.write({ 'a\n  remove   b': '', [`x-${githubToken()}`]: '' }));
  const [list, json, preview] = [app.undo('--list'), app.undo('--format', 'json'), app.undo('--yes')];
  for (const shown of [list, preview]) expect(shown).toContain(String.raw`a\n  remove   b`);
  for (const shown of [list, json, preview]) expect(shown).toMatch(/x-\[redacted GitHub/);
});
