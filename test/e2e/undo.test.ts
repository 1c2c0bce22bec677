import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeTree } from '../checkpoints/support.ts';
import { BIN, testHome } from '../support/home.ts';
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

test('a full disk, before a checkpoint or before an undo, loses nothing', () => {
  const home = testHome();
  const script = String.raw`
    set -eu
    mkdir disk && mount -t tmpfs -o size=4m none disk && mkdir disk/home disk/home/app
    export HOME="$PWD/disk/home" && cd "$HOME/app"
    gatehook() { "$NODE" "$BIN" "$@"; }
    hook() {
      printf '{"hook_event_name":"%s","session_id":"s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"},"tool_response":{}}' "$1" "$PWD" "$2" | gatehook hook claude
    }
    fill() { cat /dev/zero > ../../filler 2> /dev/null || true; }
    git init -q && head -c 300000 /dev/urandom > a.bin && git add -A && git -c user.name=dev -c user.email=dev@example.com commit -qm Start
    hook PreToolUse warm-up && hook PostToolUse warm-up
    head -c 300000 /dev/urandom > b.bin && original=$(cksum *)
    fill && hook PreToolUse 'rm a.bin' && rm ../../filler
    hook PreToolUse frobnicate && echo spoiled > a.bin && rm b.bin && hook PostToolUse frobnicate
    fill && truncate -s -100000 ../../filler
    gatehook undo --yes || echo "failed, and a.bin is still $(cat a.bin)"
    rm ../../filler && gatehook undo --yes
    test "$(cksum *)" = "$original" && echo 'all is back'`;
  const env = { PATH: process.env.PATH, NODE: process.execPath, BIN };
  const { stdout, stderr } = home.run('unshare', ['-rm', 'sh', '-c', script], { cwd: home.home, env });
  expect(stdout, stderr).toMatch(
    /"(?:ask|deny)".*no-checkpoint[^]*failed, and a\.bin is still spoiled\n[^]*all is back\n$/,
  );
});
