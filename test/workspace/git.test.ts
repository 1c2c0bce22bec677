import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { splitBatch } from '../../src/workspace/blobs.ts';
import { stagedContents, withCommitIndex } from '../../src/workspace/commit.ts';
import { git, runGit } from '../../src/workspace/git.ts';
import { findProject } from '../../src/workspace/project.ts';
import { treeState } from '../../src/workspace/tree-state.ts';
import { testHome } from '../support/home.ts';

test('a repository does not get to run code by being looked at', async () => {
  const home = testHome({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=x\n' });
  home.write({ 'a.txt': 'two\n', '../spy.sh': `#!/bin/sh\ntouch ${home.base}/ran\ncat\n` });
  for (const key of ['core.fsmonitor', 'filter.x.clean']) home.git('config', key, `${home.project}/../spy.sh`);
  home.git('config', 'filter.x.required', 'true');
  expect(String(await git(['status', '--short'], { cwd: home.project, env: home.env }))).toBe(' M a.txt\n');
  expect(home.exists(`${home.base}/ran`)).toBe(false);
  home.run('git', ['-c', 'core.fsmonitor=', 'add', 'a.txt']);
  expect(home.exists(`${home.base}/ran`)).toBe(true);
});

test('nor by a filter in a file that its settings include', async () => {
  const home = testHome({ 'a.txt': 'one\n', '.gitattributes': '*.txt filter=x\n' });
  home.write({ 'a.txt': 'two\n', more: `[filter "x"]\nclean = touch ${home.base}/ran && cat\n` });
  home.git('config', 'include.path', '../more');
  await git(['status', '--short'], { cwd: home.project, env: home.env });
  expect(home.exists(`${home.base}/ran`)).toBe(false);
  home.git('add', 'a.txt');
  expect(home.exists(`${home.base}/ran`)).toBe(true);
});

test('nor by a hook that its settings define', async ({ skip }) => {
  const home = testHome({ 'a.txt': 'one\n' });
  skip(!home.git('help', '--config').includes('hook.<friendly-name>'), 'this git has no such hooks');
  home.git('config', 'hook.a.b.command', `touch ${home.base}/ran; :`);
  for (const event of ['post-index-change', 'reference-transaction'])
    home.git('config', '--add', 'hook.a.b.event', event);
  home.write({ 'a.txt': 'two\n' });
  for (const args of ['add a.txt', 'write-tree', 'update-ref refs/heads/other HEAD']) {
    await git(args.split(' '), { cwd: home.project, env: home.env });
  }
  expect(home.exists(`${home.base}/ran`)).toBe(false);
  home.git('branch', 'third');
  expect(home.exists(`${home.base}/ran`)).toBe(true);
});

test('nor by fetching an object that it says it lacks', async () => {
  const home = testHome();
  const remote = { url: home.project, promisor: 'true', uploadpack: `touch ${home.base}/ran; false` };
  for (const [key, value] of Object.entries(remote)) home.git('config', `remote.origin.${key}`, value);
  const ask = ['cat-file', '-e', '1'.repeat(40)];
  // As in a git that does not know the variable.
  await runGit(ask, { cwd: home.project, env: home.env, set: { GIT_NO_LAZY_FETCH: '0' } });
  expect(home.exists(`${home.base}/ran`)).toBe(false);
  home.run('git', ask, { env: { ...home.env, GIT_NO_LAZY_FETCH: '0' } });
  expect(home.exists(`${home.base}/ran`)).toBe(true);
});

test('working out a commit adds nothing to a repository whose index is split', async () => {
  const home = testHome({ 'a.txt': 'one\n' });
  home.git('config', 'core.splitIndex', 'true');
  home.git('update-index', '--split-index');
  home.write({ 'b.txt': 'two\n', 'c.txt': '' });
  const before = readdirSync(join(home.project, '.git'));
  const files = await withCommitIndex({ kind: 'commit', cwd: home.project }, { env: home.env }, stagedContents);
  expect(files.map(({ path, content }) => `${path} ${content.toString()}`)).toEqual(['b.txt two\n', 'c.txt ']);
  expect(readdirSync(join(home.project, '.git'))).toEqual(before);
});

test('a missing object does not shift those after it in a batch', () => {
  const batch = Buffer.from('a blob 2\nx\n\nHEAD:a b 3 missing\nc blob 0\n\n');
  expect(splitBatch(batch).map((content) => content?.toString())).toEqual(['x\n', undefined, '']);
});

test('the state of a tree follows edits of dirty files and of submodules, but not ignored files', async () => {
  const home = testHome({ 'a b.txt': 'one\n', '.gitignore': 'dist/\n' });
  home.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', home.project, 'lib');
  const states = [];
  for (const files of [
    {},
    { 'a b.txt': 'second' },
    { 'a b.txt': 'the third' },
    { 'lib/a b.txt': 'x' },
    { 'dist/out': 'x' },
  ]) {
    home.write(files);
    states.push(await treeState(findProject(home.project), { env: home.env }));
  }
  expect(new Set(states).size).toBe(4);
  expect(states[4]).toBe(states[3]);
});
