import type { Event, Replacement } from '../core/event.ts';
import { replaceEach } from '../core/strings.ts';
import { isRecord } from '../core/text.ts';

/** Reads one object of a payload. A field of the wrong type is an error that names it; `null` counts as absent. */
export class Fields {
  readonly values: Readonly<Record<string, unknown>>;

  /** `owner` says whose fields these are, as in "the payload". */
  constructor(
    values: unknown,
    private readonly owner: string,
  ) {
    if (!isRecord(values)) throw new Error(`${owner} is not a JSON object`);
    this.values = values;
  }

  with(name: string, value: unknown): Fields {
    return new Fields({ ...this.values, [name]: value }, this.owner);
  }

  has(name: string): boolean {
    return (this.values[name] ?? undefined) !== undefined;
  }

  /** The first of these fields that is present. */
  value(...names: string[]): unknown {
    return names.map((name) => this.values[name]).find((value) => value !== undefined && value !== null);
  }

  optionalText(...names: string[]): string | undefined {
    const name = names.find((candidate) => this.has(candidate));
    if (name === undefined) return undefined;
    const value = this.values[name];
    if (typeof value !== 'string') throw new Error(`"${name}" in ${this.owner} is not a string`);
    return value;
  }

  text(...names: string[]): string {
    const value = this.optionalText(...names);
    if (value === undefined) throw new Error(`${this.owner} has no "${names[0]}"`);
    return value;
  }

  /** One string or a list of them. */
  texts(...names: string[]): string[] {
    const values: unknown[] = [this.value(...names) ?? []].flat();
    if (values.every((value) => typeof value === 'string')) return values;
    throw new Error(`"${names.find((name) => this.has(name))}" in ${this.owner} is not a list of strings`);
  }

  list(name: string): Fields[] {
    const items = this.value(name) ?? [];
    if (!Array.isArray(items)) throw new Error(`"${name}" in ${this.owner} is not a list`);
    return items.map((item) => new Fields(item, `an item of "${name}" in ${this.owner}`));
  }
}

/** Cursor and Copilot CLI send some objects as JSON text. Any other value is returned as it is. */
export function unwrapJson(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

/** Fields of a tool's result that hold an image or a document in base64. */
const isBinary = (owner: Record<string, unknown>, key: string): boolean =>
  key === 'base64' || (key === 'data' && ('mimeType' in owner || 'media_type' in owner));

/** A key that is not spelled like a field's name is data, such as a token in a table of sessions. */
const isData = (key: string): boolean => key.length >= 12 && !/^_?[a-z]+(?:[A-Z_][a-z]+)*$/.test(key);

/** The same shape, with each piece of its text changed in the order of reading. Labels and fields' names are not text. */
function mapPieces(value: unknown, change: (piece: string) => string): unknown {
  if (typeof value === 'string') return value && change(value);
  if (Array.isArray(value)) return value.map((item) => mapPieces(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => {
      const isLabel = key === 'type' && typeof item === 'string' && !isData(item);
      return isLabel || isBinary(value, key) ? [key, item] : [isData(key) ? change(key) : key, mapPieces(item, change)];
    }),
  );
}

function piecesOf(value: unknown): string[] {
  const pieces: string[] = [];
  mapPieces(value, (piece) => {
    pieces.push(piece);
    return piece;
  });
  return pieces;
}

/** All the text in a tool's result, whatever its shape. */
export const textIn = (value: unknown): string => piecesOf(value).join('\n');

/** `shown` is the part of a tool's result that the model sees. */
export const resultFrom = (shown: unknown, failed: boolean): NonNullable<Event['result']> => ({
  output: textIn(shown),
  failed,
  ...(typeof shown === 'object' && { structure: shown }),
});

/** The same shape, with each piece of text changed. */
export function mapText(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapText(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [change(key), isBinary(value, key) ? item : mapText(item, change)]),
  );
}

/** `to` goes in the piece where `from` starts, and the pieces after it lose their share of `from`. */
function replaceAcross(pieces: string[], { from, to }: Replacement): string[] {
  const text = pieces.join('\n');
  let at = text.indexOf(from);
  let end = -1;
  return pieces.map((piece) => {
    const start = end + 1;
    end = start + piece.length;
    let [kept, next] = ['', start];
    for (; at >= 0 && at <= end; at = text.indexOf(from, next)) {
      if (at >= start) kept += text.slice(next, at) + to;
      next = at + from.length;
      if (next > end) break;
    }
    return kept + text.slice(next, end);
  });
}

/** The same shape, with replacements made in its `textIn`. One may span several strings, as a key's lines do. */
export function replaceIn(value: unknown, replacements: readonly Replacement[]): unknown {
  const spanning = replacements.filter(({ from }) => from.includes('\n'));
  const pieces = spanning.reduce(replaceAcross, piecesOf(value)).values();
  return mapText(
    mapPieces(value, () => pieces.next().value ?? ''),
    (text) => replaceEach(text, replacements),
  );
}
