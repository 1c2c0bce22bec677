/** Folders of output are left out of checkpoints, yet people keep things there that no build makes again. */
import { isGeneratedName, isOutputFolderName } from '../disposable.ts';
import { secretKind } from '../secret-files.ts';
import { isSameStamp, stampOf } from '../stamps.ts';
import { childOf, list, nameOf, parentOf, statOf, upFrom } from './raw-paths.ts';
import type { Folder } from './walk.ts';

interface Listing {
  stamp: string | undefined;
  files: string[];
  subfolders: string[];
}

const DATABASE = /\.(?:sqlite3?|db3?|duckdb|tfstate)(?:-wal)?$/i;
/** The look is repeated at each checkpoint, so it stays near the top. */
const MOST = { folders: 300, subfolders: 20, listings: 5000 };

const listings = new Map<string, Listing>();

/** An env file, a key or a local database. */
export function isKeepsake(path: string): boolean {
  const name = nameOf(path);
  if (DATABASE.test(name)) return !/cache|(?<![a-z])test/i.test(name) && !isGeneratedName(name);
  return (secretKind(name) ?? 'certificate') !== 'certificate';
}

function listingOf(root: string, path: string): Listing {
  const stats = statOf(root, path);
  const listing: Listing = { stamp: stats && stampOf(stats, Date.now()), files: [], subfolders: [] };
  const key = `${root}/${path}`;
  const known = listings.get(key);
  if (known && isSameStamp(known.stamp, listing.stamp)) return known;
  for (const entry of (stats?.isDirectory() && list(root, path)) || []) {
    if (entry.isFile() && isKeepsake(entry.name)) listing.files.push(childOf(path, entry.name));
    if (entry.isDirectory() && !isGeneratedName(entry.name) && !/^\.git$|cache$/i.test(entry.name)) {
      listing.subfolders.push(childOf(path, entry.name));
    }
  }
  if (listings.size >= MOST.listings) listings.clear();
  listings.set(key, listing);
  return listing;
}

/** Those in each folder of output and one level down. One that is `recorded` stays so for as long as it exists. */
export function keepsakesIn(root: string, folders: ReadonlyMap<string, Folder>, recorded: Iterable<string>): string[] {
  const outputs = new Set<string>();
  for (const { omitted } of folders.values()) {
    for (const [path, omission] of omitted) {
      const name = nameOf(path);
      if (omission === 'rebuildable' && isOutputFolderName(name) && !isGeneratedName(name)) outputs.add(path);
    }
  }
  if (outputs.size === 0) return [];
  const tops = [...outputs].slice(0, MOST.folders).map((path) => listingOf(root, path));
  const below = tops.flatMap(({ subfolders }) => subfolders.slice(0, MOST.subfolders)).slice(0, MOST.folders);
  const isStillKept = (path: string) =>
    !folders.has(parentOf(path)) &&
    isKeepsake(path) &&
    [...upFrom(path)].slice(1, 3).some((above) => outputs.has(above)) &&
    statOf(root, parentOf(path))?.isDirectory();
  const found = [...tops, ...below.map((path) => listingOf(root, path))].flatMap(({ files }) => files);
  return [...found, ...[...recorded].filter(isStillKept)];
}
