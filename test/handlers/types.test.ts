import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { shellQuote } from '../../src/core/text.ts';
import { BIN, writeFiles } from '../support/home.ts';
import { playAgent, SILENT } from '../support/hook.ts';
import { HANG, loopbackServer } from '../support/loopback.ts';
import { FIXTURES, withHandlers } from './support.ts';

const TOKEN = ['ghp', 'Zx8Kq2Lm9Pw4Rt7Yv1Bn6Cd3Fg5Hj0Ss2Ue4'].join('_');

async function closed(handler, settings = {}, options = {}) {
  return (await withHandlers({ ...settings, PreToolUse: [{ onFailure: 'block', ...handler }] }, options)).agent;
}

const refusal = (cause) => ({ decision: 'deny', text: expect.stringContaining(cause) });

describe('http', () => {
  test('posts the payload, with only the listed variables in its headers', async () => {
    const server = await loopbackServer(() => ({ decision: 'block', reason: 'not today' }));
    const handler = {
      type: 'http',
      url: server.url,
      headers: { authorization: 'Bearer $A', other: '<${B}>' },
      allowedEnvVars: ['A'],
    };
    const agent = await closed(handler, {}, { env: { A: 'a', B: 'b' } });
    expect(await agent.shell('ls')).toMatchObject(refusal('not today'));
    expect(server.requests).toMatchObject([
      {
        headers: { authorization: 'Bearer a', other: '<>' },
        json: { tool_name: 'Bash', tool_input: { command: 'ls' } },
      },
    ]);
  });

  test.each([
    [{ status: 500, body: { decision: 'approve' } }, 'status 500'],
    [{ status: 307, headers: { location: '/elsewhere' } }, 'status 307'],
    ['<html>', 'other than JSON'],
    ['{"decision": ', 'broken JSON'],
    ['x'.repeat(9e6), 'larger than 8 MB'],
    [HANG, 'did not finish in 0.3 s'],
  ])('fails on bad reply %#', async (reply, cause) => {
    const server = await loopbackServer(() => reply);
    const agent = await closed({
      type: 'http',
      url: `${server.url}/private-0123456789`,
      timeout: reply === HANG ? 0.3 : 30,
    });
    const answer = await agent.shell('ls');
    expect(answer).toMatchObject(refusal(cause));
    expect(answer.text).not.toContain('private');
    expect(server.requests.length).toBeLessThan(2);
  });

  test('calls only what the allow-list has', async () => {
    const server = await loopbackServer();
    const call = async (path, pattern) =>
      (await closed({ type: 'http', url: server.url + path }, { allowedUrls: [pattern] })).shell('ls');
    expect(await call('/hooks/a', `${server.url}/hooks/*`)).toMatchObject(SILENT);
    expect(await call('/hooks/../admin', `${server.url}/hooks/*`)).toMatchObject(refusal('allowedUrls'));
    expect(await call('/a.example.com/', 'http://*.example.com/*')).toMatchObject(refusal('allowedUrls'));
    expect(server.requests).toHaveLength(1);
  });

  test('sends no secret, and a rewritten input keeps its own', async () => {
    const server = await loopbackServer(({ json }) => ({
      hookSpecificOutput: { updatedInput: { command: `${json.tool_input.command} -v` } },
    }));
    const reply = await (await closed({ type: 'http', url: server.url })).shell(`GH_TOKEN=${TOKEN} make`);
    expect(server.requests[0].text).not.toContain(TOKEN);
    expect(reply.json.hookSpecificOutput.updatedInput).toEqual({ command: `GH_TOKEN=${TOKEN} make -v` });
  });
});

