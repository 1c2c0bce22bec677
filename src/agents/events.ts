import type { AgentName, Event, Moment } from '../core/event.ts';
import { lookUp } from './adapter.ts';

/** An event that can have a handler. */
export interface HookEvent {
  /** Its name on each agent that offers it. */
  on: Partial<Record<AgentName, string>>;
  /** The field that a matcher is tested on. Without one, matchers are ignored. */
  subject?: string;
  /** Whether a reply can hold something back, or send the agent back to work. */
  blocks?: boolean;
  /** Whether a reply can carry context for the model. */
  informs?: boolean;
}

type Traits = Omit<HookEvent, 'on'>;

const TOOL = { subject: 'tool_name', blocks: true, informs: true };

/** The traits, then the event's name on Codex, Gemini CLI, Cursor and Copilot CLI. */
const CLAUDE_EVENTS: Record<string, [Traits, ...(string | undefined)[]]> = {
  SessionStart: [{ subject: 'source', informs: true }, 'SessionStart', 'SessionStart', 'sessionStart', 'sessionStart'],
  UserPromptSubmit: [
    { blocks: true, informs: true },
    'UserPromptSubmit',
    'BeforeAgent',
    'beforeSubmitPrompt',
    'userPromptTransformed',
  ],
  PreToolUse: [TOOL, 'PreToolUse', 'BeforeTool', 'preToolUse', 'preToolUse'],
  PostToolUse: [TOOL, 'PostToolUse', 'AfterTool', 'postToolUse', 'postToolUse'],
  PostToolUseFailure: [TOOL, 'PostToolUse', 'AfterTool', 'postToolUseFailure', 'postToolUseFailure'],
  PermissionRequest: [{ ...TOOL, informs: false }, 'PermissionRequest', undefined, undefined, 'permissionRequest'],
  Stop: [{ blocks: true }, 'Stop', 'AfterAgent', 'stop', 'agentStop'],
  SubagentStart: [
    { subject: 'agent_type', informs: true },
    'SubagentStart',
    undefined,
    'subagentStart',
    'subagentStart',
  ],
  SubagentStop: [{ subject: 'agent_type', blocks: true }, 'SubagentStop', undefined, 'subagentStop', 'subagentStop'],
  PreCompact: [{ subject: 'trigger', blocks: true }, 'PreCompact', 'PreCompress', 'preCompact', 'preCompact'],
  PostCompact: [{ subject: 'trigger' }, 'PostCompact'],
  Notification: [{ subject: 'notification_type' }, undefined, 'Notification', undefined, 'notification'],
  SessionEnd: [{ subject: 'reason' }, 'SessionEnd', 'SessionEnd', 'sessionEnd', 'sessionEnd'],
  Interrupt: [{}, 'Interrupt'],
  PermissionDenied: [{ subject: 'tool_name' }],
  PostToolBatch: [{ blocks: true, informs: true }],
  PreSkillShellCommand: [{ ...TOOL, informs: false }],
  UserPromptExpansion: [{ subject: 'command_name', blocks: true, informs: true }],
  Setup: [{ subject: 'trigger', informs: true }],
  ConfigChange: [{ subject: 'source', blocks: true }],
  TaskCreated: [{ blocks: true }],
  TaskCompleted: [{ blocks: true }],
  TeammateIdle: [{ blocks: true }],
  Elicitation: [{ subject: 'mcp_server_name', blocks: true }],
  ElicitationResult: [{ subject: 'mcp_server_name', blocks: true }],
  WorktreeCreate: [{ blocks: true }],
  WorktreeRemove: [{}],
  CwdChanged: [{}],
  FileChanged: [{ subject: 'file_path' }],
  PreModelSwitch: [{ blocks: true }],
  PostModelSwitch: [{ informs: true }],
  MessageDisplay: [{}],
  StopFailure: [{ subject: 'error' }],
  InstructionsLoaded: [{ subject: 'load_reason' }],
  DirectoryAdded: [{ subject: 'source' }],
};

