import { parse } from 'node:path';
import type { Effect } from '../../core/effect.ts';
import type { Place } from '../../workspace/checkpoints/checkpoint.ts';
import { toRaw } from '../../workspace/checkpoints/raw-paths.ts';
import { isWithin, slashed } from '../../workspace/paths.ts';
import type { Scene } from '../scene.ts';

const NOT_FILES = /^\/(?:dev|proc|sys)(?:\/|$)/;

/** The paths that an effect changes, or `undefined` when it does not say. */
function targetsOf(effect: Effect): string[] | undefined {
  switch (effect.kind) {
    case 'exec':
    case 'read':
    case 'reveal':
    case 'index':
      return [];
    case 'write':
    case 'delete':
    case 'permissions':
      return [effect.path];
    case 'move':
      return [effect.from, effect.to];
    case 'copy':
      return [effect.to];
    case 'discard':
      return effect.paths;
    case 'hazard':
      return effect.path === undefined ? undefined : [effect.path];
    default:
      return undefined;
  }
}

/** The home folder, the temp folder and all above them are too much to record whole. */
export const isTooWide = (path: string, { places }: Scene): boolean =>
  isWithin(places.home, path) || places.isTemporaryRoot(path);

/** Whether nobody would miss a path. */
export const isThrowaway = (path: string, { places }: Scene): boolean =>
  NOT_FILES.test(path) || places.isDisposable(path);

/** The paths whose present content the call does away with, as far as it says. */
export const destroyedBy = (effects: readonly Effect[]): string[] =>
  effects.flatMap((effect) => {
    if (effect.kind === 'delete' || (effect.kind === 'write' && effect.mode === 'replace')) return effect.path;
    return effect.kind === 'discard' ? effect.paths : [];
  });

/** A sweep such as `find / -exec …` names more, and recording it would hold up every other call of the project. */
const MOST_OUTSIDE_PATHS = 1000;

/** Whether the path is recorded along with the project. */
const isInProject = (path: string, scene: Scene): boolean =>
  isWithin(path, scene.project.root) && !isTooWide(scene.project.root, scene);

/**
 * The paths that a call changes outside the project. They are recorded all or none, since undoing half of a move would
 * lose the file. Only content is worth recording there: a change of mode loses none.
 */
export function outsideTargets(scene: Scene): { recorded: string[]; leftOut: string[] } {
  const named = new Set(scene.effects.flatMap((effect) => (effect.kind !== 'permissions' && targetsOf(effect)) || []));
  const paths = [...named].filter(
    (path) => !isInProject(path, scene) && !isThrowaway(path, scene) && !isTooWide(path, scene),
  );
  return paths.length > MOST_OUTSIDE_PATHS ? { recorded: [], leftOut: paths } : { recorded: paths, leftOut: [] };
}

/** What to record before a call: the project, and what the call names elsewhere. */
export function placesFor(scene: Scene): Place[] {
  const { event, effects, project } = scene;
  const targets = effects.map(targetsOf);
  const named = [...new Set(targets.flatMap((paths) => paths ?? []))];
  const isOpenEnded = targets.includes(undefined);
  const inProject = named.filter((path) => isInProject(path, scene));
  const holdsProject = named.some((path) => isWithin(project.root, path));
  const places: Place[] = [];

  if (!isTooWide(project.root, scene) && (isOpenEnded || holdsProject || inProject.length > 0)) {
    // A program may do more than its model says. A file tool does not, so what else changes meanwhile is not its doing.
    const isExact = !isOpenEnded && event.actions.every(({ kind }) => kind !== 'run');
    const paths = inProject.map((path) => toRaw(slashed(project.root, path)));
    const isNamed = !isOpenEnded && !holdsProject;
    places.push({ root: project.root, isProject: true, ...(isExact ? { paths } : isNamed && { named: paths }) });
  }

  const outside = outsideTargets(scene).recorded;
  for (const root of new Set(outside.map((path) => parse(path).root))) {
    const paths = outside.filter((path) => isWithin(path, root)).map((path) => toRaw(slashed(root, path)));
    places.push({ root, isProject: false, paths });
  }
  return places;
}
