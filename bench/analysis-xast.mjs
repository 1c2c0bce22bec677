// Scores taint on Ant Group's xAST benchmark (github.com/alipay/ant-application-security-testing-benchmark).
//   node bench/analysis-xast.mjs CHECKOUT/sast-js [--language javascript] [--source NAME] [--sink NAME] [--list]
// A case is a file or folder whose name ends in _T (flawed) or _F (sound). As the benchmark intends, its source and
// sink are given as the project's own model. Each case is analysed as a project of its own.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { startAnalyzer, SETTINGS } from './analysis-support.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    language: { type: 'string', default: 'javascript' },
    source: { type: 'string', default: '{__taint_src,taint_src}' },
    sink: { type: 'string', default: '{__taint_sink,taint_sink}' },
    list: { type: 'boolean' },
  },
});

function casesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    const label = /_([TF])(\.\w+)?$/.exec(entry.name)?.[1];
    if (label) return { path, isFlawed: label === 'T', isFolder: entry.isDirectory() };
    return entry.isDirectory() && entry.name !== 'node_modules' ? casesIn(path) : [];
  });
}

const model = { sources: [{ parameter: values.source }], sinks: [{ kind: 'sensitive', call: values.sink }] };
const settings = { ...SETTINGS, models: { [values.language]: [model] } };
const root = realpathSync(mkdtempSync(join(tmpdir(), 'gatehook-xast-')));
const analyzer = startAnalyzer({ root });
const tally = { flawed: 0, found: 0, sound: 0, cleared: 0, notVerified: 0 };
try {
  for (const { path, isFlawed, isFolder } of casesIn(positionals[0])) {
    rmSync(root, { recursive: true });
    mkdirSync(root);
    cpSync(path, isFolder ? root : join(root, basename(path)), { recursive: true });
    const { findings, notVerified } = await analyzer.send('analyze', { settings, depth: 'deep' });
    const isReported = findings.some(({ rule }) => rule === 'untrusted-data');
    const isRight = isFlawed ? isReported : !isReported && notVerified.length === 0;
    tally[isFlawed ? 'flawed' : 'sound']++;
    tally[isFlawed ? 'found' : 'cleared'] += Number(isRight);
    tally.notVerified += Number(notVerified.length > 0);
    if (values.list && !isRight) console.log(path, notVerified[0]?.detail ?? '');
  }
} finally {
  await analyzer.end();
  rmSync(root, { recursive: true, force: true });
}
const percent = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
console.log(`found ${percent(tally.found, tally.flawed)}, cleared ${percent(tally.cleared, tally.sound)}`);
console.log(`not verified, and so counted as wrong: ${tally.notVerified}`);
