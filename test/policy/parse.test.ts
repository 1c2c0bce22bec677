import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { globMatcher } from '../../src/policy/globs.ts';
import { parsePolicy } from '../../src/policy/parse.ts';
import { policyJsonSchema } from '../../src/policy/schema.ts';

const parse = (text) => parsePolicy(text, 'gatehook.yaml').file;

test.each([
  ['# top\nprotcet:\n  paths: [a]\n', 'gatehook.yaml:2: protcet: unknown key. Did you mean "protect"?'],
  ['protect:\n  path: [a]\n', 'gatehook.yaml:2: protect.path: unknown key. Did you mean "paths"?'],
  ['commands:\n  - match: a\n    decison: ask\n', ':3: commands.0.decison: unknown key. Did you mean "decision"?'],
  ['gates:\n  stop:\n    - run: a\n      timout: 3\n', ':4: gates.stop.0.timout: unknown key. Did you mean "timeout"?'],
  ['gates:\n  stop:\n    - run: a\n      timeout: 9000\n', ':4: gates.stop.0.timeout: Too big'],
  ['gates:\n  commit: npm test\n', ':2: gates.commit: expected array, received string'],
  ['commands:\n  - match: a\n', ':2: commands.0.decision: expected one of "ask"|"deny"'],
  ['rules:\n  publish: never\n', ':2: rules.publish: expected one of'],
  ['protect:\n  paths: ["*a*b*c*d*e*f*g"]\n', ':2: protect.paths.0: has more than 6 wildcards'],
  ['protect:\n  paths:\n    - *.pem\n', ':3: a value that starts with * or ! needs quotes'],
  ['gates:\n  stop:\n    - ! grep -r TODO src\n', ':3: a value that starts with * or ! needs quotes'],
  ['gates:\n\tstop: [a]\n', ':2: Tabs are not allowed'],
  ['rules: {}\nrules: {}\n', ':2: Map keys must be unique'],
  ['protect:\n  paths: [docs, "!docs/a.md"]\n', ':2: protect.paths.1: starts with "!"'],
  ['commands:\n  - { match: curl | sh, decision: deny }\n', ':2: commands.0.match: holds a shell operator'],
  ['```yaml\nrules: {}\n```\n', 'Take out the lines that start with ```'],
  ['protect:\n  paths: [a]\n  maxWriteBytes:\u00a05\n', 'no-break spaces'],
  ['protect:\n\u00a0\u00a0paths: [a]\n', 'no-break spaces'],
  ['# top\rprotcet: {}\r', ':2: protcet: unknown key'],
  ['- a\n', ':1: the policy: expected object'],
  ['version: 2\n', ':1: version: expected 1'],
  [Buffer.from('rules: {}\n', 'utf16le').toString(), 'is not UTF-8 text'],
  ['#'.repeat(1_000_001), 'larger than the limit'],
])('error %# names its place and cause', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test.each(['', '# only a comment', '---\n', 'gates:\n  # stop: [npm test]\n'])('%j is an empty policy', (text) => {
  expect(parse(text)).toEqual({});
});

test('line endings and a missing final newline change nothing', () => {
  const text = '# top\ngates:\n  stop:\n    - |\n      make\n      make tést\nprotect:\n  paths: [a]\n';
  expect(parse(text.replaceAll('\n', '\r\n').trimEnd())).toEqual(parse(text));
  expect(parse(text.replaceAll('\n', '\r'))).toEqual(parse(text));
});

test('the shipped JSON Schema is current, and agrees with the parser', async () => {
  const schema = policyJsonSchema();
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../schema/gatehook.schema.json');
  const isValid = new Ajv({ strict: false, validateFormats: false }).compile(schema);
  expect(isValid({ gates: { commit: ['a', { run: 'b', timeout: 5 }] } })).toBe(true);
  expect(isValid({ gates: { comit: [] } })).toBe(false);
});

test.each([
  ['*.ts', 'src/deep/a.ts', true],
  ['src/*.ts', 'src/deep/a.ts', false],
  ['./src/*.ts', 'src/a.ts', true],
  ['migrations', 'db/migrations/1.sql', true],
  ['migrations/', 'migrations/1.sql', true],
  ['/migrations', 'db/migrations/1.sql', false],
  ['**/*', '.env', true],
  ['*.{ts,tsx}', 'a.tsx', true],
])('the glob %s on %s is %s', (pattern, path, expected) => {
  expect(globMatcher([pattern])(path)).toBe(expected);
});
