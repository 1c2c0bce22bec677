import { agentSettings } from '../agents/settings/index.ts';
import type { Trust } from '../agents/settings/settings.ts';
import { AGENT_NAMES, type AgentName } from '../core/event.ts';
import { ago } from '../core/text.ts';
import { launcherProblem } from '../daemon/launcher.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import { strayPolicies } from '../engine/stray-policies.ts';
import { awaitedStep } from './awaiting.ts';
import { commandLauncherProblem } from './command-launcher.ts';
import { teamStatus } from '../team/status.ts';
import { shortPath } from './dialogue.ts';
import { examine, type Health } from './examine.ts';
import { gitHooks, hasGitHook } from './git-hooks.ts';
import { machineProblems } from './machine.ts';
import type { Setup } from './setup.ts';

export interface Diagnosis {
  healthy: boolean;
  agents: Health[];
  /** The hooks of git's that run gatehook. */
  gitHooks: string[];
  /** Those that are no one agent's. */
  problems: string[];
  notes: string[];
}

export async function policyNotes({ cwd, project, locations }: Setup): Promise<Pick<Diagnosis, 'problems' | 'notes'>> {
  const { problems, waiting } = await loadPolicy(project, locations);
  const note = `Parts of this project's policy are waiting for review (${waiting.join(', ')}). Run: gatehook trust`;
  return {
    problems: [...problems, ...strayPolicies(cwd, project, locations)],
    notes: waiting.length > 0 ? [note] : [],
  };
}

/** An agent that has no hooks is a fault only when it was asked about, or when no agent has any. */
export async function diagnose(setup: Setup, asked?: AgentName[]): Promise<Diagnosis> {
  const agents = (asked ?? AGENT_NAMES).map((agent) => examine(setup, agent));
  const { problems, notes } = await policyNotes(setup);
  const team = await teamStatus(setup.locations);
  problems.push(...(await machineProblems(setup)), ...team.problems);
  notes.push(...team.notes);
  const guarded = agents.filter(({ registered, plugin }) => registered.length > 0 || plugin);
  const inGit = (await gitHooks(setup).catch(() => [])).filter(hasGitHook).map(({ path }) => path);
  const usesCommand = inGit.length > 0 || agents.some(({ companions }) => companions.length > 0);
  const launcher =
    guarded.length + inGit.length > 0
      ? (launcherProblem(setup.locations) ?? (usesCommand ? commandLauncherProblem(setup.locations) : undefined))
      : 'No hooks are registered here';
  if (launcher) problems.push(`${launcher}. Run: gatehook init`);
  const { policy } = await loadPolicy(setup.project, setup.locations);
  for (const { agent, registered, problems: own, trust } of agents) {
    const step = registered.length > 0 && own.length === 0 && awaitedStep(setup, agent, policy);
    if (step && step !== trust?.step) notes.push(`${agentSettings[agent].title}: ${step}`);
  }
  const works = ({ problems: own, trust }: Health) => own.length === 0 && trust?.state !== 'untrusted';
  const healthy = problems.length === 0 && agents.every(works) && (!asked || guarded.length === asked.length);
  return { healthy, agents, gitHooks: inGit, problems, notes };
}

const TRUST_WORDS: Record<Trust['state'], string> = {
  trusted: 'yes',
  untrusted: 'no',
  pending: 'not yet',
  unknown: 'unknown',
};

function describeAgent(setup: Setup, health: Health): string {
  const { agent, present, registered, plugin, companions, trust, probe, lastFired, problems } = health;
  const { title } = agentSettings[agent];
  const row = (label: string, text: string) => `\n  ${label.padEnd(12)}${text}`;
  const faults = problems.map((problem) => row('problem', problem)).join('');
  if (!trust)
    return `${title}: ${present ? `not registered. ${problems.length > 0 ? 'Mend this, then run' : 'Run'}: gatehook init --agent ${agent}` : 'not found'}${faults}`;
  return [
    title,
    ...registered.map(({ path, scope }) => row('registered', `${shortPath(setup, path)} (${scope})`)),
    ...(plugin ? [row('registered', 'as a plugin')] : []),
    ...['MCP server', 'skill'].map((label) => {
      const paths = companions.filter(({ what }) => what === label).map(({ path }) => shortPath(setup, path));
      return row(
        label,
        [...new Set(paths)].join(', ') ||
          (plugin ? 'from the plugin' : `none. To add it, run: gatehook init --agent ${agent}`),
      );
    }),
    row('trusted', [TRUST_WORDS[trust.state], ...(trust.step ? [trust.step] : [])].join('. ')),
    row('probe', probe ?? ''),
    row(
      'last fired',
      lastFired ? `${ago(lastFired.getTime())} (${lastFired.toISOString()})` : 'never, in this project',
    ),
    faults,
  ].join('');
}

export function describeDiagnosis(setup: Setup, { agents, gitHooks: inGit, problems, notes }: Diagnosis): string {
  const general = [...problems, ...notes];
  return [
    ...agents.map((health) => describeAgent(setup, health)),
    ...(inGit.length > 0 ? [`git: ${inGit.map((path) => shortPath(setup, path)).join(', ')}`] : []),
    ...(general.length > 0 ? ['', ...general] : []),
  ].join('\n');
}
