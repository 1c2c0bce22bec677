import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { REWAKE } from '../agents/events.ts';
import { SCOPES } from '../agents/settings/settings.ts';
import { digest, shellQuote, textsOf } from '../core/text.ts';
import { checkPath } from '../handlers/own-checks.ts';
import { commandLauncher, PORTABLE_LAUNCHER } from '../install/command-launcher.ts';
import { hookCommand } from '../install/hook-command.ts';
import { commandId, scriptDigest, type Pinnable, type Pins } from '../policy/pins.ts';
import type { Policy } from '../policy/policy.ts';
import { redactSecrets } from '../secrets/redact.ts';
import type { Locations } from '../state/locations.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { placeVariables, readCommand, withTheirScripts } from './command.ts';
import { commandOf, entriesIn, whatOf, whenOf, type Entry } from './entries.ts';
import { sourcesIn } from './sources.ts';

/** By its exact text, since anyone can write a command that only looks like it. */
export function isGatehooks(
  { source: { agent }, kind, name, command, definition }: Entry,
  locations: Locations,
): boolean {
  if (agent === 'gatehook' || kind === 'helper') return false;
  const env = JSON.stringify(definition['env'] ?? {});
  if (kind === 'mcp') {
    const words = textsOf([definition['command'], definition['args']].flat());
    const servers = [
      [commandLauncher(locations), 'mcp'],
      ['sh', '-c', `exec ${PORTABLE_LAUNCHER} mcp "$@"`, 'gatehook'],
    ];
    return env === '{}' && servers.some((server) => server.every((word, index) => words[index] === word));
  }
  const isPlain = env === '{}' || /^\{(?:"(?:BASH_ENV":"|SHLVL":"1)",?)+\}$/.test(env);
  return (
    isPlain &&
    SCOPES.some((scope) => [name, REWAKE].some((event) => command === hookCommand(locations, agent, scope, event)))
  );
}

/** Only the project's own: what a package manager installs changes with every upgrade. */
function digestsOf(paths: string[], root: string, home: string): Pinnable['scripts'] {
  const own = [...withTheirScripts(paths, placeVariables(root, home)).keys()].filter(
    (path) => isWithin(path, root) && !/(?:^|\/)(?:node_modules|\.?venv)\//.test(slashed(root, path)),
  );
  return Object.fromEntries(own.map((path) => [slashed(root, path), scriptDigest(path)]));
}

function scriptsOf(command: string | undefined, root: string, home: string): Pinnable['scripts'] {
  const { scripts } = readCommand(command ?? '', placeVariables(root, home));
  return digestsOf(
    scripts.map(({ path }) => path),
    root,
    home,
  );
}

const labelled = (text: string, root: string) => redactSecrets(text, { root, env: {} }).replace(/\s+/g, ' ');

export function pinnableOf(entry: Entry, root: string, home: string): Pinnable {
  const { source, kind, name, matcher, definition, command } = entry;
  const file = slashed(root, source.path);
  const settings = Object.entries(definition).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const id = digest(
    JSON.stringify([file, kind, name, matcher, settings], (_key, value: unknown) =>
      typeof value === 'bigint' ? String(value) : value,
    ),
  );
  return {
    id,
    file,
    label: labelled(`${whenOf(entry)}: ${whatOf(entry)}`, root),
    scripts: scriptsOf(command, root, home),
  };
}

/** The policy's entries are trusted with their sections, and gatehook's own hooks need no trust. */
export const isPinned = (entry: Entry, root: string, locations: Locations): boolean =>
  entry.source.base === root &&
  entry.source.agent !== 'gatehook' &&
  !entry.source.path.endsWith('.claude.json') &&
  !isGatehooks(entry, locations);

/** What the agents' files at the root of a project would run. */
export async function agentPinnables(root: string, locations: Locations): Promise<Pinnable[]> {
  const entries = (await sourcesIn(root, locations.home, false)).flatMap(entriesIn);
  return entries
    .filter((entry) => isPinned(entry, root, locations))
    .map((entry) => pinnableOf(entry, root, locations.home));
}

/** The handlers, MCP servers and checks of a policy that name a script of the project. */
export function policyPinnables({ handlers, checks }: Policy, root: string, home: string): Pinnable[] {
  const programs = [
    ...handlers.list.map((handler) => ({ ...handler, line: commandOf({ ...handler }) })),
    ...Object.values(handlers.mcpServers).map((server) => ({ ...server, line: commandOf(server, true) })),
  ];
  return [
    ...programs.map(({ command, args, line = '' }) => ({
      id: commandId(command, args),
      label: labelled(`handler: ${line}`, root),
      scripts: scriptsOf(line, root, home),
    })),
    ...checks.map(({ file }) => ({
      id: commandId(file),
      label: `check: ${shellQuote(file)}`,
      scripts: digestsOf([checkPath(file, root, home)], root, home),
    })),
  ].filter(({ label, scripts }) => label.startsWith('check') || Object.keys(scripts).length > 0);
}

/** How an item differs from its pin, as a phrase. */
export function changeIn({ id, scripts }: Pinnable, pins: Pins): string | undefined {
  if (!pins.has(id)) return pins.coverAgents ? 'new or changed' : 'new';
  const changed = Object.entries(scripts).filter(([script, content]) => !pins.accepts(script, content));
  return changed.length > 0 ? `${changed.map(([script]) => script).join(', ')} changed` : undefined;
}

/** A file that is not there at all may only be missing from this worktree. */
export const removedSince = (pins: Pins, present: Pinnable[], root: string) =>
  pins.definitions().filter(({ id, file }) => !present.some((item) => item.id === id) && existsSync(join(root, file)));
