import { agentSettings } from '../agents/settings/index.ts';
import { valueAt } from '../agents/settings/settings.ts';
import { isRecord, shellQuote, textsOf } from '../core/text.ts';
import type { KeyPath, Source } from './sources.ts';

/** Something that a file would have an agent run or call. */
export interface Entry {
  source: Source;
  at: KeyPath;
  kind: 'hook' | 'mcp' | 'helper';
  /** The event, the server or the setting. */
  name: string;
  matcher?: unknown;
  definition: Record<string, unknown>;
  /** As a line for a POSIX shell. */
  command?: string;
}

/** Something wrong, in whole sentences. */
export interface Concern {
  kind: 'risk' | 'mistake';
  rule: string;
  message: string;
  /** Where in the file, if not at the entry. */
  at?: KeyPath;
}

export const risk = (rule: string, message: string, at?: KeyPath): Concern => ({ kind: 'risk', rule, message, at });
export const mistake = (rule: string, message: string, at?: KeyPath): Concern => ({
  kind: 'mistake',
  rule,
  message,
  at,
});

export const pairsOf = (value: unknown): [string, unknown][] => Object.entries(isRecord(value) ? value : {});

/** Settings whose value is a command. */
const HELPERS = [
  'apiKeyHelper',
  'awsAuthRefresh',
  'awsCredentialExport',
  'gcpAuthRefresh',
  'otelHeadersHelper',
  'statusLine.command',
  'fileSuggestion.command',
  'tools.discoveryCommand',
  'tools.callCommand',
  'mcp.serverCommand',
];

/** The agent fills in variables that are written with braces, and no others. */
const asWords = (words: string[]) =>
  words.map((word) => (/^[^"`\\$]*(?:\$\{[\w/]+\}[^"`\\$]*)+$/.test(word) ? `"${word}"` : shellQuote(word))).join(' ');

export function commandOf(
  { command, bash, exec, args }: Record<string, unknown>,
  isProgram = false,
): string | undefined {
  const [text] = textsOf([bash, command, exec]);
  return text !== undefined && (isProgram || exec || Array.isArray(args)) ? asWords([text, ...textsOf(args)]) : text;
}

export const isGrouped = ({ agent }: Source): boolean =>
  agent !== 'gatehook' && agentSettings[agent].layout === 'grouped';

/** The lists of hooks, by event. */
export function eventsIn({ agent, value }: Source): [at: KeyPath, name: string, list: unknown][] {
  const key = agent === 'gatehook' ? 'handlers' : 'hooks';
  // A plugin's manifest may hold a whole hooks file.
  const at = isRecord(valueAt(value, key, 'hooks')) ? [key, 'hooks'] : [key];
  const settings =
    agent === 'gatehook' ? ['allowedUrls', 'model', 'mcpServers'] : ['state', 'enabled', 'disabled', 'notifications'];
  return pairsOf(valueAt(value, ...at)).flatMap(([name, list]) =>
    settings.includes(name) ? [] : [[[...at, name], name, list]],
  );
}

function hooksIn(source: Source): Entry[] {
  return eventsIn(source).flatMap(([path, name, list]) =>
    (Array.isArray(list) ? list : []).flatMap((item: unknown, index) => {
      const inner = valueAt(item, 'hooks');
      const handlers: [KeyPath, unknown][] = Array.isArray(inner)
        ? inner.map((each, place) => [['hooks', place], each])
        : [[[], item]];
      return handlers.flatMap(([rest, definition]): Entry[] => {
        if (!isRecord(definition)) return [];
        const at = [...path, index, ...rest];
        return [
          {
            source,
            at,
            kind: 'hook',
            name,
            matcher: valueAt(item, 'matcher'),
            definition,
            command: commandOf(definition),
          },
        ];
      });
    }),
  );
}

function serversIn(source: Source): Entry[] {
  const { value, path } = source;
  const nested = pairsOf(value['projects']).map(([folder]) => ['projects', folder, 'mcpServers']);
  // A plugin's .mcp.json may be the bare list.
  const bare = path.endsWith('.mcp.json') && !('mcpServers' in value) ? [[]] : [];
  return [['mcpServers'], ['mcp_servers'], ['servers'], ['handlers', 'mcpServers'], ...nested, ...bare].flatMap(
    (keys) =>
      pairsOf(valueAt(value, ...keys)).flatMap(([name, definition]): Entry[] => {
        if (!isRecord(definition)) return [];
        const server = { source, at: [...keys, name], name, definition };
        const helpers = textsOf(definition['headersHelper']).map((command) => ({
          ...server,
          kind: 'helper' as const,
          command,
        }));
        return [{ ...server, kind: 'mcp', command: commandOf(definition, true) }, ...helpers];
      }),
  );
}

function helpersIn(source: Source): Entry[] {
  const { agent, value } = source;
  const helper = (at: KeyPath, command: string): Entry => ({
    source,
    at,
    kind: 'helper',
    name: at.filter((key) => typeof key === 'string').join('.'),
    definition: { command },
    command,
  });
  if (agent !== 'gatehook') {
    const notify =
      agent === 'codex' && Array.isArray(value['notify'])
        ? [helper(['notify'], asWords(textsOf(value['notify'])))]
        : [];
    const named = HELPERS.map((name) => name.split('.')).flatMap((at) =>
      textsOf(valueAt(value, ...at)).map((command) => helper(at, command)),
    );
    return [...named, ...notify];
  }
  return [['gates', 'commit'], ['gates', 'stop'], ['afterEdit'], ['checks']].flatMap((at) =>
    [valueAt(value, ...at)]
      .flat()
      .flatMap((item, index) =>
        textsOf([item, valueAt(item, 'run'), valueAt(item, 'file')]).map((text) =>
          helper([...at, index], at[0] === 'checks' ? asWords(['node', text]) : text),
        ),
      ),
  );
}

export const entriesIn = (source: Source): Entry[] => [...hooksIn(source), ...serversIn(source), ...helpersIn(source)];

export function whenOf({ kind, name, matcher, definition }: Entry): string {
  if (kind !== 'hook') return kind === 'mcp' ? `at start (MCP server ${name})` : name;
  const conditions = textsOf([matcher, definition['if']]).filter((text) => text !== '' && text !== '*');
  return conditions.length > 0 ? `${name} [${conditions.join(', ')}]` : name;
}

export function whatOf({
  command,
  definition: { type, url, httpUrl, prompt, server, tool, powershell },
}: Entry): string {
  const target = textsOf([url, httpUrl, prompt, powershell])[0] ?? textsOf([server, tool]).join(' ');
  return command ?? [...textsOf(type), target].join(' ').trim();
}
