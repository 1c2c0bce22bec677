import { agentSettings } from '../agents/settings/index.ts';
import type { Scope } from '../agents/settings/settings.ts';
import { isMendable } from '../core/errors.ts';
import { AGENT_NAMES, type AgentName } from '../core/event.ts';
import { distFile } from '../core/package.ts';
import { installLaunchers } from './command-launcher.ts';
import { companionsOf, placeOf } from './companion-places.ts';
import { install, installedCompanions, needsInstalling, remove } from './companions.ts';
import { shortPath, type Dialogue } from './dialogue.ts';
import { policyNotes } from './doctor.ts';
import { examine } from './examine.ts';
import { acceptOffers, asYaml, gateOffers, type Offer } from './gate-offers.ts';
import { addGitHook, gitHooks, isGitHookCurrent } from './git-hooks.ts';
import { applyRegistration, planRegistration, type Registration } from './register.ts';
import { isPresent, presentAgents, type Setup } from './setup.ts';

export interface InitOptions {
  /** By default, those that are present. */
  agents?: AgentName[];
  scope: Scope;
  /** With pre-commit and pre-push hooks. */
  git?: boolean;
  /** With the MCP server and the skill, unless this is `false`. */
  mcp?: boolean;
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

/** Probes the hooks, and returns what is left for the person to do. `undefined` means that they would not guard. */
function verify(setup: Setup, { agent, scope }: Registration, dialogue: Dialogue): string[] | undefined {
  const { title, uncovered } = agentSettings[agent];
  const { probe, problems, trust, registered, switchedOff } = examine(setup, agent);
  if (probe !== 'passed' || switchedOff) {
    dialogue.warn(`${title} is not guarded. ${problems.join(' ')}`);
    return undefined;
  }
  dialogue.print(`${title}: the hook passed a harmless probe and stopped a forbidden one.`);
  if (uncovered && scope === 'project' && !registered.some((found) => found.scope === 'user')) {
    dialogue.print(`  It cannot cover ${uncovered}. \`gatehook init --global\` does.`);
  }
  return [...problems, ...(trust?.step ? [trust.step] : [])];
}

/** A change beside the agents' hooks. Each reads its file anew when it is made, since the hooks may share that. */
interface Extra {
  /** Absent when the file stays as it is, and only what git ignores may change. */
  description?: string;
  /** What it would leave undone. */
  subject: string;
  agent?: AgentName;
  /** Returns what the person has to do, if anything. */
  make(): Promise<string | undefined | void> | void;
}

type Attempt = <T>(subject: string, work: () => T | Promise<T>) => Promise<T[]>;

async function planCompanions(
  setup: Setup,
  { agent, scope, superseded }: Registration,
  attempt: Attempt,
): Promise<Extra[]> {
  const { title } = agentSettings[agent];
  const wanted = companionsOf(setup, agent, scope);
  const doubles = superseded ? installedCompanions(setup, agent, ['project'], () => {}) : [];
  const extras: Extra[] = [];
  for (const companion of [...wanted, ...doubles.filter(({ path }) => !wanted.some((each) => each.path === path))]) {
    const [subject, where] = [`${title}'s ${companion.what}`, placeOf(setup, companion)];
    if (!wanted.includes(companion)) {
      extras.push({
        agent,
        subject,
        description: `${title}: take your ${companion.what} out of ${where}.`,
        make: () => remove(setup, companion),
      });
      continue;
    }
    for (const isNeeded of await attempt(subject, () => needsInstalling(setup, companion, scope))) {
      const description = isNeeded ? `${title}: add the ${companion.what} to ${where}.` : undefined;
      extras.push({ agent, subject, description, make: () => install(setup, companion, scope) });
    }
  }
  return extras;
}

async function planGitHooks(setup: Setup): Promise<Extra[]> {
  return (await gitHooks(setup))
    .filter((hook) => !isGitHookCurrent(hook))
    .map((hook) => ({
      subject: "git's hook",
      description: `git: run \`gatehook gate\` from ${shortPath(setup, hook.path)}.`,
      make: () => addGitHook(hook),
    }));
}

/** Returns whether everything was set up. One broken settings file does not hold up the others. */
export async function init(setup: Setup, options: InitOptions, dialogue: Dialogue): Promise<boolean> {
  const agents =
    options.agents ?? (options.git ? AGENT_NAMES.filter((agent) => isPresent(setup, agent)) : presentAgents(setup));
  let isComplete = true;
  const attempt: Attempt = async (subject, work) => {
    try {
      return [await work()];
    } catch (error) {
      if (!isMendable(error)) throw error;
      dialogue.warn(`${subject} was not set up, and its file is untouched: ${error.message}`);
      isComplete = false;
      return [];
    }
  };

  const plans: Registration[] = [];
  const extras: Extra[] = [];
  for (const agent of agents) {
    for (const plan of await attempt(agentSettings[agent].title, () => planRegistration(setup, agent, options.scope))) {
      const own = options.mcp === false ? [] : await planCompanions(setup, plan, attempt);
      dialogue.print([describe(setup, plan), ...own.flatMap(({ description }) => description ?? [])].join('\n'));
      plans.push(plan);
      extras.push(...own);
    }
  }
  if (plans.length === 0 && !options.git) return false;
  for (const hooks of options.git ? await attempt("git's hook", () => planGitHooks(setup)) : []) {
    dialogue.print(hooks.map(({ description }) => description).join('\n') || 'git: its hooks already run gatehook.');
    extras.push(...hooks);
  }
  const changesFiles =
    extras.some(({ description }) => description) || plans.some(({ file, superseded }) => file.isChanged || superseded);
  if (options.dryRun || (changesFiles && !options.yes && !(await dialogue.confirm('Go ahead?')))) {
    dialogue.print('Nothing was changed.');
    return isComplete;
  }

  installLaunchers(setup.locations);
  const steps: (string | undefined | void)[] = [];
  const applied: Registration[] = [];
  for (const plan of plans) {
    for (const step of await attempt(agentSettings[plan.agent].title, () => applyRegistration(setup, plan))) {
      applied.push(plan);
      steps.push(step);
    }
  }
  for (const extra of extras.filter(({ agent }) => !agent || applied.some((plan) => plan.agent === agent))) {
    steps.push(...(await attempt(extra.subject, () => extra.make())));
  }
  if (options.scope !== 'user' && applied.length > 0)
    await offerGates(setup, dialogue, !options.yes && dialogue.isInteractive);

  dialogue.print('');
  const verified = applied.map((plan) => verify(setup, plan, dialogue)).filter((left) => left !== undefined);
  steps.push(...verified.flat(), ...Object.values(await policyNotes(setup)).flat());
  if (/[/\\](?:_npx|dlx)[/\\]/.test(distFile(''))) {
    steps.push('Install gatehook for good and run `gatehook init` again: this copy is in a cache that may be cleared.');
  }
  const left = [...new Set(steps)].filter((step) => typeof step === 'string');
  if (left.length > 0) dialogue.print(`\nLeft for you to do:\n${left.map((step) => `- ${step}`).join('\n')}`);
  return isComplete && verified.length === agents.length;
}
