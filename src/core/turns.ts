import { setImmediate as nextTurn } from 'node:timers/promises';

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
