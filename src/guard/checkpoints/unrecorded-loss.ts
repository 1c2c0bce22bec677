/** Losses that a checkpoint's files do not show. */
import { basename, dirname, join } from 'node:path';
import type { Area, Checkpoint } from '../../workspace/checkpoints/checkpoint.ts';
import { changedFiles, covers, largeOnlyIn } from '../../workspace/checkpoints/compare.ts';
import { statOf, toText } from '../../workspace/checkpoints/raw-paths.ts';
import { listRefs, type Ref } from '../../workspace/checkpoints/refs.ts';
import { readNotes } from '../../workspace/checkpoints/snapshot.ts';
import type { Store } from '../../workspace/checkpoints/store.ts';
import { hasDisposableName, isOutputFileName } from '../../workspace/disposable.ts';
import { runGit, splitNul } from '../../workspace/git.ts';
import { slashed } from '../../workspace/paths.ts';
import { findProject } from '../../workspace/project.ts';
import type { Authorship } from './authorship.ts';
import { resolveObjects } from './committed.ts';

/** Enough to tell whether anything is lost. */
const MOST_ASKED = 20;

/** The absolute paths of what was too large to record, and is gone or empty now. */
export async function lostLarge(store: Store, area: Area, authorship: Authorship): Promise<string[]> {
  const { root, before, after = before } = area;
  if (before.notes === after.notes) return [];
  const [old, current] = [readNotes(store, before), readNotes(store, after)];
  const gone = largeOnlyIn(old, current).filter((path) => covers(area, path) && !statOf(root, path)?.size);
  // As many have turned up elsewhere: they were moved.
  if (gone.length <= largeOnlyIn(current, old).length) return [];
  const lost: string[] = [];
  for (const path of gone.slice(0, MOST_ASKED)) {
    if (authorship.madeLarge(path) || (area.isProject && hasDisposableName(path)) || isOutputFileName(basename(path)))
      continue;
    const file = join(root, toText(path));
    const project = findProject(dirname(file));
    if ((await resolveObjects(project, [`HEAD:${slashed(project.root, file)}`], store.env)).size === 0) lost.push(file);
  }
  return lost;
}

/** A stash whose files the call changed was applied. */
async function wasApplied(store: Store, { areas }: Checkpoint, cwd: string, { id }: Ref): Promise<boolean> {
  // Its third parent, if it has one, holds the untracked files. `git stash show` lists those only since 2.32.
  const listings = await Promise.all(
    [
      ['diff-tree', `${id}^`, id],
      ['ls-tree', `${id}^3`],
    ].map(([command = '', ...trees]) =>
      runGit([command, '-r', '-z', '--name-only', ...trees], { cwd, env: store.env }),
    ),
  );
  const stashed = new Set(listings.flatMap(({ stdout }) => splitNul(stdout)).map((path) => join(cwd, path)));
  for (const area of areas) {
    const changes = await changedFiles(store, area, area.before, area.after ?? area.before);
    if (changes.some(({ path }) => stashed.has(join(area.root, toText(path))))) return true;
  }
  return false;
}

/** The stashes that the call dropped, and the branches and tags that it deleted with commits that no other ref has. */
export async function lostRefs(
  store: Store,
  checkpoint: Checkpoint,
  isForeseen: (root: string) => boolean,
): Promise<string[]> {
  const { env } = store;
  const lost: string[] = [];
  for (const { root: cwd, refs } of checkpoint.refs) {
    if (refs.length === 0 || isForeseen(cwd)) continue;
    // Where a branch was before an amend or a rebase is in its reflog.
    const present = new Set((await listRefs(cwd, env)).map(({ name }) => name));
    for (const ref of refs.filter(({ name, isStash }) => isStash || !present.has(name)).slice(0, MOST_ASKED)) {
      if (ref.isStash) {
        if (!(await wasApplied(store, checkpoint, cwd, ref))) lost.push(`the stash "${ref.name}"`);
        continue;
      }
      const { status, stdout } = await runGit(['rev-list', '-1', ref.id, '--not', '--all'], { cwd, env });
      const name = ref.name.replace('refs/heads/', 'the branch ').replace('refs/tags/', 'the tag ');
      if (status !== 0 || stdout.length > 0) lost.push(name);
    }
  }
  return lost;
}
