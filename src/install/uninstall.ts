import { agentSettings } from '../agents/settings/index.ts';
import { AGENT_NAMES, type AgentName } from '../core/event.ts';
import { shortPath, type Dialogue } from './dialogue.ts';
import { applyRemoval, planRemoval, type Change } from './register.ts';
import { isMendable, slotsFor, type Setup } from './setup.ts';

export interface UninstallOptions {
  agents?: AgentName[];
  /** By default, both. */
  only?: 'project' | 'user';
  yes?: boolean;
}

/** Takes gatehook's hooks out of every settings file that applies here. Returns whether none is left. */
export async function uninstall(setup: Setup, options: UninstallOptions, dialogue: Dialogue): Promise<boolean> {
  const { agents = AGENT_NAMES, only, yes } = options;
  let isComplete = true;
  const report = (error: unknown) => {
    if (!isMendable(error)) throw error;
    dialogue.warn(`${error.message} The file is untouched, and may still hold gatehook's hooks.`);
    isComplete = false;
  };

  const changes: Change[] = [];
  for (const agent of agents) {
    for (const slot of slotsFor(setup, agent)) {
      if (only && only !== (slot.checkout ? 'project' : 'user')) continue;
      try {
        const change = planRemoval(setup, agent, slot);
        if (change) changes.push(change);
      } catch (error) {
        report(error);
      }
    }
  }
  if (changes.length === 0) {
    if (isComplete) dialogue.print('gatehook has no hooks here.');
    return isComplete;
  }

  for (const { agent, slot } of changes) {
    const reach = slot.checkout ? '' : ', for all your projects';
    dialogue.print(
      `${agentSettings[agent].title}: remove gatehook's hooks from ${shortPath(setup, slot.path)}${reach}.`,
    );
  }
  if (!yes && !(await dialogue.confirm('Go ahead?'))) {
    dialogue.print('Nothing was changed.');
    return isComplete;
  }
  for (const change of changes) await applyRemoval(setup, change).catch(report);
  if (changes.some(({ agent, file }) => agent === 'codex' && file.hasHooks)) {
    dialogue.print('Codex trusts a hook by its position. Look in /hooks for any of yours that need approving again.');
  }
  const kept = [setup.locations.state, setup.locations.data].map((path) => shortPath(setup, path)).join(' and ');
  if (isComplete)
    dialogue.print(
      `Removed. The log, the checkpoints and the launcher, which other projects may use, stay in ${kept}.`,
    );
  return isComplete;
}
