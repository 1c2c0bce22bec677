import { randomUUID } from 'node:crypto';
import { linkSync, rmSync } from 'node:fs';
import { hasCode } from '../../core/errors.ts';
import type { Event } from '../../core/event.ts';
import { digest } from '../../core/text.ts';
import { Stored } from '../../state/stored.ts';
import { GitError } from '../git.ts';
import type { Limits } from './budget.ts';
import { childOf, statOf } from './raw-paths.ts';
import { repositoryId } from './repositories.ts';
import type { Store } from './store.ts';
import { emptySurvey, survey, usualMode, type Subject, type Survey } from './survey.ts';
import type { Omission } from './walk.ts';

/** What git's trees cannot say. */
export interface Notes {
  umask: number | undefined;
  /** Of the files and folders for which the umask does not give them. */
  modes: [path: string, mode: number][];
  /** The folders that no recorded file or other folder implies. */
  emptyFolders: string[];
  omitted: [path: string, Omission][];
  /** Each `.git`, and the name of its copy. */
  repositories: [path: string, id: string][];
}

/** Files at one moment: the ids of a git tree and of its notes. */
export interface Snapshot {
  tree: string;
  notes: string;
}

type Entries<T> = { [Key in keyof T]: T[Key] extends Map<infer K, infer V> ? [K, V][] : T[Key] };

/** The last survey of a project, and the index that goes with it. */
interface Head {
  index: string;
  survey: Survey;
}

const MOST_HEADS = 8;
/** A file that is cut short or replaced while git reads it fails the attempt. */
const ATTEMPTS = 3;

const heads = new Map<string, Head & { stamp: string }>();

const headFile = (store: Store) => new Stored<{ index: string; survey: Entries<Survey> }>(store.path('head.json'), 1);
const notesFile = (store: Store, id: string) => new Stored<Notes>(store.path('notes', id), 1);

export function readHead(store: Store): Head | undefined {
  const stats = statOf(headFile(store).path, '');
  const stamp = `${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
  const cached = heads.get(store.folder);
  if (cached?.stamp === stamp) return cached;
  const stored = headFile(store).read();
  if (!stored) return undefined;
  const { folders, watched, modes, ...rest } = stored.survey;
  const revived = { ...rest, folders: new Map(folders), watched: new Map(watched), modes: new Map(modes) };
  const head = { index: stored.index, survey: revived, stamp };
  if (heads.size >= MOST_HEADS) heads.clear();
  heads.set(store.folder, head);
  return head;
}

function writeHead(store: Store, { index, survey: { folders, watched, modes, ...rest } }: Head): void {
  heads.delete(store.folder);
  headFile(store).write({
    index,
    survey: { ...rest, folders: [...folders], watched: [...watched], modes: [...modes] },
  });
}

export function readNotes(store: Store, { notes }: Snapshot): Notes {
  const read = notesFile(store, notes).read();
  if (!read) throw new Error(`${notesFile(store, notes).path} is missing or damaged`);
  return read;
}

function toSnapshot(store: Store, root: string, { tree, folders, watched, umask, modes }: Survey): Snapshot {
  const notes: Notes = { umask, modes: [...modes], emptyFolders: [], omitted: [], repositories: [] };
  for (const [path, folder] of folders) {
    if (folder.mode !== usualMode(true, umask)) notes.modes.push([path, folder.mode]);
    if (!folder.hasFiles && folder.subfolders.length === 0) notes.emptyFolders.push(path);
    for (const omitted of folder.omitted) notes.omitted.push(omitted);
    const id = folder.hasRepository && repositoryId(root, childOf(path, '.git'));
    if (id) notes.repositories.push([childOf(path, '.git'), id]);
  }
  for (const [path, { omission }] of watched) if (omission) notes.omitted.push([path, omission]);
  for (const list of [notes.modes, notes.omitted]) list.sort(([a], [b]) => (a < b ? -1 : 1));
  const id = digest(JSON.stringify(notes));
  if (!notesFile(store, id).read()) notesFile(store, id).write(notes);
  return { tree, notes: id };
}

/** git replaces an index rather than writing into it, so a second name for it is as good as a copy. */
function resume(store: Store, head: Head | undefined, index: string): Survey {
  if (!head || !statOf(store.root, '')?.isDirectory()) return emptySurvey();
  try {
    linkSync(store.path('indexes', head.index), index);
    return head.survey;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return emptySurvey();
    throw error;
  }
}

async function withIndex(store: Store, use: (name: string) => Promise<Snapshot>): Promise<Snapshot> {
  store.create();
  for (let attempt = 1; ; attempt++) {
    const name = randomUUID();
    try {
      return await use(name);
    } catch (error) {
      rmSync(store.path('indexes', name), { force: true });
      if (!(error instanceof GitError) || attempt === ATTEMPTS) throw error;
      // Should the index itself be damaged, the last attempt does without it.
      if (attempt === ATTEMPTS - 1) headFile(store).remove();
    }
  }
}

/** Records the whole project, at a cost that follows what has changed since the last time. */
export function snapshotProject(store: Store, limits: Limits, edited?: readonly string[]): Promise<Snapshot> {
  const { root } = store;
  const attempt = async (name: string) => {
    const head = readHead(store);
    const subject: Subject = { store, root, starts: [''], index: store.path('indexes', name), limits, edited };
    const last = resume(store, head, subject.index);
    const next = await survey(subject, last);
    const isNews = next !== head?.survey;
    if (isNews) writeHead(store, { index: name, survey: next });
    const spent = isNews ? head?.index : name;
    if (spent) rmSync(store.path('indexes', spent), { force: true });
    return toSnapshot(store, root, next);
  };
  return store.inTurn(() => withIndex(store, attempt));
}

const beforeCalls = new WeakMap<Event, Map<string, Promise<Snapshot>>>();

/** The project just before a call. All the checks that ask about one event share one survey. */
export function snapshotBefore(event: Event, store: Store, limits: Limits): Promise<Snapshot> {
  const byRoot = beforeCalls.get(event) ?? new Map<string, Promise<Snapshot>>();
  const snapshot = byRoot.get(store.root) ?? snapshotProject(store, limits);
  beforeCalls.set(event, byRoot.set(store.root, snapshot));
  return snapshot;
}

/** Records only these files and folders, wherever they are. */
export function snapshotPaths(store: Store, root: string, starts: string[], limits: Limits): Promise<Snapshot> {
  const attempt = async (name: string) => {
    const index = store.path('indexes', name);
    const surveyed = await survey({ store, root, starts, index, limits }, emptySurvey());
    rmSync(index, { force: true });
    return toSnapshot(store, root, surveyed);
  };
  return store.inTurn(() => withIndex(store, attempt));
}
