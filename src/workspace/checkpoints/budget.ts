import { upFrom } from './raw-paths.ts';

export interface Limits {
  maxFileBytes: number;
  /** For what one checkpoint adds. */
  maxNewBytes: number;
}

/** A tiny file costs time and space too. */
const LEAST_BYTES = 4096;

export const costOf = (size: number): number => Math.max(size, LEAST_BYTES);

/**
 * What to leave out so that the rest of `sizes` fits in `most` bytes. Bulk is nearly always a folder of data, so this
 * drops the smallest new folder or file that is enough by itself, or else the largest ones.
 */
export function overBudget(sizes: Map<string, number>, isNewFolder: (path: string) => boolean, most: number): string[] {
  let total = 0;
  for (const size of sizes.values()) total += costOf(size);
  if (total <= most) return [];

  const weights = new Map<string, number>();
  for (const [file, size] of sizes) {
    for (const path of upFrom(file)) {
      if (path === file || isNewFolder(path)) weights.set(path, (weights.get(path) ?? 0) + costOf(size));
    }
  }
  const heaviestFirst = [...weights].sort(([a, first], [b, second]) => second - first || a.length - b.length);
  const dropped = new Set<string>();
  const holdsDropped = new Set<string>();
  const isFree = (path: string) => !holdsDropped.has(path) && ![...upFrom(path)].some((above) => dropped.has(above));
  function drop([path, weight]: [string, number]): void {
    dropped.add(path);
    for (const above of upFrom(path)) holdsDropped.add(above);
    total -= weight;
  }

  const enough = heaviestFirst.findLast(([, weight]) => weight >= total - most);
  if (enough) drop(enough);
  for (const entry of heaviestFirst) if (total > most && isFree(entry[0])) drop(entry);
  return [...dropped];
}
