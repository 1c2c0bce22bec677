/** The formats of the files that hold an agent's MCP servers and skills. Each edit leaves the rest byte for byte. */
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'smol-toml';
import { valueAt } from '../agents/settings/settings.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { isRecord } from '../core/text.ts';
import { JsonText } from './json-text.ts';

/** `text` is empty for a file that is not there. Both throw a `UserError` that is to follow the file's name. */
export interface Format {
  add(text: string): string;
  /** `kept` is what `landmark` said before `add`. An empty result means that nothing is left. */
  remove(text: string, kept: number): string;
  /** How much of the structure around our entry is there. */
  landmark(text: string): number;
}

const plain = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value ?? null, (_key, each: unknown) => (typeof each === 'bigint' ? String(each) : each)));

/** The person's own settings for the server, such as its trust or its timeout, stay. */
const holds = (entry: unknown, wanted: object) =>
  Object.entries(wanted).every(([key, value]) => isDeepStrictEqual(plain(valueAt(entry, key)), value));

/** `path` leads to the server's entry. */
export function jsonServer(path: string[], entry: object): Format {
  const parents = path.map((_key, length) => path.slice(0, length));
  function open(text: string): JsonText {
    let json: JsonText;
    try {
      json = new JsonText(text.trim() ? text : '{}\n');
    } catch (error) {
      throw new UserError(`is not valid JSON (${messageOf(error)})`);
    }
    const wrong = [...parents, path].find((parent) => json.get(parent) !== undefined && !isRecord(json.get(parent)));
    if (wrong)
      throw new UserError(
        wrong.length > 0 ? `has a "${wrong.at(-1)}" that is not an object` : 'does not hold a JSON object',
      );
    return json;
  }
  return {
    landmark(text) {
      const json = open(text);
      return text === '' ? 0 : parents.filter((parent) => json.get(parent) !== undefined).length;
    },
    add(text) {
      const json = open(text);
      const present = json.get(path);
      if (holds(present, entry)) return text;
      json.set(path, { ...(present as object | undefined), ...entry });
      return json.text;
    },
    remove(text, kept) {
      const json = open(text);
      if (json.get(path) === undefined) return text;
      json.remove(path);
      for (const parent of parents.slice(Math.max(kept, 1)).reverse()) if (json.isEmpty(parent)) json.remove(parent);
      return kept === 0 && json.text.trim() === '{}' ? '' : json.text;
    },
  };
}

/** A table of ours with its keys, and the line break that was put before it. Comments after the last key are not ours. */
const TOML_TABLE =
  /(?:\r?\n|^)\[mcp_servers\.gatehook(?:\.[^\]\n]*)?\].*(?:\r?\n[ \t]*[^\s[#].*)*(?:\r?\n(?=\r?\n|$))?/g;

export function tomlServer(entry: object): Format {
  function read(text: string): { ours: unknown; rest: unknown } {
    try {
      const { mcp_servers: servers, ...others } = parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
      const { gatehook: ours, ...theirs } = isRecord(servers) ? servers : {};
      return { ours, rest: plain([others, theirs]) };
    } catch {
      // The parser's message quotes the file, which may hold tokens.
      throw new UserError('is not valid TOML, or has `mcp_servers` in a form that cannot be added to');
    }
  }
  function remove(text: string): string {
    const before = read(text);
    if (before.ours === undefined) return text;
    const edited = text.replace(TOML_TABLE, '');
    const after = read(edited);
    if (after.ours === undefined && isDeepStrictEqual(after.rest, before.rest)) return edited;
    throw new UserError('has an entry for gatehook that was rewritten, and has to be removed by hand');
  }
  return {
    landmark: () => 0,
    remove,
    add(text) {
      const { ours } = read(text);
      if (holds(ours, entry)) return text;
      const rest = remove(text);
      const table = stringify({ mcp_servers: { gatehook: { ...(ours as object | undefined), ...entry } } });
      const added = `${rest ? '\n' : ''}${table.trimEnd()}\n`;
      const edited = rest + (text.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added);
      read(edited);
      return edited;
    },
  };
}

/** A file that is all ours, for as long as it has the line that says so. */
export function ownFile(content: string, mark: string): Format {
  return {
    landmark: () => 0,
    add: (text) => (text === '' || (text.includes(mark) && text.replaceAll('\r\n', '\n') !== content) ? content : text),
    remove: (text) => (text.includes(mark) ? '' : text),
  };
}
