import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { digest } from '../core/text.ts';
import { Stored } from '../state/stored.ts';
import { runGit, type GitOptions } from '../workspace/git.ts';
import type { Project } from '../workspace/project.ts';
import { movesOf } from '../workspace/reflog.ts';
import { stampAt } from '../workspace/stamps.ts';
import { uncommittedIn, type Uncommitted } from '../workspace/status.ts';
import type { Change, Ledger, Version, Versions } from './ledger.ts';
import { differences, emptyTree, objectSizes, readBlobs } from './revisions.ts';
import { isSource, sourcesOutsideGit } from './sources.ts';

const MOST_UNCOMMITTED_SOURCES = 10_000;
const MOST_MOVES = 1000;

/** A project's source files at one moment: a commit, and those that differ from it. */
export interface Snapshot {
  head?: string;
  files: Versions;
}

/** By the digest of each path. */
type Stamped = Record<string, [stamp: string | null, version: Version] | undefined>;

export const stampsFolder = (ledger: Ledger): string => join(ledger.folder, 'stamps');
const stampsIn = (ledger: Ledger, name: string) => new Stored<Stamped>(join(stampsFolder(ledger), name), 1);

/** The contents that the next snapshot will take for granted. */
export function stampedVersions(ledger: Ledger): Set<Version> {
  const names = existsSync(stampsFolder(ledger)) ? readdirSync(stampsFolder(ledger)) : [];
  const entries = names.flatMap((name) => Object.values(stampsIn(ledger, name).read() ?? {}));
  return new Set(entries.map((entry) => entry?.[1] ?? null));
}

async function uncommitted(project: Project, options: GitOptions): Promise<Uncommitted> {
  if (!project.git) return { paths: await sourcesOutsideGit(project.root) };
  const { head, paths } = await uncommittedIn(options, 'all');
  return { head, paths: paths.filter(isSource) };
}

const MOST_REMEMBERED = 16;
const remembered = new Map<string, Uncommitted & { mark: string }>();

/** git is not asked again while the project's `mark` stays the same. */
export async function takeSnapshot(
  project: Project,
  ledger: Ledger,
  options: GitOptions,
  mark?: string,
): Promise<Snapshot> {
  const last = remembered.get(project.root);
  const { head, paths } = last && last.mark === mark ? last : await uncommitted(project, options);
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  if (mark !== undefined) remembered.set(project.root, { head, paths, mark });
  if (paths.length > MOST_UNCOMMITTED_SOURCES) {
    throw new Error(`more than ${MOST_UNCOMMITTED_SOURCES} source files are not committed`);
  }
  const stored = stampsIn(ledger, digest(project.root));
  const known = stored.read() ?? {};
  const stamped: Stamped = {};
  const files: Versions = {};
  let isNews = false;
  for (const path of paths) {
    const stamp = stampAt(join(project.root, path)) ?? null;
    const key = digest(path);
    let entry = known[key];
    if (!entry || stamp === null || stamp !== entry[0]) {
      entry = [stamp, ledger.keepFile(project.root, path)];
      isNews = true;
      await setImmediate(undefined, { signal: options.signal });
    }
    [stamped[key], files[path]] = [entry, entry[1]];
  }
  if (isNews) stored.write(stamped);
  return { head, files };
}

/** Where HEAD stood before the commits that were made between two snapshots, but after any pull or switch. */
async function arrivalOf(earlier: Snapshot, later: Snapshot, options: GitOptions): Promise<string | undefined> {
  if (earlier.head === later.head) return later.head;
  const moves = await movesOf('HEAD', options, MOST_MOVES);
  // Without a reflog, every move of HEAD counts as someone else's work.
  if (moves[0]?.id !== later.head) return later.head;
  const arrival = moves.find(({ id, why }) => id === earlier.head || !/^commit(?: \((?:initial|amend)\))?:/.test(why));
  return arrival?.id ?? earlier.head;
}

/** Those of `paths` whose content git has had before. */
async function knownToGit(paths: string[], options: GitOptions): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const input = paths.map((path) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`).join('');
  const ids = String((await runGit(['hash-object', '--stdin-paths'], { ...options, input })).stdout).split('\n');
  const sizes = await objectSizes(ids.filter(Boolean), options);
  return new Set(paths.filter((_path, position) => sizes.has(ids[position] ?? '')));
}

/**
 * What a call did to the source files since `earlier`, without what git brought in. `restores` says that the call had
 * git put content in the working tree, as from a stash or an unfinished merge.
 */
export async function changeSince(
  earlier: Snapshot,
  { project, restores }: { project: Project; restores: boolean },
  ledger: Ledger,
  options: GitOptions,
): Promise<Change> {
  const { root } = project;
  const later = await takeSnapshot(project, ledger, options);
  const arrival = await arrivalOf(earlier, later, options);
  const start = async () => arrival ?? (await emptyTree(options));
  const commits = later.head && later.head !== arrival ? await differences([await start(), later.head], options) : [];
  const committed = new Set([...commits].map(([path]) => path).filter(isSource));

  const after = new Map<string, Version>();
  for (const path of new Set([...Object.keys(earlier.files), ...Object.keys(later.files), ...committed])) {
    const version = later.files[path] ?? ledger.keepFile(root, path);
    const isBackAtHead = version !== null && !(path in later.files) && !committed.has(path);
    if (version !== earlier.files[path] && !isBackAtHead) after.set(path, version);
  }
  if (restores && project.git) {
    const suspects = [...after].flatMap(([path, version]) => (version === null || committed.has(path) ? [] : path));
    for (const path of await knownToGit(suspects, options)) after.delete(path);
  }

  const before = { ...earlier.files };
  const wereClean = new Set([...after.keys()].filter((path) => !(path in before)));
  if (wereClean.size > 0 && arrival) {
    const blobs = [...(await differences([arrival], options))].filter(([path]) => wereClean.has(path));
    for (const [path, text] of Object.entries(await readBlobs(new Map(blobs), options))) {
      before[path] = ledger.keep(root, text);
      await setImmediate(undefined, { signal: options.signal });
    }
  }
  for (const path of wereClean) before[path] ??= null;
  return { root, before, after: Object.fromEntries(after) };
}
