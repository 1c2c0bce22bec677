import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ProjectAnalyzer } from '../../src/analysis/analyzer.ts';
import { writeFiles } from '../support/home.ts';
import { SETTINGS, temporaryProject } from './support.ts';

// Every module offers `step`, and takes one from another module, so edits rewire flows, nulls and cycles across files.
const JAVASCRIPT = [
  (from) =>
    `import express from 'express';\nimport { step } from '${from}';\nexpress().get('/', (req, res) => res.send(step(req.query.q)));`,
  (from) => `import { step } from '${from}';\nexport const route = (req, res) => res.json(step(req.body.id).name);`,
  (from) => `import { step as next } from '${from}';\nexport const step = (value) => next(\`<\${value}>\`);`,
  (from) => `import { step as next } from '${from}';\nexport const step = (value) => next(Number(value));`,
  (from) => `export * from '${from}';`,
  (from) => `const other = require('${from}');\nexports.step = (value) => other.ON && other.step(value);`,
  (from) =>
    `import { Base } from '${from}';\nexport class Heir extends Base {\n  runTask(value) {\n    return eval(value);\n  }\n}`,
  () =>
    `export abstract class Base {\n  abstract runTask(value);\n}\ndeclare const task: Base;\nexport function step(value, to: Base = task) {\n  return to.runTask(value);\n}`,
  () => `export const step = (value, services) => services.jobs.runTask(value);`,
  () =>
    `import { exec } from 'node:child_process';\nexport const ON = true;\nexport const step = (value) => exec(value);`,
  () =>
    `export const ON = false;\nexport function step(value) {\n  if (Date.now() % 2) return null;\n  return { name: value };\n}`,
  () => 'export const step = (',
];

const PYTHON = [
  (from) => `from flask import request\nfrom ${from} import step\ndef view():\n    return step(request.args["q"]).name`,
  (from) => `import ${from}\ndef step(value):\n    return ${from}.step("x" + value)`,
  (from) => `import ${from}\ndef step(value):\n    return ${from}.step(value) if value in ${from}.KNOWN else None`,
  (from) => `from ${from} import *`,
  (from) => `from ${from} import Base\nclass Heir(Base):\n    pass\nstep = Heir().run`,
  () =>
    'import os\nclass Base:\n    def run(self, value):\n        os.system(value)\ndef step(value):\n    return eval(value)',
  () => 'KNOWN = {"a"}\ndef step(value, other):\n    return open(value)',
  () => 'def step(:',
];

const LANGUAGES = {
  javascript: {
    paths: ['a.ts', 'b.ts', 'c.ts', 'c/index.ts', 'd.ts'],
    specifiers: ['./a', './b', './c', '../b', '~/d'],
    modules: JAVASCRIPT,
    comment: '//',
    others: [
      ['tsconfig.json', '{ "compilerOptions": { "paths": { "~/*": ["./*"] } } }'],
      ['tsconfig.json', '{ "compilerOptions": { "paths": { "~/d": ["./b.ts"] } } }'],
      ['.gitignore', 'c/\n'],
      ['.gitignore', ''],
    ],
  },
  python: {
    paths: ['a.py', 'b.py', 'c.py', 'c/__init__.py', 'c/d.py'],
    specifiers: ['a', 'b', 'c', 'c.d'],
    modules: PYTHON,
    comment: '#',
    others: [
      ['requirements.txt', 'c\n'],
      ['.gitignore', 'b.py\n'],
      ['.gitignore', ''],
    ],
  },
};

function stepsFor({ paths, specifiers, modules, comment, others }) {
  const path = fc.constantFrom(...paths);
  const text = fc
    .tuple(fc.constantFrom(...modules), fc.constantFrom(...specifiers), fc.nat(2))
    .map(([module, from, lines]) => `${`${comment}\n`.repeat(lines)}${module(from)}\n`);
  const step = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(fc.constant('write'), path, text) },
    { weight: 1, arbitrary: fc.constantFrom(...others).map((other) => ['write', ...other]) },
    { weight: 2, arbitrary: fc.tuple(fc.constant('rename'), path, path) },
    { weight: 1, arbitrary: fc.tuple(fc.constant('delete'), path) },
    { weight: 1, arbitrary: fc.tuple(fc.constant('overlay'), path, text) },
    { weight: 1, arbitrary: fc.tuple(fc.constant('restart'), path) },
  );
  const start = fc.tuple(
    ...paths.map((_, position) => (position === 0 ? fc.constant(modules[0](specifiers[1])) : text)),
  );
  return [
    start.map((texts) => Object.fromEntries(paths.map((each, at) => [each, texts[at]]))),
    fc.array(step, { minLength: 6, maxLength: 10 }),
  ];
}

const settings = { ...SETTINGS, architecture: { layers: [], forbid: [], cycles: 'forbid' } };

test.each(Object.keys(LANGUAGES))(
  'after any edits, renames and deletes of %s, the findings are those of a fresh analysis',
  async (name) => {
    const rules = new Set();
    const property = fc.asyncProperty(...stepsFor(LANGUAGES[name]), async (files, steps) => {
      const options = { root: temporaryProject(files), folder: temporaryProject() };
      const at = (path) => join(options.root, path);
      let analyzer = new ProjectAnalyzer(options);
      await analyzer.index(settings);
      for (const [action, path, other] of steps) {
        if (action === 'write') writeFiles(options.root, { [path]: other });
        else if (action === 'delete') rmSync(at(path), { force: true });
        else if (action === 'rename' && existsSync(at(path))) {
          mkdirSync(dirname(at(other)), { recursive: true });
          renameSync(at(path), at(other));
        } else if (action === 'restart') {
          await analyzer.close();
          analyzer = new ProjectAnalyzer(options);
        }
        const overlay = action === 'overlay' ? { [path]: other } : undefined;
        // As in a session: the quick look at the edit, and then the deep one.
        await analyzer.analyze({ settings, overlay, depth: 'standard', paths: [path], patience: 0 });
        const request = { settings, overlay, depth: 'deep' };
        const fresh = await new ProjectAnalyzer({ root: options.root }).analyze(request);
        expect(await analyzer.analyze(request)).toEqual(fresh);
        for (const { rule } of fresh.findings) rules.add(rule);
      }
    });
    await fc.assert(property, { seed: Number(process.env.SEED ?? 4), numRuns: Number(process.env.RUNS ?? 15) });
    expect([...rules]).toEqual(expect.arrayContaining(['code-injection', 'missing-export', 'import-cycle']));
  },
);
