import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { githubToken, madeUp } from '../secrets/tokens.ts';
import { guideTo, placesIn } from './support.ts';

const CHAIN = {
  'a.ts': 'export function a() {\n  a();\n}\n',
  'b.ts': "import { a } from './a';\nexport const b = () => a();\n",
  'c.ts': "import { b } from './b';\nexport function c() {\n  b();\n}\n",
};

test('calls are followed to a depth, and recursion ends', async () => {
  const { ask } = guideTo(CHAIN);
  expect(await ask('callers', { symbol: 'a' })).toBe('function a a.ts:1 is called from:\n a.ts:2 a\n b.ts:2 b');
  expect(await ask('callers', { symbol: 'a', depth: 5 })).toMatch(/\n a\.ts:2 a\n b\.ts:2 b\n {3}c\.ts:3 c$/);
  expect(await ask('callees', { symbol: 'c.ts:3', depth: 2 })).toBe(
    'function c c.ts:2 calls:\n b b.ts:2 (at 3)\n   a a.ts:1 (at 2)',
  );
});

test('answers follow an edit, a new file, a deletion and a changed alias at once', async () => {
  const home = guideTo(CHAIN);
  const callers = async () => placesIn(await home.ask('callers', { symbol: 'a.ts:a' }));
  expect(await callers()).toEqual(['a.ts:2', 'b.ts:2']);
  home.write({ 'a.ts': 'export function a() {\n  z();\n}\n', 'd.ts': "import { a as d } from '~a';\nd();" });
  expect(await callers()).toEqual(['b.ts:2']);
  home.write({ 'tsconfig.json': '{"compilerOptions":{"paths":{"~a":["./a.ts"]}}}' });
  rmSync(join(home.project, 'b.ts'));
  expect(await callers()).toEqual(['d.ts:2']);
});

