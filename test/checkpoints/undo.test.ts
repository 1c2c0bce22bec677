import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BIN, writeFiles } from '../support/home.ts';
import { playAgent, setPolicy, SILENT } from '../support/hook.ts';
import { describeTree, workingProject } from './support.ts';

describe('undo', () => {
  test('brings back tracked, untracked and ignored files, and can itself be undone', async () => {
    const app = workingProject();
    fs.chmodSync(app.path('.env'), 0o600);
    fs.symlinkSync('../README.md', app.path('notes/link'));
    const before = app.tree();
    await app.opaque(() => {
      app.remove('src', 'notes', '.env', 'data', 'run.sh');
      app.write({ 'junk/new.txt': 'x', 'README.md': 'spoiled' });
    });
    const after = app.tree();

    const asked = app.gatehook('undo');
    expect(asked.stdout).toMatch(/restore +notes\/ideas\.md\n[^]*revert +README\.md\n[^]*remove +junk\/new\.txt/);
    expect(asked.stderr).toContain('--yes');
    expect(app.tree()).toEqual(after);

    const [, redo] = /gatehook undo (\w+)\n$/.exec(app.undo('--yes'));
    expect(app.tree()).toEqual(before);
    app.undo(redo, '--yes');
    expect(app.tree()).toEqual(after);
  });

  test('passes over calls that changed nothing, and skips what changed again', async () => {
    const app = workingProject();
    await app.opaque(() => app.write({ 'README.md': 'by the call', 'notes/ideas.md': 'by the call' }));
    app.write({ 'README.md': 'by the person', 'later.txt': 'by the person' });
    await app.opaque();
    expect(app.undo('--yes')).toMatch(/skip +README\.md \(it has changed again since\)/);
    expect(['README.md', 'later.txt', 'notes/ideas.md'].map(app.read)).toEqual([
      'by the person',
      'by the person',
      '# Ideas\nthe only copy\n',
    ]);
  });

  test('--path narrows it, and --all widens it', async () => {
    const app = workingProject();
    const before = app.tree();
    await app.opaque(() => app.remove('notes', 'src'));
    const [{ id, call, changed }] = JSON.parse(app.undo('--list', '--format', 'json'));
    expect({ call, changed }).toEqual({ call: 'frobnicate --all', changed: ['notes/ideas.md', 'src/index.ts'] });
    app.undo('--path', 'notes/ideas.md', '--yes');
    expect([app.exists('notes/ideas.md'), app.exists('src')]).toEqual([true, false]);
    app.remove('.env');
    app.undo(id, '--all', '--yes');
    expect(app.tree()).toEqual(before);
  });

  test.each(['during a call', 'between calls'])('brings back a folder removed %s, with its history', async (when) => {
    const app = workingProject();
    app.git('stash', '-q');
    const before = app.tree();
    const wipe = () => fs.rmSync(app.project, { recursive: true });
    const { message } = await app.opaque(when === 'during a call' ? wipe : () => {});
    if (when === 'during a call') expect(message).toContain('.git');
    else wipe();
    const result = app.run(process.execPath, [BIN, 'undo', '--yes'], { cwd: app.home });
    expect(result.status, result.stderr).toBe(0);
    expect(app.tree()).toEqual(before);
    expect(app.git('stash', 'list')).toContain('stash@{0}');
    app.git('fsck', '--strict');
  });

  test('works from inside a folder that is gone, when the end of the call was never seen', async () => {
    const app = workingProject();
    const before = app.tree();
    await app.agent.shell('frobnicate');
    const script = 'rm -rf "$PWD" && exec "$0" "$1" undo --yes';
    expect(app.run('sh', ['-c', script, process.execPath, BIN]).status).toBe(0);
    expect(app.tree()).toEqual(before);
  });

  test('works outside git, and when .git alone is lost', async () => {
    for (const git of [false, true]) {
      const app = workingProject({ git });
      const before = app.tree();
      await app.opaque(() => app.remove(git ? '.git' : 'notes'));
      app.undo('--yes');
      expect(app.tree()).toEqual(before);
    }
  });

  test('an edit is undone alone, whatever else changed meanwhile', async () => {
    const app = workingProject();
    const input = { file_path: app.path('new/deep/file.txt'), content: 'x' };
    await app.agent.call('Write', input, () => app.write({ 'new/deep/file.txt': 'x', 'README.md': 'by the person' }));
    app.undo('--yes');
    expect([app.exists('new'), app.read('README.md')]).toEqual([false, 'by the person']);
  });

  test('never writes through a symlink that has taken the place of a folder', async () => {
    const app = workingProject();
    writeFiles(app.home, { 'elsewhere/keep': '' });
    await app.opaque(() => app.remove('notes/ideas.md'));
    app.remove('notes');
    fs.symlinkSync(join(app.home, 'elsewhere'), app.path('notes'));
    expect(app.gatehook('undo', '--yes').stdout).toContain('something else has taken the place of its folder');
    expect(fs.readdirSync(join(app.home, 'elsewhere'))).toEqual(['keep']);
  });

  test('names what is wrong with a bad id or an empty history', () => {
    const app = workingProject();
    expect(app.gatehook('undo', 'abc')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no checkpoint abc'),
    });
    expect(app.gatehook('undo', '--yes')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no checkpoints'),
    });
    expect(app.undo('--list')).toBe('No checkpoints yet.\n');
  });

  test('knows a call of Gemini CLI, which has no id, by what it asks for', async () => {
    const app = workingProject();
    const gemini = playAgent(app, { agent: 'gemini' });
    const call = { tool_name: 'run_shell_command', tool_input: { command: 'frobnicate' } };
    await gemini.fire('BeforeTool', call);
    app.remove('notes');
    expect((await gemini.fire('AfterTool', { ...call, tool_response: { llmContent: '' } })).text).toContain(
      'work-lost',
    );
  });
});

