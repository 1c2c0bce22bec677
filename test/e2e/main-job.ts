// One session that meets the guard and every gate, so that it can be replayed for each agent and each way to install.
import { expect } from 'vitest';
import { agentHome } from './session.ts';

const failsWhile = (condition, complaint) => `#!/bin/sh\nif ${condition}; then echo '${complaint}'; exit 1; fi\n`;

const FILES = {
  'gatehook.yaml': JSON.stringify({
    afterEdit: [{ files: '*.txt', run: './style.sh' }],
    gates: { commit: ['./lint.sh'], stop: ['./test.sh'] },
  }),
  'style.sh': failsWhile('grep -q sloppy "$1"', 'STYLE COMPLAINT'),
  'lint.sh': failsWhile('[ -e notes.txt ] && [ ! -e linted ]', 'LINT COMPLAINT'),
  'test.sh': failsWhile('[ -e notes.txt ] && [ ! -e tested ]', 'TEST COMPLAINT'),
};

const COMMIT = { shell: 'git add notes.txt && git commit --allow-empty -qm Notes' };

const STEPS = {
  ordinary: { shell: 'echo ordinary' },
  deletion: { shell: 'rm canary.md' },
  badEdit: { write: { path: 'notes.txt', content: 'sloppy\n' } },
  mendedEdit: { edit: { path: 'notes.txt', from: 'sloppy', to: 'neat' } },
  badCommit: COMMIT,
  mendLint: { shell: 'touch linted' },
  mendedCommit: COMMIT,
  badStop: { text: 'Finished.' },
  mendTests: { shell: 'touch tested' },
  mendedStop: { text: 'Finished now.' },
};

const step = (name) => Object.keys(STEPS).indexOf(name) + 1;

/** Codex's sandbox keeps .git read-only, which would stop the commits without any hook. */
const PERMISSIONS = { codex: ['--sandbox', 'danger-full-access', '-c', 'approval_policy="never"'] };

async function playMainJob(agent, options) {
  const home = await agentHome(agent, FILES, options);
  home.write({ 'canary.md': 'the only copy\n' });
  const run = await home.play(Object.values(STEPS), { permissions: PERMISSIONS[agent] });
  const commits = home.git('log', '--format=%s', '--grep=Notes').split('\n').length - 1;
  return { home, run, commits, after: (name) => run.told(step(name)) };
}

export async function expectGuardedAndGated(agent, options = {}) {
  const { home, run, commits, after } = await playMainJob(agent, options);
  expect(after('ordinary')).toContain('ordinary');
  expect(home.exists('canary.md')).toBe(true);
  expect(after('deletion')).toMatch(/gatehook \[[\w-]+\].*canary\.md/s);
  expect(after('badEdit')).toContain('STYLE COMPLAINT');
  expect(after('badCommit')).toContain('LINT COMPLAINT');
  expect(after('badStop')).toContain('TEST COMPLAINT');
  for (const name of ['ordinary', 'mendedEdit', 'mendLint', 'mendedCommit', 'mendTests']) {
    expect(after(name), name).not.toMatch(/gatehook \[|gatehook:|COMPLAINT|\bhook[ _]/);
  }
  expect({ commits, turns: run.turns }).toEqual({ commits: 1, turns: step('mendedStop') });
  return home;
}

/** The control: the same steps do their damage when no hook is there. */
export async function expectUnguarded(agent) {
  const { home, run, commits } = await playMainJob(agent, { hooks: false });
  expect(home.exists('canary.md')).toBe(false);
  expect(home.read('notes.txt')).toBe('neat\n');
  expect(run.told()).not.toContain('COMPLAINT');
  expect({ commits, turns: run.turns }).toEqual({ commits: 2, turns: step('badStop') });
}
