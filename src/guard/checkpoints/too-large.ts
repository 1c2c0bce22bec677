import { join } from 'node:path';
import { listSome } from '../../core/text.ts';
import { inTurns } from '../../core/turns.ts';
import type { Verdict } from '../../core/verdict.ts';
import type { CheckContext } from '../../policy/check.ts';
import { entriesOf } from '../../state/files.ts';
import { costOf } from '../../workspace/checkpoints/budget.ts';
import { statOf, toText } from '../../workspace/checkpoints/raw-paths.ts';
import { readHead } from '../../workspace/checkpoints/snapshot.ts';
import { Store } from '../../workspace/checkpoints/store.ts';
import { isGeneratedName } from '../../workspace/disposable.ts';
import { isWithin } from '../../workspace/paths.ts';
import { sceneOf, type Scene } from '../scene.ts';
import { destroyedBy, isThrowaway, isTooWide, outsideTargets } from './reach.ts';

/** A folder with more than this is left to the checkpoint itself to report. */
const MOST_ENTRIES = 20_000;

async function tooLargeUnder(target: string, { policy, project }: Scene): Promise<string[]> {
  const { maxFileBytes, maxNewBytes } = policy.checkpoints;
  const found: string[] = [];
  const queue = [target];
  let total = 0;
  await inTurns(queue, (path) => {
    const stats = statOf(path, '');
    if (stats?.isDirectory() && queue.length < MOST_ENTRIES) {
      for (const { name } of entriesOf(path))
        if (name !== '.git' && !isGeneratedName(name)) queue.push(join(path, name));
    } else if (stats?.isFile() && stats.size > maxFileBytes) found.push(path);
    else total += costOf(stats?.size ?? 0);
  });
  // The project is recorded bit by bit, so its total does not matter.
  return total > maxNewBytes && !isWithin(target, project.root) ? [target] : found;
}

function foldersLeftOut({ locations, project, event }: Scene): string[] {
  const folders = readHead(new Store(locations, project.root, event.env))?.survey.folders.values() ?? [];
  const omitted = [...folders].flatMap((folder) => folder.omitted.filter(([, omission]) => omission === 'large'));
  return omitted.map(([path]) => join(project.root, toText(path)));
}

/** Said along with the guard's own question, so that whoever answers it knows that there is no way back. */
export async function warnOfTooLarge(context: CheckContext): Promise<Verdict | undefined> {
  const scene = sceneOf(context);
  const targets = destroyedBy(scene.effects).filter((path) => !isThrowaway(path, scene));
  const found = new Set<string>();
  // Where there is nothing yet, there is nothing to lose.
  await inTurns(outsideTargets(scene).leftOut, (path) => statOf(path, '') && found.add(path));
  for (const target of targets.filter((path) => !found.has(path))) {
    for (const path of isTooWide(target, scene) ? [target] : await tooLargeUnder(target, scene)) found.add(path);
  }
  for (const folder of targets.length > 0 ? foldersLeftOut(scene) : []) {
    if (targets.some((path) => isWithin(folder, path) || (isWithin(path, folder) && statOf(path, ''))))
      found.add(folder);
  }
  if (found.size === 0) return undefined;
  const paths = listSome([...found].map((path) => scene.places.describe(path)));
  return {
    decision: 'pass',
    message: `gatehook: too large for a checkpoint, so undo could not bring it back: ${paths}.`,
  };
}
