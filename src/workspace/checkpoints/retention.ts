import { rm } from 'node:fs/promises';
import { writeAtomically } from '../../state/files.ts';
import { checkpointFile, listCheckpoints, namesIn, type Checkpoint } from './checkpoint.ts';
import { statOf } from './raw-paths.ts';
import { objectsOf } from './refs.ts';
import { forgetPruned } from './repositories.ts';
import { readHead, readNotes } from './snapshot.ts';
import { EMPTY_TREE, type Store } from './store.ts';

export interface Retention {
  keepDays: number;
  maxStoreBytes: number;
}

const LOSS_KEEP_DAYS = 90;
const MOST_CHECKPOINTS = 5000;
const MOST_LOOSE_OBJECTS = 5000;
const DAY = 24 * 60 * 60_000;
/** Another process may be writing a checkpoint that nothing refers to yet. */
const GRACE_MILLISECONDS = 10 * 60_000;

async function measure(store: Store): Promise<{ loose: number; bytes: number }> {
  const report = (await store.git(['count-objects', '-v'])).toString();
  const figure = (name: string) => Number(new RegExp(`^${name}: (\\d+)`, 'm').exec(report)?.[1]);
  return { loose: figure('count'), bytes: (figure('size') + figure('size-pack')) * 1024 };
}

async function removeUnused(store: Store, folder: string, used: ReadonlySet<string>, now: number): Promise<void> {
  for (const name of namesIn(store.path(folder))) {
    const age = now - (statOf(store.path(folder), name)?.ctimeMs ?? now);
    if (!used.has(name) && age > GRACE_MILLISECONDS)
      await rm(store.path(folder, name), { recursive: true, force: true });
  }
}

/** Frees all that only other checkpoints than these refer to. */
async function keepOnly(store: Store, kept: readonly Checkpoint[], now: number): Promise<void> {
  const head = readHead(store);
  const snapshots = kept.flatMap(({ areas }) => areas.flatMap(({ before, after }) => [before, after ?? before]));
  const notes = new Map(snapshots.map((snapshot) => [snapshot.notes, snapshot]));
  const repositories = new Set([
    ...[...notes.values()].flatMap((snapshot) => readNotes(store, snapshot).repositories.map(([, id]) => id)),
    ...kept.flatMap(({ refs }) => refs.flatMap(({ root }) => objectsOf(root)?.[1][1] ?? [])),
  ]);
  await removeUnused(store, 'indexes', new Set([head?.index ?? '']), now);
  await removeUnused(store, 'notes', new Set(notes.keys()), now);
  await removeUnused(store, 'repositories', repositories, now);
  for (const id of repositories) forgetPruned(store, id, Math.min(...kept.map(({ time }) => time)));

  const trees = new Set([...snapshots.map(({ tree }) => tree), head?.survey.tree ?? EMPTY_TREE]);
  trees.delete(EMPTY_TREE);
  const refs = [...trees].sort().map((tree) => `${tree} refs/trees/${tree}\n`);
  writeAtomically(store.path('git/packed-refs'), refs.join(''));
  await store.git(['gc', '--quiet', `--prune=${new Date(now - GRACE_MILLISECONDS).toISOString()}`]);
}

/** Removes the checkpoints that are past their time, then the oldest for as long as the store is too large. */
export function prune(store: Store, { keepDays, maxStoreBytes }: Retention, now = Date.now()): Promise<void> {
  return store.inTurn(async () => {
    let kept = listCheckpoints(store);
    const drop = (spent: readonly Checkpoint[]) => {
      for (const checkpoint of spent) checkpointFile(store, checkpoint).remove();
      kept = kept.filter((checkpoint) => !spent.includes(checkpoint));
    };
    const expired = kept.filter(({ time, precedesLoss }, position) => {
      const days = precedesLoss ? Math.max(keepDays, LOSS_KEEP_DAYS) : keepDays;
      return now - time > days * DAY || (position >= MOST_CHECKPOINTS && !precedesLoss);
    });
    drop(expired);
    const idle = now - (statOf(store.folder, '')?.mtimeMs ?? now);
    if (kept.length === 0 && idle > DAY) return rm(store.folder, { recursive: true, force: true });

    if (expired.length > 0 || (await measure(store)).loose > MOST_LOOSE_OBJECTS) await keepOnly(store, kept, now);
    while ((await measure(store)).bytes > maxStoreBytes) {
      // Dropping a checkpoint that is within the grace would free nothing.
      const spare = kept.slice(1).filter(({ time, precedesLoss }) => !precedesLoss && now - time > GRACE_MILLISECONDS);
      if (spare.length === 0) return;
      drop(spare.slice(Math.floor(spare.length / 2)));
      await keepOnly(store, kept, now);
    }
  });
}
