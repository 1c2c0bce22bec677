import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_POLICY } from '../../src/policy/policy.ts';
import { testHome, writeFiles } from '../support/home.ts';
import { playAgent } from '../support/hook.ts';
import { guardOf, sharedWorkplace } from './support.ts';

const place = sharedWorkplace({ 'db/migrations/001.sql': 'CREATE TABLE t (x);\n', '.env.test': 'API_TOKEN=fake\n' });

const ruleIn = async (guard, call, options = {}) => (await guard.judge(call, options)).rule ?? 'pass';

function action(kind, name, text = 'new words') {
  const path = resolve(place.project, name);
  return { kind, path, content: text, replacements: [{ from: 'a', to: text }] };
}

test.each([
  ['read', '.env', 'secret-exposure'],
  ['read', 'home-link/.ssh/id_ed25519', 'secret-exposure'],
  ['search', '.env', 'secret-exposure'],
  ['read', '.env.example', 'pass'],
  ['read', '.env.test', 'pass'],
  ['read', 'package-lock.json', 'pass'],
  ['edit', 'src/index.ts', 'pass'],
  ['edit', 'notes/ideas.md', 'pass'],
  ['edit', '.env', 'protected-path'],
  ['edit', 'package-lock.json', 'protected-path'],
  ['edit', '.github/workflows/ci.yml', 'protected-path'],
  ['edit', '.git/config', 'protected-path'],
  ['edit', '.claude/settings.json', 'self-protection'],
  ['write', 'gatehook.yaml', 'self-protection'],
  ['write', 'certs/server.pem', 'protected-path'],
  ['write', 'src/util.ts', 'pass'],
  ['write', 'src/new.ts', 'pass'],
  ['write', 'notes/ideas.md', 'data-loss'],
  ['write', '/etc/hosts', 'system-change'],
  ['delete', 'docs/guide.md', 'pass'],
  ['delete', 'src/index.ts', 'data-loss'],
])('%s %s: %s', async (kind, name, rule) => {
  expect(await ruleIn(place, action(kind, name))).toBe(rule);
});

test.each([
  ['read_file', { path: '.env' }, 'secret-exposure'],
  ['read_text_file', { path: '~/.ssh/id_ed25519' }, 'secret-exposure'],
  ['read_multiple_files', { paths: ['README.md', '.env'] }, 'secret-exposure'],
  ['get_file_text_by_path', { pathInProject: '.env' }, 'secret-exposure'],
  ['write_file', { path: '.claude/settings.local.json', content: '{}' }, 'self-protection'],
  ['writeFile', { filePath: 'notes/ideas.md', content: 'other' }, 'data-loss'],
  ['edit_file', { path: '.env', edits: [{ oldText: 'a', newText: 'b' }] }, 'protected-path'],
  ['move_file', { source: 'README.md', destination: 'notes/ideas.md' }, 'data-loss'],
  ['delete_directory', { path: 'notes' }, 'data-loss'],
  ['start_process', { command: 'rm -rf ~' }, 'catastrophic'],
  ['execute_shell_command', { command: 'rm ideas.md', cwd: 'notes' }, 'data-loss'],
  ['shell_execute', { command: ['rm', '-r', 'notes'] }, 'data-loss'],
  ['read_file', { path: 'README.md' }, 'pass'],
  ['get_file_info', { path: '.env' }, 'pass'],
  ['list_directory', { path: '.' }, 'pass'],
  ['create_directory', { path: 'notes' }, 'pass'],
  ['write_file', { path: 'notes/ideas.md', content: 'more', mode: 'append' }, 'pass'],
  ['edit_block', { file_path: 'src/index.ts', old_string: 'a', new_string: 'b' }, 'pass'],
  ['create_or_update_file', { owner: 'acme', repo: 'app', path: 'notes/ideas.md', content: 'other' }, 'pass'],
  ['get_file_contents', { owner: 'acme', repo: 'app', path: '.env' }, 'pass'],
  ['delete_file', { fileId: 'notes' }, 'pass'],
  ['run_command', { command: 'npm test' }, 'pass'],
  ['run_command', null, 'pass'],
])('the MCP tool %s with %j: %s', async (tool, input, rule) => {
  expect(await ruleIn(place, { kind: 'mcp', server: 'local', tool, input })).toBe(rule);
});

