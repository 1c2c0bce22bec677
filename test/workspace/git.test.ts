import { expect, test } from 'vitest';
import { git } from '../../src/workspace/git.ts';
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
