/**
 * Finds what has changed on disk and records it. An index of our own lets git compare the files' times, in threads;
 * folders and modes, which git does not follow, are ours to check.
 */
import { accessSync, constants, type Stats } from 'node:fs';
import { inTurns } from '../../core/turns.ts';
import { isSameStamp, stampOf } from '../stamps.ts';
import { overBudget, type Limits } from './budget.ts';
import { keepsakesIn } from './keepsakes.ts';
import { joinRaw, nameOf, onDisk, parentOf, splitRaw, statOf, upFrom } from './raw-paths.ts';
import { looksRebuildable } from './rebuildable.ts';
import { EMPTY_TREE, type Store } from './store.ts';
import { walk, type Folder, type Omission } from './walk.ts';

/** A file that we check ourselves: git tells time in whole seconds, and knows nothing of what was left out. */
interface Watched {
  stamp: string | undefined;
  changedMs: number;
  omission?: Omission;
}

export interface Survey {
  tree: string;
  folders: Map<string, Folder>;
  watched: Map<string, Watched>;
  /** Whether some files are not in `watched`. A small project is checked faster than git can start. */
  needsGit: boolean;
  umask: number | undefined;
  /** The modes of the files for which the umask does not give them. */
  modes: Map<string, number>;
}

export interface Subject {
  store: Store;
  root: string;
  /** The files and folders to record. */
  starts: readonly string[];
  index: string;
  limits: Limits;
  /** All that a file tool can have changed. A change that this hides is found by the next survey. */
  edited?: readonly string[];
}

const MOST_WATCHED = 400;
const SETTLING_MILLISECONDS = 2000;
/** Many new files go straight into packs. git searches a pack in the making from end to end, so each stays small. */
const PACK_FILES = { least: 200, most: 5000 };

export const emptySurvey = (): Survey => ({
  tree: EMPTY_TREE,
  folders: new Map(),
  watched: new Map(),
  needsGit: false,
  umask: undefined,
  modes: new Map(),
});

export const usualMode = (isExecutable: boolean, umask = 0o022): number => (isExecutable ? 0o777 : 0o666) & ~umask;

function commonestUmask(files: Iterable<Stats>): number | undefined {
  const counts = new Map<number, number>();
  for (const { mode } of files) {
    const umask = ~mode & 0o066;
    counts.set(umask, (counts.get(umask) ?? 0) + 1);
  }
  const [umask] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  // Who may not read may not execute either.
  return umask === undefined ? undefined : umask | ((umask & 0o044) >> 2);
}

function omissionOf({ root, limits }: Subject, path: string, stats: Stats): Omission | undefined {
  if (stats.size > limits.maxFileBytes) return 'large';
  if (stats.isSymbolicLink() || (stats.mode & 0o444) === 0o444) return undefined;
  try {
    accessSync(onDisk(root, path), constants.R_OK);
    return undefined;
  } catch {
    return 'unreadable';
  }
}

/** Before 2.37, git would make a pack for each file. */
async function packsInBulk(store: Store): Promise<boolean> {
  const [major = 0, minor = 0] = (await store.git(['version'])).toString().match(/\d+/g)?.map(Number) ?? [];
  return major > 2 || minor >= 37;
}

async function writeTree({ store, root, index }: Subject, removed: string[], added: string[]): Promise<string> {
  const update = (options: string[], paths: string[], settings?: string[]) =>
    store.git(['update-index', ...options, '-z', '--stdin'], { root, index, input: joinRaw(paths), settings });
  // In these orders git moves the fewest entries.
  if (removed.length > 0) await update(['--force-remove'], removed.sort().reverse());
  added.sort();
  const settings = added.length >= PACK_FILES.least && (await packsInBulk(store)) ? ['core.bigFileThreshold=1'] : [];
  for (let start = 0; start < added.length; start += PACK_FILES.most) {
    await update(['--add', '--remove', '--replace'], added.slice(start, start + PACK_FILES.most), settings);
  }
  return (await store.git(['write-tree', '--missing-ok'], { root, index })).toString().trim();
}

function leaveOutFolder(folders: Map<string, Folder>, path: string): void {
  const forget = (each: string) => {
    folders.get(each)?.subfolders.forEach(forget);
    folders.delete(each);
  };
  forget(path);
  const parent = folders.get(parentOf(path));
  if (!parent) return;
  const subfolders = parent.subfolders.filter((each) => each !== path);
  folders.set(parentOf(path), { ...parent, subfolders, omitted: [...parent.omitted, [path, 'large']] });
}

