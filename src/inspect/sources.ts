/** Finds and parses the files in which agents are told what to run. */
import { existsSync, statSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { agentSettings } from '../agents/settings/index.ts';
import { valueAt } from '../agents/settings/settings.ts';
import type { AgentName } from '../core/event.ts';
import { isRecord } from '../core/text.ts';
import { variablesIn } from '../secrets/env-files.ts';
import { locator, readScannable } from '../secrets/text.ts';
import { entriesOf } from '../state/files.ts';
import { isWithin } from '../workspace/paths.ts';

const MOST = { bytes: 20 * 1024 * 1024, folders: 20_000, depth: 6 };

const FORMATS: Record<string, string> = { '.toml': 'TOML', '.json': 'JSON' };

export type KeyPath = (string | number)[];

export interface Place {
  path: string;
  /** Who reads the file. VS Code's MCP servers count as Copilot's. */
  agent: AgentName | 'gatehook';
  /** The project or plugin that it belongs to. */
  base: string;
  isPlugin?: boolean;
}

export interface Source extends Place {
  text: string;
  value: Record<string, unknown>;
  lineOf(path: KeyPath): number;
  /** Why the agent would load nothing from it. */
  broken?: { line: number; why: string };
}

/** A `*` stands for each name in a folder. */
const FILES: Record<Place['agent'], string[]> = {
  claude: [
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.mcp.json',
    '.claude.json',
    '.claude/agents/*.md',
    '.claude/commands/*.md',
    '.claude/skills/*/SKILL.md',
  ],
  codex: ['.codex/hooks.json', '.codex/config.toml', '.codex/.env'],
  gemini: ['.gemini/settings.json', '.gemini/.env', '.env'],
  cursor: ['.cursor/hooks.json', '.cursor/mcp.json', '.cursor/cli.json', '.cursor/cli-config.json'],
  copilot: [
    '.github/hooks/*.json',
    '.github/copilot/settings.json',
    '.github/copilot/settings.local.json',
    '.github/mcp.json',
    '.vscode/mcp.json',
    '.copilot/hooks/*.json',
    '.copilot/settings.json',
    '.copilot/mcp-config.json',
  ],
  gatehook: ['gatehook.yaml'],
};

const MANIFESTS: Record<string, AgentName> = {
  '.claude-plugin/plugin.json': 'claude',
  '.codex-plugin/plugin.json': 'codex',
  '.cursor-plugin/plugin.json': 'cursor',
  '.github/plugin/plugin.json': 'copilot',
  'gemini-extension.json': 'gemini',
};

const PLUGIN_FILES = ['hooks/hooks.json', 'hooks.json', '.mcp.json', 'agents/*.md', 'skills/*/SKILL.md'];
const INSTALLED_PLUGINS = [
  '.claude/plugins/cache',
  '.codex/plugins',
  '.gemini/extensions',
  '.cursor/plugins',
  '.copilot/installed-plugins',
];

function expand(folder: string, pattern: string): string[] {
  const [before = '', after] = pattern.split('*');
  if (after === undefined) return existsSync(join(folder, pattern)) ? [join(folder, pattern)] : [];
  const names = entriesOf(join(folder, before))
    .map(({ name }) => name)
    .toSorted();
  const paths = after.startsWith('/')
    ? names.map((name) => name + after)
    : names.filter((name) => name.endsWith(after));
  return paths.flatMap((path) => (existsSync(join(folder, before, path)) ? join(folder, before, path) : []));
}

/** A subfolder may be a project or a plugin of its own. Nearest first. */
function foldersUnder(top: string): string[] {
  const found = [{ folder: top, depth: 0 }];
  for (const { folder, depth } of found) {
    if (depth === MOST.depth || found.length > MOST.folders) continue;
    const inner = entriesOf(folder).filter((entry) => entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name));
    found.push(...inner.map(({ name }) => ({ folder: join(folder, name), depth: depth + 1 })));
  }
  return found.map(({ folder }) => folder);
}

function readJson(text: string, { agent, path }: Place): Pick<Source, 'lineOf' | 'broken'> & { value: unknown } {
  const errors: ParseError[] = [];
  const isLenient = agent === 'gatehook' || path.includes('.vscode') || agentSettings[agent].tolerates.comments;
  const tree = parseTree(text, errors, {
    disallowComments: !isLenient,
    allowTrailingComma: path.includes('.vscode'),
    allowEmptyContent: true,
  });
  const locate = locator(text);
  const [error] = errors;
  const why =
    error &&
    printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
  return {
    value: tree ? getNodeValue(tree) : {},
    lineOf: (keys) => locate((tree && findNodeAtLocation(tree, keys)?.offset) ?? 0).line,
    broken: error && { line: locate(error.offset).line, why: `It is not valid JSON (${why})` },
  };
}

