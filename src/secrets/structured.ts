import { isRecord } from '../core/text.ts';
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

/** No detector reads past this. */
const BARRIER = '\n\0\n';

/** The strings of a JSON value. Those of one field run on as lines, also in a list of `{ type, text }` blocks. */
function fieldsApart(structure: unknown): string {
  const pieces: string[] = [];
  let last = '';
  const visit = (value: unknown, field: string): void => {
    if (typeof value === 'string') {
      pieces.push(field === last ? '\n' : BARRIER, value);
      last = field;
    } else if (Array.isArray(value)) for (const item of value) visit(item, field);
    else if (isRecord(value)) {
      for (const [key, item] of Object.entries(value)) {
        // A key such as `API key:` is a label for its own value.
        if (/\W/.test(key)) visit(key, key);
        if (key !== 'type') visit(item, key);
      }
    }
  };
  visit(structure, '');
  return pieces.join('');
}

/** The secrets in `text`, the strings of a JSON value, without those that only a label in another field points to. */
export function secretsByText(structure: unknown, text: string, find: (text: string) => Secret[]): Secret[] {
  const found = find(text);
  if (structure === undefined || found.length === 0) return found;
  const apart = fieldsApart(structure);
  const confirmed = new Set(find(apart).map(({ value }) => value));
  return found.filter(({ value, evidence }) => evidence === 'key' || confirmed.has(value) || !apart.includes(value));
}