describe('a checkpoint', () => {
  test("is silent and private, and leaves the person's repository alone", async () => {
    const app = workingProject();
    const before = describeTree(app.project);
    const reply = await app.opaque();
    expect([reply.before, reply]).toMatchObject([SILENT, SILENT]);
    expect(describeTree(app.project)).toEqual(before);
    const modes = Object.values(describeTree(app.store.folder)).map((entry) => entry.slice(1, 3));
    expect(new Set(modes)).toEqual(new Set(['00']));
  });

  test('is not taken for a read, for scratch files, or when turned off', async () => {
    const app = workingProject();
    await app.agent.shell('cat README.md; echo hi > /tmp/gatehook-never-written');
    await setPolicy(app, { checkpoints: { enabled: false } });
    await app.opaque();
    expect(fs.existsSync(app.store.folder)).toBe(false);
  });

  test('cannot be turned off by a policy that is not trusted', async () => {
    const app = workingProject();
    app.write({ 'gatehook.yaml': 'checkpoints: { enabled: false }' });
    await app.opaque();
    expect(app.history().checkpoints).toHaveLength(1);
  });

  test('leaves out what can be rebuilt, unless git tracks it or does not ignore it', async () => {
    const app = workingProject();
    app.write({ 'lib/a.js': 'a', 'fixtures/node_modules/b.js': 'b', 'debug.log': 'c' });
    app.git('add', '-f', 'fixtures');
    await app.opaque(() => app.remove('lib', 'fixtures', 'debug.log', 'dist', 'node_modules'));
    app.undo('--yes');
    const names = ['lib/a.js', 'fixtures/node_modules/b.js', 'debug.log', 'dist', 'node_modules'];
    expect(names.map(app.exists)).toEqual([true, true, false, false, false]);
  });

  test('takes in a folder that is no longer ignored, and undo does not mistake it for new', async () => {
    const app = workingProject();
    await app.opaque(() => app.write({ '.gitignore': 'node_modules/\n' }));
    await app.opaque(() => app.remove('dist'));
    const [second, first] = app.history().checkpoints;
    app.undo(second.id, '--yes');
    app.undo(first.id, '--yes');
    expect(app.read('dist/index.js')).toBe('built\n');
  });

  test('records what a call names outside the project, and never a home folder whole', async () => {
    const app = workingProject();
    writeFiles(app.home, { 'Documents/taxes.txt': 'the only copy', 'Desktop/photo': 'private' });
    const inHome = playAgent({ ...app, project: app.home });
    await inHome.shell('frobnicate');
    expect(fs.existsSync(join(app.locations.state, 'checkpoints'))).toBe(false);

    await app.shell('echo x > ~/Documents/taxes.txt');
    app.undo('--yes');
    expect(app.read('../../Documents/taxes.txt')).toBe('the only copy');
    await app.shell('rm -r ~/Documents');
    app.undo('--yes');
    expect(app.read('../../Documents/taxes.txt')).toBe('the only copy');
  });

  test('leaves out a change of mode elsewhere, and says so of a sweep there', async () => {
    const app = workingProject();
    writeFiles(app.home, Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`many/${index}`, 'text'])));
    await app.agent.shell('chmod -R u+w ~/many');
    expect((await app.agent.shell('rm ~/many/*')).message).toContain('too large for a checkpoint');
    expect(fs.existsSync(join(app.locations.state, 'checkpoints'))).toBe(false);
  });

  test.each([
    ['mv ~/many/* ~/other/', 500, 501],
    ['sed -i s/a/b/ ~/many/*', 1000, 1001],
    ['rm ~/other/kept; sed -i s/a/b/ ~/many/*', 999, 1000],
  ])('either records a sweep elsewhere or says that it does not: %s', async (command, most, tooMany) => {
    const app = workingProject();
    const fill = (length) =>
      writeFiles(app.home, Object.fromEntries(Array.from({ length }, (_, index) => [`many/${index}`, 'text'])));
    writeFiles(app.home, { 'other/kept': 'text' });
    fill(most);
    expect((await app.shell(command, () => {})).before.message).toBeUndefined();
    expect(app.history().checkpoints).toHaveLength(1);
    fill(tooMany);
    expect((await app.shell(command, () => {})).before.message).toMatch(/undo could not bring it back: ~\//);
    expect(app.history().checkpoints).toHaveLength(1);
  });

  test('records branches and stashes about to be dropped, even past a prune', async () => {
    const app = workingProject();
    app.git('stash', 'push', '-qm', 'half done');
    app.git('branch', 'feature', app.git('commit-tree', '-m', 'Only here', 'HEAD^{tree}').trim());
    const state = () => app.git('for-each-ref') + app.git('stash', 'list', '--patch');
    const before = state();
    await app.shell('git branch -D feature && git stash drop');
    app.git('reflog', 'expire', '--expire=now', '--all');
    app.git('gc', '-q', '--prune=now');
    await app.opaque();
    app.undo('--yes');
    expect(state()).toBe(before);
    app.git('fsck', '--strict');
  });

  test('tells the person what is too large, once, and again before it is destroyed', async () => {
    const app = workingProject();
    await setPolicy(app, { checkpoints: { maxFileBytes: 1000, maxNewBytes: 1_000_000 } });
    app.write({ 'video.mov': 'x'.repeat(2000) });
    app.write(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`data/images/${n}.png`, `${n}`])));
    expect((await app.opaque()).before.message).toMatch(/too large to record: data\/images, video\.mov/);
    expect((await app.opaque()).before).toMatchObject(SILENT);
    const { before } = await app.shell('rm video.mov notes/ideas.md');
    expect(before.message).toContain('undo could not bring it back: video.mov');
    expect(app.undo('--yes')).toMatch(/restore +notes\/ideas\.md\n +skip +video\.mov \(it is not in the checkpoint/);
  });

  test('that fails holds back a destructive call, and is mentioned once for others', async () => {
    const app = workingProject();
    writeFiles(app.locations.state, { checkpoints: 'not a folder' });
    expect(await app.agent.shell('frobnicate')).toMatchObject({
      decision: 'pass',
      message: expect.stringContaining('no-checkpoint'),
    });
    expect(await app.agent.shell('frobnicate again')).toMatchObject(SILENT);
    expect(await app.agent.shell('rm README.md')).toMatchObject({ decision: 'ask', rule: 'no-checkpoint' });
    expect(await app.agent.shell('rm -r dist')).toMatchObject(SILENT);
  });
});

