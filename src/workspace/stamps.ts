import { statSync, type Stats } from 'node:fs';

/** How far the clock that dates files may lag. A file system that keeps whole seconds may keep only even ones. */
const TICK_MILLISECONDS = { usual: 20, generous: 100, coarse: 2000 };

/**
 * Changes whenever a file or a folder's listing does. Clocks tick coarsely, so what changed a moment ago may change
 * again unseen: it gets no stamp, and is looked at afresh next time.
 */
export function stampOf(
  { ctimeMs, size, ino }: Stats,
  now: number,
  tick = TICK_MILLISECONDS.usual,
): string | undefined {
  const isRecent = Math.abs(now - ctimeMs) < (ctimeMs % 1000 === 0 ? TICK_MILLISECONDS.coarse : tick);
  return isRecent ? undefined : `${ctimeMs} ${size} ${ino}`;
}

/** The stamp of what a path leads to, for callers to whom a second look is cheap. Empty when nothing is there. */
export function stampAt(path: string): string | undefined {
  const now = Date.now();
  try {
    return stampOf(statSync(path), now, TICK_MILLISECONDS.generous);
  } catch {
    return '';
  }
}

export const isSameStamp = (known: string | undefined, stamp: string | undefined): boolean =>
  known !== undefined && known === stamp;
