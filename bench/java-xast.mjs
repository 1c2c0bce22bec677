// Scores taint on the Java part of Ant Group's xAST benchmark (github.com/alipay/ant-application-security-testing-benchmark).
//   node bench/java-xast.mjs CHECKOUT/sast-java [--list]
// A case is a file or folder whose name ends in _T (flawed) or _F (sound). The cases share helper classes, so the project
// is analysed whole, and a flow belongs to the case that it starts in. Sources are Spring's own. As the benchmark
// intends, its sinks are given as the project's own model, which also makes a number that reaches one count.
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { SETTINGS, startAnalyzer } from './analysis-support.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { list: { type: 'boolean' } } });
const root = resolve(positionals[0]);
const caseOf = (path) => /^.*?_[TF](?=\.java$|\/)/.exec(path)?.[0];

const model = { sinks: [{ kind: 'sensitive', call: ['java.lang.Runtime().exec', 'sink'] }] };
const analyzer = startAnalyzer({ root });
const settings = { ...SETTINGS, models: { java: [model] } };
const { findings, notVerified } = await analyzer.send('analyze', { settings, depth: 'deep' }).finally(analyzer.end);

const reported = new Set(findings.flatMap(({ trace }) => (trace ? caseOf(trace[0].path) : [])));
const failed = new Set(notVerified.map(({ path }) => caseOf(path)));
const paths = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.java'));
const tally = { flawed: 0, found: 0, sound: 0, cleared: 0 };
for (const name of new Set(paths.flatMap((path) => caseOf(path) ?? []))) {
  const isFlawed = name.endsWith('T');
  const isRight = isFlawed ? reported.has(name) : !reported.has(name) && !failed.has(name);
  tally[isFlawed ? 'flawed' : 'sound']++;
  tally[isFlawed ? 'found' : 'cleared'] += Number(isRight);
  if (values.list && !isRight) console.log(name);
}
const percent = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
console.log(`found ${percent(tally.found, tally.flawed)}, cleared ${percent(tally.cleared, tally.sound)}`);
console.log(`files not verified: ${notVerified.length}`);
