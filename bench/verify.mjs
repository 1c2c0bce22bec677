// The cost of verifying one edit through the installed hook, over `node -e 0` in the same run: in a large project,
// and in a small one that holds only the edited files.
//   npm run build && node bench/verify.mjs FOLDER [--file PATH]... [--extension .java]
// Without --file, it edits each file of 800 to 1,200 lines in the folder's main language, tests aside: the fifteen
// that are closest to 1,000, where there are more.
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, extname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { BIN, median, milliseconds, quantile, withHome } from './support.mjs';

const options = { file: { type: 'string', multiple: true }, extension: { type: 'string' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length !== 1)
  throw new Error('usage: node bench/verify.mjs FOLDER [--file PATH]... [--extension .java]');
const [WARM_UP, EDITS, MOST_FILES] = [5, 60, 15];

/** The ends of the first text or digit in indented statements, in any language. */
function spotsIn(text) {
  const pattern =
    /^[ \t]+(?:return|if|raise|throw)\b(?!.*typeof)[^"'`\n]*?(?:(["'])[\w ]{2,}(?=\1)|[(=>] ?[1-9](?![\w.]))/gm;
  return [...text.matchAll(pattern)].map((match) => match.index + match[0].length);
}

function chooseFiles(root, paths) {
  const counts = new Map();
  for (const path of paths) counts.set(extname(path), (counts.get(extname(path)) ?? 0) + 1);
  const isProse = (end) => /^$|^\.(md|mdx|rst|txt|html|json|ya?ml|xml|png|svg)$/.test(end);
  const [main] = [...counts.keys()].filter((end) => !isProse(end)).sort((a, b) => counts.get(b) - counts.get(a));
  function distance(path) {
    const text = readFileSync(join(root, path), 'utf8');
    return spotsIn(text).length < 3 ? Number.MAX_VALUE : Math.abs(text.split('\n').length - 1000);
  }
  const candidates = paths.filter(
    (path) => extname(path) === (values.extension ?? main) && !/test|example|bench/i.test(path),
  );
  const near = candidates.map((path) => [distance(path), path]).filter(([lines]) => lines <= 200);
  if (near.length === 0) throw new Error('no file has about 1,000 lines: name one with --file');
  return near
    .sort((a, b) => a[0] - b[0])
    .slice(0, MOST_FILES)
    .map(([, path]) => path);
}

/**
 * An edit that changes code in any language: an indented statement gets a new number or text. Each round's content is
 * new, so nothing about it is stored, and the lines below it move.
 */
function editor(text) {
  const spots = spotsIn(text);
  if (spots.length === 0) throw new Error('the file has no statement with a literal to change');
  return (round) => {
    const at = spots[round % spots.length];
    return `${'\n'.repeat(round % 3)}${text.slice(0, at)}${round + 1}${text.slice(at)}`;
  };
}

await withHome(({ home, project: small, env, run, install, nodeStart, gatehook }) => {
  const large = join(home, 'large');
  cpSync(resolve(positionals[0]), large, { recursive: true, filter: (path) => basename(path) !== '.git' });
  run('git', ['init', '-q'], { cwd: large });
  run('git', ['add', '-A'], { cwd: large });
  const paths = run('git', ['ls-files', '-z'], { cwd: large }).split('\0').filter(Boolean);
  // A generated file is not.
  const isAnalysed = (file) => spawnSync(process.execPath, [BIN, 'analyze', file], { cwd: large, env }).status !== 1;
  const files = (values.file ?? chooseFiles(large, paths)).filter(isAnalysed);
  if (files.length === 0) throw new Error('no such file is analysed');
  const versions = new Map(files.map((file) => [file, editor(readFileSync(join(large, file), 'utf8'))]));
  for (const file of files) cpSync(join(large, file), join(small, file));
  run('git', ['add', '-A']);

  const fire = install();
  const projects = Object.entries({ small, large }).map(([name, cwd]) => {
    run('git', ['commit', '-qm', 'Start'], { cwd });
    const hook = (event, fields) => fire(event, { session_id: name, cwd, ...fields });
    return { name, cwd, hook, before: [], after: [], stop: [] };
  });
  for (const { cwd, hook } of projects) {
    gatehook('analyze', join(cwd, files[0]), '--format', 'json');
    hook('SessionStart', { source: 'startup' });
  }

  const node = [];
  const each = Math.ceil(EDITS / files.length);
  const edited = [...Array(WARM_UP).fill(files[0]), ...files.flatMap((file) => Array(each).fill(file))];
  for (const [round, file] of edited.entries()) {
    for (const { cwd, hook, before, after, stop } of projects) {
      const [path, content] = [join(cwd, file), versions.get(file)(round)];
      const call = { tool_name: 'Write', tool_input: { file_path: path, content }, tool_use_id: `call-${round}` };
      const timed = (event, fields) =>
        milliseconds(() => {
          const reply = hook(event, fields);
          if (reply !== '') throw new Error(`${event} was not silent: ${reply}`);
        });
      node.push(nodeStart());
      before.push(timed('PreToolUse', call));
      writeFileSync(path, content);
      after.push(timed('PostToolUse', { ...call, tool_response: {} }));
      // The first stop also waits for the index to be loaded.
      if (round % 5 === 0) stop.push(timed('Stop', {}));
    }
  }

  const unit = median(node);
  const ratio = (times, q) => `${(quantile(times, q) / unit).toFixed(2)}x`;
  const [inSmall, inLarge] = projects.map(({ name, before, after, stop }) => {
    const edits = after.slice(WARM_UP);
    console.log(
      `${name}: after an edit, median ${ratio(edits, 0.5)} and 95th percentile ${ratio(edits, 0.95)}; ` +
        `before it, ${ratio(before.slice(WARM_UP), 0.5)}; at a stop, ${ratio(stop.slice(1), 0.5)}`,
    );
    return median(edits);
  });
  const [{ memoryBytes }] = JSON.parse(gatehook('daemon', 'status', '--format', 'json'));
  console.log(`large over small: ${(inLarge / inSmall).toFixed(2)}x`);
  for (const file of files) {
    const times = projects[1].after.filter((_, round) => round >= WARM_UP && edited[round] === file);
    console.log(`  ${ratio(times, 0.5)} ${file}`);
  }
  console.log(`node -e 0: ${unit.toFixed(1)} ms; daemon: ${Math.round(memoryBytes / 1e6)} MB resident`);
});
