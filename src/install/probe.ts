import { spawnSync } from 'node:child_process';
import { agentSettings } from '../agents/settings/index.ts';
import type { Scope } from '../agents/settings/settings.ts';
import { PROBE_SESSION } from '../audit/fired.ts';
import type { AgentName } from '../core/event.ts';
import { hookCommand } from './hook-command.ts';
import { PROBE, PROBE_PROGRAM, REFUSE_FLAG } from './probe.rules.ts';
import type { Setup } from './setup.ts';

const PROBE_SECONDS = 60;

/** Runs the command that we register, and never one read from a file: a cloned repository may have written that. */
function fire(setup: Setup, agent: AgentName, scope: Scope, command: string) {
  const cwd = setup.project.root;
  const { event, payload } = agentSettings[agent].probe({ session: PROBE_SESSION, cwd, command });
  const { status, stdout, stderr, error } = spawnSync(hookCommand(setup.locations, agent, scope, event), {
    shell: true,
    cwd,
    env: setup.env,
    input: JSON.stringify(payload),
    encoding: 'utf8',
    timeout: PROBE_SECONDS * 1000,
  });
  const said = status === null ? (error?.message ?? 'it was killed') : `${stdout}${stderr}`.trim();
  const isRefusal = status === 2 || /"(?:permissionDecision|decision|permission)":"(?:deny|ask)"/.test(said);
  return { passed: status === 0 && !isRefusal, refused: isRefusal && said.includes(`[${PROBE.id}]`), said };
}

/** Sends one call that must pass and one that must not through the registered command. Returns what went wrong. */
export function probe(setup: Setup, agent: AgentName, scope: Scope): string | undefined {
  const harmless = fire(setup, agent, scope, PROBE_PROGRAM);
  if (!harmless.passed) return `The hook did not pass a harmless call: ${harmless.said}`;
  const forbidden = fire(setup, agent, scope, `${PROBE_PROGRAM} ${REFUSE_FLAG}`);
  if (!forbidden.refused) return `The hook did not stop a forbidden call: ${forbidden.said || 'it said nothing.'}`;
  return undefined;
}
