import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from '../../src/agents/decode.ts';
import { encode } from '../../src/agents/encode.ts';

export const PROJECT = '/home/dev/project';
export const PAYLOADS = join(import.meta.dirname, 'payloads');

/** What a real client sent, such as `codex/PreToolUse.edit`. */
export const recorded = (name) => JSON.parse(readFileSync(join(PAYLOADS, `${name}.json`), 'utf8'));

export const callOf = (agent, payload, more = {}) => ({
  agent,
  payload: typeof payload === 'string' ? payload : JSON.stringify(payload),
  cwd: '/where/the/hook/runs',
  env: { HOME: '/home/dev' },
  ...more,
});

export const eventOf = (agent, payload, more = {}) => decode(callOf(agent, payload, more));

/** Cursor cannot be run without an account, so its payloads follow its documentation. */
export const fromCursor = (hook_event_name, fields = {}) => ({
  conversation_id: 'conversation',
  generation_id: 'generation',
  cursor_version: '2.6.0',
  workspace_roots: [PROJECT],
  hook_event_name,
  ...fields,
});

/** A call of any tool, in the envelope that the agent uses before a tool. */
export function toolCall(agent, tool, input) {
  if (agent === 'cursor') return fromCursor('preToolUse', { tool_name: tool, tool_input: input });
  if (agent === 'copilot') return { ...recorded('copilot/preToolUse.shell'), toolName: tool, toolArgs: input };
  const sample = recorded(`${agent}/${agent === 'gemini' ? 'BeforeTool' : 'PreToolUse'}.shell`);
  return { ...sample, tool_name: tool, tool_input: input };
}

export const actionsOf = (agent, tool, input) => eventOf(agent, toolCall(agent, tool, input)).actions;

/** The JSON that the agent would read, or `undefined` for silence. */
export function replyTo(event, verdict) {
  const { stdout, stderr, exitCode } = encode(event, verdict);
  if (stderr || exitCode) throw new Error(`exit ${exitCode}: ${stderr}`);
  return stdout ? JSON.parse(stdout) : undefined;
}