/** Claude Code puts up with front matter that is not quite YAML, so only the keys that can run something are parsed. */
function runnablePart(markdown: string): string {
  const keys = (/^---\r?\n(.*?)\n---/s.exec(markdown)?.[1] ?? '').split(/^(?=[\w"'])/m);
  return keys.filter((key) => /^["']?(?:hooks|mcpServers)["']? *:/.test(key)).join('\n');
}

async function parseOther(text: string, path: string): Promise<unknown> {
  if (path.endsWith('.env')) return { env: Object.fromEntries(variablesIn(text)) };
  if (path.endsWith('.toml')) return (await import('smol-toml')).parse(text, { integersAsBigInt: 'asNeeded' });
  const yaml = path.endsWith('.md') ? runnablePart(text) : text;
  return (await import('yaml')).parse(yaml, { merge: true, logLevel: 'error' });
}

async function read(place: Place): Promise<Source> {
  const unread = (why: string, line = 1, text = ''): Source => ({
    ...place,
    text,
    value: {},
    lineOf: () => 1,
    broken: { line, why },
  });
  let text = '';
  try {
    const stats = statSync(place.path);
    // A virtual environment is often called .env.
    if (!stats.isFile())
      return place.path.endsWith('.env') ? { ...unread(''), broken: undefined } : unread('It is not a plain file');
    if (stats.size > MOST.bytes) return unread('It is larger than 20 MB');
    text = readScannable(place.path);
    if (place.path.endsWith('.json')) {
      const { value, ...rest } = readJson(text, place);
      return isRecord(value) ? { ...place, text, value, ...rest } : unread('It does not hold a JSON object');
    }
    const value = await parseOther(text, place.path);
    // Without positions from the parser, a value is found by its text, or else by its key.
    const lineOf = (keys: KeyPath) => {
      const found = keys.reduce(
        (owner, key) => (Array.isArray(owner) ? owner[Number(key)] : valueAt(owner, String(key))),
        value,
      );
      const clues = [found, valueAt(found, 'command'), ...keys.toReversed()].filter((clue) => typeof clue === 'string');
      return locator(text)(clues.map((clue) => text.indexOf(clue)).find((at) => at >= 0) ?? 0).line;
    };
    return { ...place, text, value: isRecord(value) ? value : {}, lineOf };
  } catch (error) {
    // A parser's message quotes the file, which may hold a token.
    const line = Number(valueAt(error, 'line')) || locator(text)(Number([valueAt(error, 'pos')].flat()[0]) || 0).line;
    return unread(text ? `It is not valid ${FORMATS[extname(place.path)] ?? 'YAML'}` : 'It cannot be read', line, text);
  }
}

async function pluginsIn(base: string): Promise<Place[]> {
  const places: Place[] = [];
  for (const [name, agent] of Object.entries(MANIFESTS)) {
    const [path] = expand(base, name);
    if (!path) continue;
    const manifest = { path, agent, base, isPlugin: true };
    const { value } = await read(manifest);
    const named = [value['hooks'], value['mcpServers']]
      .flat()
      .filter((each) => typeof each === 'string')
      .map((each) => resolve(base, each));
    const files = [
      ...named.filter((file) => isWithin(file, base)),
      ...PLUGIN_FILES.flatMap((pattern) => expand(base, pattern)),
    ];
    places.push(manifest, ...files.map((file) => ({ ...manifest, path: file })));
  }
  return places;
}

/** With `isDeep`, subfolders count too. In a home folder, those are the ones where plugins are installed. */
export async function sourcesIn(top: string, home: string, isDeep: boolean): Promise<Source[]> {
  const roots = top === home ? INSTALLED_PLUGINS.map((name) => join(top, name)) : [top];
  const places = new Map<string, Place>();
  for (const base of new Set([top, ...(isDeep ? roots.flatMap(foldersUnder) : [])])) {
    const names = new Set(entriesOf(base).map(({ name }) => name));
    const own = Object.entries(FILES).flatMap(([agent, patterns]) =>
      patterns
        .filter((pattern) => names.has(pattern.split('/')[0] ?? ''))
        .flatMap((pattern) => expand(base, pattern))
        .map((path): Place => ({ path, agent: agent as Place['agent'], base })),
    );
    const hasPlugin = Object.keys(MANIFESTS).some(
      (name) => names.has(name) || names.has(dirname(name).split('/')[0] ?? ''),
    );
    for (const place of [...(hasPlugin ? await pluginsIn(base) : []), ...own])
      if (!places.has(place.path)) places.set(place.path, place);
  }
  return Promise.all([...places.values()].map(read));
}
