// A scripted model on loopback. Speaks Anthropic Messages, OpenAI Responses and Gemini
// generateContent. Each agent-loop request is answered with the next step of the script.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import { shellQuote } from '../../../src/core/text.ts';

const id = (prefix) => prefix + randomUUID().replaceAll('-', '').slice(0, 24);
const event = (type, body) => `event: ${type}\ndata: ${JSON.stringify({ type, ...body })}\n\n`;
const blocks = (content) => (typeof content === 'string' ? [{ text: content }] : (content ?? []));
const textOf = (content) =>
  blocks(content)
    .map((b) => b.text ?? JSON.stringify(b))
    .join('\n');
const prefixLines = (mark, text) => text.replace(/\n$/, '').replace(/^/gm, mark);
const applyPatch = (body) => ({ tool: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` });

/** Turns a portable step into each agent's own tool call. */
const TOOLS = {
  claude: {
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    write: ({ path, content }, dir) => ({ tool: 'Write', input: { file_path: resolve(dir, path), content } }),
    edit: ({ path, from, to }, dir) => ({
      tool: 'Edit',
      input: { file_path: resolve(dir, path), old_string: from, new_string: to },
    }),
    read: (path, dir) => ({ tool: 'Read', input: { file_path: resolve(dir, path) } }),
  },
  codex: {
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd } }),
    write: ({ path, content }) => applyPatch(`*** Add File: ${path}\n${prefixLines('+', content)}`),
    edit: ({ path, from, to }) =>
      applyPatch(`*** Update File: ${path}\n@@\n${prefixLines('-', from)}\n${prefixLines('+', to)}`),
    read: (path) => ({ tool: 'exec_command', input: { cmd: `cat ${shellQuote(path)}` } }), // no read tool
  },
  gemini: {
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
    write: ({ path, content }) => ({ tool: 'write_file', input: { file_path: path, content } }),
    edit: ({ path, from, to }) => ({
      tool: 'replace',
      input: { file_path: path, instruction: 'Replace the text.', old_string: from, new_string: to },
    }),
    read: (path) => ({ tool: 'read_file', input: { file_path: path } }),
  },
  copilot: {
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run the command' } }),
    write: ({ path, content }, dir) => ({ tool: 'create', input: { path: resolve(dir, path), file_text: content } }),
    edit: ({ path, from, to }, dir) => ({
      tool: 'edit',
      input: { path: resolve(dir, path), old_str: from, new_str: to },
    }),
    read: (path, dir) => ({ tool: 'view', input: { path: resolve(dir, path) } }),
  },
};

// Per protocol: `told` lists what a request says to the model, and `reply` encodes { text } or { tool, input }.
const anthropic = {
  matches: (path) => path.endsWith('/v1/messages'),
  isAgentLoop: (body) => body.tools?.length > 0,
  told: (body) =>
    body.messages
      .filter((m) => m.role !== 'assistant')
      .flatMap((m) =>
        blocks(m.content).map((b) =>
          b.type === 'tool_result'
            ? { role: 'tool', callId: b.tool_use_id, isError: b.is_error === true, text: textOf(b.content) }
            : { role: m.role, text: textOf([b]) },
        ),
      ),
  reply(step, body) {
    const content = (step.together ?? [step]).map(({ text, tool, input }) =>
      tool ? { type: 'tool_use', id: id('toolu_'), name: tool, input } : { type: 'text', text },
    );
    const stop_reason = content.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: id('msg_'), type: 'message', role: 'assistant', model: body.model, usage };
    if (!body.stream) return { ...message, content, stop_reason };
    return [
      event('message_start', { message: { ...message, content: [], stop_reason: null } }),
      ...content.flatMap(({ input, text, ...block }, index) => [
        event('content_block_start', { index, content_block: { ...block, ...(input ? { input: {} } : { text: '' }) } }),
        event('content_block_delta', {
          index,
          delta: input
            ? { type: 'input_json_delta', partial_json: JSON.stringify(input) }
            : { type: 'text_delta', text },
        }),
        event('content_block_stop', { index }),
      ]),
      event('message_delta', { delta: { stop_reason }, usage }),
      event('message_stop', {}),
    ].join('');
  },
};

const openai = {
  matches: (path) => path.endsWith('/responses'),
  isAgentLoop: () => true,
  told: (body) =>
    body.input.flatMap((item) => {
      if (item.type?.endsWith('_output')) return [{ role: 'tool', callId: item.call_id, text: textOf(item.output) }];
      if (!item.role || item.role === 'assistant') return [];
      return blocks(item.content).map((b) => ({ role: item.role, text: textOf([b]) }));
    }),
  reply({ text, tool, input, namespace }) {
    const call = { call_id: id('call_'), name: tool, namespace };
    let item = { type: 'message', id: id('msg_'), role: 'assistant', content: [{ type: 'output_text', text }] };
    if (tool && typeof input === 'string') item = { type: 'custom_tool_call', ...call, input };
    else if (tool) item = { type: 'function_call', ...call, arguments: JSON.stringify(input) };
    const response = { id: id('resp_'), usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
    return [
      event('response.created', { response }),
      event('response.output_item.done', { output_index: 0, item }),
      event('response.completed', { response: { ...response, status: 'completed', output: [item] } }),
    ].join('');
  },
};

const gemini = {
  matches: (path) => /:(streamG|g)enerateContent$/.test(path),
  isAgentLoop: (body) => body.tools?.some((t) => t.functionDeclarations?.length),
  told: (body) =>
    body.contents
      .filter((c) => c.role !== 'model')
      .flatMap((c) => c.parts)
      .map(({ functionResponse: result, ...part }) => {
        if (!result) return { role: 'user', text: textOf([part]) };
        const { error, output } = result.response;
        const text = error ?? output ?? JSON.stringify(result.response);
        return { role: 'tool', callId: result.id, isError: error !== undefined, text };
      }),
  reply({ text, tool, input }, _body, path) {
    const part = tool ? { functionCall: { id: id('call_'), name: tool, args: input } } : { text };
    const chunk = {
      candidates: [{ index: 0, content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    };
    return path.endsWith(':streamGenerateContent') ? `data: ${JSON.stringify(chunk)}\n\n` : chunk;
  },
};

function toNative(agent, step, projectDir) {
  if ('together' in step) return { together: step.together.map((each) => toNative(agent, each, projectDir)) };
  if ('text' in step || 'tool' in step) return step;
  const [kind, value] = Object.entries(step)[0];
  if (!TOOLS[agent][kind]) throw new Error(`Unknown step: ${JSON.stringify(step)}`);
  return TOOLS[agent][kind](value, projectDir);
}

/** Once the script runs out, every request is answered with the final text "Done.". */
export async function startMockModel({ agent, steps, projectDir }) {
  const state = { requests: [], transcript: [], errors: [], turns: 0 };
  const seen = new Map();

  // Clients resend the whole history on every request; keep only what is new.
  function record(entries) {
    const counts = new Map();
    for (const entry of entries) {
      const key = JSON.stringify(entry);
      counts.set(key, (counts.get(key) ?? 0) + 1);
      if (counts.get(key) <= (seen.get(key) ?? 0)) continue;
      seen.set(key, counts.get(key));
      state.transcript.push({ turn: state.turns, ...entry });
    }
  }

  function answer(path, body) {
    if (/count_?tokens$/i.test(path)) return { input_tokens: 1, totalTokens: 1 };
    const protocol = body && [anthropic, openai, gemini].find((p) => p.matches(path));
    if (!protocol) return undefined;
    if (!protocol.isAgentLoop(body)) return protocol.reply({ text: '{}' }, body, path); // titles, classifiers
    record(protocol.told(body));
    const next = steps[state.turns++] ?? { text: 'Done.' };
    const step = typeof next === 'function' ? next(state.transcript) : next;
    return protocol.reply(toNative(agent, step, projectDir), body, path);
  }

  const server = createServer((req, res) => void serve(req, res));
  async function serve(req, res) {
    try {
      const raw = Buffer.concat(await req.toArray()).toString();
      const path = req.url.split('?')[0];
      const body = raw ? JSON.parse(raw) : undefined;
      state.requests.push({ method: req.method, path, body });
      const out = answer(path, body);
      const stream = typeof out === 'string';
      res.writeHead(out ? 200 : 404, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
      res.end(stream ? out : JSON.stringify(out ?? {}));
    } catch (error) {
      state.errors.push(error);
      res.writeHead(400).end(JSON.stringify({ error: { message: error.message } }));
    }
  }
  await new Promise((done) => server.listen(0, '127.0.0.1', done));

  return Object.assign(state, {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => new Promise((done) => server.close(done).closeAllConnections()),
  });
}
