import { join, resolve } from 'node:path';
import { HOOK_TIMEOUT_SECONDS } from '../../core/limits.ts';
import { lineage } from '../../workspace/paths.ts';
import { copilotTools } from '../copilot.ts';
import {
  filesThatSet,
  QUIET_SHELL,
  settingIn,
  otherToolsPattern,
  toolPattern,
  type AgentSettings,
  type Hook,
  type Site,
} from './settings.ts';

const EVENTS = [
  'sessionStart',
  'userPromptTransformed',
  'preToolUse',
  'postToolUse',
  'postToolUseFailure',
  'agentStop',
  'subagentStart',
  'subagentStop',
  'preCompact',
];

const userFolder = ({ home, env }: Site) => resolve(env['COPILOT_HOME'] || join(home, '.copilot'));
const userFile = (site: Site) => join(userFolder(site), 'hooks', 'gatehook.json');
const userSettings = (site: Site) => ['settings.json', 'config.json'].map((name) => join(userFolder(site), name));

const TOOLS = toolPattern(copilotTools, '.+-.+');

/** A hook that fails before a tool always denies it, so there is no option to set. */
const hook = (event: string, command: string, matcher?: string): Hook => ({
  event,
  handler: {
    type: 'command',
    [process.platform === 'win32' ? 'command' : 'bash']: command,
    ...(matcher && { matcher }),
    timeoutSec: HOOK_TIMEOUT_SECONDS,
    env: QUIET_SHELL,
  },
});

export const copilot: AgentSettings = {
  title: 'Copilot CLI',
  programs: ['copilot'],
  folders: (site) => [userFolder(site)],
  files: (site) => ({
    user: userFile(site),
    project: '.github/hooks/gatehook.local.json',
    shared: '.github/hooks/gatehook.json',
  }),
  layout: 'flat',
  tolerates: { comments: false, byteOrderMark: false },
  hooks: (commandFor) =>
    EVENTS.map((event) => hook(event, commandFor(event), event.includes('ToolUse') ? TOOLS : undefined)),
  hook,
  otherTools: otherToolsPattern(TOOLS),
  probe: ({ session, cwd, command }) => ({
    event: 'preToolUse',
    payload: { sessionId: session, cwd, toolName: 'bash', toolArgs: { command } },
  }),
  trust(site, hooks) {
    const trusted = userSettings(site).flatMap((file) => settingIn(file, 'trustedFolders'));
    const runsHooks =
      hooks.some(({ file }) => file === userFile(site)) ||
      site.env['COPILOT_ALLOW_ALL'] === 'true' ||
      [...lineage(site.project.root)].some((folder) => trusted.includes(folder));
    const step =
      "Start Copilot CLI here and trust the folder for future sessions. Until then it skips a project's hooks.";
    return runsHooks ? { state: 'trusted' } : { state: 'untrusted', step };
  },
  switchedOff(site) {
    const own = ['settings.json', 'settings.local.json'].map((name) =>
      join(site.project.root, '.github/copilot', name),
    );
    return filesThatSet([...userSettings(site), ...own], 'disableAllHooks');
  },
  uncovered: 'other worktrees',
};
