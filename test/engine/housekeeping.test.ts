import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pruneFolder } from '../../src/state/prune.ts';

const HOUR = 3_600_000;

test('old records go, but a folder is not looked through again at every hook', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'gatehook-prune-'));
  onTestFinished(() => (vi.useRealTimers(), rmSync(folder, { recursive: true })));
  const add = (name, age) => {
    writeFileSync(join(folder, name), '');
    utimesSync(join(folder, name), new Date(), new Date(Date.now() - age));
  };
  add('new', 0);
  add('old', 2 * HOUR);
  await pruneFolder(folder, HOUR);
  expect(readdirSync(folder)).toEqual(['new']);

  add('old', 2 * HOUR);
  await pruneFolder(folder, HOUR);
  expect(readdirSync(folder)).toEqual(['new', 'old']);

  vi.setSystemTime(Date.now() + HOUR / 2);
  await pruneFolder(folder, HOUR);
  expect(readdirSync(folder)).toEqual(['new']);
});
