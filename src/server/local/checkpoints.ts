import { join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../core/event.ts';
import type { Locations } from '../../state/locations.ts';
import { checkpoint, type CheckpointSummary } from '../../team/api.ts';
import { listCheckpoints, listStores, type Checkpoint } from '../../workspace/checkpoints/checkpoint.ts';
import { changedPaths } from '../../workspace/checkpoints/compare.ts';
import { toText } from '../../workspace/checkpoints/raw-paths.ts';
import type { Store } from '../../workspace/checkpoints/store.ts';
import { isoTime } from '../database/tables.ts';
import { answers, openTo, type Site } from '../routes/describe.ts';

const MOST_LISTED = 50;

async function changesOf(store: Store, { areas }: Checkpoint): Promise<string[] | undefined> {
  const changed: string[][] = [];
  for (const area of areas) {
    if (!area.after) return undefined;
    const paths = (await changedPaths(store, area, area.before, area.after)).map(toText);
    changed.push(area.root === store.root ? paths : paths.map((path) => join(area.root, path)));
  }
  return changed.flat();
}

export function checkpointRoute(site: Site, locations: Locations, env: Environment): void {
  site.app.openapi(
    {
      ...openTo(site, []),
      method: 'get',
      path: '/v1/checkpoints',
      summary: 'The latest checkpoints of every project',
      responses: answers(z.object({ checkpoints: z.array(checkpoint) })),
    },
    async (c) => {
      const latest = listStores(locations, env)
        .flatMap((store) => listCheckpoints(store).map((taken) => ({ store, taken })))
        .sort((a, b) => b.taken.time - a.taken.time)
        .slice(0, MOST_LISTED);
      const checkpoints: CheckpointSummary[] = [];
      for (const { store, taken } of latest) {
        const { id, time, call, precedesLoss: lostWork = false } = taken;
        checkpoints.push({
          id,
          time: isoTime(time),
          project: store.root,
          call,
          lostWork,
          changed: await changesOf(store, taken),
        });
      }
      return c.json({ checkpoints }, 200);
    },
  );
}
