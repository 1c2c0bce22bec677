import { join } from 'node:path';
import { isWithin, slashed } from '../paths.ts';
import { isInDoubt, type Area, type Checkpoint } from './checkpoint.ts';
import { covers, entriesOf, isSameEntry, largeOnlyIn, omissionsOf, type Entry } from './compare.ts';
import { isUnder, parentOf, statOf, toRaw, toText, upFrom } from './raw-paths.ts';
import { refFiles } from './refs.ts';
import { hasCopy, repositoryId } from './repositories.ts';
import { DRAFT_NAME, type Skipped, type Step } from './restore.ts';
import { readNotes, type Notes, type Snapshot } from './snapshot.ts';
import type { Store } from './store.ts';

export interface Selection {
  /** Absolute. Only these files and folders are put back. */
  paths?: string[];
  /** Also what changed after the call. */
  all?: boolean;
}

export interface AreaPlan {
  root: string;
  steps: Step[];
  skipped: Skipped[];
  /** To be put back. */
  repositories: Notes['repositories'];
  /** Each `.git` that the call made below the root. */
  madeRepositories: string[];
}

/** One area of a call, from its checkpoint until now. */
export interface Course {
  checkpoint: Checkpoint;
  area: Area;
  end: Snapshot;
  present: Snapshot;
  /** What edits that ran beside the call changed, each with the way that it left the project. */
  beside: { paths: string[]; after: Snapshot }[];
  /** The repositories of which there is no whole copy. */
  uncopied: string[];
}

const NOT_RECORDED = { large: 'it is too large to record', unreadable: 'it could not be read' };

export function selector(root: string, { paths }: Selection): (path: string) => boolean {
  if (!paths) return () => true;
  if (paths.some((path) => isWithin(root, path))) return () => true;
  const chosen = paths.filter((path) => isWithin(path, root)).map((path) => toRaw(slashed(root, path)));
  return (path) => chosen.some((each) => isUnder(path, each));
}

/** Whether a command could have changed a path by what it says, as far as it says. */
export const names = ({ named }: Area, path: string): boolean => named?.some((each) => isUnder(path, each)) ?? true;

function whyKept(marker: string, { checkpoint, area, uncopied }: Course, { all }: Selection): string | undefined {
  if (uncopied.includes(marker)) return `its repository would be lost: ${NOT_RECORDED.large}`;
  if (all) return undefined;
  if (isInDoubt(checkpoint)) return 'the call may never have run';
  const changes = refFiles(join(area.root, toText(marker))).map(({ ctimeMs }) => Math.floor(ctimeMs));
  return changes.some((time) => time > (checkpoint.ended ?? Infinity)) ? 'its repository has changed since' : undefined;
}

/** A folder stays for as long as anything in it does. */
function keepHolders(plan: AreaPlan, now: Map<string, Entry>, { omitted, repositories }: Notes): void {
  const goes = ({ from, to }: Step) => from && (!to || (from.type === 'folder' && to.type !== 'folder'));
  const going = new Set([...plan.steps.filter(goes).map(({ path }) => path), ...plan.madeRepositories]);
  if (going.size === 0) return;
  const staying = [...now.keys(), ...repositories.map(([path]) => path)].filter((path) => !going.has(path));
  const holders = new Set([...staying, ...omitted.map(([path]) => path)].flatMap((path) => [...upFrom(path)]));
  const isHeld = (step: Step) => step.from?.type === 'folder' && goes(step) && holders.has(step.path);
  const isOmitted = new Set(omitted.map(([path]) => path));
  for (const { path } of plan.steps.filter(isHeld)) {
    if (!isOmitted.has(path)) plan.skipped.push({ path, why: 'it holds other files' });
  }
  plan.steps = plan.steps.filter((step) => !isHeld(step));
}

