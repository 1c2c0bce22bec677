import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';

/** When this process may next look through each folder. Many hooks at once would otherwise pile up looks. */
const nextLooks = new Map<string, number>();

/** Removes what has not changed for a while from a folder. Never fails: whatever stays is tried again next time. */
export async function pruneFolder(folder: string, maxAgeMilliseconds: number): Promise<void> {
  if (Date.now() < (nextLooks.get(folder) ?? 0)) return;
  nextLooks.set(folder, Date.now() + maxAgeMilliseconds / 10);
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name);
    const { mtimeMs } = await stat(path).catch(() => ({ mtimeMs: Infinity }));
    if (Date.now() - mtimeMs > maxAgeMilliseconds) await rm(path, { recursive: true, force: true }).catch(() => {});
  }
}
