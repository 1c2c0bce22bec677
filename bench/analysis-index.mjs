// The cost of a cold index, over that of only parsing and walking the same files on one thread.
//   npm run build && node bench/analysis-index.mjs FOLDER [--extension .py]
// Both run in fresh processes. Memory is the peak resident size of `gatehook index`, threads included.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { BIN, milliseconds, withHome } from './support.mjs';

const GRAMMARS = { '.py': 'python', '.java': 'java', '.go': 'go', '.cs': 'csharp', '.c': 'c', '.cc': 'cpp' };

const options = { extension: { type: 'string', default: '.py' }, 'only-parse': { type: 'boolean' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const grammar = GRAMMARS[values.extension];
if (positionals.length !== 1 || !grammar) {
  throw new Error(`usage: node bench/analysis-index.mjs FOLDER [--extension ${Object.keys(GRAMMARS).join('|')}]`);
}

/** Visits every node of the files that stdin names, and reads its type. */
async function parseAndWalk(root) {
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init();
  const wasm = readFileSync(new URL(`../dist/grammars/${grammar}.wasm`, import.meta.url));
  const parser = new Parser().setLanguage(await Language.load(wasm));
  let [nodes, lines] = [0, 0];
  for (const path of readFileSync(0, 'utf8').split('\0').filter(Boolean)) {
    const tree = parser.parse(readFileSync(join(root, path), 'utf8'));
    const cursor = tree.walk();
    for (let isOver = false; !isOver;) {
      if (cursor.nodeType) nodes++;
      if (cursor.gotoFirstChild()) continue;
      while (!isOver && !cursor.gotoNextSibling()) isOver = !cursor.gotoParent();
    }
    lines += tree.rootNode.endPosition.row;
    cursor.delete();
    tree.delete();
  }
  console.log(`${lines} lines, ${nodes} nodes`);
}

async function compare({ home, project, run }) {
  cpSync(resolve(positionals[0]), project, { recursive: true, filter: (path) => basename(path) !== '.git' });
  const input = run('git', ['ls-files', '-z', '--others', '--exclude-standard', `*${String(values.extension)}`]);
  const meter = join(home, 'meter.cjs');
  const report = `const { maxRSS, userCPUTime } = process.resourceUsage();
    console.log((userCPUTime / 1e6).toFixed(1), "s of CPU,", Math.round(maxRSS / 1024), "MB at the peak")`;
  writeFileSync(meter, `if (require('node:worker_threads').isMainThread) process.on('exit', () => { ${report} });`);
  const timed = (label, args, more) => {
    let output;
    const time = milliseconds(() => (output = run(process.execPath, ['--require', meter, ...args], more)));
    console.log(`${label}: ${(time / 1000).toFixed(1)} s; ${output.trim().replaceAll(/\.?\n/g, '; ')}`);
    return time;
  };
  const self = [fileURLToPath(import.meta.url), project, '--extension', values.extension, '--only-parse'];
  const parsing = timed('parse and walk', self, { input });
  const cold = timed('cold index', [BIN, 'index']);
  const warm = timed('stored index', [BIN, 'index']);
  console.log(`over parse and walk: cold ${(cold / parsing).toFixed(2)}x, stored ${(warm / parsing).toFixed(2)}x`);
}

await (values['only-parse'] ? parseAndWalk(positionals[0]) : withHome(compare));
