import { agentSettings } from '../agents/settings/index.ts';
import type { Scope } from '../agents/settings/settings.ts';
import type { AgentName } from '../core/event.ts';
import { distFile } from '../core/package.ts';
import { installLauncher } from '../daemon/launcher.ts';
import { shortPath, type Dialogue } from './dialogue.ts';
import { policyNotes } from './doctor.ts';
import { examine } from './examine.ts';
import { acceptOffers, asYaml, gateOffers, type Offer } from './gate-offers.ts';
import { applyRegistration, planRegistration, type Registration } from './register.ts';
import { isMendable, presentAgents, type Setup } from './setup.ts';

export interface InitOptions {
  /** By default, those that are present. */
  agents?: AgentName[];
  scope: Scope;
  dryRun?: boolean;
  yes?: boolean;
}

const AUDIENCE: Record<Scope, string> = {
  user: 'for all your projects',
  project: 'for you in this project',
  shared: 'for everyone in this project',
};

function describe(setup: Setup, { agent, file, scope, because, superseded }: Registration): string {
  const action = file.isChanged ? 'add hooks to' : 'hooks are already in';
  const moved = superseded ? `, and take yours out of ${shortPath(setup, superseded.file.path)}` : '';
  const audience = `${AUDIENCE[scope]}${because ? ` (${because})` : ''}`;
  return `${agentSettings[agent].title}: ${action} ${shortPath(setup, file.path)}, ${audience}${moved}.`;
}

async function offerGates(setup: Setup, dialogue: Dialogue, mayAsk: boolean): Promise<void> {
  const offers = await gateOffers(setup);
  if (offers.length === 0) return;
  if (!mayAsk) {
    dialogue.print(
      "\nThis project's own checks could be gates. To turn them on, put this in gatehook.yaml and run `gatehook trust`:",
    );
    return dialogue.print(asYaml(offers).trimEnd().replace(/^/gm, '  '));
  }
  dialogue.print('');
  const accepted: Offer[] = [];
  for (const offer of offers) if (await dialogue.confirm(offer.question)) accepted.push(offer);
  if (accepted.length > 0) dialogue.print(`Saved in ${shortPath(setup, await acceptOffers(setup, accepted))}.`);
}

/** Probes the hooks, and returns what is left for the person to do. `undefined` means that the probe failed. */
function verify(setup: Setup, { agent, scope }: Registration, dialogue: Dialogue): string[] | undefined {
  const { title, uncovered } = agentSettings[agent];
  const { probe, problems, trust, registered } = examine(setup, agent);
  if (probe !== 'passed') {
    dialogue.warn(`${title} is not guarded. ${problems.join(' ')}`);
    return undefined;
  }
  dialogue.print(`${title}: the hook passed a harmless probe and stopped a forbidden one.`);
  if (uncovered && scope === 'project' && !registered.some((found) => found.scope === 'user')) {
    dialogue.print(`  It cannot cover ${uncovered}. \`gatehook init --global\` does.`);
  }
  return [...problems, ...(trust?.step ? [trust.step] : [])];
}

/** Returns whether every agent was set up. One agent's broken settings do not hold up the others. */
export async function init(setup: Setup, options: InitOptions, dialogue: Dialogue): Promise<boolean> {
  const agents = options.agents ?? presentAgents(setup);
  async function attempt<T>(agent: AgentName, work: () => Promise<T>): Promise<T[]> {
    try {
      return [await work()];
    } catch (error) {
      if (!isMendable(error)) throw error;
      dialogue.warn(`${agentSettings[agent].title} was not set up, and its file is untouched: ${error.message}`);
      return [];
    }
  }

  const plans: Registration[] = [];
  for (const agent of agents)
    plans.push(...(await attempt(agent, () => planRegistration(setup, agent, options.scope))));
  if (plans.length === 0) return false;
  for (const plan of plans) dialogue.print(describe(setup, plan));
  const changesFiles = plans.some(({ file, superseded }) => file.isChanged || superseded);
  if (options.dryRun || (changesFiles && !options.yes && !(await dialogue.confirm('Go ahead?')))) {
    dialogue.print('Nothing was changed.');
    return plans.length === agents.length;
  }

  installLauncher(setup.locations);
  const steps: string[] = [];
  const applied: Registration[] = [];
  for (const plan of plans) {
    for (const step of await attempt(plan.agent, () => applyRegistration(setup, plan))) {
      applied.push(plan);
      if (step) steps.push(step);
    }
  }
  if (options.scope !== 'user') await offerGates(setup, dialogue, !options.yes && dialogue.isInteractive);

  dialogue.print('');
  const verified = applied.map((plan) => verify(setup, plan, dialogue)).filter((left) => left !== undefined);
  steps.push(...verified.flat(), ...Object.values(await policyNotes(setup)).flat());
  if (/[/\\](?:_npx|dlx)[/\\]/.test(distFile(''))) {
    steps.push('Install gatehook for good and run `gatehook init` again: this copy is in a cache that may be cleared.');
  }
  if (steps.length > 0) dialogue.print(`\nLeft for you to do:\n${steps.map((step) => `- ${step}`).join('\n')}`);
  return verified.length === agents.length;
}
