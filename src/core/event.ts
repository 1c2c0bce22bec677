export const AGENT_NAMES = ['claude', 'codex', 'gemini', 'cursor', 'copilot'] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

export const MOMENTS = [
  'session-start',
  'prompt',
  'before-tool',
  'after-tool',
  'stop',
  'subagent-start',
  'subagent-stop',
  'before-compact',
  'config-change',
  'session-end',
  'other',
] as const;
export type Moment = (typeof MOMENTS)[number];

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Replacement {
  from: string;
  to: string;
}

/** What a tool call asks for. Every path is absolute, with symlinks not yet followed. */
export type Action =
  | { kind: 'run'; command: string; shell: 'posix' | 'powershell' | 'cmd'; cwd: string }
  | { kind: 'read'; path: string }
  /** Shows the matching lines of the files under `path`; with no pattern, the files whole. */
  | { kind: 'search'; path: string; pattern?: string; ignoreCase?: boolean; context?: boolean; globs?: string[] }
  /** Creates a file or replaces all of it. */
  | { kind: 'write'; path: string; content: string }
  /** Changes parts of a file, and renames it when `movedTo` is given. */
  | { kind: 'edit'; path: string; replacements: Replacement[]; movedTo?: string }
  | { kind: 'delete'; path: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'mcp'; server: string; tool: string; input: unknown };

/** One hook call, in terms that no agent owns. */
export interface Event {
  /** The agent that sent the payload, which may not be the one whose settings registered the hook. */
  agent: AgentName;
  moment: Moment;
  /** The agent's own name for the event. */
  name: string;
  sessionId: string;
  subagentId?: string;
  cwd: string;
  /** The hook's environment. It holds credentials: never store it. */
  env: Environment;
  /** The agent's own name for the tool. */
  tool?: string;
  /** The same before and after a call. Gemini CLI and Copilot CLI have none. */
  callId?: string;
  /** Empty outside tool events, and for tools that touch nothing. One patch may hold many. */
  actions: Action[];
  /**
   * After a tool: the text that the model is about to see, and whether the call is known to have failed. Where that text
   * was gathered from an object or a list, `structure` is that value.
   */
  result?: { output: string; failed: boolean; structure?: unknown };
  prompt?: string;
  /** Files sent along with a prompt, or the settings file that changed. */
  files?: string[];
  /** Why a session started (startup, resume, compact) or is compacted, or which kind of settings changed. */
  source?: string;
  /** What the agent will honour in the reply to this event. */
  accepts: { ask: boolean; replacedOutput: boolean };
  /** The payload as it came. Only the agent's adapter reads it. */
  payload: Readonly<Record<string, unknown>>;
}
