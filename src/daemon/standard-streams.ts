// `process.stdin` and `process.stdout` load Node's network modules, which costs a short-lived hook a fifth of its time.
import { readSync, writeSync } from 'node:fs';
import { hasCode } from '../core/errors.ts';

/** Whoever started this process may have left a descriptor non-blocking. */
function whenReady(transfer: () => number): number {
  for (; ; Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)) {
    try {
      return transfer();
    } catch (error) {
      if (!hasCode(error, 'EAGAIN')) throw error;
    }
  }
}

export function* inputChunks(): Generator<Buffer> {
  for (;;) {
    const chunk = Buffer.allocUnsafe(65_536);
    const length = whenReady(() => readSync(0, chunk));
    if (length === 0) return;
    yield chunk.subarray(0, length);
  }
}

export function writeAll(descriptor: 1 | 2, text: string): void {
  let rest = Buffer.from(text);
  while (rest.length > 0) rest = rest.subarray(whenReady(() => writeSync(descriptor, rest)));
}
