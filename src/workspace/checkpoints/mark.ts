import type { Event } from '../../core/event.ts';
import type { Project } from '../project.ts';
import { stampOf } from '../stamps.ts';
import type { Limits } from './budget.ts';
import { statOf } from './raw-paths.ts';
import { refFiles } from './refs.ts';
import { readHead, snapshotBefore } from './snapshot.ts';
import type { Store } from './store.ts';

/**
 * Stays the same for as long as `git status` would. There is one only for a project that has a checkpoint and is small
 * enough to be looked through faster than git can start.
 */
export async function statusMark(
  event: Event,
  { git }: Project,
  store: Store,
  limits: Limits,
): Promise<string | undefined> {
  if (!git || readHead(store)?.survey.needsGit !== false) return undefined;
  const now = Date.now();
  const own = [
    ...['HEAD', 'reftable', 'index'].map((name) => statOf(git.dir, name)),
    statOf(git.common, 'info/exclude'),
  ];
  const stamps = [...own, ...refFiles(git.common)].map((stats) => (stats ? stampOf(stats, now) : ''));
  if (stamps.includes(undefined)) return undefined;
  const { tree, notes } = await snapshotBefore(event, store, limits);
  return [tree, notes, ...stamps].join();
}
