import { basename, dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { changesIn, matchHead } from './changes.ts';
import type { Facts } from './facts.ts';
import { isWithin, lineage } from './paths.ts';
import type { Places } from './places.ts';

/** A file that is worth something, or a repository's `.git` folder. */
export interface Holding {
  path: string;
  /** The working tree that it lies in. */
  root: string | undefined;
  /** A folder that could not be looked through, or not all of it. */
  unseen?: boolean;
}

/** For all the paths of one call together. */
const MOST_ENTRIES = 100_000;

/** Finds out what is on disk under a path, and what of that exists nowhere else. */
export class Survey {
  private readonly found = new Map<string, Promise<Holding[]>>();
  private entries = 0;

  constructor(
    readonly facts: Facts,
    readonly places: Places,
  ) {}

  /** What is at or under a path, other than scratch, build output and symlinks. */
  holdings(path: string, mostEntries = MOST_ENTRIES): Promise<Holding[]> {
    const holdings = this.found.get(path) ?? this.walk(path, Math.min(this.entries + mostEntries, MOST_ENTRIES));
    this.found.set(path, holdings);
    return holdings;
  }

  private async walk(start: string, limit: number): Promise<Holding[]> {
    const { facts, places } = this;
    const { type } = facts.entry(start);
    if (type === 'missing' || type === 'link' || type === 'device' || places.isDisposable(start)) return [];
    const top = { path: start, root: facts.repository(start)?.root };
    if (type !== 'folder' || basename(start) === '.git') return [{ ...top, unseen: type === 'unknown' }];
    const holdings: Holding[] = [];
    const folders = [top];
    for (const [index, folder] of folders.entries()) {
      if (index % 200 === 199) await nextTurn();
      if (this.entries > limit) return [...holdings, { ...top, unseen: true }];
      const listing = facts.list(folder.path);
      this.entries += listing?.length ?? 0;
      if (!listing) holdings.push({ ...folder, unseen: true });
      const root = listing?.some(({ name }) => name === '.git') ? folder.path : folder.root;
      for (const { name, type: kind } of listing ?? []) {
        const path = join(folder.path, name);
        if (name === '.git') holdings.push(...(kind === 'folder' ? [{ path, root }] : []));
        else if (kind === 'file' && !places.isOutput(path, false, root)) holdings.push({ path, root });
        else if (kind === 'folder' && !places.isOutput(path, true, root) && !places.isScratch(path))
          folders.push({ path, root });
      }
    }
    return holdings;
  }

  /** The holdings that no commit could bring back. */
  async unsaved(holdings: readonly Holding[]): Promise<Holding[]> {
    const byRoot = new Map<string, string[]>();
    for (const { path, root, unseen } of holdings) {
      if (root === undefined || unseen || basename(path) === '.git') continue;
      if (!byRoot.has(root)) byRoot.set(root, []);
      byRoot.get(root)?.push(path);
    }
    const saved = new Set((await Promise.all([...byRoot].map(([root, files]) => this.committed(root, files)))).flat());
    return holdings.filter(({ path, unseen }) => unseen || (!saved.has(path) && this.hasContent(path)));
  }

  private hasContent(path: string): boolean {
    const { type, size } = this.facts.entry(path);
    return type !== 'file' || size !== 0;
  }

  private async committed(root: string, files: readonly string[]): Promise<string[]> {
    const few = await matchHead(this.facts, root, files);
    if (few) return [...few];
    const common =
      [...lineage(dirname(files[0] ?? root))].find((folder) => files.every((file) => isWithin(file, folder))) ?? root;
    const changes = await changesIn(this.facts, root, common, ['.']);
    const changed = new Set(changes?.map(({ path }) => path));
    return changes ? files.filter((file) => ![...lineage(file)].some((each) => changed.has(each))) : [];
  }
}
