import { join } from 'node:path';
import { HOOK_TIMEOUT_SECONDS } from '../../core/limits.ts';
import { cursorTools } from '../cursor.ts';
import { otherToolsPattern, toolPattern, type AgentSettings, type Hook } from './settings.ts';

const EVENTS = [
  'sessionStart',
  'beforeSubmitPrompt',
  'preToolUse',
  'postToolUse',
  'postToolUseFailure',
  'stop',
  'subagentStop',
];
const FILE = '.cursor/hooks.json';

/** Cursor's default of 5 would cut in before the policy's highest `stopTries`. */
const LOOP_LIMIT = 8;

const TOOLS = toolPattern(cursorTools, 'MCP:.*');

const hook = (event: string, command: string, matcher?: string): Hook => ({
  event,
  handler: {
    command,
    ...(matcher && { matcher }),
    timeout: HOOK_TIMEOUT_SECONDS,
    ...(event === 'preToolUse' && matcher === TOOLS && { failClosed: true }),
    ...(/stop$/i.test(event) && { loop_limit: LOOP_LIMIT }),
  },
});

export const cursor: AgentSettings = {
  title: 'Cursor',
  programs: ['cursor', 'cursor-agent'],
  folders: ({ home, project }) => [join(home, '.cursor'), join(project.root, '.cursor')],
  files: ({ home }) => ({ user: join(home, FILE), project: FILE, shared: FILE }),
  layout: 'flat',
  // Not known, so nobody is warned.
  tolerates: { comments: true, byteOrderMark: true },
  hooks: (commandFor) =>
    EVENTS.map((event) => hook(event, commandFor(event), event.includes('ToolUse') ? TOOLS : undefined)),
  hook,
  otherTools: otherToolsPattern(TOOLS),
  probe: ({ session, cwd, command }) => ({
    event: 'preToolUse',
    payload: { conversation_id: session, cwd, tool_name: 'Shell', tool_input: { command } },
  }),
  trust: ({ home }, hooks) =>
    hooks.some(({ file }) => file === join(home, FILE))
      ? { state: 'trusted' }
      : { state: 'unknown', step: "Trust this workspace in Cursor, which runs a project's hooks only then." },
  switchedOff: () => [],
  uncovered: 'other worktrees',
};
