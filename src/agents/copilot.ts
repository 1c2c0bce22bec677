import type { Action, Event } from '../core/event.ts';
import { isRecord } from '../core/text.ts';
import { isStop, isToolMoment, lookUp, paragraphs, permission, readsBashEnv } from './adapter.ts';
import type { Adapter, Answer, Details, Envelope, Reply } from './adapter.ts';
import { claude } from './claude.ts';
import { resultFrom, textIn, unwrapJson, type Fields } from './fields.ts';
import { patchActions } from './patch.ts';
import { actionsOf, fetchUrl, pathIn, prefixedMcpCall, readFile, ripgrep, runIn, writeFile } from './tools.ts';
import { runInDefaultShell, type Tool, type Tools } from './tools.ts';

/** An insertion has no old text, and a removal no new text. */
const edit: Tool = (input, place) => [
  {
    kind: 'edit',
    path: pathIn(input, place),
    replacements: [
      {
        from: input.optionalText('old_str', 'old_string') ?? '',
        to: input.optionalText('new_str', 'new_string') ?? '',
      },
    ],
  },
];

const applyPatch: Tool = (input, place) => patchActions(input.text('input', 'patch'), place);

const editor: Tool = (input, place) =>
  (lookUp({ view: readFile, create: writeFile }, input.optionalText('command') ?? '') ?? edit)(input, place);

export const copilotTools: Tools = {
  bash: runIn('posix'),
  powershell: runIn('powershell'),
  view: readFile,
  grep: ripgrep('files_with_matches'),
  rg: ripgrep('files_with_matches'),
  create: writeFile,
  edit,
  str_replace_editor: editor,
  apply_patch: applyPatch,
  web_fetch: fetchUrl,
};

/** Hooks from Claude Code's settings get Claude Code's tool names, each of which may stand for several tools. */
const tools: Tools = {
  ...copilotTools,
  Bash: (input, place) => [runInDefaultShell(input.text('command'), place)],
  Read: readFile,
  Grep: ripgrep('files_with_matches'),
  Write: writeFile,
  Edit: (input, place) => (input.has('input') || input.has('patch') ? applyPatch : editor)(input, place),
  WebFetch: fetchUrl,
};

/** MCP tools are named `SERVER-TOOL`, and no built-in tool has a hyphen. The server's own name may have one. */
function mcpCall(name: string, input: unknown): Action[] | undefined {
  const [, server, tool] = /^(.+)-(.+)$/.exec(name) ?? [];
  return prefixedMcpCall(name, input) ?? (server && tool ? [{ kind: 'mcp', server, tool, input }] : undefined);
}

function readToolCall(payload: Fields, envelope: Envelope): Details {
  const tool = payload.text('toolName', 'tool_name');
  const given = unwrapJson(payload.value('toolArgs', 'tool_input', 'toolInput'));
  // A patch comes as bare text.
  const input = typeof given === 'string' ? { input: given } : given;
  const call = { tool, actions: mcpCall(tool, input) ?? actionsOf(tools, tool, input, envelope) };
  if (envelope.moment === 'before-tool') return call;
  const failed = envelope.name.endsWith('Failure');
  const result = payload.value('toolResult', 'tool_result', 'error');
  const shown = isRecord(result) ? (result['textResultForLlm'] ?? result['text_result_for_llm']) : result;
  return { ...call, result: resultFrom(shown, failed), replacesOutput: !failed };
}

function reply(event: Event, answer: Answer): Reply {
  const { objection, context, input, rewrite, stopReason, allow } = answer;
  // It would approve the call as it was, not as it was rewritten.
  if (/^permissionRequest$/i.test(event.name)) return { ...permission({ ...answer, allow: allow && !input }) };
  if (event.moment === 'before-tool') {
    return {
      permissionDecision: objection?.decision ?? (stopReason ? 'deny' : allow ? 'allow' : undefined),
      permissionDecisionReason: objection?.reason ?? stopReason,
      modifiedArgs: input,
    };
  }
  if (event.name === 'userPromptTransformed') {
    // A prompt cannot be held back, but the model can be sent something else.
    const withheld =
      objection && paragraphs(objection.reason, 'The prompt was withheld. Tell the person why, and stop.');
    return {
      modifiedTransformedPrompt:
        withheld ?? (context && paragraphs(textIn(event.payload['transformedPrompt']), context)),
    };
  }
  if (isStop(event.moment)) return objection && !stopReason ? { decision: 'block', reason: objection.reason } : {};
  return {
    additionalContext: paragraphs(objection?.reason, context),
    modifiedResult: rewrite && { resultType: 'success', textResultForLlm: rewrite(event.result?.output ?? '') },
  };
}

/** Copilot CLI's own payloads do not name their event. The first field that is present tells. */
const EVENT_OF_FIELD = {
  toolResult: 'postToolUse',
  toolName: 'preToolUse',
  agentName: 'subagentStop',
  stopReason: 'agentStop',
  transformedPrompt: 'userPromptTransformed',
  prompt: 'userPromptSubmitted',
  source: 'sessionStart',
  reason: 'sessionEnd',
};

export const copilot: Adapter = {
  moments: {
    sessionStart: 'session-start',
    userPromptSubmitted: 'prompt',
    userPromptTransformed: 'prompt',
    preToolUse: 'before-tool',
    postToolUse: 'after-tool',
    postToolUseFailure: 'after-tool',
    agentStop: 'stop',
    subagentStart: 'subagent-start',
    subagentStop: 'subagent-stop',
    preCompact: 'before-compact',
    sessionEnd: 'session-end',
    ...claude.moments,
  },
  sent: (payload) => 'timestamp' in payload && !('permission_mode' in payload) && !('prompt_id' in payload),
  eventName: (payload) =>
    payload.has('toolName') && payload.has('error')
      ? 'postToolUseFailure'
      : Object.entries(EVENT_OF_FIELD).find(([field]) => payload.has(field))?.[1],
  read: (payload, envelope) => ({
    sessionId: payload.optionalText('sessionId', 'session_id'),
    ...(isToolMoment(envelope.moment) && readToolCall(payload, envelope)),
  }),
  asks: (name) => name === 'preToolUse' || name === 'PreToolUse',
  reply,
  notice: (message) => ({ type: 'progress', message }),
  hasNoisyShell: readsBashEnv,
};
