import { join, resolve } from 'node:path';
import { HOOK_TIMEOUT_SECONDS } from '../../core/limits.ts';
import { lineage } from '../../workspace/paths.ts';
import { claudeTools } from '../claude.ts';
import {
  filesThatSet,
  mainCheckout,
  settingIn,
  shellProbe,
  otherToolsPattern,
  toolPattern,
  valueAt,
} from './settings.ts';
import type { AgentSettings, Hook, Site } from './settings.ts';

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'SubagentStart',
  'SubagentStop',
  'ConfigChange',
];

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: String.raw`C:\Program Files\ClaudeCode`,
};

const userFolder = ({ home, env }: Site) => env['CLAUDE_CONFIG_DIR'] || join(home, '.claude');

/** Holds the user's MCP servers, and what Claude Code knows of each project. */
export const claudeStateFile = ({ home, env }: Site): string => join(env['CLAUDE_CONFIG_DIR'] || home, '.claude.json');

const files = (site: Site) => ({
  user: resolve(userFolder(site), 'settings.json'),
  project: '.claude/settings.local.json',
  shared: '.claude/settings.json',
});

const TOOLS = toolPattern(claudeTools, 'mcp__.*');

const hook = (event: string, command: string, matcher?: string): Hook => ({
  event,
  matcher,
  handler: {
    type: 'command',
    command,
    timeout: HOOK_TIMEOUT_SECONDS,
    ...(event === 'PreToolUse' && matcher === TOOLS && { onFailure: 'block' }),
  },
});

export const claude: AgentSettings = {
  title: 'Claude Code',
  programs: ['claude'],
  folders: (site) => [userFolder(site), join(site.project.root, '.claude')],
  // The main checkout's local settings hold in every worktree.
  checkout: (project, scope) => (scope === 'project' ? mainCheckout(project) : project.root),
  files,
  layout: 'grouped',
  tolerates: { comments: false, byteOrderMark: true },
  hooks: (commandFor) =>
    EVENTS.map((event) => hook(event, commandFor(event), event.includes('ToolUse') ? TOOLS : undefined)),
  hook,
  otherTools: otherToolsPattern(TOOLS),
  probe: shellProbe('PreToolUse', 'Bash'),
  trust(site) {
    const { project } = site;
    const projects = settingIn(claudeStateFile(site), 'projects');
    const folders = [...lineage(project.root), mainCheckout(project)];
    const isTrusted = folders.some((folder) => valueAt(projects, folder, 'hasTrustDialogAccepted') === true);
    return isTrusted ? { state: 'trusted' } : { state: 'pending', step: 'Trust this folder when Claude Code asks.' };
  },
  switchedOff(site) {
    const { user, project, shared } = files(site);
    const { root } = site.project;
    const managed = join(MANAGED_FOLDERS[process.platform] ?? '/etc/claude-code', 'managed-settings.json');
    const strongestFirst = [managed, join(mainCheckout(site.project), project), join(root, shared), user];
    const deciding = strongestFirst.filter((file) => settingIn(file, 'disableAllHooks') !== undefined).slice(0, 1);
    return [...filesThatSet(deciding, 'disableAllHooks'), ...filesThatSet([managed], 'allowManagedHooksOnly')];
  },
};
