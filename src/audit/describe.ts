import { basename } from 'node:path';
import type { Effect } from '../core/effect.ts';
import type { Action, Event } from '../core/event.ts';
import { digest, shellQuote } from '../core/text.ts';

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

/** A tool call or a prompt, and what it would do. */
export interface Call {
  event: Event;
  effects: readonly Effect[];
}

/**
 * Names one exact call. What it would run and change counts too, so that an approval does not outlast an edit of the
 * script that it starts. The session is left out: a headless agent's retry is a new one.
 */
export function fingerprintOf({ event: { agent, cwd, actions, prompt }, effects }: Call): string {
  const done = effects.map((effect) => (effect.kind === 'exec' ? effect.argv : describeEffect(effect)));
  return digest(JSON.stringify([agent, cwd, actions, prompt, done]));
}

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

/** Shell words that say nothing about what is at stake. */
const PLUMBING = /^(?:cd|set|echo|printf|export|local|test|\[|:|true|false|exit|shift|read|dirname|basename|pwd)$/;

/** The commands that a call would run without spelling them out, as from a script or a variable. */
function unspelled({ event, effects }: Call): string[][] {
  const spelled = describeCall(event);
  return effects.flatMap((effect) => {
    if (effect.kind !== 'exec' || PLUMBING.test(effect.argv[0] ?? '')) return [];
    if (effect.argv.every((word) => word === undefined || spelled.includes(word))) return [];
    return [effect.argv.map((word) => (word === undefined ? '…' : shellQuote(word)))];
  });
}

/** What a call would run unseen, change or put at risk, a line for each. What `reason` is about comes first. */
export function describeEffects(call: Call, reason = ''): string[] {
  const runs = unspelled(call);
  const named = runs.filter(([program = '']) => reason.includes(`\`${basename(program)}`));
  const asLine = (words: string[]) => `Run ${words.join(' ')}`;
  const all = new Set([...named.map(asLine), ...call.effects.flatMap(describeEffect), ...runs.map(asLine)]);
  const lines = [...all].filter((line) => line !== reason);
  const rest = lines.length - MOST_EFFECTS;
  return rest > 0 ? [...lines.slice(0, MOST_EFFECTS), `and ${rest} more`] : lines;
}
