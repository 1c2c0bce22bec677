import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { launcherPaths } from '../../src/daemon/launcher.ts';
import { recorded } from '../agents/support.ts';
import { testHome, writeFiles } from '../support/home.ts';
import { fire, handlersIn, LOCAL_FILES } from './support.ts';

function homeWith(agent) {
  const home = testHome();
  home.gatehook('init', '--agent', agent, '--yes');
  const health = () => JSON.parse(home.gatehook('doctor', '--agent', agent, '--format', 'json').stdout).agents[0];
  return { ...home, health };
}

const failing = (text) => ({ status: 1, stdout: expect.stringContaining(text) });

test('fails where nothing is registered', () => {
  expect(testHome().gatehook('doctor')).toMatchObject(failing('No hooks are registered here. Run: gatehook init'));
});

test('shows when the agent last fired, which a probe is not', () => {
  const home = homeWith('claude');
  expect(home.gatehook('doctor')).toMatchObject({ status: 0, stdout: expect.stringMatching(/last fired +never/) });
  const [handler] = handlersIn(home, LOCAL_FILES.claude, 'SessionStart');
  fire(home, handler, { ...recorded('claude/SessionStart'), cwd: home.project });
  expect(home.gatehook('doctor').stdout).toMatch(/last fired +(just now|\d+ minute)/);
});

test.each([
  ['claude', '.claude.json', 'pending', (root) => ({ projects: { [root]: { hasTrustDialogAccepted: true } } })],
  ['gemini', '.gemini/trustedFolders.json', 'untrusted', (root) => ({ [join(root, '../other')]: 'TRUST_PARENT' })],
  ['copilot', '.copilot/config.json', 'untrusted', (root) => ({ trustedFolders: [dirname(root)] })],
])("reads %s's record of trust", (agent, file, before, record) => {
  const home = homeWith(agent);
  expect(home.health().trust.state).toBe(before);
  writeFiles(home.home, { [file]: JSON.stringify(record(home.project)) });
  expect(home.health().trust).toEqual({ state: 'trusted' });
});

test("Gemini's nearest rule decides", () => {
  const home = homeWith('gemini');
  const rules = { [home.home]: 'TRUST_FOLDER', [home.project]: 'DO_NOT_TRUST' };
  writeFiles(home.home, { '.gemini/trustedFolders.json': JSON.stringify(rules) });
  expect(home.gatehook('doctor')).toMatchObject(failing('trust the folder'));
});

test.each([
  ['claude', '.claude/settings.json', '{"disableAllHooks": true}'],
  ['codex', '.codex/config.toml', '[features]\nhooks = false\n'],
  ['gemini', '.gemini/settings.json', '{"hooksConfig": {"disabled": ["gatehook"]}}'],
  ['copilot', '.copilot/settings.json', '{"disableAllHooks": true}'],
])("sees %s's hooks switched off", (agent, file, content) => {
  const home = homeWith(agent);
  writeFiles(home.home, { [file]: content });
  expect(home.health().problems).toEqual([expect.stringMatching(`switched off: .*${file}`)]);
});

test('sees a changed hook without running it, and init mends it', () => {
  const home = homeWith('claude');
  home.write({ [LOCAL_FILES.claude]: home.read(LOCAL_FILES.claude).replaceAll('"command": "', '$&touch ran; ') });
  expect(home.gatehook('doctor')).toMatchObject(failing('gatehook init --agent claude'));
  expect(home.exists('ran')).toBe(false);
  home.gatehook('init', '--agent', 'claude', '--yes');
  expect(home.gatehook('doctor').status).toBe(0);
});

test('the probe fails for a launcher that is gone, passes everything or refuses everything', () => {
  const home = homeWith('claude');
  const { bash } = launcherPaths(home.locations);
  home.write({ [bash]: '#!/bin/sh\ncat >/dev/null\n' });
  expect(home.gatehook('doctor')).toMatchObject(failing('did not stop a forbidden call'));
  home.write({ [bash]: '#!/bin/sh\nexit 2\n' });
  expect(home.gatehook('doctor')).toMatchObject(failing('did not pass a harmless call'));
  rmSync(bash);
  expect(home.gatehook('doctor')).toMatchObject(failing('is missing. Run: gatehook init'));
});

test('reports a broken policy, and one that waits for trust', () => {
  const home = homeWith('claude');
  home.write({ 'gatehook.yaml': 'gates: { stop: [npm test] }\n' });
  expect(home.gatehook('doctor')).toMatchObject({ status: 0, stdout: expect.stringContaining('gatehook trust') });
  home.write({ 'gatehook.yaml': 'gatez: {}\n' });
  expect(home.gatehook('doctor')).toMatchObject(failing('gatez'));
});

test("names the line at which Codex's settings are broken, and does not quote it", () => {
  const home = testHome();
  home.gatehook('init', '--agent', 'codex', '--yes');
  home.write({ '.codex/config.toml': 'model = "a"\ntoken = private\n' });
  const result = home.gatehook('doctor');
  expect(result).toMatchObject(failing('config.toml is not valid TOML (line 2)'));
  expect(result.stdout).not.toContain('private');
});