test('says what it is not sure of, and what it could not read', async () => {
  const { ask } = guideTo({
    'job.py': 'class Job:\n    def run(self): pass\n\ndef start(anything):\n    anything.run()\n',
    'broken.py': 'job.run(\n',
  });
  expect(await ask('callers', { symbol: 'Job.run' })).toMatch(
    /Possibly also, on values of unknown type:\n job\.py:5\nNot read, so possibly missing: broken\.py \(syntax error/,
  );
  expect(await ask('callers', { symbol: 'Job.stop' })).toContain('defines no "Job.stop"');
});

test('namesakes become a list to choose from, and a long answer has pages', async () => {
  const files = Object.fromEntries([1, 2, 3, 4].map((n) => [`m${n}.js`, `function f() {}\n${'f();\n'.repeat(60)}`]));
  const { ask } = guideTo(files);
  expect(await ask('references', { symbol: 'f' })).toMatch(/^4 symbols match.*\nfunction f m1\.js:1\n/);
  const pages = [
    await ask('references', { symbol: 'm2.js:f' }),
    await ask('references', { symbol: 'm2.js:f', page: 2 }),
  ];
  expect(pages[0]).toMatch(/\[page 1 of 2\]$/);
  expect(new Set(pages.flatMap(placesIn)).size).toBe(60);
});

test('a long class is given by its members', async () => {
  const { ask } = guideTo({
    'big.py': `class Big:\n    def first(self, a,\n              b):\n${'        pass\n'.repeat(300)}    def last(self): pass\n`,
  });
  expect(await ask('source', { symbol: 'Big' })).toMatch(/by its members:\n2 def first\(self, a, b\)\n304 def last/);
});

test('a file with a byte order mark, CRLF and accents gives the same lines', async () => {
  const text = 'def größe():\n    """Maß."""\n\nprint("é😀", größe())';
  const [plain, saved] = [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`].map((each) => guideTo({ 'ä b.py': each }));
  for (const tool of ['references', 'source'])
    expect(await saved.ask(tool, { symbol: 'größe' })).toBe(await plain.ask(tool, { symbol: 'größe' }));
  expect(await saved.ask('references', { symbol: 'größe' })).toContain('ä b.py\n 4 print("é😀", größe())');
});

test('no secret is shown, stored or found by a part of it, and lines keep their numbers', async () => {
  const token = githubToken();
  const pem = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    .privateKey.export({ type: 'pkcs8', format: 'pem' })
    .toString();
  const home = guideTo({
    'keys.js': `const key = \`${pem}\`;\nfunction login(token = '${token}') {}\nlogin(${' '.repeat(80)}'${token}');\n`,
  });
  const answers = [
    await home.ask('source', { symbol: 'key' }),
    await home.ask('source', { symbol: 'login' }),
    await home.ask('references', { symbol: 'login' }),
    await home.ask('search', { query: 'login' }),
  ].join('\n');
  expect(answers).toContain(`${pem.split('\n').length + 2} login(`);
  for (const part of [token.slice(4, 14), pem.split('\n')[1]]) {
    expect(answers).not.toContain(part);
    expect(await home.ask('search', { query: part, in: 'body' })).toMatch(/^No body/);
  }
  await home.close();
  const stored = readdirSync(home.locations.state, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(stored.length).toBeGreaterThan(0);
  for (const { parentPath, name } of stored) expect(readFileSync(join(parentPath, name), 'utf8')).not.toContain(token);
});

test('nothing outside the project, or ignored in it, is read', async () => {
  const home = guideTo({
    '.gitignore': 'private/\n',
    'private/p.js': 'function hidden() {}',
    '../other/o.js': 'function hidden() {}',
  });
  symlinkSync('../other', join(home.project, 'link'));
  symlinkSync('../other/o.js', join(home.project, 'o.js'));
  expect(await home.ask('source', { symbol: 'hidden' })).toContain('defines no');
  await expect(home.ask('source', { symbol: '../other/o.js:1' })).rejects.toThrow('no source file');
  for (const path of ['../other', 'link/o.js', 'o.js', home.home]) {
    await expect(home.ask('analyze', { paths: [path] })).rejects.toThrow('outside the project');
  }
});

const LAYERED = {
  'gatehook.yaml': `protect: { paths: [db/migrations/**] }
architecture:
  layers: { web: web/**, 'core "x"': core/** }
  forbid: [{ from: 'core "x"', to: web, reason: Pass it in. }]
guide:
  guidelines:
    - { paths: db/**, text: Never rename a column. }
    - { topics: [testing], text: Use the fake clock. }
`,
  'web/a.py': 'import flask\nfrom core import b\n',
  'core/__init__.py': '',
  'core/b.py': 'from web import a\n',
};

test('the architecture, as it is and as it is meant', async () => {
  const { ask } = guideTo(LAYERED);
  expect((await ask('architecture')).split('\n').slice(1)).toEqual([
    'core "x" (2 files) -> web (1, forbidden)',
    'web (1 file) -> core "x" (1); libraries: flask',
  ]);
  expect(await ask('architecture', { mermaid: true })).toBe(
    'flowchart TD\n  n0["core #34;x#34;"]\n  n1["web"]\n  n0 -.-x|"1#44; forbidden"| n1\n  n1 -->|"1"| n0',
  );
  expect(await ask('architecture', { view: 'intended' })).toContain('core "x" must not import web. Pass it in.');
});

test('guidelines are chosen by path or by topic', async () => {
  const { ask } = guideTo(LAYERED);
  const forPath = await ask('guidelines', { paths: ['db/migrations/2.sql'] });
  expect(forPath).toMatch(/Never rename a column[^]*db\/migrations\/\*\* is protected/);
  expect(forPath).not.toMatch(/clock|import/);
  expect(await ask('guidelines', { topic: 'writing tests' })).toMatch(
    /^The team's guidelines:\n- Use the fake clock\.(\n[^-]|$)/,
  );
  expect(await ask('guidelines', { topic: 'SQL' })).toContain('sql-injection');
  expect(await ask('guidelines', { paths: ['web/a.py'] })).toMatch(/^No guideline/);
});

test('a secret is redacted once', async () => {
  const { ask } = guideTo({ 'cfg.py': `DB_PASSWORD = "${madeUp('db', 16)}"\n` });
  expect(await ask('source', { symbol: 'DB_PASSWORD' })).toMatch(/= "\[redacted [^[\]]+\]"$/);
});

test('an object of a declared type implements it, and a misspelt name gets the nearest', async () => {
  const { ask } = guideTo({
    'k.ts': 'interface Store { putAll(): void }\nconst memory: Store = {\n  putAll() {},\n};\nmemory.putAll();',
  });
  expect(await ask('hierarchy', { symbol: 'Store' })).toContain('Descendants:\n memory k.ts:2');
  expect(await ask('hierarchy', { symbol: 'Store.putAll' })).toContain('Overridden by:\n memory.putAll k.ts:3');
  expect(placesIn(await ask('callers', { symbol: 'memory.putAll' }))).toEqual(['k.ts:5']);
  expect(await ask('callers', { symbol: 'Store.putal' })).toContain('Did you mean "Store.putAll"?');
});
