import type { Dirent } from 'node:fs';
import { digest } from '../../core/text.ts';
import { inTurns } from '../../core/turns.ts';
import { slashed } from '../paths.ts';
import { isSameStamp, stampOf } from '../stamps.ts';
import { childOf, list, parentOf, statOf, toRaw } from './raw-paths.ts';
import { looksRebuildable, rebuildableAmong, type Suspect } from './rebuildable.ts';
import type { Store } from './store.ts';

/** Why a path is not in a checkpoint. */
export type Omission = 'rebuildable' | 'large' | 'unreadable';

export interface Folder {
  stamp: string | undefined;
  mode: number;
  /** A digest of its listing. */
  names: string;
  subfolders: string[];
  omitted: [path: string, Omission][];
  hasFiles: boolean;
  hasRepository: boolean;
}

export interface Walk {
  folders: Map<string, Folder>;
  /** The files of each folder whose listing is new. */
  files: string[];
  /** Whether `folders` differs from what was known. */
  hasChanged: boolean;
}

/** Folders that are reached after this many new files are left out as too large. */
const MOST_NEW_FILES = 500_000;

/** git can hold no such name. */
const isReserved = (name: string, entry: Dirent) =>
  /^\.git$/i.test(name) || (entry.isSymbolicLink() && /^\.gitmodules$/i.test(name));

/**
 * Finds the folders under `starts`, and the files that may be new. Only a folder whose stamp has changed is listed.
 * With `reconsider`, as after a change to the ignore rules, what was left out as rebuildable is judged again.
 */
export async function walk(
  store: Store,
  root: string,
  starts: readonly string[],
  known: ReadonlyMap<string, Folder>,
  reconsider: boolean,
): Promise<Walk> {
  const result: Walk = { folders: new Map(), files: [], hasChanged: false };
  const ownState = toRaw(slashed(root, store.locations.state));
  let suspects: Suspect[] = [];

  function include(folder: Folder, { path, isFolder }: Suspect): void {
    (isFolder ? folder.subfolders : result.files).push(path);
    folder.hasFiles ||= !isFolder;
  }

  function sort(path: string, folder: Folder, entries: Dirent[], before: Folder | undefined): void {
    const omittedBefore = new Map(before?.omitted);
    for (const entry of entries) {
      const child = { path: childOf(path, entry.name), isFolder: entry.isDirectory() };
      const omission = omittedBefore.get(child.path);
      const isSuspect = looksRebuildable(entry.name, child.isFolder) && !known.has(child.path);
      if (entry.name === '.git') folder.hasRepository = true;
      else if (child.path === ownState || !(child.isFolder || entry.isFile() || entry.isSymbolicLink())) continue;
      else if (isReserved(entry.name, entry)) folder.omitted.push([child.path, 'unreadable']);
      else if (omission === 'large' && child.isFolder) folder.omitted.push([child.path, omission]);
      else if (!isSuspect) include(folder, child);
      else if (omission === 'rebuildable' && !reconsider && child.isFolder) folder.omitted.push([child.path, omission]);
      else suspects.push(child);
    }
  }

  function visit(path: string): void {
    const now = Date.now();
    const stats = statOf(root, path);
    if (!stats?.isDirectory()) return;
    const stamp = stampOf(stats, now);
    const before = known.get(path);
    const reusable = reconsider && before?.omitted.length ? undefined : before;
    if (reusable && isSameStamp(reusable.stamp, stamp)) return void result.folders.set(path, reusable);
    result.hasChanged = true;
    const mode = stats.mode & 0o7777;
    const isCrowded = !before && result.files.length > MOST_NEW_FILES;
    const entries = isCrowded ? undefined : list(root, path);
    const names = entries ? digest(entries.map((entry) => entry.name + Number(entry.isDirectory())).join('/')) : '';
    if (reusable?.names === names && reusable.mode === mode) {
      return void result.folders.set(path, { ...reusable, stamp });
    }
    const folder: Folder = { stamp, mode, names, subfolders: [], omitted: [], hasFiles: false, hasRepository: false };
    result.folders.set(path, folder);
    if (entries) sort(path, folder, entries, before);
    else folder.omitted.push([path, isCrowded ? 'large' : 'unreadable']);
  }

  for (let level = starts; level.length > 0; suspects = []) {
    await inTurns(level, visit);
    const rebuildable = await rebuildableAmong(root, suspects, store.env);
    for (const suspect of suspects) {
      const folder = result.folders.get(parentOf(suspect.path));
      if (rebuildable.has(suspect.path)) folder?.omitted.push([suspect.path, 'rebuildable']);
      else if (folder) include(folder, suspect);
    }
    level = level.flatMap((path) => result.folders.get(path)?.subfolders ?? []);
  }
  result.hasChanged ||= result.folders.size !== known.size;
  return result;
}
