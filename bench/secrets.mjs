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

/** Copies a project without its binary files, so that both tools get the same text. */
function gather(project, tree) {
  let [bytes, lines] = [0, 0];
  cpSync(project, tree, { recursive: true, filter: (path) => !/^\.git(?:ignore)?$/.test(basename(path)) });
  for (const entry of readdirSync(tree, { recursive: true, withFileTypes: true })) {
    if (entry.isDirectory()) continue;
    const path = join(entry.parentPath, entry.name);
    const text = entry.isFile() ? readFileSync(path, 'latin1') : '\0';
    if (text.slice(0, 8000).includes('\0')) rmSync(path);
    else [bytes, lines] = [bytes + text.length, lines + text.split('\n').length];
  }
  return { bytes, lines };
}

/** secretlint's time grows with the square of the number of files, so each project is timed alone, under a limit. */
const LIMIT_MILLISECONDS = 20_000;

function secretlint(tree, env) {
  const rules = JSON.stringify({ rules: [{ id: '@secretlint/secretlint-rule-preset-recommend' }] });
  const args = ['node_modules/secretlint/bin/secretlint.js', '--secretlintrcJSON', rules, `${tree}/**/*`];
  const options = { cwd: values.secretlint, env, encoding: 'utf8', timeout: LIMIT_MILLISECONDS, killSignal: 'SIGKILL' };
  const { stderr } = spawnSync(process.execPath, args, options);
  if (stderr) throw new Error(`secretlint: ${stderr}`);
}

function scanProject(project, { home, env, gatehook }) {
  const tree = join(home, basename(resolve(project)));
  const { bytes, lines } = gather(project, tree);
  const { findings } = JSON.parse(gatehook('secrets', '--format', 'json', tree));
  console.log(`${basename(tree)}: ${(bytes / MB).toFixed(1)} MB, ${lines} lines, ${findings.length} findings`);
  for (const { path, line, message } of findings) console.log(`  ${path}:${line} ${message}`);
  if (!values.secretlint) return;
  const [ours, theirs] = interleaved(3, [() => gatehook('secrets', tree), () => secretlint(tree, env)]);
  const ratio = `${theirs >= LIMIT_MILLISECONDS ? 'more than ' : ''}${(theirs / ours).toFixed(1)}x`;
  console.log(`  gatehook ${ours.toFixed(0)} ms, secretlint ${theirs.toFixed(0)} ms: ${ratio}`);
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
  for (const project of projects) scanProject(project, bench);
  growth(bench);
  read(bench);
});
