import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { replaceIn } from '../../src/agents/fields.ts';
import { testHome } from '../support/home.ts';
import { playAgent, setPolicy, SILENT } from '../support/hook.ts';
import { madeUp } from './tokens.ts';

const value = madeUp('structured', 32);
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const lines = privateKey.export({ format: 'pem', type: 'pkcs8' }).toString().split('\n');

const returns = (tool_response, agent = 'claude', home = testHome()) =>
  playAgent(home, { agent }).fire('PostToolUse', { tool_name: 'mcp__store__get', tool_input: {}, tool_response });
const plain = (shown) => JSON.parse(JSON.stringify(shown).replace(/\[redacted [^\]]+\]/g, 'HIDDEN'));
const seen = async (response) => plain((await returns(response)).json.hookSpecificOutput.updatedToolOutput);

describe('a secret over several strings', () => {
  const hidden = [lines[0], 'HIDDEN', '', '', ...lines.slice(-2)];

  test.each([
    (rows) => ({ lines: rows }),
    (rows) => rows.map((row) => ({ type: 'text', text: row })),
    (rows) => ({ first: rows, count: 2, second: rows }),
  ])('is taken out of each: %#', async (shape) => expect(await seen(shape(lines))).toEqual(shape(hidden)));

  test('leaves what stands around it', () => {
    const replaced = replaceIn(['x a', '', 'b', { c: 'c a' }, 'b\nc y', 'b'], [{ from: 'a\nb\nc', to: '#' }]);
    expect(replaced).toEqual(['x #', '', '', { c: ' #' }, ' y', 'b']);
  });
});

describe('a secret that only its name tells', () => {
  test.each([
    (password) => ({ password }),
    (access_token) => ({ content: [{ type: 'text', text: 'ok' }], structuredContent: { access_token } }),
    (key) => ({ headers: { 'x-api-key': [key] }, said: `got ${key}` }),
    (password) => [{ name: 'DB_PASSWORD', value: password }],
    (password) => ({ args: ['--password', password] }),
    (password) => ['redis-server', '--requirepass', password],
    (key) => ({ key: 'API_SECRET', target: ['production'], value: key }),
    (key) => ({ api_key: { sensitive: true, value: key } }),
  ])('is redacted: %#', async (shape) => expect(await seen(shape(value))).toEqual(shape('HIDDEN')));

  test('is taken whole with a quote and a backslash in it', async () => {
    expect(await seen({ password: `${value}"${madeUp('tail', 8)}\\!` })).toEqual({ password: 'HIDDEN' });
  });

  test('is the private part of a JSON Web Key', async () => {
    const jwk = privateKey.export({ format: 'jwk' });
    expect(await seen(jwk)).toEqual({ ...jwk, d: 'HIDDEN' });
  });

  test('is redacted where the output is replaced by text', async () => {
    expect(plain((await returns({ user: 'me', password: value }, 'codex')).json.reason)).toMatch(/^me\nHIDDEN\n\n/);
  });

  test('is not an id or a cursor', async () => {
    expect(await returns({ id: value, key: value, paginationToken: value })).toMatchObject(SILENT);
  });
});

describe('a label', () => {
  test.each(['API key:', 'The password is', 'token:'])('%j does not reach into the next field', async (label) => {
    const id = madeUp('id', 22);
    expect(await returns({ label, id })).toMatchObject(SILENT);
    expect(await seen({ label, id, log: `password=${value}` })).toEqual({ label, id, log: 'password=HIDDEN' });
  });

  test.each([
    (key) => ({ label: 'API key:', value: key }),
    (key) => ({ 'Your API key:': key }),
    (key) => ({ lines: ['API key:', key] }),
    (key) => ['API key:', key].map((line) => ({ type: 'text', text: line })),
  ])('tells its own value: %#', async (shape) => expect(await seen(shape(value))).toEqual(shape('HIDDEN')));
});

describe('a value from an env file', () => {
  const [head, tail] = [madeUp('head', 20), madeUp('tail', 20)];
  const short = `${head.slice(0, 10)}#${tail.slice(0, 10)}`;

  test.each([
    [`P_PASSWORD=${short}`, short, 'HIDDEN'],
    [`P_PASSWORD=ab#${tail} # note`, `ab#${tail}`, 'HIDDEN'],
    [`P_PASSWORD=${head}#${tail}`, `${head}#${tail}, ${head}`, 'HIDDEN, HIDDEN'],
    [`P_PASSWORD=${head} #${tail}`, `${head} #${tail}`, `HIDDEN #${tail}`],
    [`G_SECRET="${head}\n${tail}"`, `${tail}, ${head}`, 'HIDDEN, HIDDEN'],
    [`G_SECRET="${head}\\n${tail}"`, `${tail}, ${head}`, 'HIDDEN, HIDDEN'],
  ])('is known in each reading and by each line: %#', async (setting, said, expected) => {
    const home = testHome({ '.gitignore': '.env\n' });
    home.write({ '.env': `${setting}\n` });
    const reply = await returns({ said }, 'claude', home);
    expect(plain(reply.json.hookSpecificOutput.updatedToolOutput)).toEqual({ said: expected });
  });
});

test.each(['claude', 'codex'])('neither reaches the audit log or a remote handler from %s', async (agent) => {
  const sent: string[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => response.end(sent.push(body) && '{}'));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const home = testHome();
  await setPolicy(home, {
    audit: { include: ['output'] },
    handlers: { allowedUrls: [url], PostToolUse: [{ type: 'http', url }] },
  });
  await returns({ user: 'somebody', password: value, lines }, agent, home);
  const stored = fs
    .readdirSync(home.locations.state, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? fs.readFileSync(join(entry.parentPath, entry.name), 'utf8') : []));
  for (const record of [sent.join(), stored.join()]) {
    expect(record).toContain('somebody');
    for (const secret of [value, lines[1], lines[2]]) expect(record).not.toContain(secret);
  }
});
