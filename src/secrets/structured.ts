import type { Secret } from './secret.ts';

/** A longer string, or one of several lines, is a text of its own and not the value of a name. */
const LONGEST = 4096;

function withoutTexts(_key: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return value.length > LONGEST || /\p{Cc}/u.test(value.trim()) ? '' : value.trim();
}

/**
 * The secrets that a JSON value gives away by its names, as `{ password: … }` does. `text` is its strings, which show
 * none of that. Each secret is spelled as in `text`, but its offsets mean nothing there.
 */
export function secretsByName(structure: unknown, text: string, find: (text: string) => Secret[]): Secret[] {
  if (structure === undefined) return [];
  return find(JSON.stringify(structure, withoutTexts))
    .map((secret) => ({ ...secret, value: secret.value.replace(/\\(["\\])/g, '$1') }))
    .filter(({ value }) => text.includes(value));
}
