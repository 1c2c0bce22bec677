/** Beside the hooks that the guard needs, only those are registered that a handler or a notification does. */
import { basename, dirname } from 'node:path';
import { claudeTools } from '../agents/claude.ts';
import { attentionEvent, HOOK_EVENTS, isToolEvent, REWAKE } from '../agents/events.ts';
import { agentSettings } from '../agents/settings/index.ts';
import type { Hook, Scope } from '../agents/settings/settings.ts';
import type { AgentName } from '../core/event.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import type { Policy } from '../policy/policy.ts';
import { CONDITION, type Handler } from '../policy/sections/handlers.ts';
import { Trust } from '../policy/trust.ts';
import { findProject } from '../workspace/project.ts';
import { hookCommand } from './hook-command.ts';
import type { HooksFile } from './hooks-file.ts';
import { wantedHooks, type Setup } from './setup.ts';

type Need = Pick<Handler, 'event' | 'matcher' | 'if' | 'asyncRewake' | 'async' | 'statusMessage'>;

export function needsOf({ handlers, notify }: Policy, agent: AgentName): Need[] {
  const wantsAttention = notify.some(({ on }) => on.includes('attention'));
  return [...handlers.list, ...(wantsAttention ? [{ event: attentionEvent(agent) }] : [])];
}

function reachesOtherTools({ matcher = '', if: condition = '' }: Need): boolean {
  const isGuarded = (name: string) => Object.hasOwn(claudeTools, name) || /^(?:mcp__|apply_patch$)/.test(name);
  const names = matcher.replace(/^\^?\(?|\)?\$?$/g, '').split(/\s*[|,]\s*/);
  return !names.every(isGuarded) && !isGuarded(CONDITION.exec(condition)?.[1] ?? '');
}

const purposeOf = ({ event, matcher, handler }: Hook): string =>
  JSON.stringify([event, matcher ?? handler['matcher'], handler['asyncRewake']]);

/** The hooks that these needs add to the usual ones. The usual ones are never changed, or Codex would skip them. */
export function extraHooks(setup: Setup, agent: AgentName, scope: Scope, needs: Need[]): Hook[] {
  const settings = agentSettings[agent];
  const usual = new Set(wantedHooks(setup, agent, scope).map(({ event }) => event));
  const hookFor = (event: string, matcher?: string, name = event) =>
    settings.hook(event, hookCommand(setup.locations, agent, scope, name), matcher);
  const hooks = needs.flatMap((need): Hook[] => {
    const event = HOOK_EVENTS[need.event]?.on[agent];
    // These two take the place of Claude Code's own behaviour, so they must not fire where no handler answers.
    if (event === undefined || (event.startsWith('Worktree') && scope !== 'project')) return [];
    const added: Hook[] = [];
    // Claude Code watches the files that this event's matcher names.
    if (!usual.has(event)) added.push(hookFor(event, event === 'FileChanged' ? need.matcher : undefined));
    else if (isToolEvent(need.event) && reachesOtherTools(need)) added.push(hookFor(event, settings.otherTools));
    if (need.asyncRewake && agent === 'claude') {
      const waiter = hookFor(event, need.matcher, REWAKE);
      added.push({ ...waiter, handler: { ...waiter.handler, asyncRewake: true } });
    }
    return added;
  });
  return distinct(hooks);
}

const distinct = (hooks: Hook[]): Hook[] =>
  hooks.filter((hook, index) => hooks.findIndex((other) => purposeOf(other) === purposeOf(hook)) === index);

export const missingFrom = (present: Hook[], wanted: Hook[]): Hook[] =>
  wanted.filter((hook) => !present.some((other) => purposeOf(other) === purposeOf(hook)));

/** Claude Code shows it beside its spinner for as long as the hook runs. */
function withStatus(hook: Hook, needs: Need[]): Hook {
  const awaited = needs.filter((need) => need.event === hook.event && !need.async && !need.asyncRewake);
  const statusMessage = [...new Set(awaited.flatMap((need) => need.statusMessage ?? []))].join(' · ');
  return statusMessage && !hook.handler['asyncRewake']
    ? { ...hook, handler: { ...hook.handler, statusMessage } }
    : hook;
}

/** All that `file` should hold of ours. The user's own file serves every project, and a shared one every person. */
export async function hooksInUse(setup: Setup, agent: AgentName, scope: Scope, file: HooksFile): Promise<Hook[]> {
  const others = scope === 'user' ? Trust.repositories(setup.locations, ['handlers', 'notify']) : [];
  const projects = [
    setup.project,
    ...others.map((path) => findProject(basename(path) === '.git' ? dirname(path) : path)),
  ];
  const needs: Need[] = [];
  for (const project of projects) needs.push(...needsOf((await loadPolicy(project, setup.locations)).policy, agent));
  const usual = wantedHooks(setup, agent, scope);
  const isTeammates = ({ event, matcher, handler }: Hook) =>
    String(handler['command'] ?? handler['bash']).includes(' shared ') &&
    (!usual.some((hook) => hook.event === event) ||
      handler['asyncRewake'] === true ||
      (matcher ?? handler['matcher']) === agentSettings[agent].otherTools);
  const kept = scope === 'shared' ? file.ours().filter(isTeammates) : [];
  const hooks = distinct([...usual, ...extraHooks(setup, agent, scope, needs), ...kept]);
  return agent === 'claude' && scope === 'project' ? hooks.map((hook) => withStatus(hook, needs)) : hooks;
}
