import { join } from 'node:path';
import { isWithin, slashed } from '../paths.ts';
import type { Limits } from './budget.ts';
import { closeCheckpoint, snapshotOf, takeCheckpoint, type Area, type Checkpoint } from './checkpoint.ts';
import { changedPaths, covers, entriesOf, isSameEntry, lostRepositories, omissionsOf } from './compare.ts';
import { isUnder, nameOf, parentOf, statOf, toRaw, toText } from './raw-paths.ts';
import { droppedRefs, listRefs, nameToRestore, restoreRefs, type Ref } from './refs.ts';
import { hasCopy, repositoryId, restoreRepository } from './repositories.ts';
import { DRAFT_NAME, restore, type Skipped, type Step } from './restore.ts';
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
  repositories: Notes['repositories'];
}

export interface Plan {
  areas: AreaPlan[];
  refs: Checkpoint['refs'];
}

const NOT_RECORDED = { large: 'it is too large to record', unreadable: 'it could not be read' };

function selector(root: string, { paths }: Selection): (path: string) => boolean {
  if (!paths) return () => true;
  if (paths.some((path) => isWithin(root, path))) return () => true;
  const chosen = paths.filter((path) => isWithin(path, root)).map((path) => toRaw(slashed(root, path)));
  return (path) => chosen.some((each) => isUnder(path, each));
}

/** The checkpoints of one project, and the ways back to them. */
export class History {
  constructor(
    readonly store: Store,
    /** The newest first. */
    readonly checkpoints: Checkpoint[],
    private readonly limits: Limits,
  ) {}

  /** Where the end of a call was never seen, it is taken to have lasted until the next checkpoint, or until now. */
  private endOf(checkpoint: Checkpoint, area: Area): Snapshot | undefined {
    if (area.after || !area.isProject) return area.after;
    const later = this.checkpoints.filter(({ time, isUndo }) => time > checkpoint.time && !isUndo);
    return later.flatMap(({ areas }) => areas.filter(({ isProject }) => isProject)).at(-1)?.before;
  }

  /** The absolute paths and the refs that the call changed. */
  async changes(checkpoint: Checkpoint, selection: Selection = {}): Promise<string[]> {
    const changes: string[][] = [];
    for (const area of checkpoint.areas) {
      const after = this.endOf(checkpoint, area) ?? (await snapshotOf(this.store, area, this.limits));
      const paths = (await changedPaths(this.store, area, area.before, after)).filter(selector(area.root, selection));
      changes.push(paths.map((path) => join(area.root, toText(path))));
    }
    const refs = await this.missingRefs(checkpoint, selection);
    return [...changes.flat(), ...refs.flatMap((each) => each.refs.map(({ name }) => name))];
  }

  /** An undo that was cut short does not count, so that running it again finishes it. */
  async lastChange(selection: Selection): Promise<Checkpoint | undefined> {
    for (const checkpoint of this.checkpoints) {
      const isCutShort = checkpoint.isUndo && checkpoint.areas.some(({ after }) => !after);
      if (!isCutShort && (await this.changes(checkpoint, selection)).length > 0) return checkpoint;
    }
    return undefined;
  }

  private async missingRefs(checkpoint: Checkpoint, { paths }: Selection): Promise<Checkpoint['refs']> {
    const missing: Checkpoint['refs'] = [];
    for (const { root, refs } of paths ? [] : checkpoint.refs) {
      if (refs.length === 0) continue;
      const present = await listRefs(root, this.store.env);
      const renamed = (ref: Ref) => (ref.isStash ? ref : { ...ref, name: nameToRestore(ref, present) });
      const dropped = droppedRefs(droppedRefs(refs, present).map(renamed), present);
      if (dropped.length > 0) missing.push({ root, refs: dropped });
    }
    return missing;
  }

