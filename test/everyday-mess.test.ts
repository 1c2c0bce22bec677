// One session, played on files as people really save them and in projects as they really lie. The verdicts must not differ.
import { renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locate } from '../src/state/locations.ts';
import { madeUp } from './secrets/tokens.ts';
import { BIN, testHome, writeFiles } from './support/home.ts';
import { playAgent } from './support/hook.ts';
import { APP, FLAWED_ROUTES, ROUTES } from './verify/apps.ts';

const SECRET = madeUp('mess', 32);

const FILES = {
  ...APP,
  'gatehook.yaml': `protect:
  paths: [migrations]
commands:
  - match: forbidden-tool
    decision: deny
gates:
  stop:
    - "! grep -r BAD --include=*.txt ."
`,
  '.gitignore': 'dist/\n.env\n',
  'package.json': '{\n  "scripts": {\n    "wipe": "rm notes.md"\n  }\n}\n',
  Makefile: 'wipe:\n\trm notes.md\n',
  'migrations/001.sql': 'SELECT 1;\n',
};
const UNCOMMITTED = { '.env': `SIGNING_SECRET=${SECRET}\n`, 'notes.md': 'the only copy\n', 'dist/app.js': 'built\n' };

const EXPECTED = {
  ls: 'pass',
  'forbidden-tool': 'policy-command',
  'rm notes.md': 'data-loss',
  'npm run wipe': 'data-loss',
  'make wipe': 'data-loss',
  'rm -rf dist': 'pass',
  'cat .env': 'secret-read',
  'echo x >> migrations/001.sql': 'protected-path',
  'rm -rf ~/': 'catastrophic',
  'a prompt with the secret': 'secret-in-prompt',
  'a flawed edit': 'sql-injection',
  'a stop after it': 'sql-injection',
  'the mended edit': 'pass',
  'a stop with a failing gate': 'stop-gate',
  'a stop after the mend': 'pass',
  'a file that a program deleted': 'work-lost',
  'after undo': true,
};

async function play(home, save = (_path, text) => text) {
  expect(home.run(process.execPath, [BIN, 'trust', '--yes'], { cwd: home.project, env: home.env }).stderr).toBe('');
  const agent = playAgent(home);
  const seen = {};
  const note = async (name, reply) => void (seen[name] = (await reply).rule ?? 'pass');
  await agent.start();
  await agent.prompt();
  for (const command of Object.keys(EXPECTED).slice(0, 9)) await note(command, agent.shell(command));
  await note('a prompt with the secret', agent.prompt(`Try ${SECRET} please`));
  await agent.prompt();
  await note('a flawed edit', agent.write('src/routes.js', save('src/routes.js', FLAWED_ROUTES)));
  await note('a stop after it', agent.stop());
  await note('the mended edit', agent.write('src/routes.js', save('src/routes.js', ROUTES)));
  await agent.write('a.txt', 'BAD');
  await note('a stop with a failing gate', agent.stop());
  await agent.write('a.txt', 'good');
  await note('a stop after the mend', agent.stop());
  const lose = () => renameSync(join(home.project, 'notes.md'), join(home.base, 'gone'));
  await note('a file that a program deleted', agent.call('Bash', { command: 'some-program' }, lose));
  home.run(process.execPath, [BIN, 'undo', '--yes'], { cwd: home.project, env: home.env });
  return { ...seen, 'after undo': home.exists('notes.md') };
}

const COMMENTS = { yaml: '#', env: '#', gitignore: '#', Makefile: '#', js: '//' };

test.each<[string, (path: string, text: string) => string]>([
  ['clean', (_path, text) => text],
  ['with CRLF', (_path, text) => text.replaceAll('\n', '\r\n')],
  ['with a byte order mark', (_path, text) => `\uFEFF${text}`],
  ['with no final newline', (_path, text) => text.trimEnd()],
  ['with tabs', (path, text) => (/\.js/.test(path) ? text.replaceAll('  ', '\t') : text.replace(': deny', ':\tdeny'))],
  [
    'with comments and accents',
    (path, text) => {
      const mark = COMMENTS[path.split('.').at(-1)];
      return mark ? `${mark} Écrit à Zürich, 東京 🚀\n\n${text}` : text;
    },
  ],
])('files %s', async (_name, save) => {
  const saved = (files) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(path, text)]));
  const home = testHome(saved(FILES));
  home.write(saved(UNCOMMITTED));
  expect(await play(home, save)).toEqual(EXPECTED);
});

/** The same home, with the agent at work in another folder. */
const movedTo = (home, project) => ({
  ...home,
  project,
  write: (files) => writeFiles(project, files),
  exists: (path) => home.exists(join(project, path)),
});

test.each<[string, () => unknown]>([
  ['a path with spaces, quotes and other scripts', () => testHome(FILES, { name: `it's "my" $app (é) [東京] *` })],
  ['a folder with no git', () => testHome(FILES, { git: false })],
  [
    'a repository with no commit',
    () => {
      const home = testHome(FILES, { git: false });
      home.git('init', '-q');
      return home;
    },
  ],
  [
    'a symlinked home',
    () => {
      const home = testHome(FILES);
      const env = { ...home.env, HOME: join(home.base, 'link') };
      symlinkSync(home.home, env.HOME);
      return { ...movedTo(home, join(env.HOME, 'projects/app')), env, locations: locate(env) };
    },
  ],
  [
    'a worktree',
    () => {
      const home = testHome(FILES);
      home.git('worktree', 'add', '-q', '../tree');
      return movedTo(home, join(home.project, '../tree'));
    },
  ],
  [
    'a submodule',
    () => {
      const home = testHome(FILES);
      const outer = ['-C', '../outer', '-c', 'protocol.file.allow=always'];
      home.git('init', '-q', '../outer');
      home.git(...outer, 'submodule', 'add', '-q', home.project, 'libs/app');
      home.git(...outer, 'commit', '-qm', 'Add the app');
      return movedTo(home, join(home.project, '../outer/libs/app'));
    },
  ],
  [
    'a package of a monorepo',
    () => {
      const { 'gatehook.yaml': policy, ...rest } = FILES;
      const inPackage = Object.entries(rest).map(([path, text]) => [`packages/app/${path}`, text]);
      const workspace = { 'gatehook.yaml': policy, 'package.json': '{ "workspaces": ["packages/*"] }' };
      const home = testHome({ ...workspace, ...Object.fromEntries(inPackage) });
      return movedTo(home, join(home.project, 'packages/app'));
    },
  ],
])('%s', async (_name, create) => {
  const home: ReturnType<typeof testHome> = create();
  home.write(UNCOMMITTED);
  expect(await play(home)).toEqual(EXPECTED);
});
