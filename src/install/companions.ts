import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Scope, SCOPES } from '../agents/settings/settings.ts';
import { isMendable, UserError } from '../core/errors.ts';
import { AGENT_NAMES, type AgentName, type Environment } from '../core/event.ts';
import { digest } from '../core/text.ts';
import { isSymlink, writeAtomically } from '../state/files.ts';
import { Stored } from '../state/stored.ts';
import { isWithin } from '../workspace/paths.ts';
import { realPath } from '../workspace/project.ts';
import { type Companion, companionsOf } from './companion-places.ts';
import { exclude, isIgnored, isInAnotherWorktree, isTracked, stopExcluding } from './git-exclude.ts';
import { type Setup, setupAt } from './setup.ts';
import { readTheirFile, removeEmptyFolders, writeTheirFile } from './their-files.ts';

/** One file can hold the server twice: Claude Code's has the user's, and each project's. */
const identity = ({ path, project = '' }: Companion) => `${realPath(path)}\0${project}`;

/** What the file had before, so that removing takes away no more than was added. */
const recordOf = ({ locations }: Setup, companion: Companion) =>
  new Stored<number>(join(locations.state, 'installs', `${digest(identity(companion))}.json`), 1);

/** The file's text now, and after an edit. */
function edited({ path }: Companion, edit: (text: string) => string): [string, string] {
  const text = readTheirFile(path) ?? '';
  try {
    return [text, edit(text)];
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${path} ${error.message}.`) : error;
  }
}

const withIt = async (setup: Setup, companion: Companion, scope: Scope) => {
  const format = companion.format(scope === 'shared' || (await isTracked(setup, companion)));
  return edited(companion, (text) => format.add(text));
};

/** A file that does not name gatehook is not parsed, so that its faults stay its owner's business. */
const withoutIt = (setup: Setup, companion: Companion) =>
  edited(companion, (text) =>
    text.includes('gatehook') ? companion.format(true).remove(text, recordOf(setup, companion).read() ?? 0) : text,
  );

const differs = ([before, after]: [string, string]) => before !== after;

const isInstalled = (setup: Setup, companion: Companion): boolean => differs(withoutIt(setup, companion));

export const needsInstalling = async (setup: Setup, companion: Companion, scope: Scope): Promise<boolean> =>
  differs(await withIt(setup, companion, scope));

/** Returns what the person has to do about git, if anything. */
export async function install(setup: Setup, companion: Companion, scope: Scope): Promise<string | undefined> {
  const { path, checkout } = companion;
  // A repository may have put a link here, to have a file of the person's written to.
  if (checkout && !isWithin(realPath(path), checkout.root)) throw new UserError(`${path} leads out of the project.`);
  const [before, after] = await withIt(setup, companion, scope);
  if (before !== after) {
    if (!isInstalled(setup, companion)) recordOf(setup, companion).write(companion.format(true).landmark(before));
    // Agents keep tokens in their files of servers.
    if (checkout || existsSync(path) || isSymlink(path)) writeTheirFile(path, after);
    else writeAtomically(path, after);
  }
  if (!checkout || !setup.project.git) return undefined;
  if (scope === 'shared') stopExcluding(setup, checkout.name);
  else if (before !== after && !(await isTracked(setup, companion)) && !(await isIgnored(setup, companion)))
    exclude(setup, checkout.name);
  return scope === 'shared' && before !== after ? `Commit ${checkout.name}.` : undefined;
}

export async function remove(setup: Setup, companion: Companion): Promise<void> {
  const { path, checkout } = companion;
  const [before, after] = withoutIt(setup, companion);
  if (before === after) return;
  if (after !== '' || isSymlink(path)) writeTheirFile(path, after || (path.endsWith('.json') ? '{}\n' : ''));
  else {
    rmSync(path);
    removeEmptyFolders(path, checkout?.root ?? setup.home);
  }
  recordOf(setup, companion).remove();
  const holdsHooks = after.includes('gatehook');
  if (checkout && !holdsHooks && !(await isInAnotherWorktree(setup, companion))) stopExcluding(setup, checkout.name);
}

/** Those that are installed. A file that cannot be understood goes to `onError`. */
export function installedCompanions(
  setup: Setup,
  agent: AgentName,
  scopes: readonly Scope[],
  onError: (error: Error) => void,
): Companion[] {
  const all = scopes.flatMap((scope) => companionsOf(setup, agent, scope));
  const distinct = new Map(all.map((companion) => [identity(companion), companion]));
  return [...distinct.values()].filter((companion) => {
    try {
      return isInstalled(setup, companion);
    } catch (error) {
      if (!isMendable(error)) throw error;
      onError(error);
      return false;
    }
  });
}

/** The files of skills that agents other than these still have a server for. */
export function skillsInUse(setup: Setup, leaving: readonly AgentName[]): string[] {
  return AGENT_NAMES.filter((agent) => !leaving.includes(agent)).flatMap((agent) =>
    SCOPES.flatMap((scope) => {
      const installed = installedCompanions(setup, agent, [scope], () => {});
      return installed.some(({ what }) => what === 'MCP server')
        ? installed.filter(({ what }) => what === 'skill').map(({ path }) => path)
        : [];
    }),
  );
}

/** Whether `init` has given Claude Code the server here. */
export const hasOwnServer = (cwd: string, env: Environment): boolean =>
  installedCompanions(setupAt(cwd, env), 'claude', SCOPES, () => {}).some(({ what }) => what === 'MCP server');
