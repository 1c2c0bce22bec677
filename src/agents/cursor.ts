import type { Action, Event } from '../core/event.ts';
import { isToolMoment, lookUp, paragraphs } from './adapter.ts';
import type { Adapter, Answer, Details, Envelope, Reply } from './adapter.ts';
import { claude } from './claude.ts';
import { resultFrom, unwrapJson, type Fields } from './fields.ts';
import { absolute, actionsOf, editFile, fetchUrl, pathIn, readFile, ripgrep, runInDefaultShell } from './tools.ts';
import { writeFile, type Tool, type Tools } from './tools.ts';

const MCP_PREFIX = 'MCP:';

const shell: Tool = (input, place) => [
  runInDefaultShell(input.text('command'), place, input.optionalText('working_directory', 'cwd')),
];

export const cursorTools: Tools = {
  Shell: shell,
  Read: readFile,
  Grep: ripgrep('content'),
  // Edits go by this name too.
  Write: (input, place) => (input.has('old_string') || input.has('edits') ? editFile : writeFile)(input, place),
  Delete: (input, place) => [{ kind: 'delete', path: pathIn(input, place) }],
  WebFetch: fetchUrl,
};

/** These events are about one tool each, and carry its input at the top of the payload. */
const TOOL_OF_EVENT: Record<string, string> = {
  beforeShellExecution: 'Shell',
  afterShellExecution: 'Shell',
  beforeReadFile: 'Read',
  afterFileEdit: 'Write',
};

function readCall(payload: Fields, envelope: Envelope): { tool: string; actions: Action[] } {
  const implied = lookUp(TOOL_OF_EVENT, envelope.name);
  if (implied) return { tool: implied, actions: actionsOf(cursorTools, implied, payload.values, envelope) };
  const tool = payload.text('tool_name');
  const input = unwrapJson(payload.value('tool_input'));
  if (!tool.startsWith(MCP_PREFIX) && !envelope.name.endsWith('MCPExecution')) {
    return { tool, actions: actionsOf(cursorTools, tool, input, envelope) };
  }
  const server = payload.optionalText('mcp_server_name') ?? '';
  return { tool, actions: [{ kind: 'mcp', server, tool: tool.replace(MCP_PREFIX, ''), input }] };
}

function readToolCall(payload: Fields, envelope: Envelope): Details {
  const call = { ...readCall(payload, envelope), callId: payload.optionalText('tool_use_id') };
  if (envelope.moment === 'before-tool') return call;
  const failed = envelope.name.endsWith('Failure');
  const shown = unwrapJson(payload.value('tool_output', 'error_message', 'output', 'result_json'));
  const replacesOutput = !failed && call.tool.startsWith(MCP_PREFIX) && payload.has('tool_output');
  return { ...call, result: resultFrom(shown, failed), replacesOutput };
}

function reply(event: Event, { objection, context, message, input, rewrite, stopReason, fields }: Answer): Reply {
  const reason = objection?.reason;
  switch (event.moment) {
    case 'before-tool':
      // The editor takes silence for a failure, and blocks.
      return {
        permission: objection?.decision ?? (stopReason ? 'deny' : 'allow'),
        user_message: paragraphs(reason ?? stopReason, message),
        agent_message: reason ?? stopReason,
        updated_input: input,
      };
    case 'after-tool':
      return {
        additional_context: paragraphs(reason, context),
        updated_mcp_tool_output: rewrite?.(unwrapJson(event.payload['tool_output'])),
      };
    case 'prompt':
      return { continue: !objection, user_message: paragraphs(reason, message) };
    case 'stop':
    case 'subagent-stop':
      return { followup_message: stopReason ? undefined : reason };
    default: {
      const isPermission = event.moment === 'subagent-start' || event.name === 'beforeTabFileRead';
      if (isPermission) return { permission: objection ? 'deny' : 'allow', user_message: reason };
      return { ...fields, additional_context: context };
    }
  }
}

export const cursor: Adapter = {
  moments: {
    sessionStart: 'session-start',
    beforeSubmitPrompt: 'prompt',
    preToolUse: 'before-tool',
    beforeShellExecution: 'before-tool',
    beforeMCPExecution: 'before-tool',
    beforeReadFile: 'before-tool',
    postToolUse: 'after-tool',
    postToolUseFailure: 'after-tool',
    afterShellExecution: 'after-tool',
    afterMCPExecution: 'after-tool',
    afterFileEdit: 'after-tool',
    stop: 'stop',
    subagentStart: 'subagent-start',
    preCompact: 'before-compact',
    subagentStop: 'subagent-stop',
    sessionEnd: 'session-end',
    ...claude.moments,
  },
  sent: (payload) => 'cursor_version' in payload || 'workspace_roots' in payload,
  // The user's own hooks run in ~/.cursor, so the hook's directory says nothing.
  cwd: (payload) => payload.optionalText('cwd') || payload.texts('workspace_roots')[0],
  read: (payload, envelope) => ({
    sessionId: payload.optionalText('conversation_id', 'session_id'),
    subagentId: payload.optionalText('subagent_id'),
    ...(isToolMoment(envelope.moment) && readToolCall(payload, envelope)),
    ...(envelope.moment === 'prompt' && {
      files: payload
        .list('attachments')
        .flatMap((attachment) => attachment.texts('file_path', 'filePath'))
        .map((path) => absolute(path, envelope)),
    }),
    // A turn that the person cut short is not sent back to work.
    ...(payload.value('status') === 'aborted' && { moment: 'other' }),
  }),
  asks: (name) => name === 'beforeShellExecution' || name === 'beforeMCPExecution',
  reply,
};
