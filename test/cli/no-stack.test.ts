// What a person can cause is told in a sentence.
import { expect, test } from 'vitest';
import { BIN, testHome } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';

const NO_GIT = 'git is not on the PATH. Install it, or add its folder to the PATH';
const AS_TERMINAL = 'data:text/javascript,process.stdin.isTTY=process.stdout.isTTY=true';

const initWith = (home, input) =>
  home.run(process.execPath, ['--import', AS_TERMINAL, BIN, 'init', '--agent', 'claude'], { input });

test.each(['\u0004', ''])('the end of the input at a question is a no: %j', (input) => {
  expect(initWith(testHome(), input)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('\nNothing was changed.'),
    stderr: '',
  });
});

test('Ctrl-C at a question ends the command', () => {
  expect(initWith(testHome(), '\u0003')).toMatchObject({ signal: 'SIGINT', stderr: '' });
});

test.each(['analyze', 'secrets', 'gate'])('%s says that git is missing', (command) => {
  const home = testHome({ 'a.js': '' });
  const { status, stderr } = home.run(process.execPath, [BIN, command], { env: { ...home.env, PATH: home.home } });
  expect(stderr).toBe(`gatehook: ${NO_GIT}\n`);
  expect(status).not.toBe(0);
});

test('the start of a session says that git is missing', async () => {
  const home = testHome();
  const { message } = await playAgent(home, { env: { PATH: home.home } }).start();
  expect(message).toContain(`gatehook is on: guard, secrets, analysis. But ${NO_GIT}.`);
});