test('in a large project, the end of an edit looks only at its file, and the next call sees the rest', async () => {
  const { write, commit, agent, shell, undo, path } = workingProject();
  write(Object.fromEntries(Array.from({ length: 450 }, (_, number) => [`docs/${number}.md`, 'old\n'])));
  commit();
  // Only files that have settled are left to git to watch.
  await new Promise((resolve) => setTimeout(resolve, 2100));
  await shell('./tool', () => {});
  const read = (name) => fs.readFileSync(path(name), 'utf8');
  const edit = (name, meanwhile = {}) =>
    agent.call('Write', { file_path: path(name), content: 'new\n' }, () => write({ [name]: 'new\n', ...meanwhile }));

  await edit('docs/1.md', { 'docs/2.md': "the person's own\n" });
  undo('--yes');
  expect([read('docs/1.md'), read('docs/2.md')]).toEqual(['old\n', "the person's own\n"]);

  await edit('docs/new.md');
  undo('--yes');
  expect(fs.existsSync(path('docs/new.md'))).toBe(false);

  await edit('docs/3.md', { 'docs/4.md': 'saved meanwhile\n' });
  const reply = await shell('./tool', () => fs.rmSync(path('docs/4.md')));
  expect(reply.rule).toBe('work-lost');
  undo('--yes');
  expect([read('docs/3.md'), read('docs/4.md')]).toEqual(['new\n', 'saved meanwhile\n']);
});
