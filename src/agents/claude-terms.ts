/** Handlers are written for Claude Code. This puts any agent's event in its terms, and a rewritten input back. */
import { isDeepStrictEqual } from 'node:util';
import type { Action, Event } from '../core/event.ts';
import { isRecord, shellQuote } from '../core/text.ts';
import { isStop, lookUp } from './adapter.ts';
import { unwrapJson } from './fields.ts';

type Values = Record<string, unknown>;

/** One event as Claude Code would have sent it. A patch makes one for each file. */
export interface ClaudeView {
  payload: Values;
  actions: Action[];
}

/** Tools that touch nothing, and so have no action to be named after. */
const TOOL_NAMES: Record<string, string> = {
  glob: 'Glob',
  grep: 'Grep',
  rg: 'Grep',
  grep_search: 'Grep',
  google_web_search: 'WebSearch',
  web_search: 'WebSearch',
  invoke_agent: 'Agent',
  spawn_agent: 'Agent',
  task: 'Agent',
  Task: 'Agent',
  write_todos: 'TodoWrite',
  update_plan: 'TodoWrite',
  ask_user: 'AskUserQuestion',
  request_user_input: 'AskUserQuestion',
};

/** Values that a matcher is tested on. */
const SUBJECTS: Record<string, string> = { new: 'startup', ToolPermission: 'permission_prompt' };

/** The keys that other agents have for each of Claude Code's. */
const OWN_KEYS: Record<string, string[]> = {
  command: ['command'],
  description: ['description'],
  file_path: ['file_path', 'path'],
  content: ['content', 'contents', 'file_text'],
  old_string: ['old_string', 'old_str'],
  new_string: ['new_string', 'new_str'],
  pattern: ['pattern'],
  path: ['path', 'dir_path'],
  url: ['url'],
};

function ownInputOf({ payload }: Event): Values {
  const input = unwrapJson(payload['tool_input'] ?? payload['toolArgs'] ?? payload['toolInput']);
  return isRecord(input) ? input : {};
}

function callsFor(action: Action, event: Event): [tool: string, input: unknown][] {
  const isBefore = event.moment !== 'after-tool';
  const edit = (file_path: string, old_string = '', new_string = ''): [string, Values] => [
    'Edit',
    { file_path, old_string, new_string, replace_all: ownInputOf(event)['allow_multiple'] === true },
  ];
  switch (action.kind) {
    case 'run': {
      const input = { command: action.command, description: ownInputOf(event)['description'] };
      return [[action.shell === 'posix' ? 'Bash' : 'PowerShell', input]];
    }
    case 'read':
      return [['Read', { file_path: action.path }]];
    case 'search': {
      const { pattern, path, globs } = action;
      if (pattern === undefined && !globs) return [['Read', { file_path: path }]];
      return [['Grep', { pattern: pattern ?? '', path, glob: globs?.join(','), output_mode: 'content' }]];
    }
    case 'write':
      return [['Write', { file_path: action.path, content: action.content }]];
    case 'edit': {
      const side = (key: 'from' | 'to') => action.replacements.map((replacement) => replacement[key]).join('\n');
      const paths = [action.path, ...(action.movedTo ? [action.movedTo] : [])].slice(isBefore ? 0 : -1);
      return paths.map((path) => edit(path, side('from'), side('to')));
    }
    case 'delete':
      // Claude Code deletes with `rm`, but a hook that protects a file from edits must hear of it too.
      return [['Bash', { command: `rm ${shellQuote(action.path)}` }], ...(isBefore ? [edit(action.path)] : [])];
    case 'fetch':
      return [['WebFetch', { url: action.url, prompt: ownInputOf(event)['prompt'] ?? '' }]];
    case 'mcp':
      return [[`mcp__${action.server}__${action.tool}`, action.input]];
  }
}