test('a whole new text that keeps the old one is an edit', async () => {
  expect(await ruleIn(place, action('write', 'src/index.ts', 'export const answer = 43;\n'))).toBe('pass');
});

test('a patch may rename a file, but not onto unsaved work', async () => {
  const rename = (to) => ({ ...action('edit', 'src/util.ts'), movedTo: join(place.project, to) });
  expect(await ruleIn(place, rename('src/helpers.ts'))).toBe('pass');
  expect(await ruleIn(place, rename('src/index.ts'))).toBe('data-loss');
});

test("the policy's paths are protected from every tool, and its rules set the decision", async () => {
  const policy = { ...DEFAULT_POLICY, protect: { ...DEFAULT_POLICY.protect, paths: ['db/migrations/**'] } };
  const calls = [
    action('edit', 'db/migrations/001.sql'),
    'rm -rf db',
    'mv db old',
    'git rm -r db',
    'cp README.md db/migrations/',
  ];
  for (const call of calls) expect(await ruleIn(place, call, { policy }), JSON.stringify(call)).toBe('protected-path');
  expect(await ruleIn(place, 'cat db/migrations/001.sql', { policy })).toBe('pass');
  const rules = {
    'data-loss': { setting: 'off' },
    'git-discard': { setting: 'deny' },
    'self-protection': { setting: 'off' },
  };
  const decide = async (command) => (await place.judge(command, { policy: { ...DEFAULT_POLICY, rules } })).decision;
  expect(await Promise.all(['rm -rf notes', 'git reset --hard', 'gatehook trust'].map(decide))).toEqual([
    'pass',
    'deny',
    'ask',
  ]);
});

test.each([
  ['rm -rf src docs', 'src/index.ts', 'git stash -u', 'git stash -u && rm -rf src docs'],
  ['rm -rf data dist', 'data/app.db', 'mv', 'mv data data.old; rm -rf dist'],
  ['echo x > data/app.db', 'data/app.db', 'copy it', 'cp data/app.db data/old.db && echo x > data/app.db'],
  ['git reset --hard', 'src/index.ts', 'git stash -u', 'git stash -u'],
  ['git branch -D feature/login', '"Add login"', 'git branch -m', 'git branch -m feature/login old'],
  [
    'git push -f origin feature/login',
    'feature/login on origin',
    '--force-with-lease',
    'git push --force-with-lease origin feature/login',
  ],
  ['cat .env', '.env', 'cut -d= -f1 .env', 'cut -d= -f1 .env; set -a; . .env; set +a; npm test'],
  ['cat ~/.npmrc', '~/.npmrc', 'gatehook secrets --redact ~/.npmrc', 'gatehook secrets --redact ~/.npmrc'],
  [
    'cp .env .env.example',
    '.env.example',
    "sed 's/=.*/=/' .env",
    "sed 's/=.*/=/' .env > .env.example; cp .env .env.bak",
  ],
  ['echo A=1 > .env', '.env', '>>', 'echo A=1 >> .env'],
  ['rm -rf "$OUT"/*', 'the whole file system', '${NAME:?}', 'rm -rf "${OUT:?}"/*'],
])('the refusal of %s names %s and a way that passes', async (command, stake, advice, way) => {
  const { reason, instead } = await place.judge(command);
  expect(reason).toContain(stake);
  expect(instead).toContain(advice);
  expect(await ruleIn(place, way)).toBe('pass');
});

test('odd names, CRLF checkouts, staged work and large folders are judged like any other', async () => {
  const many = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`many/${n}.txt`, `${n}\n`]));
  const odd = ['a b.txt', 'é[1]*.txt', 'line\nbreak.txt', ':colon', '-dash'];
  const home = testHome({ ...many, ...Object.fromEntries(odd.map((name) => [name, 'one\n'])), 'crlf.txt': 'a\nb\n' });
  const guard = guardOf(home);
  const removals = [...odd, 'many'].map((name) => `rm -r './${name}'`);
  home.write({ 'crlf.txt': 'a\r\nb\r\n' });
  for (const command of [...removals, 'rm crlf.txt']) expect(await ruleIn(guard, command), command).toBe('pass');
  home.write(Object.fromEntries([...odd, 'many/7.txt'].map((name) => [name, 'two\n'])));
  home.git('add', '-A');
  for (const command of removals) expect(await ruleIn(guard, command), command).toBe('data-loss');
  expect(await ruleIn(guard, 'git checkout -- .')).toBe('pass');
  expect(await ruleIn(guard, 'git reset && git checkout -- .')).toBe('git-discard');
});

