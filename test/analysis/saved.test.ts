import { expect, test } from 'vitest';
import { ProjectAnalyzer } from '../../src/analysis/analyzer.ts';
import { testHome } from '../support/home.ts';
import { SETTINGS, temporaryProject } from './support.ts';

/** Each has a comment, which would swallow the rest if its line did not end, and a flaw in line 4. */
const SOURCES = {
  'app.py': '# café\nimport os\nfrom flask import request\ndef run(): os.system(request.args["é"]); prêt = 1\n',
  'app.js':
    "// café\nconst { exec } = require('child_process');\nconst app = require('express')();\napp.get('/', (req) => exec(req.query.é));\n",
  'App.java':
    '// café\nimport javax.servlet.http.*;\nclass App extends HttpServlet { void doGet(HttpServletRequest é, HttpServletResponse out) {\nRuntime.getRuntime().exec(é.getParameter("a")); } }\n',
  'app.c': '// café\n#include <stdlib.h>\nint main(int argc, char **é) {\n  return system(é[1]); }\n',
};

const analyze = (path, content) =>
  new ProjectAnalyzer({ root: temporaryProject({ [path]: content }) }).analyze({ settings: SETTINGS, depth: 'deep' });

test.each(Object.keys(SOURCES))('%s gives the same finding with any line ends', async (path) => {
  for (const end of ['\n', '\r\n', '\r']) {
    const { findings, notVerified } = await analyze(path, SOURCES[path].replaceAll('\n', end));
    expect([findings.map(({ rule, line }) => `${rule} ${line}`), notVerified]).toEqual([['command-injection 4'], []]);
  }
});

test.each(Object.keys(SOURCES))('%s in another encoding gives that finding, or names the cause', async (path) => {
  for (const bytes of [Buffer.from(`\uFEFF${SOURCES[path]}`, 'utf16le'), Buffer.from(SOURCES[path], 'latin1')]) {
    const { findings, notVerified } = await analyze(path, bytes);
    const told = [...notVerified.map(({ detail }) => detail), ...findings.map(({ rule }) => rule)];
    expect(told[0]).toMatch(/is not UTF-8|^command-injection$/);
  }
});

test('a file that git tracks is part of the project, whatever .gitignore says', async () => {
  const home = testHome({ '.gitignore': 'local.py\nmade/\n' });
  home.write({ 'local.py': SOURCES['app.py'], 'made/kept.py': SOURCES['app.py'], 'made/other.py': SOURCES['app.py'] });
  const analyzer = new ProjectAnalyzer({ root: home.project });
  const flawed = async () =>
    (await analyzer.analyze({ settings: SETTINGS, depth: 'deep' })).findings.map(({ path }) => path).sort();
  expect(await flawed()).toEqual([]);

  home.git('add', '--force', 'local.py', 'made/kept.py');
  expect(await flawed()).toEqual(['local.py', 'made/kept.py']);

  home.git('rm', '--cached', '--quiet', 'local.py');
  home.write({ 'new.py': SOURCES['app.py'] });
  home.git('add', 'new.py');
  expect(await flawed()).toEqual(['made/kept.py', 'new.py']);
  home.write({ '.gitignore': '*.py\n' });
  expect(await flawed()).toEqual(['made/kept.py', 'new.py']);
});