/** The recorded files that may differ from the index, besides the watched ones. */
async function staleFiles({ store, root, index, edited }: Subject, last: Survey): Promise<readonly string[]> {
  if (!last.needsGit) return [];
  const isRecordable = (path: string) =>
    last.folders.get(parentOf(path))?.omitted.every(([other]) => other !== path) &&
    !looksRebuildable(nameOf(path), false) &&
    !/^\.git$/i.test(nameOf(path)) &&
    statOf(root, path)?.isFile();
  if (edited?.every(isRecordable)) return edited;
  return splitRaw(await store.git(['diff-files', '--name-only', '-z'], { root, index }));
}

/** Brings the subject's index up to date. Resolves to `last` itself when nothing at all has changed. */
export async function survey(subject: Subject, last: Survey, reconsider = false): Promise<Survey> {
  const { store, root, starts, limits } = subject;
  const began = Date.now();
  const [stale, { folders, files, hasChanged }] = await Promise.all([
    staleFiles(subject, last),
    walk(store, root, starts, last.folders, reconsider),
  ]);

  const watched = new Map(last.watched);
  const changed = new Map<string, Stats>();
  const gone: string[] = [];
  const named = new Set([
    ...starts.filter((path) => !folders.has(path)),
    ...keepsakesIn(root, folders, watched.keys()),
  ]);
  const reported = new Set(stale);
  await inTurns(new Set([...stale, ...watched.keys(), ...files, ...named]), (path) => {
    const stats = folders.has(parentOf(path)) || named.has(path) ? statOf(root, path) : undefined;
    const known = watched.get(path);
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) {
      if (known || reported.has(path)) gone.push(path);
    } else if (reported.has(path) || !isSameStamp(known?.stamp, stampOf(stats, began))) changed.set(path, stats);
  });

  const omissions = new Map([...changed].map(([path, stats]) => [path, omissionOf(subject, path, stats)]));
  const sizes = new Map([...changed].flatMap(([path, { size }]) => (omissions.get(path) ? [] : [[path, size]])));
  const isNewFolder = (path: string) => !last.folders.has(path) && folders.has(path) && !starts.includes(path);
  const excess = new Set(overBudget(sizes, isNewFolder, limits.maxNewBytes));
  for (const path of excess) {
    if (changed.has(path)) omissions.set(path, 'large');
    else leaveOutFolder(folders, path);
  }

  const umask = last.umask ?? commonestUmask(changed.values());
  const modes = new Map(last.modes);
  const [removed, added]: [string[], string[]] = [[...gone], []];
  for (const path of gone) for (const map of [watched, modes]) map.delete(path);
  for (const [path, stats] of changed) {
    if (excess.size > 0 && [...upFrom(parentOf(path))].some((above) => excess.has(above))) continue;
    const omission = omissions.get(path);
    const mode = stats.mode & 0o7777;
    const second = (ms = 0) => Math.floor(ms / 1000);
    // git would take a second change within one second for no change, unless it has forgotten the first.
    if (omission || second(watched.get(path)?.changedMs) === second(stats.ctimeMs)) removed.push(path);
    if (!omission) added.push(path);
    watched.set(path, { stamp: stampOf(stats, began), changedMs: stats.ctimeMs, omission });
    if (stats.isSymbolicLink() || mode === usualMode((mode & 0o100) !== 0, umask)) modes.delete(path);
    else modes.set(path, mode);
  }

  const isIgnoreFile = (path: string) => nameOf(path) === '.gitignore';
  const needsGit = last.needsGit || watched.size > MOST_WATCHED;
  for (const [path, { changedMs, omission }] of needsGit ? watched : []) {
    const staysWatched = omission !== undefined || isIgnoreFile(path) || named.has(path);
    if (began - changedMs > SETTLING_MILLISECONDS && !staysWatched) watched.delete(path);
  }

  const hasWork = removed.length + added.length > 0;
  if (!hasWork && !hasChanged && watched.size === last.watched.size) return last;
  const tree = hasWork ? await writeTree(subject, removed, added) : last.tree;
  const next = { tree, folders, watched, needsGit, umask, modes };
  const rulesChanged = last.folders.size > 0 && tree !== last.tree && [...gone, ...added].some(isIgnoreFile);
  return rulesChanged && !reconsider ? survey(subject, next, true) : next;
}