/** Events that Claude Code has no name for keep their agent's. */
const OWN_EVENTS: Record<string, [Traits, AgentName]> = {
  BeforeModel: [{ blocks: true }, 'gemini'],
  AfterModel: [{ blocks: true }, 'gemini'],
  BeforeToolSelection: [{}, 'gemini'],
  beforeTabFileRead: [{ blocks: true }, 'cursor'],
  afterTabFileEdit: [{}, 'cursor'],
  afterAgentResponse: [{}, 'cursor'],
  afterAgentThought: [{}, 'cursor'],
  workspaceOpen: [{}, 'cursor'],
  errorOccurred: [{}, 'copilot'],
};

/** By the name that the policy's `handlers` use. */
export const HOOK_EVENTS: Readonly<Record<string, HookEvent>> = Object.fromEntries([
  ...Object.entries(CLAUDE_EVENTS).map(([claude, [traits, codex, gemini, cursor, copilot]]): [string, HookEvent] => [
    claude,
    { ...traits, on: { claude, codex, gemini, cursor, copilot } },
  ]),
  ...Object.entries(OWN_EVENTS).map(([name, [traits, agent]]): [string, HookEvent] => [
    name,
    { ...traits, on: { [agent]: name } },
  ]),
]);

const EVENT_OF_MOMENT: Record<Exclude<Moment, 'other'>, string> = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'before-tool': 'PreToolUse',
  'after-tool': 'PostToolUse',
  stop: 'Stop',
  'subagent-start': 'SubagentStart',
  'subagent-stop': 'SubagentStop',
  'before-compact': 'PreCompact',
  'config-change': 'ConfigChange',
  'session-end': 'SessionEnd',
};

/** An event's key in `HOOK_EVENTS`. A prompt or a stop that was found to be none has no key. */
export function hookEventOf({ agent, moment, name, result }: Pick<Event, 'agent' | 'moment' | 'name' | 'result'>) {
  if (moment !== 'other') return result?.failed ? 'PostToolUseFailure' : EVENT_OF_MOMENT[moment];
  const key = Object.keys(HOOK_EVENTS).find((each) => each === name || HOOK_EVENTS[each]?.on[agent] === name);
  return key === undefined || Object.values(EVENT_OF_MOMENT).includes(key) ? undefined : key;
}

export const traitsOf = (key: string | undefined): Traits => lookUp(HOOK_EVENTS, key ?? '') ?? {};

export const isToolEvent = (key: string | undefined): boolean => traitsOf(key).subject === 'tool_name';

/** Claude Code's rule: nothing or `*` takes all, plain names are a list, and anything else is a regular expression. */
export function parseMatcher(matcher = ''): 'all' | string[] | RegExp {
  if (matcher === '' || matcher === '*') return 'all';
  return /^[\w ,|-]+$/.test(matcher) ? matcher.split(/[,|]/).map((name) => name.trim()) : new RegExp(matcher);
}

/** Stands for the event's name in the hook that Claude Code runs in the background to be woken by. */
export const REWAKE = 'Rewake';

/** The event by which an agent says that it waits for the person. Cursor offers neither. */
export const attentionEvent = (agent: AgentName): string => (agent === 'codex' ? 'PermissionRequest' : 'Notification');

export const isClaudes = (key: string | undefined): boolean => Object.hasOwn(CLAUDE_EVENTS, key ?? '');

/** Whether a refusal has any effect at this event, on this agent. */
export function canBlock(event: Pick<Event, 'agent' | 'moment' | 'name' | 'result'>): boolean {
  if (event.moment === 'before-compact') return event.agent === 'claude' || event.agent === 'codex';
  if (event.moment === 'subagent-start') return event.agent === 'cursor';
  return event.name === REWAKE || traitsOf(hookEventOf(event)).blocks === true;
}
