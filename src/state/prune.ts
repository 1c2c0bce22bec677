import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';

/** Removes what has not changed for a while from a folder. Never fails: whatever stays is tried again next time. */
export async function pruneFolder(folder: string, maxAgeMilliseconds: number): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name);
    const { mtimeMs } = await stat(path).catch(() => ({ mtimeMs: Infinity }));
    if (Date.now() - mtimeMs > maxAgeMilliseconds) await rm(path, { recursive: true, force: true }).catch(() => {});
  }
}
