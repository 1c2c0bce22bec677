// The team server on loopback: decisions a second beside a bare route, and a page of search at two sizes.
// Usage: node bench/server.mjs decisions|search [--postgres] [--events 1000000]     (`decisions` needs wrk)
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { startPostgres } from '../test/services/postgres.mjs';
import { BIN, median } from './support.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { postgres: { type: 'boolean' }, events: { type: 'string', default: '1000000' } },
});
const folder = mkdtempSync(join(tmpdir(), 'gatehook-bench-'));
const cleanUps = [() => rm(folder, { recursive: true, force: true })];

/** `N` is replaced, so that no two commands are alike. Two of the ten are held back. */
const COMMANDS = [
  'git status --short src/featureN',
  'npm test -- --run test/caseN.test.ts',
  'ls -la src/moduleN',
  'rg -n "symbolN" src | head -20',
  'git diff HEAD~1 -- src/fileN.ts',
  'cat src/fileN.ts',
  'cd packages/appN && npm run build',
  'mkdir -p out/N && cp src/a.ts out/N/',
  'git push --force origin branchN',
  'rm -rf src/legacyN',
];

const POLICY = `rules: { force-push: deny }
protect: { paths: [migrations/**] }
commands: [{ match: terraform apply, decision: ask }, { match: pnpm add, decision: deny }]`;

/** It reads the same payload as JSON, and answers with JSON. */
const BARE_ROUTE = `
  import { serve } from '@hono/node-server';
  import { Hono } from 'hono';
  const app = new Hono().post('/v1/hooks/claude', async (c) => c.json({ event: (await c.req.json()).hook_event_name }));
  serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 }, ({ port }) => console.log('http://127.0.0.1:' + port));`;

