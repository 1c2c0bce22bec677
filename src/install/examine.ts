import { agentSettings } from '../agents/settings/index.ts';
import { SCOPES, type Scope, type Trust } from '../agents/settings/settings.ts';
import { lastFired } from '../audit/fired.ts';
import { isMendable } from '../core/errors.ts';
import type { AgentName } from '../core/event.ts';
import { installedCompanions } from './companions.ts';
import { pluginRemoval } from './plugins.ts';
import { probe } from './probe.ts';
import { mentionsGatehook } from './register.ts';
import { isPresent, openSlot, scopeIn, slotsFor, wantedHooks, type Setup } from './setup.ts';

/** How one agent stands in one project. */
export interface Health {
  agent: AgentName;
  present: boolean;
  registered: { path: string; scope: Scope }[];
  /** Whether the agent has gatehook's plugin or extension, which brings all that `init` does. */
  plugin: boolean;
  /** The MCP server and the skill, where they are installed. */
  companions: { what: string; path: string }[];
  switchedOff?: boolean;
  /** Absent when nothing is registered. */
  trust?: Trust;
  probe?: 'passed' | 'failed';
  /** In this project. */
  lastFired?: Date;
  /** What keeps the hooks from working, each with its mend. Trust is apart. */
  problems: string[];
}

const INIT_FLAGS: Record<Scope, string> = { user: ' --global', project: '', shared: ' --shared' };

export function examine(setup: Setup, agent: AgentName): Health {
  const settings = agentSettings[agent];
  const problems: string[] = [];
  const obstacles: string[] = [];
  const attempt = <T>(look: () => T, faults = problems): T | undefined => {
    try {
      return look();
    } catch (error) {
      if (!isMendable(error)) throw error;
      faults.push(error.message);
      return undefined;
    }
  };

  const found = slotsFor(setup, agent).flatMap((slot) => {
    // A broken file that has nothing of ours is why `init` would fail, so it is told only of an unguarded agent.
    const file = attempt(
      () => openSlot(setup, agent, slot),
      attempt(() => mentionsGatehook(slot)) ? problems : obstacles,
    );
    const scope = file && scopeIn(file);
    return file && scope ? [{ file, scope }] : [];
  });
  const health: Health = {
    agent,
    present: isPresent(setup, agent),
    registered: found.map(({ file, scope }) => ({ path: file.path, scope })),
    plugin: attempt(() => pluginRemoval(setup, agent)) !== undefined,
    companions: installedCompanions(setup, agent, SCOPES, ({ message }) => problems.push(message)).map(
      ({ what, path }) => ({ what, path }),
    ),
    lastFired: attempt(() => lastFired(setup.locations, agent, setup.project.root), []),
    problems,
  };
  if (found.length === 0 && !health.plugin) return { ...health, problems: [...new Set([...problems, ...obstacles])] };

  for (const { file, scope } of found) {
    if (file.flaw) problems.push(file.flaw);
    if (!file.holds(wantedHooks(setup, agent, scope))) {
      const mend = `gatehook init --agent ${agent}${INIT_FLAGS[scope]}`;
      problems.push(`The hooks in ${file.path} are incomplete or have been changed. Run: ${mend}`);
    }
  }
  const switches = attempt(() => settings.switchedOff(setup)) ?? [];
  problems.push(...switches.map((sentence) => `Hooks are switched off: ${sentence}`));
  const hooks = found.flatMap(({ file }) => file.ours());
  const trust = attempt(() => settings.trust(setup, hooks));
  const failures = (found.length > 0 ? found : [{ scope: 'user' as const }]).flatMap(
    ({ scope }) => probe(setup, agent, scope) ?? [],
  );
  return {
    ...health,
    trust: trust ?? { state: 'unknown' },
    switchedOff: switches.length > 0,
    probe: failures.length > 0 ? 'failed' : 'passed',
    problems: [...new Set([...problems, ...failures])],
  };
}
