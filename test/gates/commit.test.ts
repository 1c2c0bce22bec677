import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { commandEvent } from '../../src/engine/command-event.ts';
import { effectsOf } from '../../src/shell/effects.ts';
import { stagedContents, withCommitIndex } from '../../src/workspace/commit.ts';
import { testHome } from '../support/home.ts';
import { playAgent, setPolicy, SILENT } from '../support/hook.ts';

async function setUp(gate: unknown = '! grep -r BAD src') {
  const home = testHome({ 'src/a.txt': 'good\n', '.gitignore': 'dist/\n' });
  await setPolicy(home, { gates: { commit: [gate] } });
  return { home, agent: playAgent(home) };
}

test('any spelling of a commit is refused with the output, and passes once mended', async () => {
  const { home, agent } = await setUp();
  home.git('config', 'alias.save', 'commit -a');
  const spellings = [
    'git commit -am a',
    'git add . && git commit -m a && git status',
    'cd src; git -c core.pager=cat commit -m a a.txt',
    `bash -c '/usr/bin/git -C . commit -am a'`,
    'git save -m a',
    'npm test > /tmp/test.log && mkdir -p dist && echo built > dist/out && git commit -am a',
  ];
  home.write({ 'src/a.txt': 'BAD line\n' });
  for (const command of spellings) {
    expect(await agent.shell(command)).toMatchObject({
      decision: 'deny',
      rule: 'commit-gate',
      text: expect.stringContaining('BAD line'),
    });
  }
  for (const command of ['echo git commit', 'git log --grep commit', 'git commit --dry-run']) {
    expect(await agent.shell(command)).toMatchObject(SILENT);
  }
  home.write({ 'src/a.txt': 'mended\n' });
  for (const command of spellings) expect(await agent.shell(command)).toMatchObject(SILENT);
});

test('a chain that edits files is asked to commit in a call of its own', async () => {
  const { agent } = await setUp();
  for (const edit of ['echo BAD >> src/a.txt', 'sed -i s/good/BAD/ src/a.txt']) {
    const reply = await agent.shell(`${edit} && git commit -am a`);
    expect(reply).toMatchObject({
      decision: 'deny',
      rule: 'commit-unchecked',
      text: expect.stringContaining('src/a.txt'),
    });
  }
  for (const edit of ['npx prettier --write .', 'git stash pop', 'git merge --squash other', 'git apply "$(ls -t)"']) {
    expect([edit, (await agent.shell(`${edit} && git commit -am a`)).rule]).toEqual([edit, 'commit-unchecked']);
  }
  for (const step of ['npx prettier --check .', 'git checkout -b topic', 'git fetch', 'git tag v1']) {
    expect(await agent.shell(`${step} && git commit -am a`)).toMatchObject(SILENT);
  }
  expect(await agent.shell('git commit -am a && echo more >> src/a.txt')).toMatchObject(SILENT);
});

test('a file that was mended after it was staged does not slip through', async () => {
  const { home, agent } = await setUp();
  home.write({ 'src/a.txt': 'BAD\n' });
  home.git('add', 'src');
  home.write({ 'src/a.txt': 'mended\n' });
  expect(await agent.shell('git commit -m a')).toMatchObject({ decision: 'deny', rule: 'commit-unchecked' });
  expect(await agent.shell('git add src && git commit -m a')).toMatchObject(SILENT);
});

test('a gate that reads the index sees what the chain would stage', async () => {
  const { home, agent } = await setUp('! git diff --cached | grep BAD');
  home.write({ 'src/new.txt': 'BAD\n', 'src/a.txt': 'fine\n' });
  expect((await agent.shell('git add src && git commit -m a')).decision).toBe('deny');
  expect(await agent.shell('git commit -am a')).toMatchObject(SILENT);
});

test('a gate that overruns refuses the commit', async () => {
  const { agent } = await setUp({ run: 'sleep 600', timeout: 0.1 });
  expect(await agent.shell('git commit -am a')).toMatchObject({
    decision: 'deny',
    text: expect.stringContaining('did not finish'),
  });
});

test("a commit meets the gates of its own repository and worktree, not the session's", async () => {
  const { home, agent } = await setUp();
  home.git('init', '-q', '../other');
  home.git('worktree', 'add', '-q', '../tree');
  home.write({ '../tree/src/a.txt': 'BAD\n' });
  expect((await agent.shell('git -C ../tree commit -am a')).rule).toBe('commit-gate');
  home.write({ 'src/a.txt': 'BAD\n' });
  expect(await agent.shell('cd ../other && git commit -am a')).toMatchObject(SILENT);
});

describe('what a commit would contain agrees with git', () => {
  test.each([
    'git commit -m a',
    'git commit -am a',
    'git add -A && git commit -m a',
    'cd src && git add "néw file.txt" && git commit -m a',
    'git commit -m a -- src/edited.txt',
    'git add src && git commit -m a src',
    'git commit -m a --include src/edited.txt',
    'git add . && git reset -q HEAD staged.txt && git commit -m a',
    'git add . && git restore --staged src && git commit -m a',
    'git rm -qf --cached staged.txt && git commit -am a',
  ])('%s', async (command) => {
    const home = testHome({ 'staged.txt': 'one\n', 'src/edited.txt': 'one\n' });
    home.write({ 'staged.txt': 'two\n' });
    home.git('add', '.');
    home.write({ 'staged.txt': 'three\n', 'src/edited.txt': 'two\n', 'src/néw file.txt': 'new\n' });
    const repository = () => [
      readFileSync(`${home.project}/.git/index`),
      home.git('count-objects'),
      home.git('reflog'),
    ];
    const before = repository();

    const setting = { signal: new AbortController().signal };
    const effects = await effectsOf(commandEvent(command, home.project, home.env), setting);
    const predicted = await withCommitIndex(
      effects.find(({ kind }) => kind === 'commit'),
      { env: home.env },
      stagedContents,
    );
    expect(repository()).toEqual(before);

    expect(home.run('sh', ['-c', command]).status).toBe(0);
    const committed = home
      .git('diff', '--name-only', '-z', '--diff-filter=AM', 'HEAD~', 'HEAD')
      .split('\0')
      .filter(Boolean);
    expect(predicted.map(({ path, content }) => [path, String(content)])).toEqual(
      committed.map((path) => [path, home.git('show', `HEAD:${path}`)]),
    );
  });
});

test('a partly staged file is noticed where its filter is switched off', async () => {
  const { home, agent } = await setUp();
  home.write({ '.gitattributes': '*.txt -filter\n', 'src/a.txt': 'BAD\n' });
  home.git('add', '.');
  home.write({ 'src/a.txt': 'mended\n' });
  expect(await agent.shell('git commit -m a')).toMatchObject({ text: expect.stringContaining('with other content') });
});
