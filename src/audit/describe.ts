import type { Effect } from '../core/effect.ts';
import type { Action, Event } from '../core/event.ts';
import { digest } from '../core/text.ts';

const MOST_EFFECTS = 30;

function describeAction(action: Action, cwd: string): string {
  switch (action.kind) {
    case 'run':
      return action.cwd === cwd ? action.command : `# in ${action.cwd}\n${action.command}`;
    case 'fetch':
      return `fetch ${action.url}`;
    case 'mcp':
      return `${action.server} ${action.tool} ${JSON.stringify(action.input)}`;
    default:
      return `${action.kind} ${action.path}`;
  }
}

/** A call as the person who is to approve it should see it. */
export const describeCall = ({ moment, actions, cwd }: Event): string =>
  moment === 'prompt' ? 'a prompt' : actions.map((action) => describeAction(action, cwd)).join('\n');

/** Names one exact call. The session is left out: a headless agent's retry is a new one. */
export const fingerprintOf = ({ agent, cwd, actions, prompt }: Event): string =>
  digest(JSON.stringify([agent, cwd, actions, prompt]));

function describeEffect(effect: Effect): string | string[] {
  switch (effect.kind) {
    case 'delete':
      return `Delete ${effect.path}`;
    case 'write':
      return `${{ replace: 'Write', append: 'Append to', edit: 'Edit' }[effect.mode]} ${effect.path}`;
    case 'move':
      return `Move ${effect.from} to ${effect.to}`;
    case 'permissions':
      return `Change the mode or owner of ${effect.path}`;
    case 'discard':
      return effect.paths.map((path) => `Discard the changes in ${path}`);
    case 'drop-ref':
      return `Drop ${effect.ref}`;
    case 'read':
      return effect.sentTo === undefined ? [] : `Send ${effect.path} to ${effect.sentTo}`;
    case 'hazard':
      return effect.reason;
    default:
      return [];
  }
}

/** What a call would change or put at risk, a line for each. */
export function describeEffects(effects: readonly Effect[]): string[] {
  const lines = [...new Set(effects.flatMap(describeEffect))];
  const rest = lines.length - MOST_EFFECTS;
  return rest > 0 ? [...lines.slice(0, MOST_EFFECTS), `and ${rest} more`] : lines;
}
