import type { Event } from '../core/event.ts';
import { isRecord } from '../core/text.ts';
import { endOfTurn, isStop, isToolMoment, permission, readsBashEnv, specificOutput } from './adapter.ts';
import type { Adapter, Answer, Details, Envelope, Reply } from './adapter.ts';
import { resultFrom, type Fields } from './fields.ts';
import { absolute, actionsOf, editFile, fetchUrl, prefixedMcpCall, readFile, ripgrep, runIn } from './tools.ts';
import { writeFile, type Tools } from './tools.ts';

export const claudeTools: Tools = {
  Bash: runIn('posix'),
  PowerShell: runIn('powershell'),
  // It watches either a command's output or a WebSocket.
  Monitor: (input, place) => (input.has('command') ? runIn('posix')(input, place) : []),
  Read: readFile,
  Grep: ripgrep('files_with_matches'),
  Write: writeFile,
  Edit: editFile,
  MultiEdit: editFile,
  NotebookEdit: (input, place) => [
    {
      kind: 'edit',
      path: absolute(input.text('notebook_path'), place),
      replacements: [{ from: '', to: input.value('edit_mode') === 'delete' ? '' : input.text('new_source') }],
    },
  ],
  WebFetch: fetchUrl,
};

/** Results also hold things that the model never sees, such as the whole file as it was before an edit. */
function shownPart(response: unknown): unknown {
  if (!isRecord(response)) return response;
  if ('structuredPatch' in response || 'notebook_path' in response) return '';
  const file = response['file'];
  return isRecord(file) ? (file['content'] ?? file['cells']) : response;
}

function readToolCall(payload: Fields, envelope: Envelope): Details {
  const tool = payload.text('tool_name');
  const input = payload.value('tool_input');
  const call = {
    tool,
    callId: payload.optionalText('tool_use_id'),
    actions: prefixedMcpCall(tool, input) ?? actionsOf(claudeTools, tool, input, envelope),
  };
  if (envelope.moment === 'before-tool') return call;
  const failed = envelope.name === 'PostToolUseFailure';
  const shown = failed ? payload.value('error') : shownPart(payload.value('tool_response'));
  return { ...call, result: resultFrom(shown, failed), replacesOutput: !failed };
}

const decidesPermission = ({ moment, name }: Event) =>
  moment === 'before-tool' || name === 'PreSkillShellCommand' || name === 'PreModelSwitch';

/** Older versions, and any session with a terminal, run the call instead. A subagent's deferred call is lost. */
function defers({ name, subagentId, accepts, env }: Event): boolean {
  const version = /^claude-code_([\d-]+)_/.exec(env['AI_AGENT'] ?? '')?.[1] ?? '0';
  const isHeadless = env['CLAUDE_CODE_ENTRYPOINT'] === 'sdk-cli' && env['CLAUDE_CODE_SESSION_ATTENDED'] === '0';
  const isAble = name === 'PreToolUse' && !subagentId && accepts.ask && isHeadless;
  return isAble && version.localeCompare('2-1-358', 'en', { numeric: true }) >= 0;
}

function decide(event: Event, answer: Answer): Reply {
  const { objection, context, input, rewrite, allow, fields: { updatedPermissions, ...fields } = {} } = answer;
  if (event.name === 'PermissionRequest') {
    const granted = allow && { updatedInput: input, updatedPermissions };
    return specificOutput(event, { decision: permission(answer) && { ...permission(answer), ...granted } });
  }
  if (decidesPermission(event)) {
    return specificOutput(event, {
      permissionDecision: objection?.decision ?? (allow ? 'allow' : undefined),
      permissionDecisionReason: objection?.reason,
      updatedInput: input,
      additionalContext: context,
    });
  }
  const block = objection && { decision: 'block', reason: objection.reason };
  // At a stop, context alone would send the agent back to work.
  if (isStop(event.moment) || event.moment === 'config-change') return { ...block };
  const output = fields['updatedToolOutput'];
  return {
    ...block,
    ...specificOutput(event, {
      ...fields,
      additionalContext: context,
      updatedToolOutput: rewrite ? rewrite(output ?? event.payload['tool_response']) : output,
      // A prompt is held back for what it contains, so it is not repeated in the notice.
      suppressOriginalPrompt: objection && event.moment === 'prompt' ? true : undefined,
    }),
  };
}

export const claude: Adapter = {
  moments: {
    SessionStart: 'session-start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'before-tool',
    PostToolUse: 'after-tool',
    PostToolUseFailure: 'after-tool',
    Stop: 'stop',
    SubagentStart: 'subagent-start',
    SubagentStop: 'subagent-stop',
    PreCompact: 'before-compact',
    ConfigChange: 'config-change',
    SessionEnd: 'session-end',
  },
  read: (payload, envelope) => ({
    subagentId: payload.optionalText('agent_id'),
    ...(isToolMoment(envelope.moment) && readToolCall(payload, envelope)),
    ...(envelope.moment === 'config-change' && {
      files: payload.texts('file_path').map((path) => absolute(path, envelope)),
    }),
  }),
  asks: (name) => name === 'PreToolUse',
  defers,
  refusesByExitCode: (event) =>
    event.moment === 'other' && event.name !== 'PermissionRequest' && !decidesPermission(event),
  reply: (event, answer) => ({ ...decide(event, answer), ...endOfTurn(answer), systemMessage: answer.message }),
  hasNoisyShell: readsBashEnv,
};
