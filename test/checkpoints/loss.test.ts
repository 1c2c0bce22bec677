import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { commandEvent } from '../../src/engine/command-event.ts';
import { snapshotBefore } from '../../src/workspace/checkpoints/snapshot.ts';
import { Store } from '../../src/workspace/checkpoints/store.ts';
import { SILENT } from '../support/hook.ts';
import { LIMITS, workingProject } from './support.ts';

test.each([
  ['deletes an untracked file', 'notes/ideas.md', (app) => app.remove('notes')],
  ['deletes a local database', 'data/app.db', (app) => app.remove('data')],
  ['empties .env', '.env', (app) => app.write({ '.env': '' })],
  ['overwrites a text', 'notes/ideas.md', (app) => app.write({ 'notes/ideas.md': 'oops\n' })],
  ['sets a file back to the last commit', 'src/index.ts', (app) => app.git('reset', '-q', '--hard')],
])('the agent and the person are told when a program %s', async (_what, path, act) => {
  const app = workingProject();
  const { text, message } = await app.opaque(() => act(app));
  const [{ id, precedesLoss }] = app.history().checkpoints;
  for (const told of [text, message]) {
    expect(told).toContain(`removed uncommitted work: ${path}.`);
    expect(told).toContain(`gatehook undo ${id}`);
  }
  expect(precedesLoss).toBe(true);
});

const format = (app) => app.write({ 'src/index.ts': 'export const answer = 42 // a morning of work\n' });

test.each([
  ['deletes committed files and build output', (app) => app.remove('README.md', 'dist', 'node_modules')],
  ['formats a file', format],
  ['formats and commits', (app) => [format(app), app.commit()]],
  ['moves a file', (app) => fs.renameSync(app.path('notes'), app.path('docs'))],
  ['stashes', (app) => app.git('stash', '-qu')],
  ['writes to the local database', (app) => app.write({ 'data/app.db': '\0other rows' })],
])('nothing is said when a program %s', async (_what, act) => {
  const app = workingProject();
  expect(await app.opaque(() => act(app))).toMatchObject(SILENT);
});

test('a committed file is no loss for having converted line ends', async () => {
  const app = workingProject();
  app.write({ '.gitattributes': '*.txt text eol=crlf\n', 'a.txt': 'one\r\ntwo\r\n' });
  app.commit();
  expect(await app.opaque(() => app.remove('a.txt'))).toMatchObject(SILENT);
});

test("the agent's own work is no loss, until the person adds to it", async () => {
  const app = workingProject();
  await app.opaque(() => app.write({ 'a.txt': 'by the agent', 'b.txt': 'also by it', 'README.md': 'rewritten' }));
  app.write({ 'b.txt': 'also by it, and by the person' });
  const tidy = () => [app.remove('a.txt'), app.git('checkout', 'README.md')];
  expect(await app.opaque(tidy)).toMatchObject(SILENT);
  expect((await app.opaque(() => app.remove('b.txt'))).message).toContain('work: b.txt.');
});

test("the person's work is still theirs after the agent has edited it", async () => {
  const app = workingProject();
  await app.opaque(() => format(app));
  expect((await app.opaque(() => app.remove('src'))).message).toContain('work: src/index.ts.');
});

test('the checks before one call share one survey, and the next call has its own', async () => {
  const app = workingProject();
  const [first, second] = [commandEvent('a', app.project, app.env), commandEvent('b', app.project, app.env)];
  const before = await snapshotBefore(first, app.store, LIMITS);
  app.write({ 'new.txt': 'new\n' });
  expect(await snapshotBefore(first, new Store(app.locations, app.project, app.env), LIMITS)).toBe(before);
  expect((await snapshotBefore(second, app.store, LIMITS)).tree).not.toBe(before.tree);
});
