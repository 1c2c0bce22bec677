// Scores taint on FlawGarden's mutated Juliet C# (github.com/flawgarden/JulietCSharp-mutated), with default settings.
//   node bench/analysis-juliet-csharp.mjs CHECKOUT [--list]
// A case counts as reported when a finding with its CWE lies inside the lines that `truth.sarif` gives.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { startAnalyzer, SETTINGS } from './analysis-support.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { list: { type: 'boolean' } },
});
const root = resolve(positionals[0]);
const read = (...parts) => readFileSync(join(...parts), 'utf8').replace(/^\uFEFF/, '');

const analyzer = startAnalyzer({ root });
const { findings, notVerified } = await analyzer.send('analyze', { settings: SETTINGS, depth: 'deep' });
await analyzer.end();

const unread = new Set(notVerified.map(({ path }) => path));
const tally = { fail: [0, 0], pass: [0, 0] };
for (const { kind, ruleId, locations } of JSON.parse(read(root, 'truth.sarif')).runs[0].results) {
  const { artifactLocation, region } = locations[0].physicalLocation;
  const isReported = findings.some(
    ({ path, cwe, line }) =>
      path === artifactLocation.uri && `CWE-${cwe}` === ruleId && line >= region.startLine && line <= region.endLine,
  );
  // A sound case that was not verified counts as flagged.
  const isCounted = isReported || (kind === 'pass' && unread.has(artifactLocation.uri));
  tally[kind][0] += Number(isCounted);
  tally[kind][1]++;
  if (values.list && isCounted !== (kind === 'fail'))
    console.log(kind === 'fail' ? 'missed' : 'flagged', artifactLocation.uri);
}
const percent = ([part, whole]) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
console.log(`found ${percent(tally.fail)}, flagged ${percent(tally.pass)}, files not verified: ${unread.size}`);
