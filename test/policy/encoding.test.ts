import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { testHome } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';

const POLICY = 'protect: { paths: [données/**] }\n';

test('a policy saved as Latin-1 is named, and its last good version holds', async () => {
  const home = testHome({ 'gatehook.yaml': POLICY, 'données/a.csv': '1\n' });
  const agent = playAgent(home);
  await agent.start();
  home.write({ 'gatehook.yaml': Buffer.from(POLICY, 'latin1') });
  expect(await agent.shell('echo 2 >> données/a.csv')).toMatchObject({
    rule: 'protected-path',
    message: expect.stringContaining('gatehook.yaml: is not UTF-8 text. Save it as UTF-8.'),
  });
  home.write({ 'gatehook.yaml': POLICY });
  expect((await playAgent(home).shell('ls')).message).toBeUndefined();
});

test("init leaves an agent's settings in Latin-1 as they are", () => {
  const settings = Buffer.from('{ "env": { "DIR": "données" } }', 'latin1');
  const home = testHome();
  home.write({ '.claude/settings.local.json': settings });
  const { stdout, stderr } = home.gatehook('init', '--agent', 'claude', '--yes');
  expect(stdout + stderr).toContain('settings.local.json: is not UTF-8 text. Save it as UTF-8.');
  expect(readFileSync(`${home.project}/.claude/settings.local.json`)).toEqual(settings);
});