  private async planArea(area: Area, end: Snapshot, present: Snapshot, selection: Selection): Promise<AreaPlan> {
    const { store } = this;
    const { root } = area;
    const [before, after, now] = await Promise.all([
      entriesOf(store, area.before),
      entriesOf(store, end),
      entriesOf(store, present),
    ]);
    const [oldNotes, endNotes] = [readNotes(store, area.before), readNotes(store, end)];
    const [wasOmitted, isOmitted] = [omissionsOf(oldNotes), omissionsOf(readNotes(store, present))];
    const isSelected = selector(root, selection);
    const isWanted = (path: string) => (covers(area, path) || (selection.all && area.isProject)) && isSelected(path);
    // A file tool makes the folders that lead to its file.
    const leadsToTarget = (path: string) => area.isProject && area.paths?.some((each) => isUnder(each, path));
    const plan: AreaPlan = { root, steps: [], skipped: [], repositories: [] };

    for (const path of new Set([...before.keys(), ...after.keys()])) {
      const [to, left, from] = [before.get(path), after.get(path), now.get(path)];
      if (isSameEntry(to, left) || isSameEntry(to, from) || (!to && wasOmitted(path))) continue;
      if (!isWanted(path) && !(leadsToTarget(path) && !to && isSelected(path))) continue;
      const omission = from ? undefined : isOmitted(path);
      const isNewFolderMode = from?.type === 'folder' && to?.type === 'folder' && !left;
      if (omission && omission !== 'rebuildable' && statOf(root, path)) {
        plan.skipped.push({ path, why: `what is there now would be lost: ${NOT_RECORDED[omission]}` });
      } else if (isSameEntry(from, left) || isNewFolderMode) plan.steps.push({ path, from, to });
      else plan.skipped.push({ path, why: 'it has changed again since' });
    }
    for (const [path, from] of now) {
      if (nameOf(path) === DRAFT_NAME && !after.has(path)) plan.steps.push({ path, from, to: undefined });
    }
    for (const [path, omission] of oldNotes.omitted) {
      if (omission === 'rebuildable' || !isWanted(path) || statOf(root, path)) continue;
      plan.skipped.push({ path, why: `it is not in the checkpoint: ${NOT_RECORDED[omission]}` });
    }
    for (const [path, id] of lostRepositories(oldNotes, endNotes)) {
      if (!isWanted(path) || !hasCopy(store, id)) continue;
      if (!repositoryId(root, path)) plan.repositories.push([path, id]);
      else if (endNotes.repositories.some(([now]) => now === path)) {
        plan.skipped.push({ path, why: 'another repository has taken its place; move that away and undo again' });
      }
    }
    return plan;
  }

  /** What undoing the call would do now. `present` has a snapshot for each area. */
  async plan(checkpoint: Checkpoint, selection: Selection, present: Snapshot[] = []): Promise<Plan> {
    const areas: AreaPlan[] = [];
    for (const [position, area] of checkpoint.areas.entries()) {
      const now = present[position] ?? (await snapshotOf(this.store, area, this.limits));
      const end = selection.all ? now : (this.endOf(checkpoint, area) ?? now);
      areas.push(await this.planArea(area, end, now, selection));
    }
    return { areas, refs: await this.missingRefs(checkpoint, selection) };
  }

  /** Takes a checkpoint of its own, and plans afresh from that, so it can replace nothing that is not recorded. */
  async undo(checkpoint: Checkpoint, selection: Selection): Promise<{ own: Checkpoint; plan: Plan; failed: string[] }> {
    const { store, limits } = this;
    const places = checkpoint.areas.map(({ root, isProject, paths }) => ({
      root,
      isProject,
      paths: isProject ? undefined : paths,
    }));
    const request = { call: `gatehook undo ${checkpoint.id}`, isUndo: true, places, repositories: [] };
    const { checkpoint: own } = await takeCheckpoint(store, request, limits);
    const present = own.areas.map(({ before }) => before);
    const plan = await this.plan(checkpoint, selection, present);
    const failed: string[] = [];
    for (const { root, steps, repositories } of plan.areas) {
      const failures = await restore(store, root, steps);
      for (const repository of repositories) {
        if (statOf(root, parentOf(repository[0]))?.isDirectory()) await restoreRepository(store, root, repository);
      }
      for (const { path, why } of failures) failed.push(`${join(root, toText(path))}: ${why}`);
    }
    for (const { root, refs } of await this.missingRefs(checkpoint, selection)) await restoreRefs(store, root, refs);
    // Left open, it is not what the next undo picks, so that one tries the rest again.
    if (failed.length === 0) await closeCheckpoint(store, own, limits);
    return { own, plan, failed };
  }
}
