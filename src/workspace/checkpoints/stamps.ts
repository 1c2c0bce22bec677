import type { Stats } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * Changes whenever a file or a folder's listing does. Clocks tick coarsely, so what changed a moment ago may change
 * again unseen: it gets no stamp, and is looked at afresh next time.
 */
export function stampOf({ ctimeMs, size, ino }: Stats, now: number): string | undefined {
  const tick = ctimeMs % 1000 === 0 ? 2000 : 20;
  return Math.abs(now - ctimeMs) < tick ? undefined : `${ctimeMs} ${size} ${ino}`;
}

export const isSameStamp = (known: string | undefined, stamp: string | undefined): boolean =>
  known !== undefined && known === stamp;

const TURN_MILLISECONDS = 5;

/** Asking the disk is several times faster done synchronously, so long loops take turns with other events instead. */
export async function inTurns<T>(items: Iterable<T>, visit: (item: T) => void): Promise<void> {
  let began = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() - began < TURN_MILLISECONDS) continue;
    await nextTurn();
    began = performance.now();
  }
}
