import { randomBytes, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { onTestFinished } from 'vitest';
import { startTeamServer } from '../../src/server/team-server.ts';

/** Set by test/services/run.sh, for the run of these same tests on PostgreSQL. */
const POSTGRES = process.env.GATEHOOK_TEST_POSTGRES;

export async function query(address, text) {
  const client = new pg.Client(address);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** An empty database, which is removed when the test ends. */
export async function testDatabase() {
  if (POSTGRES) {
    const name = `test_${randomBytes(6).toString('hex')}`;
    await query(POSTGRES, `create schema ${name}`);
    return `${POSTGRES}?options=${encodeURIComponent(`-c search_path=${name}`)}`;
  }
  const folder = mkdtempSync(join(tmpdir(), 'gatehook-server-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'gatehook.db');
}

/** Makes requests with one token. Each resolves to `{ status, body, headers }`, with `body` parsed if it is JSON. */
export function clientOf(url, secret) {
  const request =
    (method) =>
    async (path, json?, headers = {}) => {
      const response = await fetch(url + path, {
        method,
        headers: {
          ...(secret && { authorization: `Bearer ${secret}` }),
          'content-type': 'application/json',
          ...headers,
        },
        body: typeof json === 'string' || json instanceof Uint8Array ? json : JSON.stringify(json),
      });
      const text = Buffer.from(await response.arrayBuffer()).toString();
      const isJson = response.headers.get('content-type')?.startsWith('application/json');
      return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
    };
  const [get, post, put, remove] = ['GET', 'POST', 'PUT', 'DELETE'].map(request);

  /** What Claude Code's `http` hook gets for an event. */
  async function hook(fields, headers = {}) {
    const { status, body, headers: got } = await post('/v1/hooks/claude', payloadOf(fields), headers);
    const output = body.hookSpecificOutput ?? {};
    const [decision, text] = [
      output.permissionDecision ?? body.decision ?? 'pass',
      output.permissionDecisionReason ?? body.reason,
    ];
    return { status, body, decision, text, rule: /\[([\w-]+)\]/.exec(text)?.[1], id: got.get('gatehook-event') };
  }
  const shell = (command, fields = {}, headers = {}) =>
    hook({ tool_name: 'Bash', tool_input: { command }, ...fields }, headers);
  return { secret, request, get, post, put, delete: remove, hook, shell };
}

export const payloadOf = (fields) => ({
  session_id: 'session-1',
  transcript_path: '/home/dev/.claude/projects/-home-dev-shop/session-1.jsonl',
  cwd: '/home/dev/shop',
  hook_event_name: 'PreToolUse',
  tool_use_id: randomUUID(),
  ...fields,
});

/** The header of a headless Claude Code that holds a deferred call. */
export const HEADLESS = { 'gatehook-client': 'claude-code_2-1-358_harness;sdk-cli;' };

/** Clients for a server's first admin, a new agent and a new approver. */
export async function teamAt(url, firstToken) {
  const admin = clientOf(url, firstToken);
  const member = async (name, role, fields = {}) => {
    const { body } = await admin.post('/v1/tokens', { name, role, ...fields });
    return { ...clientOf(url, body.secret), id: body.id };
  };
  async function setPolicy(policy) {
    const { status, body } = await admin.put('/v1/policy', {
      text: typeof policy === 'string' ? policy : JSON.stringify(policy),
    });
    if (status !== 200) throw new Error(body.error);
  }
  const [agent, approver] = [await member('laptop', 'agent'), await member('reviewer', 'approver')];
  return {
    url,
    admin,
    agent,
    approver,
    member,
    setPolicy,
    events: async (search = '') => (await admin.get(`/v1/events?limit=1000&${search}`)).body.events,
    pending: async () => (await approver.get('/v1/approvals?state=pending')).body.approvals,
    decide: (id, decision, note?) => approver.post(`/v1/approvals/${id}/decision`, { decision, note }),
  };
}

/** A replica in this process, which stops when the test ends. */
export async function startReplica(database, options = {}) {
  const log = [];
  const usual = { host: '127.0.0.1', port: 0, rateLimit: 10_000, log: (line) => log.push(line) };
  const server = await startTeamServer({ database, ...usual, ...options });
  let closing;
  const close = () => (closing ??= server.close());
  onTestFinished(close);
  return { ...server, close, log, port: Number(new URL(server.url).port) };
}

export async function testServer(options = {}) {
  const database = await testDatabase();
  const replica = await startReplica(database, options);
  return { ...replica, ...(await teamAt(replica.url, replica.firstToken)), database };
}

export const recordOf = (command, fields = {}) => ({
  v: 1,
  id: randomUUID(),
  time: new Date().toISOString(),
  agent: 'claude',
  session: 'session-1',
  event: 'PreToolUse',
  moment: 'before-tool',
  project: '/home/dev/shop',
  cwd: '/home/dev/shop',
  tool: 'Bash',
  actions: [{ kind: 'run', command, shell: 'posix' }],
  decision: 'pass',
  ms: 2,
  ...fields,
});

export const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

export const FINDING = {
  rule: 'sql-injection',
  severity: 'critical',
  cwe: 89,
  path: 'src/orders/store.ts',
  line: 41,
  column: 9,
  message: 'A request parameter reaches an SQL query.',
  fix: 'Pass the value as a parameter: `db.query(text, [value])`.',
  fingerprint: 'f1',
  trace: [
    { path: 'src/orders/routes.ts', line: 12, column: 20, note: '`req.query.customer` comes from the request' },
    { path: 'src/orders/service.ts', line: 27, column: 11, note: 'passed to `findOrders`' },
    { path: 'src/orders/store.ts', line: 41, column: 9, note: 'reaches `db.query`' },
  ],
};
