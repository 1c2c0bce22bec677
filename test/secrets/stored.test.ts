import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { loadPolicy } from '../../src/engine/load-policy.ts';
import { hideInPaths, StoredPaths } from '../../src/secrets/stored-paths.ts';
import { restorePaths } from '../../src/state/markers.ts';
import { sessionFolder } from '../../src/state/folders.ts';
import { Stored } from '../../src/state/stored.ts';
import { findProject } from '../../src/workspace/project.ts';
import { workingProject } from '../checkpoints/support.ts';
import { testHome } from '../support/home.ts';
import { playAgent, setPolicy } from '../support/hook.ts';
import { loopbackServer } from '../support/loopback.ts';
import { eventually } from '../support/wait.ts';
import { githubToken, madeUp } from './tokens.ts';

/** The names and the bytes of all that is in a home, but for the projects and the checkpoints. */
function everythingIn(home): [place: string, text: string][] {
  // Claude Code's own file lists projects by their paths.
  const skipped = [
    join(home.home, 'projects'),
    join(home.home, '.claude.json'),
    join(home.locations.state, 'checkpoints'),
  ];
  return readdirSync(home.home, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const path = join(entry.parentPath, entry.name);
    if (skipped.some((folder) => path.startsWith(folder))) return [];
    return [[relative(home.home, path), `${path}\n${entry.isFile() ? readFileSync(path, 'latin1') : ''}`]];
  });
}

const leaks = (secrets: Record<string, string>, texts: [string, string][]) =>
  texts.flatMap(([place, text]) =>
    Object.entries(secrets).flatMap(([kind, value]) => (text.includes(value) ? `${kind} in ${place}` : [])),
  );

const flawed = (name) => `import express from 'express';
import { execSync } from 'node:child_process';
export function ${name}(command) {
  return execSync(command);
}
express().get('/', (req) => ${name}(req.query.command));
`;

