import { basename } from 'node:path';
import type { Action, Event } from '../core/event.ts';
import {
  besideOrInstead,
  endOfTurn,
  isStop,
  isToolMoment,
  permission,
  readsBashEnv,
  specificOutput,
} from './adapter.ts';
import type { Adapter, Answer, Details, Envelope, Reply } from './adapter.ts';
import { resultFrom, textIn, type Fields } from './fields.ts';
import { patchActions, shellOrPatchActions } from './patch.ts';
import { actionsOf, prefixedMcpCall, readFile, type Tools } from './tools.ts';

export const codexTools: Tools = {
  Bash: (input, place) => shellOrPatchActions(input.text('command'), place),
  apply_patch: (input, place) => patchActions(input.text('command'), place),
  view_image: readFile,
};

function readToolCall(payload: Fields, envelope: Envelope): Details {
  const tool = payload.text('tool_name');
  const input = payload.value('tool_input');
  const actions: Action[] = prefixedMcpCall(tool, input) ?? actionsOf(codexTools, tool, input, envelope);
  const call = { tool, callId: payload.optionalText('tool_use_id'), actions };
  if (envelope.moment === 'before-tool') return call;
  const shown = payload.value('tool_response');
  // Only a patch's result says how it went. A command's has no exit code.
  const failed = tool === 'apply_patch' && /^Exit code: [1-9]/.test(textIn(shown));
  return { ...call, result: resultFrom(shown, failed), replacesOutput: true };
}

/** Codex throws the whole reply away, and runs the tool, when it holds a field that the event does not allow. */
function decide(event: Event, answer: Answer): Reply {
  const { objection, context, input, stopReason } = answer;
  if (event.moment === 'before-tool') {
    const reason = objection?.reason ?? stopReason;
    if (reason) return specificOutput(event, { permissionDecision: 'deny', permissionDecisionReason: reason });
    const rewritten = input && { permissionDecision: 'allow', updatedInput: input };
    return specificOutput(event, { ...rewritten, additionalContext: context });
  }
  if (event.moment === 'after-tool') return besideOrInstead(event, answer, 'block');
  if (event.name === 'PermissionRequest') {
    // It would approve the call as it was, not as it was rewritten.
    return specificOutput(event, { decision: permission({ ...answer, allow: answer.allow && !input }) });
  }
  if (event.moment === 'before-compact') return endOfTurn({ stopReason: stopReason ?? objection?.reason });
  return {
    ...(objection && { decision: 'block', reason: objection.reason }),
    ...(!isStop(event.moment) && specificOutput(event, { additionalContext: context })),
    ...endOfTurn(answer),
  };
}

export const codex: Adapter = {
  moments: {
    SessionStart: 'session-start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'before-tool',
    PostToolUse: 'after-tool',
    Stop: 'stop',
    SubagentStart: 'subagent-start',
    SubagentStop: 'subagent-stop',
    PreCompact: 'before-compact',
    SessionEnd: 'session-end',
  },
  // Codex loads Claude Code's plugins.
  sent: ({ transcript_path: transcript, turn_id: turn, prompt_id: prompt }) =>
    typeof transcript === 'string' ? basename(transcript).startsWith('rollout-') : Boolean(turn) && !prompt,
  read: (payload, envelope) => ({
    subagentId: payload.optionalText('agent_id'),
    ...(isToolMoment(envelope.moment) && readToolCall(payload, envelope)),
  }),
  asks: () => false,
  reply: (event, answer) => ({ ...decide(event, answer), systemMessage: answer.message }),
  // Hooks run in the account's own shell, and zsh and fish always read a start-up file.
  hasNoisyShell: (env) => readsBashEnv(env) || /(?:zsh|fish)$/.test(env['SHELL'] ?? ''),
};
