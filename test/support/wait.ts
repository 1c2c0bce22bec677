import { readFileSync } from 'node:fs';
import { vi } from 'vitest';

/** Tries an assertion until it holds. The limit is only there to end a test that is broken. */
export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 40_000, interval: 25 });

/** A process that has ended but was never reaped does not count. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