test('wherever a secret is planted, nothing that gatehook writes or sends holds it', { timeout: 240_000 }, async () => {
  const places =
    'project file folder made large branch session call command identifier literal gate policy script hook key';
  const planted: Record<string, string> = Object.fromEntries(
    places.split(' ').map((each) => [each, githubToken(each)]),
  );
  // These have no format. They are known from an env file, the environment, and the name that they are assigned to.
  for (const each of ['envFile', 'variable', 'assigned', 'header']) planted[each] = madeUp(each, 32);
  const { file, folder, made, identifier, literal, envFile, variable, assigned } = planted;
  const { url, requests } = await loopbackServer(() => ({}));
  const home = testHome(
    {
      '.gitignore': '.env\n',
      'keys.js': `export const ${identifier} = '${literal}';\nexport const apiKey = '${assigned}';\nexport const first = '${envFile}', second = '${variable}';\n`,
      'use.js': `import * as keys from './keys.js';\nimport { execSync } from 'node:child_process';\nimport './${folder}/${file}.js';\nexport const run = (x) => execSync(keys.${identifier} + keys.apiKey + keys.first + keys.second + x);\nrun(process.argv[2]);\n`,
      [`${folder}/${file}.js`]: 'export const a = 1;\n',
      [`${planted.script}.sh`]: '#!/bin/sh\nexit 0\n',
    },
    { name: planted.project },
  );
  home.env.SERVICE_TOKEN = variable;
  home.git('checkout', '-qb', planted.branch);
  home.write({
    '.env': `SERVICE_SECRET=${envFile}\n`,
    [`notes-${file}.txt`]: 'My own notes.\n',
    [`${envFile}/${variable}.js`]: 'export const b = 2;\n',
    'gatehook.yaml': JSON.stringify({
      checkpoints: { maxFileBytes: 100_000 },
      gates: { stop: [{ run: `false ${planted.gate}` }], stopTries: 1 },
      commands: [{ match: 'doubtful', decision: 'ask', reason: planted.policy }],
      notify: [{ type: 'webhook', url, secretEnv: 'SERVICE_TOKEN', on: ['denial', 'approval', 'finished'] }],
      handlers: {
        PreToolUse: [{ type: 'http', url, headers: { 'x-api-key': planted.header } }],
        Stop: [{ command: `./${planted.script}.sh` }],
      },
    }),
  });
  expect(home.gatehook('init', '--agent', 'claude', '--yes').stderr).toBe('');
  const settings = JSON.parse(home.read('.claude/settings.local.json'));
  settings.hooks.Stop.push({ hooks: [{ type: 'command', command: `gatehook-report ${planted.hook}` }] });
  home.write({ '.claude/settings.local.json': JSON.stringify(settings) });
  expect(home.gatehook('trust', '--yes').stdout).toContain('Trusted');

  const agent = playAgent(home, { relay: true, session: planted.session });
  const inFlight = [];
  const run = (command, act) => agent.call('Bash', { command }, () => (act(), inFlight.push(...everythingIn(home))));
  const replies = [
    await agent.start(),
    await agent.prompt(),
    await agent.write(`${made}.txt`, 'The agent wrote this.\n'),
    await agent.write(`${folder}/${file}.js`, flawed('run')),
    await run('./generate', () =>
      home.write({ [`${planted.large}.bin`]: 'x'.repeat(200_000), 'more.js': flawed(identifier) }),
    ),
    await run(`echo x > ${made}.js`, () => home.write({ [`${made}.js`]: 'x\n' })),
    await agent.shell(`./deploy ${planted.command}`, { tool_use_id: planted.call }),
    await agent.shell(`git branch -D ${planted.branch}`),
    await agent.before('Read', { file_path: join(home.project, `notes-${file}.txt`) }),
    await agent.before('mcp__files__put', { [planted.key]: 1 }),
    await playAgent(home, { relay: true, agent: 'codex', session: planted.session }).shell(`doubtful ${file}`),
  ];
  const own = await agent.shell(`rm ${made}.txt`);
  const persons = await agent.shell('rm notes-*.txt');
  const stop = await agent.stop();
  await agent.stop();

  // All goes on working by the real names.
  expect(replies[3].rule).toBe('command-injection');
  expect([own.decision, persons.decision, stop.decision]).toEqual(['pass', 'ask', 'deny']);
  expect(stop.text).toContain('false [redacted');
  expect(requests.at(0).headers['x-api-key']).toBe(planted.header);
  const printed = [
    ['analyze', '.', '--format', 'json'],
    ['secrets'],
    ['log'],
    ['approve', '--list'],
    ['context', 'callers', 'run'],
    ['context', 'search', 'ghp'],
    ['index', '--export', 'index.gz'],
    ['analyze', '.', '--update-baseline'],
  ].map((words): [string, string] => [words.join(' '), home.gatehook(...words).stdout]);
  expect(printed.filter(([, text]) => text === '')).toEqual([]);
  expect(JSON.parse(home.gatehook('analyze', '.', '--format', 'json').stdout).findings).toEqual([]);
  await eventually(() => expect(requests.map(({ json }) => json.type)).toContain('finished'));
  home.gatehook('daemon', 'stop');

  const written = everythingIn(home);
  for (const kind of [
    '/index/',
    '/outlines/',
    'ledger.json',
    'journal',
    'mistakes',
    '.waiting',
    '.pins.',
    'failing-gates',
  ]) {
    expect(
      written.some(([place]) => place.includes(kind)),
      kind,
    ).toBe(true);
  }
  const found = leaks(planted, [
    ...written,
    ...inFlight,
    ...printed,
    ...[...replies, own, persons, stop].map(({ stdout }): [string, string] => ['a reply', stdout]),
    ...requests.map(({ text }) => ['a request', text]),
    ['the export', gunzipSync(readFileSync(join(home.project, 'index.gz'))).toString()],
    ['the baseline', home.read('gatehook-baseline.json')],
  ]);
  expect([...new Set(found)]).toEqual([]);
});

