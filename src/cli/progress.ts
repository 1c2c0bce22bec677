import type { Progress } from '../analysis/api.ts';

/** One line that is rewritten in a terminal, and gone once the index is built. */
export function showProgress({ done, total }: Progress): void {
  if (process.stderr.isTTY)
    process.stderr.write(`\r\u001B[K${done < total ? `Indexing: ${done} of ${total} files` : ''}`);
}
