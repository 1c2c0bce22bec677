import { join } from 'node:path';
import type { Environment } from '../../core/event.ts';
import { isGeneratedName, isOutputFolderName } from '../disposable.ts';
import { ignoredAmong, runGit } from '../git.ts';
import { slashed } from '../paths.ts';
import { findProject } from '../project.ts';
import { nameOf, parentOf, statOf, toText } from './raw-paths.ts';

export interface Suspect {
  path: string;
  isFolder: boolean;
}

/** Stays well below what a command line may hold. */
const MOST_ARGUMENTS = 200;

export const looksRebuildable = (name: string, isFolder: boolean): boolean =>
  isGeneratedName(name) || (isFolder && isOutputFolderName(name));

async function holdingTrackedFiles(cwd: string, folders: readonly string[], env: Environment): Promise<Set<string>> {
  const holders = new Set<string>();
  for (let start = 0; start < folders.length; start += MOST_ARGUMENTS) {
    const some = folders.slice(start, start + MOST_ARGUMENTS);
    const { stdout } = await runGit(['ls-files', '-z', '--', ...some], {
      cwd,
      env,
      set: { GIT_LITERAL_PATHSPECS: '1' },
    });
    const listing = `\0${stdout.toString()}`;
    for (const folder of some) {
      if (listing.includes(`\0${folder}/`) || listing.includes(`\0${folder}\0`)) holders.add(folder);
    }
  }
  return holders;
}

/**
 * Which suspects a build or an install would make again. A name such as `node_modules` is proof enough; one such as
 * `lib` counts only where git ignores it. A folder with tracked files or a repository of its own never does.
 */
export async function rebuildableAmong(root: string, suspects: Suspect[], env: Environment): Promise<Set<string>> {
  const rebuildable = new Set<string>();
  const isToolMade = ({ path, isFolder }: Suspect) =>
    isFolder && (isGeneratedName(nameOf(path)) || statOf(root, `${path}/pyvenv.cfg`) !== undefined);
  const projects = new Map<string, ReturnType<typeof findProject>>();
  const byRepository = new Map<string, Map<string, Suspect>>();
  for (const suspect of suspects) {
    if (suspect.isFolder && statOf(root, `${suspect.path}/.git`)) continue;
    const parent = parentOf(suspect.path);
    const project = projects.get(parent) ?? findProject(join(root, toText(parent)));
    projects.set(parent, project);
    if (project.git) {
      const group = byRepository.get(project.root) ?? new Map<string, Suspect>();
      byRepository.set(project.root, group.set(slashed(project.root, join(root, toText(suspect.path))), suspect));
    } else if (isToolMade(suspect)) rebuildable.add(suspect.path);
  }
  for (const [repository, group] of byRepository) {
    const ignored = await ignoredAmong([...group.keys()], { cwd: repository, env, evenIfTracked: true });
    const likely = [...group].filter(([path, suspect]) => ignored.has(path) || isToolMade(suspect));
    const folders = likely.filter(([, { isFolder }]) => isFolder).map(([path]) => path);
    const tracked = await holdingTrackedFiles(repository, folders, env);
    for (const [path, suspect] of likely) if (!tracked.has(path)) rebuildable.add(suspect.path);
  }
  return rebuildable;
}
