// The cost of verifying one edit through the installed hook, over `node -e 0` in the same run: in a large project,
// and in a small one that holds only the edited file.
//   npm run build && node bench/verify.mjs FOLDER [--file PATH] [--rounds N]
// Without --file, it edits the file of the folder's main language, tests aside, that is closest to 1,000 lines.
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { median, milliseconds, quantile, withHome } from './support.mjs';

const options = { file: { type: 'string' }, rounds: { type: 'string', default: '40' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length !== 1) throw new Error('usage: node bench/verify.mjs FOLDER [--file PATH] [--rounds N]');
const WARM_UP = 5;

/** The ends of the first text or digit in indented statements, in any language. */
function spotsIn(text) {
  const pattern =
    /^[ \t]+(?:return|if|raise|throw)\b(?!.*typeof)[^"'`\n]*?(?:(["'])[\w ]{2,}(?=\1)|[(=>] ?[1-9](?![\w.]))/gm;
  return [...text.matchAll(pattern)].map((match) => match.index + match[0].length);
}

function chooseFile(root, paths) {
  const counts = new Map();
  for (const path of paths) counts.set(extname(path), (counts.get(extname(path)) ?? 0) + 1);
  const isProse = (end) => /^$|^\.(md|mdx|rst|txt|html|json|ya?ml|xml|png|svg)$/.test(end);
  const [main] = [...counts.keys()].filter((end) => !isProse(end)).sort((a, b) => counts.get(b) - counts.get(a));
  function distance(path) {
    const text = readFileSync(join(root, path), 'utf8');
    return spotsIn(text).length < 3 ? Number.MAX_VALUE : Math.abs(text.split('\n').length - 1000);
  }
  const candidates = paths.filter((path) => extname(path) === main && !/test|example|bench/i.test(path));
  return candidates.map((path) => [distance(path), path]).sort((a, b) => a[0] - b[0])[0][1];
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

await withHome(({ home, project: small, run, install, nodeStart, gatehook }) => {
  const large = join(home, 'large');
  cpSync(resolve(positionals[0]), large, { recursive: true, filter: (path) => basename(path) !== '.git' });
  run('git', ['init', '-q'], { cwd: large });
  run('git', ['add', '-A'], { cwd: large });
  const paths = run('git', ['ls-files', '-z'], { cwd: large }).split('\0').filter(Boolean);
  const file = values.file ?? chooseFile(large, paths);
  const text = readFileSync(join(large, file), 'utf8');
  const version = editor(text);
  mkdirSync(dirname(join(small, file)), { recursive: true });
  writeFileSync(join(small, file), text);
  run('git', ['add', '-A']);

  const fire = install();
  const projects = Object.entries({ small, large }).map(([name, cwd]) => {
    run('git', ['commit', '-qm', 'Start'], { cwd });
    const hook = (event, fields) => fire(event, { session_id: name, cwd, ...fields });
    return { name, cwd, hook, before: [], after: [], stop: [] };
  });
  for (const { cwd, hook } of projects) {
    const { verified } = JSON.parse(gatehook('analyze', join(cwd, file), '--format', 'json'));
    if (verified !== 1) throw new Error(`${file} is not analysed`);
    hook('SessionStart', { source: 'startup' });
  }

  const node = [];
  for (let round = 0; round < WARM_UP + Number(values.rounds); round++) {
    for (const { cwd, hook, before, after, stop } of projects) {
      const [path, content] = [join(cwd, file), version(round)];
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
  console.log(`${file}: ${text.split('\n').length} lines, of ${paths.length} files`);
  console.log(`node -e 0: ${unit.toFixed(1)} ms; daemon: ${Math.round(memoryBytes / 1e6)} MB resident`);
});
