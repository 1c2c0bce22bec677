import { hash } from 'node:crypto';

/** A short name for a value, safe in a file name. */
export const digest = (text: string | Uint8Array): string => hash('sha256', text).slice(0, 32);

/** One word for a POSIX shell. */
export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);

/** Turns each lone carriage return into a line feed, so no offset moves. */
export const withoutLoneReturns = (text: string): string => text.replace(/\r(?!\n)/g, '\n');

/** A list that is written as one text, with any white space between its entries. */
export const words = (list: string): string[] => list.trim().split(/\s+/);

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return 'just now';
  if (minutes < 120) return `${plural(minutes, 'minute')} ago`;
  const hours = Math.floor(minutes / 60);
  return `${hours < 48 ? plural(hours, 'hour') : plural(Math.floor(hours / 24), 'day')} ago`;
}

/** "a, b, c and 4 more" */
export function listSome(items: readonly string[], most = 3): string {
  const rest = items.length - most;
  return rest > 0 ? `${items.slice(0, most).join(', ')} and ${rest} more` : items.join(', ');
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** The texts of a setting that may be one text or a list. */
export const textsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** A value that should be a list, and an empty one where it is not. */
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
