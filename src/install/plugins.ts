import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { agentSettings } from '../agents/settings/index.ts';
import { settingIn } from '../agents/settings/settings.ts';
import type { AgentName } from '../core/event.ts';
import { isRecord } from '../core/text.ts';
import { type Setup, slotFor } from './setup.ts';

/** The command that removes gatehook's plugin or extension, if the agent has it here. */
export function pluginRemoval(setup: Setup, agent: AgentName): string | undefined {
  if (agent === 'gemini') {
    const folder = join(dirname(agentSettings.gemini.files(setup).user), 'extensions', 'gatehook');
    return existsSync(folder) ? 'gemini extensions uninstall gatehook' : undefined;
  }
  if (agent !== 'claude') return undefined;
  const [name, isEnabled] =
    (['project', 'shared', 'user'] as const)
      .map((scope) => settingIn(slotFor(setup, agent, scope).path, 'enabledPlugins'))
      .flatMap((plugins) => Object.entries(isRecord(plugins) ? plugins : {}))
      .find(([key]) => /^gatehook@[\w.-]+$/.test(key)) ?? [];
  return isEnabled === true ? `claude plugin uninstall ${name}` : undefined;
}
