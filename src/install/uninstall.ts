import { join } from 'node:path';
import { agentSettings } from '../agents/settings/index.ts';
import { SCOPES } from '../agents/settings/settings.ts';
import { isMendable } from '../core/errors.ts';
import { AGENT_NAMES, type AgentName } from '../core/event.ts';
import { placeOf } from './companion-places.ts';
import { installedCompanions, remove, skillsInUse } from './companions.ts';
import { shortPath, type Dialogue } from './dialogue.ts';
import { gitHooks, hasGitHook, removeGitHook } from './git-hooks.ts';
import { pluginRemoval } from './plugins.ts';
import { applyRemoval, planRemoval, type Change } from './register.ts';
import { slotsFor, type Setup } from './setup.ts';
import { removeEmptyFolders } from './their-files.ts';

export interface UninstallOptions {
  agents?: AgentName[];
  /** By default, both. */
  only?: 'project' | 'user';
  dryRun?: boolean;
  yes?: boolean;
}

/** Takes what `init` added out of every file that applies here. Returns whether none of it is left. */
export async function uninstall(setup: Setup, options: UninstallOptions, dialogue: Dialogue): Promise<boolean> {
  const { agents = AGENT_NAMES, only, dryRun, yes } = options;
  const faults = new Set<string>();
  const report = (error: unknown) => {
    if (!isMendable(error)) throw error;
    if (!faults.has(error.message))
      dialogue.warn(`${error.message} The file is untouched, and may still name gatehook.`);
    faults.add(error.message);
  };
  const planHooks = (): Change[] =>
    agents.flatMap((agent) =>
      slotsFor(setup, agent).flatMap((slot) => {
        try {
          return only && only !== (slot.checkout ? 'project' : 'user') ? [] : (planRemoval(setup, agent, slot) ?? []);
        } catch (error) {
          report(error);
          return [];
        }
      }),
    );

  const scopes = SCOPES.filter((scope) => !only || (only === 'user') === (scope === 'user'));
  const shared = skillsInUse(setup, agents);
  const companions = agents.flatMap((agent) =>
    installedCompanions(setup, agent, scopes, report)
      .filter(({ path }) => !shared.includes(path))
      .map((companion) => ({ agent, companion })),
  );
  // Hooks outside the repository are never ours.
  const inGit = options.agents || only === 'user' ? [] : (await gitHooks(setup).catch(() => [])).filter(hasGitHook);
  const lines = [
    ...planHooks().map(({ agent, slot }) => {
      const reach = slot.checkout ? '' : ', for all your projects';
      return `${agentSettings[agent].title}: remove gatehook's hooks from ${shortPath(setup, slot.path)}${reach}.`;
    }),
    // Several agents read one folder of skills, so a skill is no one agent's.
    ...new Set(
      companions.map(({ agent, companion }) =>
        companion.what === 'skill'
          ? `Remove the skill ${shortPath(setup, companion.path)}.`
          : `${agentSettings[agent].title}: remove the MCP server from ${placeOf(setup, companion)}.`,
      ),
    ),
    ...inGit.map(({ path }) => `git: remove gatehook from ${shortPath(setup, path)}.`),
  ];
  for (const agent of agents) {
    const removal = pluginRemoval(setup, agent);
    if (removal)
      dialogue.print(`${agentSettings[agent].title} also has gatehook as a plugin. To remove that, run: ${removal}`);
  }
  if (lines.length === 0) {
    if (faults.size === 0) dialogue.print('gatehook has no hooks here.');
    return faults.size === 0;
  }
  dialogue.print(lines.join('\n'));
  if (dryRun || (!yes && !(await dialogue.confirm('Go ahead?')))) {
    dialogue.print('Nothing was changed.');
    return faults.size === 0;
  }

  const attempt = (work: () => Promise<void> | void) => Promise.resolve().then(work).catch(report);
  for (const hook of inGit) await attempt(() => removeGitHook(hook));
  for (const { companion } of companions) await attempt(() => remove(setup, companion));
  // A server may have shared its file with the hooks, so that is read again.
  const changes = planHooks();
  for (const change of changes) {
    const { agent, slot } = change;
    await attempt(async () => {
      await applyRemoval(setup, change);
      if (slot.checkout) removeEmptyFolders(slot.path, slot.checkout.root);
      const { worktreeMarker } = agentSettings[agent];
      if (slot.checkout && worktreeMarker)
        removeEmptyFolders(join(setup.project.root, worktreeMarker, '-'), setup.project.root);
    });
  }
  if (changes.some(({ agent, file }) => agent === 'codex' && file.hasHooks)) {
    dialogue.print('Codex trusts a hook by its position. Look in /hooks for any of yours that need approving again.');
  }
  const kept = [setup.locations.state, setup.locations.data].map((path) => shortPath(setup, path)).join(' and ');
  if (faults.size === 0)
    dialogue.print(
      `Removed. The log, the checkpoints and the launcher, which other projects may use, stay in ${kept}.`,
    );
  return faults.size === 0;
}