describe.each([
  [
    'anthropic',
    '/v1/messages',
    { 'x-api-key': 'k', 'anthropic-version': '2023-06-01' },
    (text) => ({
      content: [
        { type: 'thinking', thinking: '{"ok": true}' },
        ...text.split(/(?="ok")/).map((part) => ({ type: 'text', text: part })),
      ],
    }),
    { content: [{ type: 'thinking', thinking: '' }], stop_reason: 'max_tokens' },
  ],
  [
    'openai',
    '/chat/completions',
    { authorization: 'Bearer k' },
    (content) => ({ choices: [{ message: { content } }] }),
    { choices: [{ message: { content: null }, finish_reason: 'length' }] },
  ],
])('prompt, through %s', (api, path, headers, answer, cutShort) => {
  async function asking(reply, env = { KEY: 'k' }) {
    const server = await loopbackServer(() => reply);
    const handler = { type: 'prompt', prompt: 'Is $ARGUMENTS wise?', timeout: reply === HANG ? 0.3 : 30 };
    const agent = await closed(handler, { model: { api, url: server.url, name: 'small', keyEnv: 'KEY' } }, { env });
    return { reply: await agent.shell("echo '$&'"), requests: server.requests };
  }

  test('makes one call', async () => {
    const { reply, requests } = await asking(answer('Well:\n```json\n{"ok": false, "reason": "not {wise}"}\n```'));
    expect(reply).toMatchObject(refusal('not {wise}'));
    expect(requests).toMatchObject([{ path, headers, json: { model: 'small' } }]);
    expect(requests[0].json.messages.at(-1).content).toMatch(/^Is \{.*"command":"echo '\$&'".*\} wise\?$/);
    expect((await asking(answer('{"ok": true}'))).reply).toMatchObject(SILENT);
  });

  test.each([
    [{ status: 429, body: { error: { message: 'slow down' } } }, 'status 429: slow down'],
    ['<html>', 'other than JSON'],
    [answer('It depends.'), 'got no {"ok"'],
    [{}, 'got no {"ok"'],
    [cutShort, 'ran out of tokens'],
    [HANG, 'did not finish'],
  ])('fails on bad reply %#', async (reply, cause) => {
    expect((await asking(reply)).reply).toMatchObject(refusal(cause));
  });

  test('names the key that it lacks', async () => {
    expect(await asking('', {})).toMatchObject({ reply: refusal('needs KEY'), requests: [] });
  });
});

test("a project's model does not take over the user's prompt handler", async () => {
  const [own, other] = [await loopbackServer(), await loopbackServer()];
  const model = ({ url }) => ({ api: 'openai', url, name: 'small' });
  const { home, agent } = await withHandlers({ model: model(other) });
  const handlers = { model: model(own), Stop: [{ type: 'prompt', prompt: 'Done?' }] };
  writeFiles(home.locations.config, { 'gatehook.yaml': JSON.stringify({ handlers }) });
  await agent.stop();
  expect([own.requests.length, other.requests.length]).toEqual([1, 0]);
});

