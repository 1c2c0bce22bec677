import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { agentSettings } from '../agents/settings/index.ts';
import type { Scope } from '../agents/settings/settings.ts';
import type { AgentName } from '../core/event.ts';
import { readText } from '../state/files.ts';
import { realPath } from '../workspace/project.ts';
import { exclude, isIgnored, isInAnotherWorktree, isTracked, stopExcluding } from './git-exclude.ts';
import type { HooksFile } from './hooks-file.ts';
import { hooksInUse } from './in-use.ts';
import { openSlot, scopeIn, slotFor, type Setup, type Slot } from './setup.ts';

/** An edit of one settings file that has not been saved yet. */
export interface Change {
  agent: AgentName;
  slot: Slot;
  file: HooksFile;
}

export interface Registration extends Change {
  scope: Scope;
  /** Why the scope is not the one that was asked for. */
  because?: string;
  /** Takes away this person's own hooks, which the shared ones would double. */
  superseded?: Change;
}

/** A file that has nothing of ours is not parsed, so that its faults stay its owner's business. */
export const mentionsGatehook = ({ path }: Slot): boolean => readText(path)?.includes('gatehook') === true;

async function chooseScope(
  setup: Setup,
  agent: AgentName,
  asked: Scope,
): Promise<Pick<Registration, 'scope' | 'because'>> {
  if (asked === 'user') return { scope: asked };
  if (setup.project.root === realPath(setup.home)) return { scope: 'user', because: 'this is your home folder' };
  if (asked === 'shared') return { scope: asked };
  const shared = slotFor(setup, agent, 'shared');
  if (mentionsGatehook(shared) && scopeIn(openSlot(setup, agent, shared)) === 'shared') {
    return { scope: 'shared', because: 'the project shares its hooks' };
  }
  return { scope: asked };
}

export function planRemoval(setup: Setup, agent: AgentName, slot: Slot): Change | undefined {
  if (!mentionsGatehook(slot)) return undefined;
  const file = openSlot(setup, agent, slot);
  file.unregister();
  return file.isChanged ? { agent, slot, file } : undefined;
}

export async function planRegistration(setup: Setup, agent: AgentName, asked: Scope): Promise<Registration> {
  let choice = await chooseScope(setup, agent, asked);
  const own = slotFor(setup, agent, 'project');
  // git cannot ignore a file that it tracks, and a path of this machine must not be committed.
  if (choice.scope === 'project' && (await isTracked(setup, own))) {
    choice = { scope: 'shared', because: `git tracks ${own.checkout?.name}, so the hooks are safe to commit` };
  }
  const slot = slotFor(setup, agent, choice.scope);
  const file = openSlot(setup, agent, slot);
  file.register(await hooksInUse(setup, agent, choice.scope, file));
  const isDoubled = asked === 'shared' && choice.scope === 'shared' && own.path !== slot.path;
  return { agent, slot, file, ...choice, superseded: isDoubled ? planRemoval(setup, agent, own) : undefined };
}

export async function applyRemoval(setup: Setup, { slot, file }: Change): Promise<void> {
  file.save();
  // What the agent has since saved in a file of our making is as personal as the hooks were.
  const staysPersonal = existsSync(slot.path) && !file.predatesGatehook;
  if (slot.checkout && !staysPersonal && !(await isInAnotherWorktree(setup, slot))) {
    stopExcluding(setup, slot.checkout.name);
  }
}

/** Returns what the person has to do about git, if anything. */
export async function applyRegistration(setup: Setup, registration: Registration): Promise<string | undefined> {
  const { agent, slot, file, scope, superseded } = registration;
  file.save();
  if (superseded) await applyRemoval(setup, superseded);
  if (!slot.checkout) return undefined;
  const { worktreeMarker } = agentSettings[agent];
  if (worktreeMarker) mkdirSync(join(setup.project.root, worktreeMarker), { recursive: true });
  if (!setup.project.git) return undefined;

  const { name } = slot.checkout;
  if (scope === 'project') {
    if (!(await isIgnored(setup, slot))) exclude(setup, name);
    return undefined;
  }
  stopExcluding(setup, name);
  if (await isIgnored(setup, slot)) return `git ignores ${name}. To share it, run: git add -f ${name}`;
  return file.isChanged && !registration.because ? `Commit ${name}.` : undefined;
}
