/**
 * A stored path holds a fingerprint in the place of each secret in it. The secret is still in the name on disk, so the
 * path can be found again there, and nothing that is stored gives it away.
 */
import { resolve } from 'node:path';
import { mapStrings, stringsOf } from '../core/strings.ts';
import { digest } from '../core/text.ts';
import { entriesOf } from './files.ts';

/** Names a value without giving it away. The letter in front keeps YAML from reading it as a number. */
export const fingerprint = (value: string): string => `s${digest(value).slice(0, 11)}`;

/** Unlike the marker in redacted text, which an agent may well copy into the name of a file of its own. */
export const hidden = (value: string): string => `[hidden ${fingerprint(value)}]`;

const HIDDEN = /\[hidden s[\da-f]{11}\]/;

export const hasHidden = (text: string): boolean => text.includes('[hidden s');

/** Each way to store `name` with markers between these stretches of plain text. */
function storedForms(name: string, [plain = '', ...rest]: string[]): string[] {
  if (rest.length === 0) return name === plain ? [name] : [];
  if (!name.startsWith(plain)) return [];
  const forms: string[] = [];
  for (let end = plain.length + 1; end <= name.length; end++) {
    for (const tail of storedForms(name.slice(end), rest)) {
      forms.push(plain + hidden(name.slice(plain.length, end)) + tail);
    }
  }
  return forms;
}

/** A name with more secrets stays hidden: the ways to place them would be too many. */
const MOST_MARKERS = 4;

/**
 * `value` with the paths in it as they are on disk. Relative ones count from `base`. The name of what is not there
 * keeps its marker, and so still names nothing.
 */
export function restorePaths<T>(value: T, base = '/', onFound?: (name: string, stored: string) => void): T {
  if (!hasHidden(stringsOf(value))) return value;
  const listings = new Map<string, string[]>();
  const tables = new Map<string, Map<string, string>>();

  function restoreName(folder: string, stored: string): string {
    const plain = stored.split(HIDDEN);
    if (plain.length > MOST_MARKERS + 1) return stored;
    const shape = [folder, ...plain].join('\0');
    const names = listings.get(folder) ?? entriesOf(resolve(base, folder)).map(({ name }) => name);
    const table =
      tables.get(shape) ?? new Map(names.flatMap((name) => storedForms(name, plain).map((form) => [form, name])));
    listings.set(folder, names);
    tables.set(shape, table);
    const name = table.get(stored);
    if (name !== undefined) onFound?.(name, stored);
    return name ?? stored;
  }
  const extend = (above: string, part: string) => above + (hasHidden(part) ? restoreName(above, part) : part);
  return mapStrings(value, (path) => (hasHidden(path) ? path.split(/([\\/])/).reduce(extend, '') : path));
}

/** The same for a path that was redacted like any other text. */
export const restoreRedactedPath = (path: string): string =>
  restorePaths(path.replace(/\[redacted [^\]]* (s[\da-f]{11})\]/g, '[hidden $1]'));
