import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { ProjectAnalyzer } from '../../src/analysis/analyzer.ts';
import { builtInModels } from '../../src/analysis/models/built-in.ts';
import { languages } from '../../src/analysis/languages/registry.ts';
import { modelSchema } from '../../src/analysis/models/schema.ts';
import { testHome, writeFiles } from '../support/home.ts';
import { analyzeFiles, SETTINGS, temporaryProject } from './support.ts';

const APP = {
  'routes.js': "import { find } from './store.js';\nexport const show = (req, res) => res.json(find(req.query.id));\n",
  'store.js': "import { Pool } from 'pg';\nexport const find = (id) => new Pool().query(`SELECT ${id}`);\n",
  'prices.js': "import { rate } from './rates.js';\nexport const price = (net) => net * rate();\n",
  'rates.js': 'export function rate() {\n  return Date.now() * 2;\n}\n',
};
const DEEP = { settings: SETTINGS, depth: 'deep' };

/** The findings, and how many files had to be analysed for them. */
async function analysed(analyzer) {
  const computed = () => analyzer.workspace.current?.program.queries.computed.get('analysis') ?? 0;
  const before = computed();
  const { findings } = await analyzer.analyze(DEEP);
  return { rules: findings.map(({ rule }) => rule), files: computed() - before };
}

async function indexed() {
  const options = { root: temporaryProject(APP), folder: temporaryProject() };
  const analyzer = new ProjectAnalyzer(options);
  await analyzer.index(SETTINGS);
  return { ...options, analyzer, reopen: () => new ProjectAnalyzer(options) };
}

describe('the index', () => {
  test('an edit redoes its file, and others only if what they use has changed', async () => {
    const { root, analyzer } = await indexed();
    writeFiles(root, { 'rates.js': APP['rates.js'].replace('2', '3') });
    expect(await analysed(analyzer)).toEqual({ rules: ['sql-injection'], files: 1 });
    writeFiles(root, { 'store.js': APP['store.js'].replace('${id}', '${Number(id)}') });
    expect(await analysed(analyzer)).toEqual({ rules: [], files: 2 });
  });

  test('a new process redoes nothing', async () => {
    const { reopen } = await indexed();
    expect(await analysed(reopen())).toEqual({ rules: ['sql-injection'], files: 0 });
  });

  test.each([
    ['cut short', (text) => text.slice(0, -20)],
    ['emptied', () => ''],
    ['altered', (text) => text.replaceAll('sql-injection', 'xyz-injection').replaceAll('findings', 'findingz')],
    ['of another format', (text) => text.replace('index 1', 'index 0')],
  ])('is rebuilt when it is %s', async (_how, damage) => {
    const { folder, reopen } = await indexed();
    for (const name of readdirSync(folder))
      writeFileSync(join(folder, name), damage(readFileSync(join(folder, name), 'utf8')));
    const analyzer = reopen();
    expect(await analysed(analyzer)).toEqual({ rules: ['sql-injection'], files: 4 });
    await analyzer.close();
    expect((await analysed(reopen())).files).toBe(0);
  });

  test('an import spares the files that are the same, in another folder', async () => {
    const exported = await (await indexed()).analyzer.exportIndex(SETTINGS);
    const analyzer = new ProjectAnalyzer({
      root: temporaryProject({ ...APP, 'prices.js': 'export const price = 1;\n' }),
    });
    expect(await analyzer.importIndex(SETTINGS, exported)).toBe(4);
    expect(await analysed(analyzer)).toEqual({ rules: ['sql-injection'], files: 1 });
  });

  test('an import that is damaged, or made with other models, is refused', async () => {
    const { analyzer } = await indexed();
    const exported = await analyzer.exportIndex(SETTINGS);
    for (const junk of [exported.slice(0, -9), gzipSync('{"shards":[[1,2,3]]}'), gzipSync('null'), new Uint8Array()])
      await expect(analyzer.importIndex(SETTINGS, junk)).rejects.toThrow('damaged');
    await expect(analyzer.importIndex({ ...SETTINGS, models: { python: [{}] } }, exported)).rejects.toThrow(
      'other models',
    );
  });

  test('the command carries it from one home to another', () => {
    const [ci, laptop] = [testHome(APP), testHome(APP)];
    const file = join(ci.home, 'index.gz');
    expect(ci.gatehook('index', '--export', file).stdout).toBe(`Indexed 4 files.\nWrote ${file}.\n`);
    expect(laptop.gatehook('index', '--import', file).stdout).toBe(
      'Imported the index of 4 files.\nIndexed 4 files.\n',
    );
    expect(laptop.gatehook('index', '--import', 'absent.gz')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('absent.gz'),
    });
  });

  test('threads that share a large project give the same findings, and report progress', async () => {
    const padding = `export const text = [\n${`  '${'x'.repeat(76)}',\n`.repeat(1000)}];\n`;
    const files = Array.from({ length: 24 }, (_, n) => [`routes-${n}.js`, APP['routes.js'] + padding]);
    const analyzer = new ProjectAnalyzer({ root: temporaryProject({ ...APP, ...Object.fromEntries(files) }) });
    const seen = [];
    await analyzer.index(SETTINGS, ({ done }) => seen.push(done));
    expect(seen).toEqual(seen.toSorted((a, b) => a - b));
    expect([seen[0] < 28, seen.at(-1)]).toEqual([true, 28]);
    expect(await analysed(analyzer)).toEqual({ rules: Array(25).fill('sql-injection'), files: 0 });
  });
});

test.each([
  ['a.js', 'let a = ;', 'syntax-error', 'line 1'],
  ['a.py', 'x = 1\ndef f(:\n    pass\n', 'syntax-error', 'line 2'],
  ['a.py', 'x = 1\n'.repeat(400_000), 'too-large', '2 MB'],
  ['a.ts', '// @generated\nexport {};', 'generated', 'marked as generated'],
  ['a.js', 'a();'.repeat(5000), 'generated', 'minified'],
  ['a.py', `x = (\n${'[\n'.repeat(20_000)}${']\n'.repeat(20_000)})`, 'too-complex', 'nested'],
])('%s is not verified, with the cause (%#)', async (path, text, cause, detail) => {
  const { notVerified, verified } = await analyzeFiles({ [path]: text, 'sound.js': 'export {};' });
  expect({ notVerified, verified }).toEqual({
    notVerified: [{ path, cause, detail: expect.stringContaining(detail) }],
    verified: 1,
  });
});

describe('models', () => {
  test.each(languages.map(({ name }) => name))('those of %s fit the schema', async (name) => {
    const schema = modelSchema(await import('zod'));
    for (const [file, model] of Object.entries(builtInModels(name)))
      expect(schema.safeParse(model).error, file).toBeUndefined();
  });

  test("the example on the models' page works once the policy is trusted", () => {
    const page = readFileSync(new URL('../../docs/analysis-models.md', import.meta.url), 'utf8');
    const [policy, code] = [...page.matchAll(/```(?:yaml|js)\n([^`]*)```/g)].map(([, text]) => text);
    const home = testHome({ 'gatehook.yaml': policy, 'jobs.js': code });
    const lines = () =>
      JSON.parse(home.gatehook('analyze', '.', '--format', 'json').stdout).findings.map(
        ({ line }) => code.split('\n')[line - 1],
      );
    expect(lines()).toHaveLength(2);
    home.gatehook('trust', '--yes');
    expect(lines()).toEqual([expect.stringContaining('// reported')]);
  });
});
