import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { installLauncher, restoreLauncher } from '../../src/daemon/launcher.ts';
import { serve } from '../../src/daemon/server.ts';
import { testHome } from '../support/home.ts';

test.each([
  ['hook', 'is empty, so it guards nothing', (path) => writeFileSync(path, '')],
  ['hook', 'is cut short, so it guards nothing', (path, whole) => writeFileSync(path, whole.slice(0, 600))],
  ['hook', 'is missing', (path) => rmSync(path)],
  ['hook.mjs', 'is cut short, so it guards nothing', (path) => writeFileSync(path, Buffer.alloc(99))],
  ['bin/gatehook', 'is empty, so it guards nothing', (path) => writeFileSync(path, '')],
])('doctor says that %s %s, and init mends it', (name, fault, damage) => {
  const home = testHome();
  home.gatehook('init', '--agent', 'claude', '--yes');
  home.gatehook('daemon', 'stop');
  const path = join(home.locations.data, name);
  const whole = home.read(path);
  damage(path, whole);
  expect(home.gatehook('doctor')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(`${path} ${fault}. Run: gatehook init`),
  });
  home.gatehook('init', '--agent', 'claude', '--yes');
  expect(home.read(path)).toBe(whole);
});

test('a running daemon restores an empty launcher', async () => {
  const { locations } = testHome();
  const { bash } = installLauncher(locations);
  const whole = readFileSync(bash, 'utf8');
  writeFileSync(bash, '');
  await serve(locations, 50);
  expect(readFileSync(bash, 'utf8')).toBe(whole);
});

test("another copy's launcher is left alone", () => {
  const { locations } = testHome();
  const { bash } = installLauncher(locations);
  const other = readFileSync(bash, 'utf8').replace('gh_dist=', 'gh_dist=/elsewhere');
  writeFileSync(bash, other);
  restoreLauncher(locations);
  expect(readFileSync(bash, 'utf8')).toBe(other);
});
