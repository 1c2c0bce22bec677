// Usage: node bench/secrets.mjs [--secretlint FOLDER] PROJECT...
// FOLDER is where `npm install secretlint @secretlint/secretlint-rule-preset-recommend` was run. Each PROJECT is a checkout.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { median, milliseconds, withHome } from './support.mjs';

const { values, positionals: projects } = parseArgs({
  options: { secretlint: { type: 'string' } },
  allowPositionals: true,
});
const MB = 1_000_000;
const SOURCE = readFileSync(new URL('../src/workspace/git.ts', import.meta.url), 'utf8');

/** The median time of each piece of work, run in turns. */
function interleaved(rounds, works) {
  const times = Array.from({ length: rounds }, () => works.map(milliseconds));
  return works.map((_, index) => median(times.map((round) => round[index])));
}

/** Copies the projects without their binary files, so that both tools get the same text. */
function gather(tree) {
  let [bytes, lines] = [0, 0];
  for (const project of projects) {
    cpSync(project, join(tree, basename(resolve(project))), {
      recursive: true,
      filter: (path) => !/^\.git(?:ignore)?$/.test(basename(path)),
    });
  }
  for (const entry of readdirSync(tree, { recursive: true, withFileTypes: true }).filter(
    (each) => !each.isDirectory(),
  )) {
    const path = join(entry.parentPath, entry.name);
    const text = entry.isFile() ? readFileSync(path, 'latin1') : '\0';
    if (text.slice(0, 8000).includes('\0')) rmSync(path);
    else [bytes, lines] = [bytes + text.length, lines + text.split('\n').length];
  }
  return { bytes, lines };
}

function trees({ home, env, gatehook }) {
  const tree = join(home, 'tree');
  const { bytes, lines } = gather(tree);
  const { findings } = JSON.parse(gatehook('secrets', '--format', 'json', tree));
  console.log(`${(bytes / MB).toFixed(1)} MB, ${lines} lines, ${findings.length} findings`);
  for (const { path, line, message } of findings) console.log(`  ${path}:${line} ${message}`);
  if (!values.secretlint) return;
  function secretlint() {
    const rules = JSON.stringify({ rules: [{ id: '@secretlint/secretlint-rule-preset-recommend' }] });
    const args = [
      'node_modules/secretlint/bin/secretlint.js',
      '--secretlintrcJSON',
      rules,
      '--format',
      'json',
      '--output',
      join(home, 'report.json'),
      `${tree}/**/*`,
    ];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: values.secretlint, env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`secretlint: ${stderr}`);
  }
  const [ours, theirs] = interleaved(3, [() => gatehook('secrets', tree), secretlint]);
  const rate = (time) => `${(bytes / 1000 / time).toFixed(1)} MB/s`;
  const scanned = JSON.parse(readFileSync(join(home, 'report.json'), 'utf8')).length;
  console.log(`gatehook ${rate(ours)}, secretlint ${rate(theirs)} (${scanned} files): ${(theirs / ours).toFixed(1)}x`);
}

function read({ project, install, run }) {
  const fire = install();
  const file_path = join(project, 'ordinary.ts');
  writeFileSync(file_path, SOURCE.repeat(12));
  writeFileSync(join(project, '.env'), `API_TOKEN=${randomBytes(16).toString('hex')}\n`);
  const hook = () => fire('PreToolUse', { tool_name: 'Read', tool_input: { file_path } });
  interleaved(10, [hook]);
  const [time, node] = interleaved(100, [hook, () => run(process.execPath, ['-e', '0'])]);
  console.log(`the hook before a read of 1,000 lines: ${time.toFixed(1)} ms, ${(time / node).toFixed(2)}x node -e 0`);
}

function growth({ project, gatehook }) {
  const repeated = (unit) => (size) => unit.repeat(size / unit.length);
  const inputs = {
    source: repeated(SOURCE),
    'source on one line': repeated(SOURCE.replaceAll('\n', ' ')),
    'base64 on one line': (size) => randomBytes(size * 0.75).toString('base64'),
    'keywords on one line': repeated('token=key:sk-eyJ://'),
  };
  for (const [name, make] of Object.entries(inputs)) {
    const sizes = [1, 10, 30];
    for (const size of [0, ...sizes]) writeFileSync(join(project, `${size}.txt`), make(size * MB));
    const [start, ...times] = interleaved(
      3,
      [0, ...sizes].map((size) => () => gatehook('secrets', `${size}.txt`)),
    );
    console.log(
      `${name}: ${sizes.map((size, index) => `${((times[index] - start) / size).toFixed(0)} ms/MB at ${size} MB`).join(', ')}`,
    );
  }
}

await withHome((bench) => {
  if (projects.length > 0) trees(bench);
  growth(bench);
  read(bench);
});
