import { chmodSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs';
import { hasCode, messageOf } from '../../core/errors.ts';
import { GitError } from '../git.ts';
import type { Entry } from './compare.ts';
import { childOf, onDisk, parentOf, statOf } from './raw-paths.ts';
import type { Store } from './store.ts';

/** One path to put back as it was. `undefined` where there is nothing. */
export interface Step {
  path: string;
  from: Entry | undefined;
  to: Entry | undefined;
}

export interface Skipped {
  path: string;
  why: string;
}

/** Always the same, so that a second try clears away what a killed one left. */
export const DRAFT_NAME = '.gatehook-undo.tmp';

const BATCH = { bytes: 32 * 1024 * 1024, files: 5000 };

function* inBatches(steps: readonly Step[]): Generator<Step[]> {
  let batch: Step[] = [];
  let bytes = 0;
  for (const step of steps) {
    batch.push(step);
    bytes += step.to?.size ?? 0;
    if (bytes < BATCH.bytes && batch.length < BATCH.files) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** `undefined` for each object that is damaged. */
async function readable(store: Store, ids: string[]): Promise<(Buffer | undefined)[]> {
  try {
    return await store.contents(ids);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (ids.length === 1) return [undefined];
    const half = ids.length >> 1;
    return [...(await readable(store, ids.slice(0, half))), ...(await readable(store, ids.slice(half)))];
  }
}

/** In one step as far as git can tell. */
export function removeRepository(root: string, marker: string): void {
  const draft = onDisk(root, childOf(parentOf(marker), DRAFT_NAME));
  rmSync(draft, { recursive: true, force: true });
  renameSync(onDisk(root, marker), draft);
  rmSync(draft, { recursive: true });
}

/** Carries out the steps and returns those that failed. Each file is replaced whole, or not at all. */
export async function restore(store: Store, root: string, steps: readonly Step[]): Promise<Skipped[]> {
  const failed: Skipped[] = [];
  const folderModes = new Map<string, number>();
  const ready = new Set<string>();

  /** Makes a folder exist and lets us write in it. A symlink in its place would lead out of the project. */
  function prepare(path: string): void {
    if (ready.has(path)) return;
    const stats = statOf(root, path);
    if (path !== '') {
      if (stats) assertPlain(parentOf(path));
      else prepare(parentOf(path));
    }
    if (!stats) mkdirSync(onDisk(root, path), { recursive: true });
    else if (!stats.isDirectory()) throw new Error('something else has taken the place of its folder');
    else if ((stats.mode & 0o700) !== 0o700) {
      chmodSync(onDisk(root, path), stats.mode | 0o700);
      if (!folderModes.has(path)) folderModes.set(path, stats.mode & 0o7777);
    }
    ready.add(path);
  }

  function assertPlain(path: string): void {
    if (path === '' || ready.has(path)) return;
    if (!statOf(root, path)?.isDirectory()) throw new Error('something else has taken the place of its folder');
    assertPlain(parentOf(path));
  }

  function attempt(path: string, act: () => void): void {
    try {
      act();
    } catch (error) {
      const why = hasCode(error, 'ENOTEMPTY') ? 'it holds other files now' : messageOf(error).split(', ')[0];
      failed.push({ path, why: why ?? '' });
    }
  }

  function remove({ path, from }: Step): void {
    prepare(parentOf(path));
    (from?.type === 'folder' ? rmdirSync : unlinkSync)(onDisk(root, path));
    ready.delete(path);
    folderModes.delete(path);
  }

  function write({ path, from }: Step, to: Entry, content: Buffer): void {
    prepare(parentOf(path));
    const isReplacing = from !== undefined && from.type !== 'folder';
    if (!isReplacing && statOf(root, path)) throw new Error('something else has taken its place');
    const draft = onDisk(root, childOf(parentOf(path), DRAFT_NAME));
    rmSync(draft, { force: true });
    try {
      if (to.type === 'link') symlinkSync(content, draft);
      else {
        writeFileSync(draft, content, { flag: 'wx', mode: 0o600 });
        chmodSync(draft, to.mode);
      }
      renameSync(draft, onDisk(root, path));
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }

  const parentsFirst = steps.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const isFolder = (entry: Entry | undefined) => entry?.type === 'folder';
  for (const step of parentsFirst.toReversed()) {
    if (step.from && (!step.to || isFolder(step.from) !== isFolder(step.to))) attempt(step.path, () => remove(step));
  }
  for (const { path, to } of parentsFirst) {
    if (to?.type !== 'folder') continue;
    attempt(path, () => {
      prepare(path);
      // At once, so that a private folder is never open, and a kill leaves it as it should be.
      chmodSync(onDisk(root, path), to.mode | 0o700);
      folderModes.set(path, to.mode);
    });
  }
  for (const batch of inBatches(parentsFirst.filter(({ to }) => to?.id))) {
    const contents = await readable(
      store,
      batch.map(({ to }) => to?.id ?? ''),
    );
    for (const [position, step] of batch.entries()) {
      const [{ to }, content] = [step, contents[position]];
      if (to && content) attempt(step.path, () => write(step, to, content));
      else failed.push({ path: step.path, why: 'its copy in the checkpoint is damaged' });
    }
  }
  for (const [path, mode] of [...folderModes].sort(([a], [b]) => (a < b ? 1 : -1))) {
    attempt(path, () => chmodSync(onDisk(root, path), mode));
  }
  return failed;
}
