import { agentSettings } from '../agents/settings/index.ts';
import type { Scope } from '../agents/settings/settings.ts';
import { isMendable } from '../core/errors.ts';
import { AGENT_NAMES, type AgentName } from '../core/event.ts';
import type { Policy } from '../policy/policy.ts';
import { shortPath } from './dialogue.ts';
import { extraHooks, hooksInUse, missingFrom, needsOf } from './in-use.ts';
import { mentionsGatehook } from './register.ts';
import { openSlot, scopeIn, slotsFor, type Setup } from './setup.ts';

function registrations(setup: Setup, agent: AgentName) {
  return slotsFor(setup, agent).flatMap((slot) => {
    const file = mentionsGatehook(slot) ? openSlot(setup, agent, slot) : undefined;
    const scope = file && scopeIn(file);
    return file && scope ? [{ file, scope }] : [];
  });
}

export const registeredScopes = (setup: Setup, agent: AgentName): Scope[] =>
  registrations(setup, agent).map(({ scope }) => scope);

/** What keeps a handler or a notification from hearing of its event, with the mend. */
export function awaitedStep(setup: Setup, agent: AgentName, policy: Policy): string | undefined {
  const found = registrations(setup, agent);
  const scope = found.find((each) => each.scope === 'project')?.scope ?? found[0]?.scope ?? 'project';
  const wanted = extraHooks(setup, agent, scope, needsOf(policy, agent));
  if (wanted.length === 0) return undefined;
  const hooks = found.flatMap(({ file }) => file.ours());
  const missing = new Set(missingFrom(hooks, wanted).map(({ event }) => event));
  if (missing.size > 0) {
    const mend = found.length > 0 ? 'gatehook trust' : `gatehook init --agent ${agent}`;
    return `The policy needs more hooks than are registered (${[...missing].join(', ')}). Run: ${mend}`;
  }
  // Only Codex reviews hooks one by one.
  return agent === 'codex' ? agentSettings.codex.trust(setup, hooks).step : undefined;
}

/** Brings the hooks that are registered in line with the policy. Returns what the person should know. */
export async function syncRegistrations(setup: Setup): Promise<string[]> {
  const lines: string[] = [];
  for (const agent of AGENT_NAMES) {
    const settings = agentSettings[agent];
    try {
      const found = registrations(setup, agent);
      let hasGrown = false;
      for (const { file, scope } of found) {
        const wanted = await hooksInUse(setup, agent, scope, file);
        const added = new Set(missingFrom(file.ours(), wanted).map(({ event }) => event));
        file.register(wanted);
        file.save();
        if (added.size === 0) continue;
        hasGrown = true;
        lines.push(`${settings.title}: added hooks for ${[...added].join(', ')} to ${shortPath(setup, file.path)}.`);
      }
      const step =
        hasGrown &&
        settings.trust(
          setup,
          found.flatMap(({ file }) => file.ours()),
        ).step;
      if (step) lines.push(`  ${step}`);
    } catch (error) {
      if (!isMendable(error)) throw error;
      lines.push(`${settings.title}: its hooks were left as they are. ${error.message}`);
    }
  }
  return lines;
}
