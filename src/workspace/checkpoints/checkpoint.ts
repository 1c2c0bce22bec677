import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment, Event } from '../../core/event.ts';
import type { Locations } from '../../state/locations.ts';
import { Stored } from '../../state/stored.ts';
import type { Limits } from './budget.ts';
import { toText } from './raw-paths.ts';
import { listRefs, objectsOf, refsLost, type Ref } from './refs.ts';
import { keepRepository } from './repositories.ts';
import { readNotes, snapshotBefore, snapshotPaths, snapshotProject, type Snapshot } from './snapshot.ts';
import { checkpointsFolder, Store } from './store.ts';

/** The project, or some paths elsewhere. */
export interface Place {
  root: string;
  /** All of the project is recorded. Otherwise only `paths` are. */
  isProject: boolean;
  /** All that the call can change here, where that is known. */
  paths?: string[];
  /** What a shell command says that it changes, where it says. */
  named?: string[];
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
  /** When the call was seen to end. One that was declined or interrupted never is. */
  ended?: number;
  /** The call that followed, without secrets. */
  call: string;
  isUndo?: boolean;
  areas: Area[];
  /** Each repository's refs before the call; once it has ended, only those that it dropped. */
  refs: { root: string; repository?: string; refs: Ref[] }[];
  /** The call made somebody's work vanish, so this is kept longer. */
  precedesLoss?: boolean;
}

export interface Request extends Pick<Checkpoint, 'call' | 'isUndo'> {
  /** The call's own, if it has one. */
  event?: Event;
  places: Place[];
  /** The repositories in which the call drops a ref. */
  repositories: string[];
  /** The call may drop a ref of any repository in the project without saying so. */
  isOpaque?: boolean;
}

const MOST_WATCHED_REPOSITORIES = 20;

export const checkpointFile = (store: Store, { time, id }: Pick<Checkpoint, 'time' | 'id'>): Stored<Checkpoint> =>
  new Stored(store.path('calls', `${time}-${id}.json`), 1);

export const snapshotOf = (
  store: Store,
  { root, isProject, paths = [] }: Place,
  limits: Limits,
  edited?: readonly string[],
): Promise<Snapshot> =>
  isProject ? snapshotProject(store, limits, edited) : snapshotPaths(store, root, paths, limits);

/** Everything is on disk when this resolves. `tooLarge` is what was left out for its size. */
export async function takeCheckpoint(store: Store, request: Request, limits: Limits) {
  const { event, places, repositories, isOpaque, ...about } = request;
  const watched = new Set(repositories);
  const areas: Area[] = [];
  const tooLarge: [root: string, path: string][] = [];
  const keep = async (root: string, repository: [string, string]) => {
    if (!(await store.inTurn(() => keepRepository(store, root, repository, limits))))
      tooLarge.push([root, repository[0]]);
  };
  store.create();
  for (const place of places) {
    const before = await (event && place.isProject
      ? snapshotBefore(event, store, limits)
      : snapshotOf(store, place, limits));
    const notes = readNotes(store, before);
    for (const [path, omission] of notes.omitted) if (omission === 'large') tooLarge.push([place.root, path]);
    for (const repository of notes.repositories) await keep(place.root, repository);
    for (const [path] of isOpaque && place.isProject ? notes.repositories.slice(0, MOST_WATCHED_REPOSITORIES) : []) {
      watched.add(dirname(join(place.root, toText(path))));
    }
    areas.push({ ...place, before });
  }
  const refs: Checkpoint['refs'] = [];
  for (const root of watched) {
    const objects = objectsOf(root);
    if (objects && repositories.includes(root)) await keep(...objects);
    refs.push({ root, repository: objects?.[1][1], refs: await listRefs(root, store.env) });
  }
  const checkpoint: Checkpoint = { id: randomBytes(4).toString('hex'), time: Date.now(), ...about, areas, refs };
  checkpointFile(store, checkpoint).write(checkpoint);
  return { checkpoint, tooLarge };
}

/** Records how the call left things, which is what tells its changes from later ones. */
export async function closeCheckpoint(store: Store, checkpoint: Checkpoint, limits: Limits, isSeen = true) {
  for (const area of checkpoint.areas) {
    area.after = await snapshotOf(store, area, limits, isSeen ? area.paths : undefined);
  }
  for (const each of checkpoint.refs) {
    // A repository that is gone comes back whole, with its refs.
    const isSame = objectsOf(each.root)?.[1][1] === each.repository;
    each.refs = isSame ? await refsLost(each.root, each.refs, store.env) : [];
  }
  if (isSeen) checkpoint.ended = Date.now();
  checkpointFile(store, checkpoint).write(checkpoint);
}

/** Whether the call may never have run, so that what changed after its checkpoint may be anybody's doing. */
export const isInDoubt = ({ ended, isUndo }: Checkpoint): boolean => ended === undefined && !isUndo;

export const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** The call that ended last comes first. */
export function listCheckpoints(store: Store): Checkpoint[] {
  return namesIn(store.path('calls'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => new Stored<Checkpoint>(store.path('calls', name), 1).read() ?? [])
    .sort((a, b) => (b.ended ?? b.time) - (a.ended ?? a.time));
}

export function listStores(locations: Locations, env: Environment): Store[] {
  return namesIn(checkpointsFolder(locations)).flatMap((name) => Store.named(name, locations, env) ?? []);
}
