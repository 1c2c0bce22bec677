import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { githubToken } from '../secrets/tokens.ts';
import { testHome } from '../support/home.ts';

const FLAWED = "import express from 'express';\nexpress().get('/', (req) => eval(req.query.code));\n";

function withHooks(hooks, files = {}) {
  const home = testHome({ 'app.js': '', ...files });
  home.write(hooks);
  for (const path of Object.keys(hooks)) chmodSync(join(home.project, path), 0o755);
  expect(home.gatehook('init', '--git', '--yes')).toMatchObject({ status: 0, stderr: '' });
  return { ...home, attempt: (...args) => home.run('git', args) };
}

test('a commit that adds a grave finding is refused, even with -a; a sound one is silent and runs the old hook', () => {
  const home = withHooks(
    { '.git/hooks/pre-commit': `#!${process.execPath}\nrequire('fs').writeFileSync('../ran', '');\n` },
    { 'old.js': FLAWED },
  );
  home.write({ 'app.js': FLAWED });
  expect(home.attempt('commit', '-qam', 'Flawed')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/would add 1 finding[^]*app\.js:2/),
  });
  home.write({ 'notes.txt': 'sound' });
  home.git('add', 'notes.txt');
  expect(home.attempt('commit', '-qm', 'Sound')).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(home.exists('../ran')).toBe(true);
});

test('a push is judged by its commits, not by what is checked out, and the old hook still gets its input', () => {
  const home = withHooks({ '.git/hooks/pre-push': '#!/bin/sh\ncat > "../$(basename "$0").$1"\n' });
  home.git('init', '-q', '--bare', '../remote.git');
  home.git('remote', 'add', 'origin', '../remote.git');
  expect(home.attempt('push', '-q', 'origin', 'main').status).toBe(0);
  expect(home.read('../pre-push.origin')).toMatch(/^refs\/heads\/main \w+ refs\/heads\/main 0+\n$/);

  const token = githubToken();
  home.git('switch', '-qc', 'work');
  for (const text of [`const token = '${token}';`, FLAWED]) {
    home.write({ 'app.js': text });
    home.git('commit', '-qam', 'Change', '--no-verify');
  }
  home.git('switch', '-q', 'main');
  const { status, stderr } = home.attempt('push', '-q', 'origin', 'work');
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining('would add 2 findings') });
  expect(stderr).not.toContain(token);
});

test('a second init changes nothing, doctor shows the hooks, and uninstall gives the old ones back', () => {
  const home = withHooks({
    '.git/hooks/pre-commit': '#!/usr/bin/env bash\nexit 0',
    '.git/hooks/pre-push': '#!/usr/bin/env python3\n',
  });
  const read = () => ['pre-commit', 'pre-push'].map((name) => home.read(`.git/hooks/${name}`));
  const installed = read();
  expect(home.gatehook('init', '--git').stdout).toContain('already');
  expect(read()).toEqual(installed);
  expect(home.gatehook('doctor')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('git: .git/hooks/pre-commit, .git/hooks/pre-push'),
  });
  home.gatehook('uninstall', '--yes');
  expect(read()).toEqual(['#!/usr/bin/env bash\nexit 0', '#!/usr/bin/env python3\n']);
  expect(home.exists('.git/hooks/pre-push.before-gatehook')).toBe(false);
});

test("with Husky it edits the project's scripts, with no path of this machine; hooks of all repositories it leaves alone", () => {
  const home = testHome({ '.husky/_/h': '', '.husky/pre-commit': 'npm test\n' });
  home.git('config', 'core.hooksPath', '.husky/_');
  home.gatehook('init', '--git', '--yes');
  expect(home.read('.husky/pre-commit')).toMatch(/^# gatehook: begin\n[^]*\nnpm test\n$/);
  expect(home.read('.husky/pre-commit')).not.toContain(home.home);
  home.git('config', 'core.hooksPath', '~/hooks');
  expect(home.gatehook('init', '--git', '--yes')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('outside this repository'),
  });
});

test("the workflow's steps write SARIF, and fail a pull request whatever it does to the policy", () => {
  const home = testHome({ 'app.js': '' });
  const BASE = home.git('rev-parse', 'HEAD').trim();
  home.write({ 'app.js': FLAWED, 'gatehook.yaml': 'rules: { code-injection: "off" }' });
  home.commit();
  home.gatehook('init', '--plugin');
  const env = { ...home.env, BASE, RUNNER_TEMP: home.home, PATH: `${home.locations.data}/bin:${home.env.PATH}` };
  const { steps } = parse(readFileSync(join(import.meta.dirname, '../../examples/github-actions.yml'), 'utf8')).jobs
    .gatehook;
  const scripts = steps.flatMap(({ name, run }) => (name && run) || []);
  expect(scripts.map((script) => home.run('bash', ['-ec', script], { env }).status)).toEqual([0, 0, 0, 51]);
  expect(JSON.parse(home.read('../../gatehook.sarif')).runs[0].results).toMatchObject([{ ruleId: 'code-injection' }]);
});
