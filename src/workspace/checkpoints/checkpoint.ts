import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../core/event.ts';
import type { Locations } from '../../state/locations.ts';
import { Stored } from '../../state/stored.ts';
import type { Limits } from './budget.ts';
import { droppedRefs, listRefs, objectsOf, type Ref } from './refs.ts';
import { keepRepository } from './repositories.ts';
import { readNotes, snapshotPaths, snapshotProject, type Snapshot } from './snapshot.ts';
import { checkpointsFolder, rootFile, Store } from './store.ts';

/** The project, or some paths elsewhere. */
export interface Place {
  root: string;
  /** All of the project is recorded. Otherwise only `paths` are. */
  isProject: boolean;
  /** All that the call can change here, where that is known. */
  paths?: string[];
}

export interface Area extends Place {
  before: Snapshot;
  /** Missing until the end of the call is seen. */
  after?: Snapshot;
}

export interface Checkpoint {
  id: string;
  /** Milliseconds since the epoch. */
  time: number;
  /** The call that followed, without secrets. */
  call: string;
  isUndo?: boolean;
  areas: Area[];
  /** Each repository's refs before the call; once it has ended, only those that it dropped. */
  refs: { root: string; refs: Ref[] }[];
  /** The call made somebody's work vanish, so this is kept longer. */
  precedesLoss?: boolean;
}

export interface Request extends Pick<Checkpoint, 'call' | 'isUndo'> {
  places: Place[];
  /** The repositories in which the call drops a ref. */
  repositories: string[];
}

export const checkpointFile = (store: Store, { time, id }: Pick<Checkpoint, 'time' | 'id'>): Stored<Checkpoint> =>
  new Stored(store.path('calls', `${time}-${id}.json`), 1);

export const snapshotOf = (store: Store, { root, isProject, paths = [] }: Place, limits: Limits): Promise<Snapshot> =>
  isProject ? snapshotProject(store, limits) : snapshotPaths(store, root, paths, limits);

/** Everything is on disk when this resolves. `tooLarge` is what was left out for its size. */
export async function takeCheckpoint(store: Store, { places, repositories, ...about }: Request, limits: Limits) {
  const areas: Area[] = [];
  const tooLarge: [root: string, path: string][] = [];
  const keep = async (root: string, repository: [string, string]) => {
    if (!(await store.inTurn(() => keepRepository(store, root, repository, limits))))
      tooLarge.push([root, repository[0]]);
  };
  store.create();
  for (const place of places) {
    const before = await snapshotOf(store, place, limits);
    const notes = readNotes(store, before);
    for (const [path, omission] of notes.omitted) if (omission === 'large') tooLarge.push([place.root, path]);
    for (const repository of notes.repositories) await keep(place.root, repository);
    areas.push({ ...place, before });
  }
  const refs: Checkpoint['refs'] = [];
  for (const root of repositories) {
    const objects = objectsOf(root);
    if (objects) await keep(...objects);
    refs.push({ root, refs: await listRefs(root, store.env) });
  }
  const checkpoint: Checkpoint = { id: randomBytes(4).toString('hex'), time: Date.now(), ...about, areas, refs };
  checkpointFile(store, checkpoint).write(checkpoint);
  return { checkpoint, tooLarge };
}

/** Records how the call left things, which is what tells its changes from later ones. */
export async function closeCheckpoint(store: Store, checkpoint: Checkpoint, limits: Limits): Promise<void> {
  for (const area of checkpoint.areas) area.after = await snapshotOf(store, area, limits);
  for (const each of checkpoint.refs) each.refs = droppedRefs(each.refs, await listRefs(each.root, store.env));
  checkpointFile(store, checkpoint).write(checkpoint);
}

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** The newest first. */
export function listCheckpoints(store: Store): Checkpoint[] {
  return namesIn(store.path('calls'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => new Stored<Checkpoint>(store.path('calls', name), 1).read() ?? [])
    .sort((a, b) => b.time - a.time);
}

export function listStores(locations: Locations, env: Environment): Store[] {
  const folder = checkpointsFolder(locations);
  const roots = namesIn(folder).flatMap((name) => rootFile(join(folder, name)).read() ?? []);
  return roots.map((root) => new Store(locations, root, env));
}