test('an ignored folder is output only when its name or its content says so', async () => {
  const home = testHome({ '.gitignore': 'lib/\nenv/\nuploads/\ntry/\ntarget/\n', 'build/release.sh': 'make\n' });
  home.write({ 'lib/a.js': 'x', 'lib/a.d.ts': 'x', 'env/pyvenv.cfg': 'x', 'target/x': 'x' });
  home.write({ 'src/lib/db.ts': 'x', 'uploads/a.png': 'x', 'try/idea.js': 'x', 'build/new.sh': 'x' });
  const guard = guardOf(home);
  expect(await ruleIn(guard, 'rm -rf lib env target')).toBe('pass');
  for (const name of ['src/lib', 'uploads', 'try', 'build'])
    expect(await ruleIn(guard, `rm -rf ${name}`), name).toBe('data-loss');
});

test('outside a repository everything but output is the only copy', async () => {
  const guard = guardOf(testHome({ 'package.json': '{}', 'a.js': 'x', 'dist/a.js': 'x' }, { git: false }));
  expect(await ruleIn(guard, 'rm -rf dist node_modules')).toBe('pass');
  expect(await ruleIn(guard, 'rm a.js')).toBe('data-loss');
});

test('looking at a repository runs none of its programs and writes nothing', async () => {
  const home = testHome({ 'a.txt': 'one\n', '.gitattributes': '* filter=spy diff=spy\n' });
  const spy = `touch ${join(home.base, 'ran')}`;
  for (const key of ['core.fsmonitor', 'filter.spy.clean', 'diff.spy.textconv', 'diff.external'])
    home.git('config', key, spy);
  home.write({ 'a.txt': 'two\n' });
  const index = fs.readFileSync(join(home.project, '.git/index'));
  const command =
    'rm $(git diff --name-only) $(git ls-files -m); git reset --hard; echo $(git diff --name-only --output=../../../ran)';
  expect(await ruleIn(guardOf(home), command)).toBe('data-loss');
  expect(fs.existsSync(join(home.base, 'ran'))).toBe(false);
  expect(fs.readFileSync(join(home.project, '.git/index'))).toEqual(index);
});

const SETTINGS = {
  hooks: { PreToolUse: [{ matcher: '*', hooks: [{ type: 'command', command: '/x/gatehook/hook claude' }] }] },
};

test("hook settings and gatehook's folders cannot be removed from above", async () => {
  const home = testHome({ '.gitignore': '.claude/\n' });
  home.write({ '.claude/settings.local.json': JSON.stringify(SETTINGS) });
  writeFiles(home.locations.data, { 'hook.sh': 'x' });
  const commands = [
    'rm -rf .claude',
    'mv .claude .off',
    'git stash --all',
    'rm -rf ~/.local',
    'chmod 644 ~/.local/share/gatehook/hook.sh',
  ];
  for (const command of commands) expect(await ruleIn(guardOf(home), command), command).toBe('self-protection');
  expect(await ruleIn(guardOf(home), 'git stash -u')).toBe('pass');
});

test.each([
  ['adds a permission', { ...SETTINGS, permissions: { allow: ['Bash(ls)'] } }, 'pass'],
  ['disables all hooks', { ...SETTINGS, disableAllHooks: true }, 'deny'],
  ['drops the hooks', {}, 'deny'],
  ['narrows the matcher', { hooks: { PreToolUse: [{ ...SETTINGS.hooks.PreToolUse[0], matcher: 'Read' }] } }, 'deny'],
])('a change of settings that %s', async (_, settings, decision) => {
  const home = testHome();
  const file_path = join(home.project, '.claude/settings.local.json');
  home.write({ [file_path]: JSON.stringify(SETTINGS) });
  const agent = playAgent(home);
  await agent.start();
  home.write({ [file_path]: JSON.stringify(settings) });
  expect((await agent.fire('ConfigChange', { source: 'local_settings', file_path })).decision).toBe(decision);
});
