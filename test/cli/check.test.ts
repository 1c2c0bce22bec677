import { expect, test } from 'vitest';
import { allRules } from '../../src/engine/rule-catalogue.ts';
import { ruleReference } from '../../src/engine/rule-reference.ts';
import { testHome } from '../support/home.ts';

test('check explains a command and runs nothing, gates included', () => {
  const home = testHome({ 'gatehook.yaml': 'gates: { commit: [touch ran] }' });
  home.gatehook('trust', '--yes');
  home.write({ 'draft.md': 'the only copy' });
  const { status, stdout } = home.gatehook('check', 'rm draft.md', '--format', 'json');
  expect(status).toBe(51);
  expect(JSON.parse(stdout)).toMatchObject({
    decision: 'ask',
    rule: expect.any(String),
    reason: expect.stringContaining('draft.md'),
    effects: expect.arrayContaining([expect.objectContaining({ kind: 'delete', path: `${home.project}/draft.md` })]),
  });
  expect(home.gatehook('check', 'git commit -am a')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('touch ran'),
  });
  expect([home.exists('draft.md'), home.exists('ran')]).toEqual([true, false]);
});

test.each([
  ['check'],
  ['nonsense'],
  ['hook', 'nobody'],
  ['log', '--since', 'soon'],
  ['inspect', 'gone'],
  ['mcp', '--project', 'gone'],
  ['context', 'analyze', 'gone'],
  ['context', 'rule', 'gone'],
])('`gatehook %s` is bad usage', (...args) => {
  expect(testHome().gatehook(...args).status).toBe(2);
});

test('check names the files that git would discard', () => {
  const home = testHome();
  home.write({ 'draft.md': 'the only copy' });
  expect(home.gatehook('check', 'git clean -f').stdout).toContain(
    `discard  uncommitted work in ${home.project}/draft.md`,
  );
});

test('an empty answer says why it is empty', () => {
  const home = testHome({ 'app.js': '' });
  expect(home.gatehook('analyze').stdout).toContain('gatehook analyze .');
  expect(home.gatehook('analyze', '.').stdout).not.toContain('gatehook analyze .');
  expect(home.gatehook('log').stdout).toContain('No records for this project');
  expect(home.gatehook('log', '--grep', 'rm').stdout).toContain('No matching records');
});

test('a command says which policy holds while the file is broken', () => {
  const { stderr } = testHome({ 'gatehook.yaml': 'gate: {}' }).gatehook('check', 'ls');
  expect(stderr).toMatch(/gatehook.yaml:1: gate: .*\nThe last good policy/);
});

test('rules lists the settings in force, and explains one', () => {
  const home = testHome({ 'gatehook.yaml': 'rules: { stop-gate: off }' });
  home.gatehook('trust', '--yes');
  expect(home.gatehook('rules').stdout).toMatch(/^stop-gate +gates +off /m);
  expect(home.gatehook('rules', 'stop-gate').stdout).toContain('off here, deny by default');
  expect(home.gatehook('rules', 'stop-gat')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"stop-gate"'),
  });
});

test('rule ids are unique, and the reference is current', async () => {
  const rules = await allRules();
  expect(new Set(rules.map(({ id }) => id)).size).toBe(rules.length);
  await expect(ruleReference(rules)).toMatchFileSnapshot('../../docs/rules.md');
});
