import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../support/home.ts';
import { createWorkplace } from './support.ts';

async function session() {
  const place = createWorkplace();
  onTestFinished(place.remove);
  // Files are told apart by when they were made, and their clock is coarse.
  await sleep(30);
  const at = (name) => join(place.project, name);
  return {
    ...place,
    at,
    rule: async (call, options = {}) => (await place.judge(call, options)).rule ?? 'pass',
    agentWrites: (name, content) =>
      place.perform({ kind: 'write', path: at(name), content }, () => place.write({ [name]: content })),
    agentEdits: (name, to) =>
      place.perform({ kind: 'edit', path: at(name), replacements: [{ from: '', to }] }, () =>
        fs.appendFileSync(at(name), to),
      ),
  };
}

test('the agent may rewrite and delete its own files by name, in its own session', async () => {
  const { agentWrites, rule, at } = await session();
  await agentWrites('tools/probe.py', 'print(1)\n');
  for (const call of ['rm tools/probe.py', 'rm -rf tools', 'echo x > tools/probe.py', 'git clean -f tools/probe.py']) {
    expect(await rule(call), call).toBe('pass');
  }
  expect(await rule({ kind: 'write', path: at('tools/probe.py'), content: 'other' })).toBe('pass');
  expect(await rule('rm tools/probe.py', { sessionId: 'two' })).toBe('data-loss');
});

test("a person's edit between turns makes the file theirs, whatever the agent does to it next", async () => {
  const { agentWrites, agentEdits, perform, rule, write } = await session();
  await agentWrites('plan.md', 'draft\n');
  write({ 'plan.md': 'draft\nand my own thoughts\n' });
  expect(await rule('rm plan.md')).toBe('data-loss');
  await agentEdits('plan.md', 'more\n');
  await perform('some-formatter .', () => write({ 'plan.md': 'Draft\nand my own thoughts\nmore\n' }));
  expect(await rule('rm plan.md')).toBe('data-loss');
});

test("editing, moving or remaking a person's file does not make it the agent's", async () => {
  const { agentEdits, perform, rule, at, write } = await session();
  await agentEdits('src/index.ts', '// more\n');
  expect(await rule('git checkout -- src/index.ts')).toBe('git-discard');
  await perform('mkdir old && mv notes old/', () => [
    fs.mkdirSync(at('old')),
    fs.renameSync(at('notes'), at('old/notes')),
  ]);
  expect(await rule('rm -rf old')).toBe('data-loss');
  await perform('cp data/app.db copy.db && rm data/app.db', () => [
    fs.copyFileSync(at('data/app.db'), at('copy.db')),
    fs.rmSync(at('data/app.db')),
  ]);
  expect(await rule('rm copy.db')).toBe('data-loss');
  await perform('some-formatter .', () => [
    fs.rmSync(at('old/notes/ideas.md')),
    write({ 'old/notes/ideas.md': 'Ideas\n' }),
  ]);
  expect(await rule('rm old/notes/ideas.md')).toBe('data-loss');
});

test('the agent may take back its own edits by name, but a sweeping discard asks', async () => {
  const { agentEdits, agentWrites, rule, commit } = await session();
  commit();
  await agentEdits('src/util.ts', '// try\n');
  await agentWrites('src/new.ts', 'export {};\n');
  expect(await rule('git restore src/util.ts')).toBe('pass');
  for (const command of ['git reset --hard', 'git checkout .', 'git restore src', 'git clean -fd']) {
    expect(await rule(command), command).toBe('git-discard');
  }
});

test("what an unknown program makes is the agent's, and what was there before is not", async () => {
  const { perform, rule, write, git, project } = await session();
  write({ 'mine.txt': 'a person made this\n' });
  await sleep(30);
  await perform('some-generator', () => write({ 'made/a.txt': 'a\n', 'data/export.csv': 'b\n' }));
  await perform('git clone ../other vendored', () => git('clone', '-q', join(project, '../other'), 'vendored'));
  expect(await rule('rm -rf made data/export.csv vendored')).toBe('pass');
  expect(await rule('rm mine.txt')).toBe('data-loss');
  expect(await rule('rm -rf data')).toBe('data-loss');
});

test("the agent's files stay its own through a formatter, a move and a stash, and a stash gives it nothing", async () => {
  const { agentWrites, perform, rule, write, git, at } = await session();
  await agentWrites('a.ts', 'let a\n');
  await perform('some-formatter .', () => write({ 'a.ts': 'let a;\n' }));
  await perform('mv a.ts b.ts', () => fs.renameSync(at('a.ts'), at('b.ts')));
  await perform('git stash -u && npm test', () => git('stash', '-u'));
  await perform('git stash pop && npm test', () => git('stash', 'pop'));
  expect(await rule('rm b.ts')).toBe('pass');
  expect(await rule('rm -r notes')).toBe('data-loss');
});

test('it may replace an env file and wipe a database that it made', async () => {
  const { agentWrites, perform, rule, write } = await session();
  await agentWrites('.env.local', 'A=1\n');
  await perform('cp data/app.db try.db', () => write({ 'try.db': 'copy' }));
  expect(await rule('echo A=2 > .env.local; sqlite3 try.db "DROP TABLE users"; rm try.db')).toBe('pass');
});

test('a project in the temporary folder is no scratch, but a clone that the agent walks into is', async () => {
  const { perform, rule, git, base, env } = await session();
  const temporary = { env: { TMPDIR: join(base, 'tmp') } };
  const clone = join(base, 'tmp/clone');
  git('clone', '-q', '.', clone);
  writeFiles(clone, { 'draft.md': 'x\n' });
  expect(await rule('rm draft.md', { ...temporary, cwd: clone, sessionId: 'began there' })).toBe('data-loss');
  await perform('some-tool', () => {}, { env });
  expect(await rule(`rm draft.md; rm -rf ${clone}`, { ...temporary, cwd: clone })).toBe('pass');
});
