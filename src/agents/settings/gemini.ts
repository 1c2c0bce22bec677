import { dirname, join, resolve } from 'node:path';
import { HOOK_TIMEOUT_SECONDS } from '../../core/limits.ts';
import { isRecord } from '../../core/text.ts';
import { lineage } from '../../workspace/paths.ts';
import { realPath } from '../../workspace/project.ts';
import { geminiTools } from '../gemini.ts';
import {
  QUIET_SHELL,
  settingIn,
  shellProbe,
  otherToolsPattern,
  toolPattern,
  type AgentSettings,
  type Hook,
  type Site,
} from './settings.ts';

const EVENTS = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent', 'PreCompress'];
const NAME = 'gatehook';
const PROJECT_FILE = '.gemini/settings.json';

const userFolder = ({ home, env }: Site) => resolve(env['GEMINI_CLI_HOME'] || home, '.gemini');
const userFile = (site: Site) => join(userFolder(site), 'settings.json');

function trustsFolder(site: Site): boolean {
  const forced = site.env['GEMINI_CLI_TRUST_WORKSPACE'];
  if (forced === 'true' || forced === 'false') return forced === 'true';
  if (settingIn(userFile(site), 'security', 'folderTrust', 'enabled') === false) return true;
  const rules = settingIn(site.env['GEMINI_CLI_TRUSTED_FOLDERS_PATH'] || join(userFolder(site), 'trustedFolders.json'));
  const folders = [...lineage(site.project.root)];
  // The rule with the longest path decides.
  const [, level] =
    Object.entries(isRecord(rules) ? rules : {})
      .filter(([path, rule]) => folders.includes(realPath(rule === 'TRUST_PARENT' ? dirname(path) : path)))
      .toSorted(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
}

const TOOLS = toolPattern(geminiTools, 'mcp_.*');

/** `PreCompress` comes as `auto` before every model call, whether or not anything is then compressed. */
const MATCHERS: Record<string, string> = { BeforeTool: TOOLS, AfterTool: TOOLS, PreCompress: 'manual' };

const hook = (event: string, command: string, matcher?: string): Hook => ({
  event,
  matcher,
  handler: { type: 'command', name: NAME, command, timeout: HOOK_TIMEOUT_SECONDS * 1000, env: QUIET_SHELL },
});

export const gemini: AgentSettings = {
  title: 'Gemini CLI',
  programs: ['gemini'],
  folders: (site) => [userFolder(site), join(site.project.root, '.gemini')],
  files: (site) => ({ user: userFile(site), project: PROJECT_FILE, shared: PROJECT_FILE }),
  layout: 'grouped',
  tolerates: { comments: true, byteOrderMark: false },
  hooks: (commandFor) => EVENTS.map((event) => hook(event, commandFor(event), MATCHERS[event])),
  hook,
  otherTools: otherToolsPattern(TOOLS),
  probe: shellProbe('BeforeTool', 'run_shell_command'),
  trust: (site) =>
    trustsFolder(site)
      ? { state: 'trusted' }
      : { state: 'untrusted', step: 'Start Gemini CLI here and trust the folder. It runs no hooks in any other.' },
  switchedOff: (site) =>
    [userFile(site), join(site.project.root, PROJECT_FILE)].flatMap((file) => [
      ...(settingIn(file, 'hooksConfig', 'enabled') === false ? [`${file} sets hooksConfig.enabled to false.`] : []),
      ...([settingIn(file, 'hooksConfig', 'disabled')].flat().includes(NAME)
        ? [`${file} lists ${NAME} in hooksConfig.disabled.`]
        : []),
    ]),
  uncovered: 'other worktrees, or a session started in a subfolder',
};