/** The steps that take back what a call did to one area, and nothing that anybody else did. */
export async function planArea(store: Store, course: Course, selection: Selection): Promise<AreaPlan> {
  const { checkpoint, area, end, present } = course;
  const { root } = area;
  const [before, after, now] = await Promise.all([
    entriesOf(store, area.before),
    entriesOf(store, end),
    entriesOf(store, present),
  ]);
  for (const edit of selection.all ? [] : course.beside) {
    const edited = await entriesOf(store, edit.after);
    for (const path of edit.paths.flatMap((each) => [...upFrom(each)])) {
      const entry = edited.get(path);
      if (isSameEntry(before.get(path), after.get(path))) continue;
      if (entry) before.set(path, entry);
      else before.delete(path);
    }
  }
  const [oldNotes, endNotes, notes] = [readNotes(store, area.before), readNotes(store, end), readNotes(store, present)];
  const [wasOmitted, isOmitted] = [omissionsOf(oldNotes), omissionsOf(notes)];
  const isSelected = selector(root, selection);
  const isDoubtful = isInDoubt(checkpoint) && !selection.all;
  const isWanted = (path: string) =>
    (covers(area, path) || (selection.all && area.isProject)) && isSelected(path) && (!isDoubtful || names(area, path));
  // A file tool makes the folders that lead to its file.
  const leadsToTarget = (path: string) => area.isProject && area.paths?.some((each) => isUnder(each, path));
  const plan: AreaPlan = { root, steps: [], skipped: [], repositories: [], madeRepositories: [] };
  const skip = (path: string, why: string) => plan.skipped.push({ path, why });

  const keptWhole: string[] = [];
  for (const [marker] of notes.repositories) {
    const folder = parentOf(marker);
    const isAt = ([path]: [string, string]) => path === marker;
    const heldNothing = before.get(folder)?.type !== 'folder' || oldNotes.emptyFolders.includes(folder);
    const isMade = !wasOmitted(folder) && endNotes.repositories.some(isAt);
    if (folder === '' || !isMade || oldNotes.repositories.some(isAt) || !isWanted(marker)) continue;
    const why = whyKept(marker, course, selection);
    if (why) skip(heldNothing ? folder : marker, why);
    else plan.madeRepositories.push(marker);
    if (why && heldNothing) keptWhole.push(folder);
  }
  const isKeptWhole = (path: string) => keptWhole.some((folder) => isUnder(path, folder));
  plan.madeRepositories = plan.madeRepositories.filter((marker) => !isKeptWhole(marker));

  const large = new Set([...largeOnlyIn(oldNotes, endNotes), ...largeOnlyIn(endNotes, oldNotes)]);
  for (const path of new Set([...before.keys(), ...after.keys()])) {
    const [to, left, from] = [before.get(path), after.get(path), now.get(path)];
    if (isSameEntry(to, left) || isSameEntry(to, from) || (!to && wasOmitted(path)) || isKeptWhole(path)) continue;
    if (!isWanted(path) && !(leadsToTarget(path) && !to && isSelected(path))) continue;
    const omission = from || !statOf(root, path) ? undefined : isOmitted(path);
    const isNewFolderMode = from?.type === 'folder' && to?.type === 'folder' && !left;
    large.delete(path);
    if (omission === 'rebuildable' && to?.type === 'folder') continue;
    if (omission && omission !== 'rebuildable')
      skip(path, `what is there now would be lost: ${NOT_RECORDED[omission]}`);
    else if (isDoubtful && from) skip(path, 'the call may never have run');
    else if (isSameEntry(from, left) || isNewFolderMode) plan.steps.push({ path, from, to });
    else skip(path, 'it has changed again since');
  }
  for (const [path, from] of now) {
    const isLitter = path.includes(DRAFT_NAME) && path.split('/').includes(DRAFT_NAME) && !after.has(path);
    if (isLitter) plan.steps.push({ path, from, to: undefined });
  }
  for (const path of [...large].filter(isWanted)) skip(path, `it is not in the checkpoint: ${NOT_RECORDED.large}`);
  const wasLeftOut = omissionsOf(endNotes);
  for (const [path, omission] of oldNotes.omitted) {
    if (omission !== 'unreadable' || wasLeftOut(path) || !isWanted(path) || statOf(root, path)) continue;
    skip(path, `it is not in the checkpoint: ${NOT_RECORDED.unreadable}`);
  }
  for (const [path, id] of oldNotes.repositories) {
    if (endNotes.repositories.some(([, kept]) => kept === id) || !isWanted(path) || !hasCopy(store, id)) continue;
    if (!repositoryId(root, path)) plan.repositories.push([path, id]);
    else if (endNotes.repositories.some(([taken]) => taken === path)) {
      skip(path, 'another repository has taken its place; move that away and undo again');
    }
  }
  keepHolders(plan, now, notes);
  return plan;
}
