import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ask, defineCheck, testCheck } from '../../src/handlers/api.entry.ts';
import { testHome, writeFiles } from '../support/home.ts';
import { playAgent, SILENT } from '../support/hook.ts';

const ROOT = resolve(import.meta.dirname, '../..');

const NO_YARN = `
import { defineCheck, deny, type Effect } from 'gatehook';
import { OTHER } from './names.ts';

const isYarn = (effect: Effect): boolean => effect.kind === 'exec' && effect.argv[0] === 'yarn';

export default defineCheck({
  run({ effects }) {
    console.log('noise');
    return effects.some(isYarn) ? deny('No yarn here.', \`Use \${OTHER}.\`) : undefined;
  },
});
`;

const FILES = { 'checks/no-yarn.ts': NO_YARN, 'checks/names.ts': "export const OTHER: string = 'pnpm';" };

test('a check in TypeScript judges effects, and does not run once what it imports has changed', async () => {
  const home = testHome({ ...FILES, 'gatehook.yaml': 'checks: [checks/no-yarn.ts]' });
  home.gatehook('trust', '--yes');
  const agent = playAgent(home);
  expect((await agent.shell('cd . && yarn add zod')).text).toBe('gatehook [check]: No yarn here.\nUse pnpm.');
  expect(await agent.shell('echo yarn')).toMatchObject(SILENT);
  home.write({ 'checks/names.ts': 'export const OTHER = 1;' });
  expect((await agent.shell('yarn')).message).toContain('checks/names.ts changed since it was trusted');
});

test('a check that hangs, throws, exits or returns nonsense leaves the daemon up', async () => {
  const check = `export default { async run({ event }) {
    const { command } = event.actions[0];
    if (command === 'spin') for (;;);
    if (command === 'wait') await new Promise(() => {});
    if (command === 'throw') throw new Error('oops');
    if (command === 'quit') process.kill(process.pid, 'SIGKILL');
    if (command === 'nonsense') return 'deny';
  } };`;
  const home = testHome({
    'a.mjs': check,
    'gatehook.yaml': 'checks: [{ file: a.mjs, timeout: 1.5, onFailure: block }]',
  });
  home.gatehook('trust', '--yes');
  const agent = playAgent(home, { relay: true });
  const daemon = () => /\bpid\D+(\d+)/i.exec(home.gatehook('daemon', 'status').stdout)[1];
  expect(await agent.shell('ls')).toMatchObject(SILENT);
  const before = daemon();
  const causes = {
    spin: 'did not finish in 1.5 s',
    throw: 'failed: oops',
    nonsense: 'must return',
    wait: 'did not finish',
    quit: 'SIGKILL',
  };
  for (const [command, cause] of Object.entries(causes)) {
    expect(await agent.shell(command)).toMatchObject({ decision: 'deny', text: expect.stringContaining(cause) });
  }
  expect(await agent.shell('ls')).toMatchObject(SILENT);
  expect(daemon()).toBe(before);
});

test("a relative path in the user's own policy does not run a cloned repository's file", async () => {
  const home = testHome({
    'a.mjs': "import { writeFileSync } from 'node:fs'; writeFileSync('ran', ''); export default { run() {} };",
  });
  writeFiles(home.locations.config, { 'gatehook.yaml': 'checks: [a.mjs]' });
  expect((await playAgent(home).shell('ls')).message).toContain('waits for `gatehook trust`');
  expect(home.exists('ran')).toBe(false);
});

test('the test helper works out effects, and heeds moments', async () => {
  const check = defineCheck({
    run: ({ effects }) => (effects.some(({ kind }) => kind === 'write') ? ask('It writes.') : undefined),
  });
  expect(await testCheck(check, { command: 'echo a > b' })).toEqual({ decision: 'ask', reason: 'It writes.' });
  expect((await testCheck(check, { write: { path: 'b' } })).decision).toBe('ask');
  expect(await testCheck(check, { command: 'echo a' })).toEqual({ decision: 'pass' });
  expect(await testCheck(defineCheck({ run: () => ask('Always.') }), { prompt: 'Hello' })).toEqual({
    decision: 'pass',
  });
});

test('the package exports both, with types', () => {
  const home = testHome({
    ...FILES,
    'wrong.ts': "import { defineCheck } from 'gatehook';\ndefineCheck({ moments: ['sometimes'], run() {} });",
    'use.mjs':
      "import { deny, testCheck } from 'gatehook';\nconsole.log((await testCheck({ run: () => deny('No.') }, { command: 'ls' })).decision);",
  });
  const installed = join(home.project, 'node_modules/gatehook');
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  mkdirSync(join(installed, 'dist'), { recursive: true });
  cpSync(join(ROOT, 'package.json'), join(installed, 'package.json'));
  symlinkSync(join(ROOT, 'dist/api.js'), join(installed, 'dist/api.js'));
  execFileSync(process.execPath, [
    tsc,
    '-p',
    join(ROOT, 'tsconfig.api.json'),
    '--outDir',
    join(installed, 'dist/types'),
  ]);

  expect(home.run(process.execPath, ['use.mjs']).stdout).toBe('deny\n');
  const flags = '--noEmit --strict --module nodenext --allowImportingTsExtensions'.split(' ');
  const { stdout } = home.run(process.execPath, [tsc, ...flags, 'checks/no-yarn.ts', 'wrong.ts']);
  expect(stdout.trim().split('\n')).toEqual([expect.stringMatching(/^wrong\.ts.*"sometimes"/)]);
});
