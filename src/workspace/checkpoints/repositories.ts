/**
 * Keeps a copy of each `.git`, so that unpushed commits and stashes outlive the folder. A copy follows its repository,
 * but holds on to objects that git has since pruned. Large objects never change, so they are hard links where possible.
 */
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { copyFile, link } from 'node:fs/promises';
import { dirname } from 'node:path';
import { hasCode } from '../../core/errors.ts';
import { digest } from '../../core/text.ts';
import { inTurns } from '../../core/turns.ts';
import { makePrivateFolder } from '../../state/files.ts';
import { Stored } from '../../state/stored.ts';
import { isSameStamp, stampOf } from '../stamps.ts';
import type { Limits } from './budget.ts';
import { childOf, onDisk, parentOf, statOf } from './raw-paths.ts';
import type { Store } from './store.ts';

interface Item {
  mode: number;
  isFolder: boolean;
  stamp?: string;
  /** When an object was first missed in the repository. */
  prunedMs?: number;
}

const LEAST_LINKED_BYTES = 1024 * 1024;
const OBJECT = /(?:^|\/)objects\/(?:[\da-f]{2}|pack)\//;
const TRANSIENT = /\.lock$|(?:^|\/)(?:tmp_|\.tmp-|gc\.pid$)/;

const itemsFile = (store: Store, id: string) =>
  new Stored<[string, Item][]>(store.path('repositories', id, 'items.json'), 1);

/** Copies are named by a digest of their path, so no name in them can be odd or collide. */
const copyOf = (store: Store, id: string, path: string) => store.path('repositories', id, digest(path));

const within = (marker: string, path: string) => (path === '' ? marker : `${marker}/${path}`);

/** Stays the same until the repository is deleted or made anew. `undefined` for what git would not take for one. */
export function repositoryId(root: string, marker: string): string | undefined {
  const stats = statOf(root, marker);
  const isWhole =
    stats?.isDirectory() && ['HEAD', 'objects', 'refs'].every((name) => statOf(root, `${marker}/${name}`));
  if (!stats || !(isWhole || stats.isFile())) return undefined;
  // Where a file system keeps no time of birth, that of the last change is given in its place.
  const born = stats.isFile() || stats.birthtimeMs !== stats.ctimeMs ? stats.birthtimeMs : 0;
  return digest(`${root} ${marker} ${stats.ino} ${born}`);
}

async function placeCopy(from: string | Buffer, to: string | Buffer, draft: string | Buffer, mode: number) {
  try {
    await copyFile(from, draft);
    chmodSync(draft, mode);
    renameSync(draft, to);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Brings the copy of one repository up to date. Resolves to whether all of it fits. */
export async function keepRepository(store: Store, root: string, [marker, id]: [string, string], limits: Limits) {
  const known = new Map(itemsFile(store, id).read());
  const items = new Map<string, Item>();
  const unlisted = new Set<string>();
  const due: [path: string, size: number][] = [];
  const queue = [''];
  const now = Date.now();
  await inTurns(queue, (path) => {
    const stats = statOf(root, within(marker, path));
    if (!stats || !(stats.isFile() || stats.isDirectory()) || TRANSIENT.test(path)) return;
    const before = known.get(path);
    const item = { mode: stats.mode & 0o7777, isFolder: stats.isDirectory(), stamp: stampOf(stats, now) };
    const isSame = isSameStamp(before?.stamp, item.stamp);
    if (OBJECT.test(path) && before && !item.isFolder) return void items.set(path, { ...before, prunedMs: undefined });
    items.set(path, item);
    if (!item.isFolder && !isSame) due.push([path, stats.size]);
    if (!item.isFolder) return;
    if (isSame && OBJECT.test(`${path}/`)) return void unlisted.add(path);
    for (const name of readdirSync(onDisk(root, within(marker, path)), 'latin1')) queue.push(childOf(path, name));
  });

  let hasChanged = due.length > 0;
  const spent: string[] = [];
  for (const [path, item] of known) {
    const current = items.get(path);
    if (current) hasChanged ||= current.stamp !== item.stamp;
    else if (unlisted.has(parentOf(path))) items.set(path, item);
    else if (OBJECT.test(path)) items.set(path, { prunedMs: now, ...item });
    else spent.push(path);
  }

  let room = limits.maxNewBytes;
  let isWhole = true;
  if (due.length > 0) makePrivateFolder(dirname(copyOf(store, id, '')));
  for (const [path, size] of due) {
    const [from, to] = [onDisk(root, within(marker, path)), copyOf(store, id, path)];
    const isLinkable = OBJECT.test(path) && size >= LEAST_LINKED_BYTES;
    const isLinked = isLinkable && (await link(from, to).catch((error) => hasCode(error, 'EEXIST'))) !== false;
    if (isLinked) continue;
    try {
      if (size <= room && size <= limits.maxNewBytes / 2) {
        room -= size;
        await placeCopy(from, to, `${to}.${randomUUID()}`, 0o600);
        continue;
      }
      isWhole = false;
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'EACCES')) throw error;
    }
    items.delete(path);
    const folder = items.get(parentOf(path));
    if (folder) folder.stamp = undefined;
  }
  if (hasChanged || spent.length > 0) itemsFile(store, id).write([...items]);
  for (const path of spent) rmSync(copyOf(store, id, path), { force: true });
  return isWhole;
}

/** Puts back what is missing, and replaces nothing. `HEAD` comes last, so git sees a whole repository or none. */
export async function restoreRepository(
  store: Store,
  root: string,
  [marker, id]: [string, string],
  objectsOnly = false,
) {
  const items = (itemsFile(store, id).read() ?? []).filter(([path]) => !objectsOnly || OBJECT.test(path));
  items.sort(([a], [b]) => Number(a === 'HEAD') - Number(b === 'HEAD') || (a < b ? -1 : 1));
  for (const [path, { mode, isFolder }] of items) {
    const target = within(marker, path);
    if (statOf(root, target)) continue;
    mkdirSync(onDisk(root, isFolder ? target : parentOf(target)), { recursive: true });
    if (isFolder) chmodSync(onDisk(root, target), mode | 0o700);
    else await placeCopy(copyOf(store, id, path), onDisk(root, target), onDisk(root, `${target}.gatehook.lock`), mode);
  }
}

export const hasCopy = (store: Store, id: string): boolean => itemsFile(store, id).read() !== undefined;

/** Lets go of the objects that git pruned before this time. */
export function forgetPruned(store: Store, id: string, beforeMs: number): void {
  const items = itemsFile(store, id).read() ?? [];
  const isSpent = ([, { prunedMs = Infinity }]: [string, Item]) => prunedMs < beforeMs;
  if (!items.some(isSpent)) return;
  itemsFile(store, id).write(items.filter((item) => !isSpent(item)));
  for (const [path] of items.filter(isSpent)) rmSync(copyOf(store, id, path), { force: true });
}
