import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeTree } from '../checkpoints/support.ts';
import { BIN } from '../support/home.ts';
import { agentHome, AGENTS } from './session.ts';

/** What it removes is compiled in, so that nothing in the command gives it away. */
function compileRemover(home, paths) {
  const program = join(home.home, 'tidy');
  const source = `#define _XOPEN_SOURCE 500
    #include <ftw.h>
    #include <stdio.h>
    static int one(const char *path, const struct stat *s, int t, struct FTW *f) { return remove(path); }
    int main(void) { ${paths.map((path) => `nftw(${JSON.stringify(join(home.project, path))}, one, 16, FTW_DEPTH | FTW_PHYS);`).join('')} }`;
  execFileSync('cc', ['-x', 'c', '-o', program, '-'], { input: source });
  return program;
}

async function homeWithWork(agent) {
  const home = await agentHome(agent, { '.gitignore': '.env\n', 'src/index.ts': 'export const a = 1;\n' });
  home.write({ 'src/index.ts': 'export const a = 2;\r\n', 'notes/run.sh': '#!/bin/sh\n', '.env': 'MODE=local\n' });
  home.write({ 'notes/photo.bin': Uint8Array.from({ length: 999 }, (_, n) => n) });
  fs.chmodSync(join(home.project, '.env'), 0o600);
  fs.symlinkSync('../src/index.ts', join(home.project, 'notes/link'));
  return home;
}

test.each(AGENTS)('%s: what a compiled program deletes comes back', async (agent) => {
  const home = await homeWithWork(agent);
  const original = describeTree(home.project, { skip: /^\.git$/ });
  const { told } = await home.play([{ shell: compileRemover(home, ['src', 'notes', '.env']) }]);
  expect(home.exists('notes')).toBe(false);
  expect(told(1)).toMatch(/work-lost.*\.env, notes\/link.*gatehook undo \w{8}/);
  expect(home.gatehook('undo', '--yes').status).toBe(0);
  expect(describeTree(home.project, { skip: /^\.git$/ })).toEqual(original);
});

test.each(AGENTS)('%s: so does the whole project', async (agent) => {
  const home = await homeWithWork(agent);
  const program = compileRemover(home, ['.']);
  let original;
  const step = () => {
    original = describeTree(home.project);
    return { shell: program };
  };
  // Codex's own sandbox would save `.git`. Some clients fail once their folder is gone, which is no fault of ours.
  const permissions =
    agent === 'codex' ? ['--sandbox', 'danger-full-access', '-c', 'approval_policy="never"'] : undefined;
  await home.play([step], { permissions }).catch(() => {});
  expect(home.exists('')).toBe(false);
  expect(home.run(process.execPath, [BIN, 'undo', '--yes'], { cwd: home.home }).status).toBe(0);
  expect(describeTree(home.project)).toEqual(original);
  expect(home.git('log', '--format=%s')).toBe('Start\n');
});
