// Scores a SARIF log of OWASP BenchmarkJava on Sonar's labels (github.com/SonarSource/sonar-benchmarks-scores).
//   node bench/java-sonar-labels.mjs CHECKOUT/java/security/OWASP-Benchmark RESULTS.sarif
// The labels are for an older commit whose lines have moved since, so an issue is a file and a class of weakness.
// Reports of a class that Sonar does not label are counted apart.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const RULE_FOR_LABEL = {
  S2076: 'command-injection',
  S5883: 'command-injection',
  S6350: 'command-injection',
  S6547: 'command-injection',
  S2078: 'ldap-injection',
  S2083: 'path-traversal',
  S6549: 'path-traversal',
  S2091: 'xpath-injection',
  S2245: 'weak-random',
  S3649: 'sql-injection',
  S4790: 'weak-hash',
  S5131: 'cross-site-scripting',
  S5547: 'weak-cipher',
};

const [labels, log] = process.argv.slice(2);
const read = (file) => JSON.parse(readFileSync(file, 'utf8'));
const expected = new Set(
  Object.entries(read(join(labels, 'ground-truth.json')).expectedIssues).flatMap(([label, issues]) =>
    issues.map(({ fileId }) => `${RULE_FOR_LABEL[label]} ${basename(fileId)}`),
  ),
);
const reported = new Set(
  read(log).runs[0].results.map(
    ({ ruleId, locations }) => `${ruleId} ${basename(locations[0].physicalLocation.artifactLocation.uri)}`,
  ),
);

const rules = {};
for (const issue of new Set([...expected, ...reported])) {
  const tally = (rules[issue.split(' ')[0]] ??= { expected: 0, found: 0, others: 0 });
  if (expected.has(issue)) tally.expected++;
  if (reported.has(issue)) tally[expected.has(issue) ? 'found' : 'others']++;
}
console.table(rules);
const labelled = Object.values(rules).filter((tally) => tally.expected > 0);
const [found, others] = ['found', 'others'].map((key) => labelled.reduce((sum, tally) => sum + tally[key], 0));
const percent = (part, whole) => `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
console.log(`found ${percent(found, expected.size)}; false: ${percent(others, found + others)} reports`);
