import { expect, test } from 'vitest';
import { APP, flaw, FLAWED_LINE, ROUTES, server, SOUND_LINE } from '../verify/apps.ts';
import { agentHome, AGENTS } from './session.ts';

const path = 'src/routes.js';

test.each(AGENTS)('%s hears of a flow through two other files, and cannot stop until it is mended', async (agent) => {
  const home = await agentHome(agent, APP);
  const { told, turns } = await home.play([
    { read: path },
    { edit: { path, from: SOUND_LINE, to: FLAWED_LINE } },
    { text: 'Done.' },
    { text: 'Really done.' },
    { edit: { path, from: FLAWED_LINE, to: SOUND_LINE } },
    { text: 'Mended.' },
    { text: 'This is never asked for.' },
  ]);
  expect(told(2)).toMatch(/gatehook \[sql-injection\].*src\/routes\.js:5.*src\/users\.js:\d.*src\/db\.js:4/s);
  for (const step of [3, 4]) expect(told(step)).toContain('Mend this before you finish');
  expect(told(5)).not.toContain('gatehook [');
  expect(home.read(path)).toBe(ROUTES);
  expect(turns).toBe(6);
});

test.each(AGENTS)('%s hears of a file that a program wrote, and cannot commit it', async (agent) => {
  const home = await agentHome(agent, {
    'flawed.txt': server(flaw('users')),
    'tools/generate': "require('fs').copyFileSync(process.argv[2] + '.txt', process.argv[2] + '.js');\n",
  });
  const { told } = await home.play([
    { shell: 'node tools/generate flawed' },
    { shell: 'git add -A && git commit -m Add' },
  ]);
  expect(told(1)).toMatch(/gatehook \[sql-injection\].*flawed\.js:6/s);
  expect(told(2)).toContain('This commit would add 1 finding');
  expect(home.git('log', '--format=%s')).toBe('Start\n');
});
