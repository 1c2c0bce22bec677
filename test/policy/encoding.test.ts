import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { userPolicyPath } from '../../src/engine/load-policy.ts';
import { userPolicyDesk } from '../../src/server/local/desks.ts';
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
  expect(fs.readFileSync(`${home.project}/.claude/settings.local.json`)).toEqual(settings);
});

test('the dashboard does not offer such a policy for editing, and saves a good one through a link', async () => {
  const home = testHome();
  const [path, target] = [userPolicyPath(home.locations), join(home.project, 'dotfile.yaml')];
  const desk = userPolicyDesk(home.locations, home.project, home.env);
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(target, Buffer.from('# données\n', 'latin1'));
  fs.symlinkSync(target, path);
  await expect(desk.current()).rejects.toThrow(/UTF-8/);

  await desk.save({ text: '# données\n' });
  expect([fs.lstatSync(path).isSymbolicLink(), fs.readFileSync(target, 'utf8')]).toEqual([true, '# données\n']);
});
