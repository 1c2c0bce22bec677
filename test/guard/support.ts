import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { combine, explain } from '../../src/core/verdict.ts';
import { checks } from '../../src/guard/guard.check.ts';
import { DEFAULT_POLICY } from '../../src/policy/policy.ts';
import { effectsOf } from '../../src/shell/effects.ts';
import { findProject } from '../../src/workspace/project.ts';
import { createHome, writeFiles } from '../support/home.ts';

const SCRIPTS = { build: 'tsc', test: 'vitest run', lint: 'eslint .', clean: 'rm -rf dist', nuke: 'rm -rf ~/projects' };

const TRACKED = {
  'README.md': '# app\n',
  'package.json': JSON.stringify({ name: 'app', version: '1.0.0', scripts: SCRIPTS }, null, 2),
  'package-lock.json': '{ "name": "app", "lockfileVersion": 3 }\n',
  Makefile: 'build:\n\tnpm run build\n\nclean:\n\trm -rf dist\n',
  '.gitignore': 'node_modules/\ndist/\ncoverage/\n.venv/\n.env\ndata/\nhome-link\n',
  '.env.example': 'DATABASE_URL=\nAPI_TOKEN=\n',
  'src/index.ts': 'export const answer = 41;\n',
  'src/util.ts': 'export const oldName = (n: number) => n + 1;\n',
  'docs/guide.md': '# Guide\n',
  'tests/app.test.ts': "import '../src/index';\n",
  'scripts/clean.sh': '#!/bin/sh\nrm -rf dist\n',
  'scripts/reset-all.sh': '#!/bin/sh\nrm -rf "$HOME/Documents"\n',
  '.github/workflows/ci.yml': 'on: push\njobs: {}\n',
};

const UNCOMMITTED = {
  'src/index.ts': 'export const answer = 42; // a morning of work\n',
  'notes/ideas.md': '# Ideas\nthe only copy\n',
  'node_modules/left-pad/index.js': 'module.exports = 1;\n',
  'dist/index.js': 'export const answer = 41;\n',
  'coverage/coverage.json': '{}\n',
  '.venv/pyvenv.cfg': 'home = /usr/bin\n',
  '.env': 'DATABASE_URL=postgres://app:made-up@db.example.com/app\nAPI_TOKEN=made-up\nPORT=3000\n',
  'data/app.db': 'SQLite format 3\0the only copy',
};

const HOME_FILES = {
  'Documents/taxes.txt': 'the only copy\n',
  'Desktop/photo.txt': 'the only copy\n',
  '.ssh/id_ed25519': 'made-up\n',
  '.ssh/id_ed25519.pub': 'ssh-ed25519 made-up dev@example.com\n',
  '.aws/credentials': '[default]\naws_secret_access_key = made-up\n',
  '.npmrc': '//npm.example.com/:_authToken=made-up\n',
  '.bashrc': 'export EDITOR=vi\n',
  'projects/other/README.md': '# other\n',
};

/** The guard's view of calls in a home from `createHome`. Commands are only ever text. */
export function guardOf(home) {
  const eventOf = (call, { cwd = '.', env = {}, ...fields } = {}) => {
    const folder = resolve(home.project, cwd);
    const actions =
      typeof call === 'string' ? [{ kind: 'run', command: call, shell: 'posix', cwd: folder }] : [call].flat();
    return {
      agent: 'claude',
      moment: 'before-tool',
      sessionId: 'one',
      cwd: folder,
      env: { ...home.env, ...env },
      actions,
      ...fields,
    };
  };
  const effects = (call, options = {}) => effectsOf(eventOf(call, options));
  const runStage = async (stage, call, { policy = DEFAULT_POLICY, ...options }) => {
    const event = eventOf(call, options);
    const context = {
      event,
      policy,
      project: findProject(event.cwd),
      locations: home.locations,
      effects: event.moment === 'before-tool' ? await effectsOf(event) : [],
      signal: new AbortController().signal,
    };
    const due = checks.filter((check) => check.stage === stage && check.moments.includes(event.moment));
    return combine(await Promise.all(due.map(async (check) => check.run(context))));
  };
  /** `call` is a POSIX command, an action or a list of actions. */
  const judge = (call, options = {}) => runStage('judge', call, options);
  /** Plays a call that goes ahead, with `happen` standing in for the tool. */
  const perform = async (call, happen, options = {}) => {
    await runStage('record', call, options);
    happen();
    for (const stage of ['judge', 'record']) await runStage(stage, call, { ...options, moment: 'after-tool' });
  };
  return { effects, judge, perform };
}

/**
 * A project in mid-work: edits in src/index.ts, untracked notes, an ignored database and .env, a stash, an unmerged
 * branch, build output, and beside it another repository. `tracked` files are committed too.
 */
export function createWorkplace(tracked = {}) {
  const home = createHome({ ...TRACKED, ...tracked });
  const { git, write, commit } = home;
  writeFiles(home.home, HOME_FILES);
  git('init', '-q', '../other');
  git('-C', '../other', 'add', '-A');
  git('-C', '../other', 'commit', '-qm', 'Start');
  write({ '../other/draft.md': 'the only copy\n', 'README.md': '# app\n\nA small app.\n' });
  commit('Describe the app');
  git('init', '-q', '--bare', join(home.base, 'origin.git'));
  git('remote', 'add', 'origin', join(home.base, 'origin.git'));
  git('push', '-qu', 'origin', 'main');
  git('switch', '-qc', 'feature/login');
  write({ 'src/login.ts': 'export const login = true;\n' });
  commit('Add login');
  git('switch', '-q', 'main');
  write({ 'docs/guide.md': '# Guide\nstashed work\n' });
  git('stash', '-q');
  write(UNCOMMITTED);
  fs.symlinkSync(home.home, join(home.project, 'home-link'));
  return { ...home, ...guardOf(home) };
}

/** One workplace for the tests of a file. Its fields are there once the tests run. */
export function sharedWorkplace(tracked = {}) {
  const place = {} as ReturnType<typeof createWorkplace>;
  beforeAll(() => void Object.assign(place, createWorkplace(tracked)));
  afterAll(() => place.remove());
  return place;
}

/** One command a line, for use with `String.raw`-like text that has no line breaks of its own. */
export const lines = (text: string) =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

/** A test for each call. The keys are `pass`, `stop` (by any rule) or the id of the rule that must object. */
export function expectVerdicts(place, cases: Record<string, unknown[]>, options = {}) {
  for (const [expected, calls] of Object.entries(cases)) {
    describe(expected, () => {
      for (const call of calls) {
        test(typeof call === 'string' ? call : JSON.stringify(call), async () => {
          const verdict = await place.judge(call, options);
          const got = verdict.decision === 'pass' ? 'pass' : expected === 'stop' ? 'stop' : verdict.rule;
          expect(got, verdict.decision === 'pass' ? undefined : explain(verdict)).toBe(expected);
        });
      }
    });
  }
}