async function start(args) {
  const child = spawn(process.execPath, args, {
    env: { HOME: folder },
    cwd: import.meta.dirname,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  cleanUps.unshift(async () => child.kill() && (await once(child, 'close')));
  const output = String((await once(child.stdout, 'data'))[0]);
  return { url: /http:\S+/.exec(output)[0], token: /gatehook_\w+/.exec(output)?.[0] };
}

async function startServer() {
  const postgres = values.postgres && (await startPostgres());
  if (postgres) cleanUps.unshift(postgres.remove);
  const database = postgres ? postgres.url : join(folder, `${randomUUID()}.db`);
  const server = await start([BIN, 'serve', '--port', '0', '--rate-limit', '1000000', '--database', database]);
  const headers = { authorization: `Bearer ${server.token}`, 'content-type': 'application/json' };
  async function ask(path, method, json) {
    const response = await fetch(server.url + path, { method, headers, body: JSON.stringify(json) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
  return { ...server, ask };
}

async function load({ url, token }, seconds) {
  const payload = JSON.stringify({
    session_id: '8943edf2-5b2e-4395-8c67-74e96408ea35',
    transcript_path: '/home/dev/.claude/projects/-home-dev-shop/8943edf2-5b2e-4395-8c67-74e96408ea35.jsonl',
    cwd: '/home/dev/shop',
    permission_mode: 'default',
    hook_event_name: 'PreToolUse',
    tool_name: 'Bash',
    tool_input: { command: 'COMMAND' },
    tool_use_id: 'toolu_N',
  });
  const bodies = COMMANDS.map((command) => `[[${payload.replace('"COMMAND"', JSON.stringify(command))}]]`);
  const script = join(folder, 'load.lua');
  writeFileSync(
    script,
    `local bodies, count = { ${bodies.join()} }, ${Date.now() % 1e9}
    local headers = { Authorization = "Bearer ${token}", ["Content-Type"] = "application/json" }
    function request()
      count = count + 1
      return wrk.format("POST", "/v1/hooks/claude", headers, (bodies[count % #bodies + 1]:gsub("N", count)))
    end`,
  );
  const { stdout } = await promisify(execFile)('wrk', [
    '-t1',
    '-c128',
    `-d${seconds}`,
    '--timeout=10',
    '-s',
    script,
    url,
  ]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(stdout);
  return {
    answered: Number(/(\d+) requests in/.exec(stdout)[1]),
    rate: Number(/Requests\/sec:\s*(\S+)/.exec(stdout)[1]),
  };
}

async function decisions() {
  const [bare, server] = [await start(['--input-type=module', '-e', BARE_ROUTE]), await startServer()];
  await server.ask('/v1/policy', 'PUT', { text: POLICY });
  const rounds = [];
  // The first round warms up.
  for (let round = 0; round <= 5; round++) rounds.push([await load(bare, 4), await load(server, round ? 4 : 8)]);
  const { total } = await server.ask('/v1/stats');
  const stored = Object.values(total.decisions).reduce((a, b) => a + b);
  const answered = rounds.reduce((sum, [, own]) => sum + own.answered, 0);
  if (stored < answered || total.rules['internal-error'])
    throw new Error(`${answered} answered, but ${JSON.stringify(total)}`);
  const middle = (figure) => median(rounds.slice(1).map(figure));
  console.log(`bare route  ${middle(([route]) => route.rate).toFixed(0)} a second`);
  console.log(
    `decisions   ${middle(([, own]) => own.rate).toFixed(0)} a second (${answered} answered, ${stored} stored)`,
  );
  console.log(`ratio       ${middle(([route, own]) => own.rate / route.rate).toFixed(3)}`);
}

const END = Date.now();
const timeOf = (age) => new Date(END - age * 2000).toISOString();

/** The same mix at any size. `age` counts back from the newest event. */
function eventOf(age) {
  const kind = age % COMMANDS.length;
  const rare = age % 1000 === 500 ? ' --frozen' : '';
  return {
    v: 1,
    id: randomUUID(),
    time: timeOf(age),
    agent: ['claude', 'codex', 'gemini'][age % 3],
    session: `session-${Math.floor(age / 200)}`,
    event: 'PreToolUse',
    moment: 'before-tool',
    project: `/home/dev/project${age % 23}`,
    cwd: '/home/dev/shop',
    tool: 'Bash',
    actions: [{ kind: 'run', command: COMMANDS[kind].replaceAll('N', String(age)) + rare, shell: 'posix' }],
    ...([
      { decision: 'deny', rule: 'force-push' },
      { decision: 'ask', rule: 'data-loss' },
    ][kind - 8] ?? { decision: 'pass' }),
    ms: 3,
  };
}

async function filled(size) {
  const server = await startServer();
  let left = size;
  async function ship() {
    while (left > 0) {
      await server.ask('/v1/events', 'POST', {
        events: Array.from({ length: Math.min(2000, left) }, () => eventOf(--left)),
      });
    }
  }
  await Promise.all([ship(), ship(), ship()]);
  return { ...server, size };
}

const SEARCHES = {
  'the newest': () => '',
  'a page in the middle': (size) => `until=${timeOf(size / 2)}`,
  'one decision': () => 'decision=deny',
  'an old session': (size) => `session=session-${size / 200 - 1}`,
  'a rule and a project': () => 'rule=data-loss&project=/home/dev/project7',
  'a common word': () => 'q=git',
  'two words, in the middle': (size) => `q=npm build&until=${timeOf(size / 2)}`,
  'a word in 1 of 1,000': () => 'q=frozen',
  'a word in one old event': (size) => `q=legacy${size - 1}`,
  'a word in none': () => 'q=nowhere',
  'common words that never meet': () => 'q=npm force',
};

async function search() {
  const servers = [await filled(10_000), await filled(Number(values.events))];
  console.log(
    `${'milliseconds (events on the page)'.padEnd(34)}${servers.map(({ size }) => String(size).padStart(14)).join('')}   ratio`,
  );
  for (const [name, searchOf] of Object.entries(SEARCHES)) {
    const [times, found] = [
      [[], []],
      [0, 0],
    ];
    for (let round = 0; round < 41; round++) {
      for (const [index, { ask, size }] of servers.entries()) {
        const started = performance.now();
        found[index] = (await ask(`/v1/events?${searchOf(size)}`)).events.length;
        times[index].push(performance.now() - started);
      }
    }
    const [small, large] = times.map(median);
    const cells = [small, large].map((time, index) => `${time.toFixed(2)} (${found[index]})`.padStart(14));
    console.log(`${name.padEnd(34)}${cells.join('')}${(large / small).toFixed(2).padStart(8)}`);
  }
}

try {
  await { decisions, search }[positionals[0]]();
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
}
