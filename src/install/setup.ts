import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { agentSettings } from '../agents/settings/index.ts';
import { SCOPES, type Hook, type Scope, type Site } from '../agents/settings/settings.ts';
import { UserError } from '../core/errors.ts';
import { AGENT_NAMES, type AgentName, type Environment } from '../core/event.ts';
import { locate, type Locations } from '../state/locations.ts';
import { findProject, realPath } from '../workspace/project.ts';
import { hookCommand, scopeOf } from './hook-command.ts';
import { HooksFile } from './hooks-file.ts';

/** Where `init`, `uninstall` or `doctor` was run. */
export interface Setup extends Site {
  cwd: string;
  locations: Locations;
}

export function setupAt(cwd: string, env: Environment): Setup {
  const locations = locate(env);
  return { cwd, project: findProject(cwd), home: locations.home, env, locations };
}

/** A settings file that could hold our hooks. */
export interface Slot {
  path: string;
  /** The working tree that it is in, and its name there. The user's own file has neither. */
  checkout?: { root: string; name: string };
}

export function slotFor(setup: Setup, agent: AgentName, scope: Scope): Slot {
  const settings = agentSettings[agent];
  const name = settings.files(setup)[scope];
  if (scope === 'user') return { path: name };
  const root = settings.checkout?.(setup.project, scope) ?? setup.project.root;
  return { path: resolve(root, name), checkout: { root, name } };
}

/** Each file once: some agents have one for two scopes, and in the home folder the project's is the user's. */
export function slotsFor(setup: Setup, agent: AgentName): Slot[] {
  const slots = SCOPES.map((scope) => slotFor(setup, agent, scope));
  return slots.filter(({ path }, index) => slots.findIndex((slot) => realPath(slot.path) === realPath(path)) === index);
}

export const openSlot = (setup: Setup, agent: AgentName, { path }: Slot): HooksFile =>
  new HooksFile(path, agentSettings[agent], setup.locations);

/** The scope of our hooks in a file, if it has any. */
export const scopeIn = (file: HooksFile): Scope | undefined => file.ours().map(({ handler }) => scopeOf(handler))[0];

export const wantedHooks = (setup: Setup, agent: AgentName, scope: Scope): Hook[] =>
  agentSettings[agent].hooks((event) => hookCommand(setup.locations, agent, scope, event));

export function isPresent(setup: Setup, agent: AgentName): boolean {
  const settings = agentSettings[agent];
  const extensions = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  const names = settings.programs.flatMap((program) => extensions.map((extension) => program + extension));
  const folders = (setup.env['PATH'] ?? '').split(delimiter).filter(Boolean);
  const programs = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  return [...settings.folders(setup), ...programs].some((path) => existsSync(path));
}

export function presentAgents(setup: Setup): AgentName[] {
  const agents = AGENT_NAMES.filter((agent) => isPresent(setup, agent));
  if (agents.length > 0) return agents;
  throw new UserError(`found no coding agent on this machine. Name one with --agent: ${AGENT_NAMES.join(', ')}.`);
}
