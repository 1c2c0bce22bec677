import { join } from 'node:path';
import type { CheckContext } from '../../policy/check.ts';
import { writeAtomically } from '../../state/files.ts';
import { listStores } from '../../workspace/checkpoints/checkpoint.ts';
import { statOf } from '../../workspace/checkpoints/raw-paths.ts';
import { prune } from '../../workspace/checkpoints/retention.ts';
import { snapshotProject } from '../../workspace/checkpoints/snapshot.ts';
import { checkpointsFolder, Store } from '../../workspace/checkpoints/store.ts';
import { findProject } from '../../workspace/project.ts';
import { sceneOf } from '../scene.ts';
import { isTooWide } from './reach.ts';

const PRUNE_MILLISECONDS = 60 * 60_000;
/** The size of git's index at some 2,000 files. A smaller project is recorded in no time. */
const LARGE_INDEX_BYTES = 200_000;

/** The first checkpoint of a large project takes seconds, which the model spends thinking anyway. */
async function recordAhead(context: CheckContext): Promise<void> {
  const { event, policy, project, locations } = context;
  const isLarge = project.git && (statOf(project.git.dir, 'index')?.size ?? 0) > LARGE_INDEX_BYTES;
  if (!policy.checkpoints.enabled || !isLarge || isTooWide(project.root, sceneOf(context))) return;
  await snapshotProject(new Store(locations, project.root, event.env), policy.checkpoints);
}

async function pruneAll({ event, locations, policyOf }: CheckContext): Promise<void> {
  const stamp = join(checkpointsFolder(locations), 'pruned');
  const last = statOf(stamp, '')?.mtimeMs;
  if (last !== undefined && Date.now() - last < PRUNE_MILLISECONDS) return;
  writeAtomically(stamp, '');
  for (const store of last === undefined ? [] : listStores(locations, event.env)) {
    const { checkpoints } = await policyOf(findProject(store.root));
    await prune(store, checkpoints).catch(() => {});
  }
}

/** Nobody waits for this. What fails here fails again, aloud, at the next checkpoint. */
export function startUpkeep(context: CheckContext): undefined {
  (context.event.moment === 'prompt' ? recordAhead(context) : pruneAll(context)).catch(() => {});
}
