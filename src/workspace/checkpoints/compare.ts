import type { Place } from './checkpoint.ts';
import { isKeepsake } from './keepsakes.ts';
import { isUnder, splitRaw, upFrom } from './raw-paths.ts';
import { readNotes, type Notes, type Snapshot } from './snapshot.ts';
import { DamageError, type Store } from './store.ts';
import { usualMode } from './survey.ts';
import type { Omission } from './walk.ts';

export interface Entry {
  type: 'file' | 'link' | 'folder';
  mode: number;
  /** Of a file's content or a link's target. */
  id?: string;
  size: number;
}

/** `undefined` where there is no file. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

export const isSameEntry = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a?.type === b?.type && a?.mode === b?.mode && a?.id === b?.id;

export const covers = ({ paths }: Place, path: string): boolean => paths?.some((each) => isUnder(path, each)) ?? true;

/** Tells why a path, or a folder above it, was left out. */
export function omissionsOf({ omitted }: Notes): (path: string) => Omission | undefined {
  const reasons = new Map(omitted);
  return (path) => {
    if (reasons.size > 0) for (const each of upFrom(path)) if (reasons.has(each)) return reasons.get(each);
    return undefined;
  };
}

/** The differences within each pair of trees, in order. A pair that is no longer stored has none. */
export async function diffTrees(store: Store, pairs: readonly [string, string][]): Promise<FileChange[]> {
  const input = pairs.flatMap(([from, to]) => (from === to ? [] : `${from} ${to}\n`)).join('');
  if (input === '') return [];
  const output = (await store.git(['diff-tree', '-r', '-z', '--stdin'], { input })).toString('latin1');
  const present = (id = '') => (/^0+$/.test(id) ? undefined : id);
  return Array.from(output.matchAll(/:\d+ \d+ (\w+) (\w+) \w\0([^\0]*)\0/g), ([, before, after, path = '']) => ({
    path,
    before: present(before),
    after: present(after),
  }));
}

/** The files whose content differs. Quick, however large the project. */
export async function changedFiles(store: Store, place: Place, before: Snapshot, after: Snapshot) {
  const changes = await diffTrees(store, [[before.tree, after.tree]]);
  // Two trees always differ in some file, unless one of them is lost.
  if (changes.length === 0 && before.tree !== after.tree) throw new DamageError();
  if (changes.length === 0) return changes;
  const [wasOmitted, isOmitted] = [omissionsOf(readNotes(store, before)), omissionsOf(readNotes(store, after))];
  const isGone = (path: string) => !isOmitted(path) || (isOmitted(path) === 'rebuildable' && isKeepsake(path));
  const isKnown = (change: FileChange) =>
    (change.before || !wasOmitted(change.path)) && (change.after || isGone(change.path));
  return changes.filter((change) => isKnown(change) && covers(place, change.path));
}

/** The repositories that `after` no longer has. */
export function lostRepositories(before: Notes, after: Notes): Notes['repositories'] {
  const kept = new Set(after.repositories.map(([, id]) => id));
  const moved = after.repositories.filter(([path]) => !before.repositories.some(([known]) => known === path)).length;
  const lost = before.repositories.filter(([, id]) => !kept.has(id));
  return lost.length > moved ? lost : lost.filter(([path]) => after.repositories.some(([now]) => now === path));
}

/** What is too large to record in `notes`, and is not left out of `other`: there it is smaller, or missing. */
export function largeOnlyIn(notes: Notes, other: Notes): string[] {
  const isOmitted = omissionsOf(other);
  return notes.omitted.filter(([path, omission]) => omission === 'large' && !isOmitted(path)).map(([path]) => path);
}

/** Every path that differs, be it only in mode, or as an empty folder, a repository or something too large. */
export async function changedPaths(store: Store, place: Place, before: Snapshot, after: Snapshot): Promise<string[]> {
  const files = (await changedFiles(store, place, before, after)).map(({ path }) => path);
  if (before.notes === after.notes) return files;
  const [old, current] = [readNotes(store, before), readNotes(store, after)];
  const holders = new Set(files.flatMap((path) => [...upFrom(path)]));
  const facts = ({ modes, emptyFolders }: Notes) =>
    new Map([
      ...modes.map(([path, mode]) => [`${mode} ${path}`, path] as const),
      ...emptyFolders.map((path) => [`empty ${path}`, path] as const),
    ]);
  const [was, is] = [facts(old), facts(current)];
  const others = [...was, ...is].filter(([fact]) => was.has(fact) !== is.has(fact)).map(([, path]) => path);
  const repositories = lostRepositories(old, current).map(([path]) => path);
  const large = [...largeOnlyIn(old, current), ...largeOnlyIn(current, old)];
  const rest = [...others.filter((path) => !holders.has(path)), ...repositories, ...large];
  return [...files, ...new Set(rest.filter((path) => covers(place, path)))];
}

/** Every file, link and folder of a snapshot. */
export async function entriesOf(store: Store, snapshot: Snapshot): Promise<Map<string, Entry>> {
  const { umask, emptyFolders, omitted, ...notes } = readNotes(store, snapshot);
  const modes = new Map(notes.modes);
  const entries = new Map<string, Entry>();
  function addFolders(paths: Iterable<string>): void {
    for (const path of paths) {
      if (entries.has(path)) return;
      entries.set(path, { type: 'folder', mode: modes.get(path) ?? usualMode(true, umask), size: 0 });
    }
  }
  const above = (path: string) => [...upFrom(path)].slice(1);
  for (const line of splitRaw(await store.git(['ls-tree', '-r', '-l', '-z', snapshot.tree]))) {
    const tab = line.indexOf('\t');
    const [kind, , id, size] = line.slice(0, tab).split(/ +/);
    const path = line.slice(tab + 1);
    const mode = kind === '120000' ? 0o777 : (modes.get(path) ?? usualMode(kind === '100755', umask));
    entries.set(path, { type: kind === '120000' ? 'link' : 'file', mode, id, size: Number(size) });
    addFolders(above(path));
  }
  for (const path of emptyFolders) addFolders(upFrom(path));
  for (const [path] of omitted) addFolders(above(path));
  return entries;
}