/** Gemini CLI and Copilot CLI wrap what a tool printed in words of their own. */
function bareOutput(output: string, agent: Event['agent'], isCommand: boolean): string {
  if (agent === 'copilot')
    return isCommand ? output.replace(/\n?<(?:shellId: \S+ completed|exited) with exit code \d+>$/, '') : output;
  if (agent !== 'gemini') return output;
  const inner = output.replace(/^<untrusted_context>\n|\n<\/untrusted_context>$/g, '');
  if (!isCommand) return inner;
  const lines = inner.replace(/^Output: (?:\(empty\))?/, '').split('\n');
  while (/^(?:Exit Code|Signal|Background PIDs|Process Group PGID): /.test(lines.at(-1) ?? '')) lines.pop();
  return lines.join('\n');
}

function resultOf({ result, agent }: Event, action: Action | undefined): Values {
  if (!result) return {};
  const { failed } = result;
  const output = bareOutput(result.output, agent, action?.kind === 'run');
  if (failed) return { error: output, tool_response: undefined };
  if (action?.kind === 'write' || action?.kind === 'edit') {
    const filePath = (action.kind === 'edit' && action.movedTo) || action.path;
    return { tool_response: { filePath, success: true } };
  }
  if (action?.kind === 'read') {
    return { tool_response: { type: 'text', file: { filePath: action.path, content: output } } };
  }
  if (action?.kind === 'mcp') return { tool_response: [{ type: 'text', text: output }] };
  return { tool_response: { stdout: output, stderr: '', interrupted: false } };
}

/** `name` is the event's key in `HOOK_EVENTS`. The agent's own fields stay, where Claude Code has none of that name. */
export function claudeViews(event: Event, name: string): ClaudeView[] {
  const { agent, payload: own, tool, actions } = event;
  if (agent === 'claude') return [{ payload: own, actions }];
  const subject = (value: unknown) => (typeof value === 'string' ? (lookUp(SUBJECTS, value) ?? value) : undefined);
  const common = {
    ...own,
    hook_event_name: name,
    session_id: event.sessionId,
    transcript_path: own['transcript_path'] ?? own['transcriptPath'] ?? '',
    cwd: event.cwd,
    permission_mode: own['permission_mode'] ?? 'default',
    agent_id: event.subagentId,
    agent_type: own['agent_type'] ?? own['subagent_type'] ?? own['agentName'],
    source: name === 'SessionStart' ? (subject(event.source) ?? 'startup') : own['source'],
    notification_type: subject(own['notification_type']),
    ...(isStop(event.moment) && {
      stop_hook_active: own['stop_hook_active'] === true || Number(own['loop_count']) > 0,
      last_assistant_message: own['last_assistant_message'] ?? own['prompt_response'],
    }),
  };
  if (tool === undefined) return [{ payload: common, actions }];

  const view = ([tool_name, tool_input]: [string, unknown], action?: Action): ClaudeView => ({
    payload: {
      ...common,
      ...(action?.kind === 'run' && { cwd: action.cwd }),
      tool_name,
      tool_input,
      tool_use_id: event.callId ?? '',
      ...resultOf(event, action),
    },
    actions: action ? [action] : [],
  });
  if (actions.length === 0) return [view([lookUp(TOOL_NAMES, tool) ?? tool, ownInputOf(event)])];
  return actions.flatMap((action) => callsFor(action, event).map((call) => view(call, action)));
}

/** A rewritten input in the shape of the agent's own tool, or `undefined` where that tool cannot take the change. */
export function ownInput(
  event: Event,
  { payload, actions: [action] }: ClaudeView,
  rewritten: Values,
): Values | undefined {
  if (event.agent === 'claude' || action === undefined || action.kind === 'mcp') return rewritten;
  if (event.actions.length > 1) return undefined;
  const given = isRecord(payload['tool_input']) ? payload['tool_input'] : {};
  const input = { ...ownInputOf(event) };
  for (const [key, value] of Object.entries(rewritten)) {
    const candidates = lookUp(OWN_KEYS, key);
    if (!candidates || isDeepStrictEqual(value, given[key])) continue;
    // In a patch, `command` is no shell command.
    const own = candidates.find((each) => each in input && (key !== 'command' || action.kind === 'run'));
    if (own) input[own] = value;
    else if (key !== 'description') return undefined;
  }
  return input;
}
