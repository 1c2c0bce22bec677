import type { Replacement } from './event.ts';
import { isRecord } from './text.ts';

export type Rewrite = (text: string) => string;

export const replaceEach = (text: string, replacements: readonly Replacement[]): string =>
  replacements.reduce((rest, { from, to }) => rest.replaceAll(from, () => to), text);

function collect(value: unknown, strings: string[]): string[] {
  if (typeof value === 'string') strings.push(value);
  else if (Array.isArray(value)) for (const item of value) collect(item, strings);
  else if (isRecord(value)) {
    for (const key of Object.keys(value)) {
      strings.push(key);
      collect(value[key], strings);
    }
  }
  return strings;
}

/** Every string of a JSON value, keys too, a line each. */
export const stringsOf = (value: unknown): string => collect(value, []).join('\n');

/** A JSON value with each of its strings rewritten, keys too. */
export function mapStrings<T>(value: T, rewrite: Rewrite): T {
  if (typeof value === 'string') return rewrite(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, rewrite)) as T;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [rewrite(key), mapStrings(item, rewrite)])) as T;
}

/** Redacts all of a JSON value. Few hold a secret, and one pass over the whole tells that. */
export function redactAll<T>(value: T, redact: Rewrite): T {
  const whole = stringsOf(value);
  return redact(whole) === whole ? value : mapStrings(value, redact);
}