describe('a stored path', () => {
  const [first, second] = [githubToken('first'), githubToken('second')];
  const slashed = `${madeUp('left', 20)}/${madeUp('right', 20)}`;

  test.each([`${first}/a.txt`, `a-${first}.${second}.js`, `keys/${slashed}.txt`])('is found again: %#', (path) => {
    const home = testHome({ [path]: 'a', [path.replace(first, githubToken('other'))]: 'b' }, { git: false });
    const value = { [path]: [join(home.project, path)] };
    const stored = hideInPaths(value, { root: home.project, env: { API_SECRET: slashed } });
    expect(leaks({ first, second, slashed }, [['it', JSON.stringify(stored)]])).toEqual([]);
    expect(restorePaths(stored, home.project)).toEqual(value);
  });

  test('stays hidden while its file is gone, and after its secret has left the env file', () => {
    const value = madeUp('own', 32);
    const home = testHome({ '.env': `API_SECRET=${value}\n` }, { git: false });
    const stored = () => new StoredPaths<string>(join(home.home, 'stored'), 1, { root: home.project, env: {} });
    const rewrite = (file = stored()) => file.write(file.read());
    stored().write(`${value}.txt`);
    rewrite();
    rmSync(join(home.project, '.env'));
    home.write({ [`${value}.txt`]: '' });
    rewrite();
    expect(stored().read()).toBe(`${value}.txt`);
    expect(readFileSync(stored().path, 'utf8')).not.toContain(value);
  });

  test("does not make a person's file the agent's when the agent writes to its redacted name", async () => {
    const home = testHome();
    home.write({ [`${first}.txt`]: 'Mine.\n' });
    const agent = playAgent(home);
    const [redacted] = /\[redacted [^\]]+\]\.txt/.exec((await agent.shell(`rm ${first}.txt`)).text);
    await agent.call('Write', { file_path: join(home.project, redacted), content: 'x' }, () => {});
    expect((await agent.shell(`rm ${first}.txt`)).decision).toBe('ask');
  });

  test('that was stored whole still counts, and is hidden at the next write', async () => {
    const home = testHome();
    const agent = playAgent(home);
    await agent.write(`${first}.txt`, "The agent's.\n");
    const folder = sessionFolder(home.locations, { agent: 'claude', sessionId: agent.session });
    const ledger = new Stored(join(folder, 'ledger.json'), 1);
    ledger.write(restorePaths(ledger.read()));
    expect(readFileSync(ledger.path, 'utf8')).toContain(first);
    expect((await agent.shell(`rm ${first}.txt`)).decision).toBe('pass');
    await agent.prompt();
    expect(readFileSync(ledger.path, 'utf8')).not.toContain(first);
  });
});

describe('a session that version 1 of its records began', () => {
  const folderOf = (home, agent) => sessionFolder(home.locations, { agent: 'claude', sessionId: agent.session });

  test('hears of a loss in a call that was in flight', async () => {
    const app = workingProject();
    const { text } = await app.opaque(() => {
      const folder = join(folderOf(app, app.agent), 'in-flight');
      const path = join(folder, readdirSync(folder)[0]);
      const { id, time, mayLose } = new Stored(path, 2).read();
      const foreseen = { paths: [app.path('notes')], refsOf: [] };
      new Stored(path, 1).write({ root: app.project, id, time, mayLose, foreseen });
      app.remove('notes');
    });
    expect(text).toMatch(/removed uncommitted work: notes\/ideas\.md.*\nThe call named it/);
  });

  test('keeps each of its hooks', async () => {
    const hooks = (...names) => ({
      '.claude/settings.json': JSON.stringify({
        hooks: Object.fromEntries(names.map((name) => [name, [{ hooks: [{ command: 'gatehook hook' }] }]])),
      }),
    });
    const home = testHome(hooks('Stop', 'PreToolUse'));
    const agent = playAgent(home);
    const file_path = join(home.project, '.claude/settings.json');
    const registrations = ['Stop', 'PreToolUse'].map((name) =>
      JSON.stringify([name, null, 'gatehook hook', null, null, null]),
    );
    new Stored(join(folderOf(home, agent), 'hooks.json'), 1).write({ [file_path]: registrations });
    const change = () => agent.fire('ConfigChange', { source: 'project_settings', file_path });
    expect((await change()).decision).toBe('pass');
    home.write(hooks('Stop'));
    expect((await change()).decision).toBe('deny');
  });
});

test('a policy with a secret in it stays in force while its file is broken', async () => {
  const home = testHome();
  const run = `deploy ${githubToken('gate')}`;
  const text = `gates: { stop: [{ run: ${run} }] }\n`;
  await setPolicy(home, text);
  for (const written of [text, `${text}[`, `${text}[`]) {
    home.write({ 'gatehook.yaml': written });
    const { policy, problems } = await loadPolicy(findProject(home.project), home.locations);
    expect([policy.gates.stop[0].run, problems.length]).toEqual([run, written === text ? 0 : 1]);
    expect(leaks({ token: githubToken('gate') }, everythingIn(home))).toEqual([]);
  }
});
