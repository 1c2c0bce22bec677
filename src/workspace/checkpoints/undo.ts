import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import type { Limits } from './budget.ts';
import { closeCheckpoint, isInDoubt, snapshotOf, takeCheckpoint, type Area, type Checkpoint } from './checkpoint.ts';
import { changedFiles, changedPaths, lostRepositories } from './compare.ts';
import { names, planArea, selector, type AreaPlan, type Selection } from './plan.ts';
import { parentOf, statOf, toText } from './raw-paths.ts';
import { droppedRefs, listRefs, nameToRestore, objectsOf, refsLost, restoreRefs, type Ref } from './refs.ts';
import { restoreRepository } from './repositories.ts';
import { removeRepository, restore } from './restore.ts';
import { readNotes, type Snapshot } from './snapshot.ts';
import type { Store } from './store.ts';

export interface Plan {
  areas: AreaPlan[];
  refs: Checkpoint['refs'];
}

/** The checkpoints of one project, and the ways back to them. */
export class History {
  /** Why each checkpoint that could not be read so far could not, by its id. */
  readonly damaged = new Map<string, string>();

  constructor(
    readonly store: Store,
    /** The call that ended last comes first. */
    readonly checkpoints: Checkpoint[],
    private readonly limits: Limits,
  ) {}

  /** Where the end of a call was never seen, it is taken to have lasted until the next checkpoint, or until now. */
  private endOf(checkpoint: Checkpoint, area: Area): Snapshot | undefined {
    if (area.after || !area.isProject) return area.after;
    const later = this.checkpoints.filter(({ time, isUndo }) => time > checkpoint.time && !isUndo);
    later.sort((a, b) => a.time - b.time);
    return later.flatMap(({ areas }) => areas.filter(({ isProject }) => isProject))[0]?.before;
  }

  /** What file tools changed while a command ran is their doing, not the command's. The earliest comes first. */
  private async editsBeside({ time, ended }: Checkpoint, area: Area) {
    if (!area.isProject || area.paths || ended === undefined) return [];
    const overlapping = this.checkpoints.filter((other) => other.time < ended && (other.ended ?? 0) > time);
    const edits = [];
    for (const other of overlapping.toReversed().flatMap(({ areas }) => areas)) {
      if (!other.isProject || !other.paths || !other.after) continue;
      const files = await changedFiles(this.store, other, other.before, other.after);
      edits.push({ files, paths: files.map(({ path }) => path), after: other.after });
    }
    return edits;
  }

  private async changesIn(checkpoint: Checkpoint, area: Area, { all }: Selection): Promise<string[]> {
    const { store } = this;
    const after = this.endOf(checkpoint, area) ?? (await snapshotOf(store, area, this.limits));
    if (isInDoubt(checkpoint) && !all) {
      // Only what the call could have removed counts, since putting that back replaces nothing.
      const files = (await changedFiles(store, area, area.before, after)).filter((file) => !file.after);
      const repositories = lostRepositories(readNotes(store, area.before), readNotes(store, after));
      const removed = [...files.map(({ path }) => path), ...repositories.map(([path]) => path)];
      return removed.filter((path) => names(area, path));
    }
    const paths = await changedPaths(store, area, area.before, after);
    const edits = await this.editsBeside(checkpoint, area);
    if (edits.length === 0) return paths;
    const edited = new Map(edits.flatMap(({ files }) => files.map((file) => [file.path, file.after])));
    const files = await changedFiles(store, area, area.before, after);
    const others = files.filter((file) => edited.has(file.path) && edited.get(file.path) === file.after);
    return paths.filter((path) => !others.some((file) => file.path === path));
  }

  /** The absolute paths and the refs that the call changed. */
  async changes(checkpoint: Checkpoint, selection: Selection = {}): Promise<string[]> {
    const changes: string[][] = [];
    for (const area of checkpoint.areas) {
      const all = await this.changesIn(checkpoint, area, selection).catch((error: unknown) => {
        this.damaged.set(checkpoint.id, messageOf(error));
        return [];
      });
      const paths = all.filter(selector(area.root, selection));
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
      if (refs.length === 0 || !objectsOf(root)) continue;
      const present = await listRefs(root, this.store.env);
      const renamed = (ref: Ref) => (ref.isStash ? ref : { ...ref, name: nameToRestore(ref, present) });
      const dropped = droppedRefs((await refsLost(root, refs, this.store.env)).map(renamed), present);
      if (dropped.length > 0) missing.push({ root, refs: dropped });
    }
    return missing;
  }

  /** What undoing the call would do now. `own` is the checkpoint that the undo has just taken. */
  async plan(checkpoint: Checkpoint, selection: Selection, own?: Awaited<ReturnType<typeof takeCheckpoint>>) {
    const areas: AreaPlan[] = [];
    for (const [position, area] of checkpoint.areas.entries()) {
      const present = own?.checkpoint.areas[position]?.before ?? (await snapshotOf(this.store, area, this.limits));
      const end = selection.all ? present : (this.endOf(checkpoint, area) ?? present);
      const uncopied = own?.tooLarge.filter(([root]) => root === area.root).map(([, path]) => path) ?? [];
      const beside = await this.editsBeside(checkpoint, area);
      areas.push(await planArea(this.store, { checkpoint, area, end, present, beside, uncopied }, selection));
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
    const taken = await takeCheckpoint(store, request, limits);
    const own = taken.checkpoint;
    const plan = await this.plan(checkpoint, selection, taken);
    const failed: string[] = [];
    for (const { root, steps, repositories, madeRepositories } of plan.areas) {
      for (const marker of madeRepositories) removeRepository(root, marker);
      const failures = await restore(store, root, steps);
      for (const repository of repositories) {
        if (statOf(root, parentOf(repository[0]))?.isDirectory()) await restoreRepository(store, root, repository);
      }
      for (const { path, why } of failures) failed.push(`${join(root, toText(path))}: ${why}`);
    }
    for (const { root, refs } of await this.missingRefs(checkpoint, selection)) {
      await restoreRefs(store, root, refs).catch((error) => failed.push(`the refs of ${root}: ${messageOf(error)}`));
    }
    // Left open, it is not what the next undo picks, so that one tries the rest again.
    if (failed.length === 0) await closeCheckpoint(store, own, limits);
    return { own, plan, failed };
  }
}