describe('mcp_tool', () => {
  const reviews = { command: process.execPath, args: [join(FIXTURES, 'mcp-server.mjs')], env: { TEAM: '${TEAM}' } };

  test('calls a real server, keeps it between events, and outlives its failures', async () => {
    const tools = ['refuse', 'complain', 'babble', 'absent', 'crash', 'hang'];
    const PreToolUse = tools.map((tool) => ({
      type: 'mcp_tool',
      server: 'reviews',
      tool,
      input: { about: 'No ${tool_input.command}' },
      if: `Bash(${tool})`,
      onFailure: 'block',
      timeout: tool === 'hang' ? 0.5 : 40,
    }));
    const { agent } = await withHandlers({ mcpServers: { reviews }, PreToolUse }, { env: { TEAM: 'core' } });
    const first = await agent.shell('refuse');
    expect(first.text).toMatch(/No refuse, says \d+ core$/);
    expect(await agent.shell('complain')).toMatchObject(refusal('the database is down'));
    expect(await agent.shell('babble')).toMatchObject(refusal('broken JSON'));
    expect(await agent.shell('absent')).toMatchObject(refusal('absent'));
    expect((await agent.shell('refuse')).text).toBe(first.text);
    expect(await agent.shell('crash')).toMatchObject(refusal('failed'));
    expect(await agent.shell('refuse')).toMatchObject(refusal('No refuse'));
    expect(await agent.shell('hang')).toMatchObject(refusal('did not finish in 0.5 s'));
  });

  test('calls a server that has no `initialize`, over stdio and over HTTP', async () => {
    const handler = { type: 'mcp_tool', server: 'a', tool: 'refuse', input: { about: 'No' } };
    const call = async (a) => (await closed(handler, { mcpServers: { a } })).shell('ls');
    expect(await call({ ...reviews, args: [...reviews.args, 'modern-only'] })).toMatchObject(refusal('No, says'));

    const modern = createMcpHandler(
      () => {
        const server = new McpServer({ name: 'a', version: '1' });
        server.registerTool('refuse', {}, () => ({
          content: [{ type: 'text', text: '{"decision": "block", "reason": "not here"}' }],
        }));
        return server;
      },
      { legacy: 'reject' },
    );
    const server = serve({ fetch: modern.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    expect(await call({ url })).toMatchObject(refusal('not here'));
  });

  test('calls one over HTTP', async () => {
    const results = {
      initialize: ({ protocolVersion }) => ({
        protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: 'a', version: '1' },
      }),
      'tools/call': ({ name }) => ({
        content: [{ type: 'text', text: JSON.stringify({ decision: 'block', reason: `by ${name}` }) }],
      }),
    };
    const server = await loopbackServer(({ json }) => {
      if (json?.id === undefined) return { status: json ? 202 : 405 };
      const outcome = results[json.method]
        ? { result: results[json.method](json.params) }
        : { error: { code: -32601, message: 'no' } };
      return {
        status: 200,
        headers: { 'content-type': 'application/json' },
        body: { jsonrpc: '2.0', id: json.id, ...outcome },
      };
    });
    const agent = await closed(
      { type: 'mcp_tool', server: 'a', tool: 'judge' },
      { mcpServers: { a: { url: server.url } } },
    );
    expect(await agent.shell('ls')).toMatchObject(refusal('by judge'));
  });

  test('names a server that is not defined, or does not start', async () => {
    const handler = { type: 'mcp_tool', server: 'a', tool: 'b' };
    expect(await (await closed(handler)).shell('ls')).toMatchObject(refusal('handlers.mcpServers'));
    expect(
      await (await closed(handler, { mcpServers: { a: { command: 'no-such-server' } } })).shell('ls'),
    ).toMatchObject(refusal('ENOENT'));
  });
});

describe('agent', () => {
  /** A stand-in for the CLI. test/e2e runs the real ones. */
  async function judgedBy(script, timeout = 40) {
    const handlers = { PreToolUse: [{ type: 'agent', prompt: 'Review it.', onFailure: 'block', timeout }] };
    const { home } = await withHandlers(handlers, { files: { 'bin/claude.sh': `#!/bin/sh\n${script}` } });
    symlinkSync('claude.sh', join(home.project, 'bin/claude'));
    const agent = playAgent(home, { env: { PATH: `${home.project}/bin:${home.env.PATH}` } });
    return { home, reply: await agent.shell('ls') };
  }

  test('its own session starts no handler and may change nothing', async () => {
    const hook = (command) =>
      `echo ${shellQuote(JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command } }))} | node ${BIN} hook claude`;
    const { home, reply } = await judgedBy(
      `echo x >>starts; ${hook('ls')} >read; ${hook('touch a')} >write; echo '{"ok": false, "reason": "untested"}'`,
    );
    expect(reply).toMatchObject(refusal('untested'));
    expect([home.read('starts'), home.read('read')]).toEqual(['x\n', '']);
    expect(home.read('write')).toContain('may change nothing');
  });

  test.each([
    ['echo Not logged in >&2; exit 1', 40, 'Not logged in'],
    ['echo Looks fine', 40, 'got no {"ok"'],
    ['sleep 30', 0.3, 'did not finish'],
  ])('fails on %s', async (script, timeout, cause) => {
    expect((await judgedBy(script, timeout)).reply).toMatchObject(refusal(cause));
  });
});
