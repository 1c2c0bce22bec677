// Scores the analysis on the Juliet test suite for C and C++, which is only read as text.
//   npm run build && node bench/analysis-juliet-c.mjs FOLDER [--cwe 78,134] [--every N] [--list]
// A case is found when its weakness is reported in one of its `bad` functions, and flagged when in a `good` one.
import { cpSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { SETTINGS, startAnalyzer } from './analysis-support.mjs';

const options = {
  cwe: { type: 'string', default: '78,134,415,416,476' },
  every: { type: 'string', default: '1' },
  list: { type: 'boolean' },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length !== 1)
  throw new Error('usage: node bench/analysis-juliet-c.mjs FOLDER [--cwe N,N] [--every N] [--list]');
const [suite] = positionals;

/** The files of one case differ only after its number. */
const caseOf = (path) => /^CWE.*?_\d\d(?=[a-e]?[._])/.exec(basename(path))?.[0];

/** `bad`, `good` or neither, by the name of the function that holds a line. */
function sideOf(root, { path, line }) {
  const above = readFileSync(join(root, path), 'latin1').split('\n').slice(0, line);
  const header = above.findLast((text) => /^[a-zA-Z][^;=]*\([^;]*$/.test(text)) ?? '';
  return /bad|good/i.exec(header.split('(')[0])?.[0].toLowerCase();
}

async function score(cwe) {
  const folder = readdirSync(join(suite, 'testcases')).find((name) => name.startsWith(`CWE${cwe}_`));
  const files = readdirSync(join(suite, 'testcases', folder), { recursive: true }).filter(caseOf);
  const all = [...new Set(files.map(caseOf))].sort((a, b) => a.localeCompare(b));
  const cases = new Set(all.filter((_, position) => position % Number(values.every) === 0));
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'juliet-')));
  const analyzer = startAnalyzer({ root });
  try {
    cpSync(join(suite, 'testcasesupport'), join(root, 'support'), { recursive: true });
    for (const file of files)
      if (cases.has(caseOf(file))) cpSync(join(suite, 'testcases', folder, file), join(root, 'src', file));
    const { findings, notVerified } = await analyzer.send('analyze', { settings: SETTINGS, depth: 'deep' });
    const hit = { bad: new Set(), good: new Set() };
    for (const finding of findings.filter((each) => each.cwe === cwe || (cwe === 476 && each.cwe === 690))) {
      const place = [finding, ...(finding.trace ?? [])].find((step) => caseOf(step.path) && sideOf(root, step));
      if (place) hit[sideOf(root, place)].add(caseOf(place.path));
    }
    const share = (set) => `${set.size} (${((100 * set.size) / cases.size).toFixed(1)}%)`;
    console.log(
      `CWE-${cwe}: ${cases.size} cases, found ${share(hit.bad)}, flagged ${share(hit.good)}, ${notVerified.length} files not verified`,
    );
    if (!values.list) return;
    for (const name of cases) if (!hit.bad.has(name)) console.log(`missed ${name}`);
    for (const name of hit.good) console.log(`flagged ${name}`);
    for (const { path, detail } of notVerified) console.log(`not verified ${path}: ${detail}`);
  } finally {
    await analyzer.end();
    rmSync(root, { recursive: true, force: true });
  }
}

for (const cwe of values.cwe.split(',')) await score(Number(cwe));
