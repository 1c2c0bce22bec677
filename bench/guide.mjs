// Twenty questions about SQLAlchemy: the time and size of each answer over MCP, beside `git grep` for the same name.
// Usage: node bench/guide.mjs SQLALCHEMY_CHECKOUT [--verbose]
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withServer } from './guide-support.mjs';
import { median, milliseconds } from './support.mjs';

const QUESTIONS = [
  ['callers', 'Session.flush'],
  ['callers', 'Connection.exec_driver_sql'],
  ['callers', 'Pool.dispose'],
  ['callers', 'SQLCompiler.visit_select'],
  ['callers', 'warn_deprecated'],
  ['callers', 'make_url'],
  ['callers', 'class_mapper'],
  ['callers', 'InstanceState._expire_attributes'],
  ['callers', 'MetaData.create_all'],
  ['callers', 'coerce_generator_arg'],
  ['references', 'NoResultFound'],
  ['references', 'sessionmaker'],
  ['references', 'QueuePool'],
  ['references', 'Mapper.polymorphic_on'],
  ['hierarchy', 'Pool'],
  ['hierarchy', 'DefaultDialect'],
  ['hierarchy', 'LoaderStrategy'],
  ['hierarchy', 'Constraint'],
  ['hierarchy', 'TypeEngine.result_processor'],
  ['source', 'Session.merge'],
];
const ROUNDS = 7;

const root = resolve(process.argv[2]);

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

await withServer(root, async ({ ask, askAll, env }) => {
  const grep = (symbol, ...flags) =>
    spawnSync('git', ['grep', '-w', ...flags, symbol.split('.').at(-1), '--', '*.py'], {
      cwd: root,
      env,
      maxBuffer: 1 << 28,
    }).stdout;

  const cold = await timed(() => ask('callers', { symbol: 'Session.rollback' }));
  // A word that every file has makes the server outline them all, as it otherwise would between questions.
  const all = await timed(() => ask('search', { query: 'e' }));
  console.log(
    `first question, with nothing stored: ${(cold / 1000).toFixed(1)} s; every other file: ${(all / 1000).toFixed(1)} s`,
  );
  await sleep(3000);

  const rows = [];
  for (const [tool, symbol] of QUESTIONS) {
    const [ours, theirs] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await timed(() => ask(tool, { symbol })));
      theirs.push(milliseconds(() => grep(symbol, '-n')));
    }
    const answer = (await askAll(tool, { symbol })).join('\n');
    if (/defines no|symbols match/.test(answer)) throw new Error(`${symbol} was not answered: ${answer}`);
    const files = String(grep(symbol, '-l')).split('\n').filter(Boolean);
    const [bytes, grepBytes] = [Buffer.byteLength(answer), grep(symbol, '-n').length];
    const readBytes = grepBytes + files.reduce((sum, path) => sum + statSync(join(root, path)).size, 0);
    rows.push({
      question: `${tool} ${symbol}`,
      first: ours[0],
      ms: median(ours),
      grepMs: median(theirs),
      bytes,
      grepBytes,
      readBytes,
    });
  }

  const rounded = (row) =>
    Object.fromEntries(
      Object.entries(row).map(([key, value]) => [key, typeof value === 'number' ? Math.round(value) : value]),
    );
  if (process.argv.includes('--verbose')) console.table(rows.map(rounded));
  const sum = (key) => rows.reduce((total, row) => total + row[key], 0);
  for (const [key, label] of [
    ['first', 'asked for the first time'],
    ['ms', 'asked again'],
  ]) {
    const ratios = rows.map((row) => row[key] / row.grepMs);
    const faster = ratios.filter((ratio) => ratio < 1).length;
    console.log(
      `${label}: median ${median(rows.map((row) => row[key])).toFixed(1)} ms, ${median(ratios).toFixed(2)}x git grep; faster for ${faster} of ${rows.length}`,
    );
  }
  const worst = Math.max(...rows.map(({ bytes, readBytes }) => bytes / readBytes));
  console.log(
    `bytes, all pages: ${sum('bytes')}; grep alone ${sum('grepBytes')}; grep and its files ${sum('readBytes')}`,
  );
  console.log(
    `of grep and its files: ${((100 * sum('bytes')) / sum('readBytes')).toFixed(2)}%, at worst ${(100 * worst).toFixed(1)}%`,
  );
});
