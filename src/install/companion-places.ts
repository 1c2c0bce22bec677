import { dirname, join } from 'node:path';
import skill from '../../plugins/claude/skills/gatehook/SKILL.md?raw';
import { claudeStateFile } from '../agents/settings/claude.ts';
import { agentSettings } from '../agents/settings/index.ts';
import type { Scope } from '../agents/settings/settings.ts';
import type { AgentName } from '../core/event.ts';
import { distFile } from '../core/package.ts';
import { commandLauncher, PORTABLE_LAUNCHER } from './command-launcher.ts';
import { type Format, jsonServer, ownFile, tomlServer } from './companion-files.ts';
import { shortPath } from './dialogue.ts';
import { type Setup, type Slot, slotFor } from './setup.ts';

/** What `init` installs beside the hooks. */
export interface Companion extends Slot {
  what: 'MCP server' | 'skill';
  /** For a file of the user's: the project that it is filed under there. */
  project?: string;
  /** `isPortable`: the file is committed, so it may hold no path of this machine. */
  format(isPortable: boolean): Format;
}

export const placeOf = (setup: Setup, { path, project }: Companion): string =>
  `${shortPath(setup, path)}${project ? ', for this project' : ''}`;

const SKILL_MARK = '<!-- `gatehook init` keeps this file up to date. To make it your own, delete this line. -->';

function startServer({ locations }: Setup, isPortable: boolean, more: string[] = []) {
  if (isPortable) return { command: 'sh', args: ['-c', `exec ${PORTABLE_LAUNCHER} mcp "$@"`, 'gatehook', ...more] };
  return process.platform === 'win32'
    ? { command: process.execPath, args: [distFile('gatehook.js'), 'mcp', ...more] }
    : { command: commandLauncher(locations), args: ['mcp', ...more] };
}

export function companionsOf(setup: Setup, agent: AgentName, scope: Scope): Companion[] {
  const root = slotFor(setup, agent, scope).checkout?.root;
  const userFolder = dirname(agentSettings[agent].files(setup).user);
  const place = (name: string, user: string): Slot =>
    root ? { path: join(root, name), checkout: { root, name } } : { path: user };
  const json =
    (extra: object, within: string[] = [], more?: string[]) =>
    (isPortable: boolean) =>
      jsonServer([...within, 'mcpServers', 'gatehook'], { ...startServer(setup, isPortable, more), ...extra });

  const claudeFile = claudeStateFile(setup);
  const servers: Record<AgentName, Omit<Companion, 'what'>> = {
    claude:
      scope === 'project' && root
        ? {
            path: claudeFile,
            project: root,
            format: json({ type: 'stdio', alwaysLoad: true }, ['projects', root.replaceAll('\\', '/')]),
          }
        : { ...place('.mcp.json', claudeFile), format: json({ type: 'stdio', alwaysLoad: true }) },
    codex: {
      ...place('.codex/config.toml', join(userFolder, 'config.toml')),
      format: (isPortable) =>
        tomlServer({
          ...startServer(setup, isPortable),
          // Codex gives a server only a few variables of its own environment.
          env_vars: ['XDG_DATA_HOME'],
          omit_tools_from: ['deferred'],
          // Otherwise the first turn waits a second for it. With this, a machine without gatehook could not start Codex.
          required: !isPortable,
        }),
    },
    gemini: { ...place('.gemini/settings.json', join(userFolder, 'settings.json')), format: json({}) },
    // Cursor does not start a server in the project's folder.
    cursor: {
      ...place('.cursor/mcp.json', join(userFolder, 'mcp.json')),
      format: json({}, [], ['--project', '${workspaceFolder}']),
    },
    copilot: {
      ...place('.github/mcp.json', join(userFolder, '../mcp-config.json')),
      format: json({ type: 'stdio', tools: ['*'] }),
    },
  };
  // The other agents share one folder of skills.
  const [own, user] = agent === 'claude' ? ['.claude', userFolder] : ['.agents', join(setup.home, '.agents')];
  const skillFile = 'skills/gatehook/SKILL.md';
  return [
    { what: 'MCP server', ...servers[agent] },
    {
      what: 'skill',
      ...place(`${own}/${skillFile}`, join(user, skillFile)),
      format: () => ownFile(`${skill}\n${SKILL_MARK}\n`, SKILL_MARK),
    },
  ];
}
