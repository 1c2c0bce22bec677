import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../core/text.ts';
import { git, splitNul, type GitOptions } from './git.ts';
import { findProject, type Project } from './project.ts';
import { uncommittedIn } from './status.ts';

/** Outside git nothing says what is ignored, so these stand in for it. */
const GENERATED = new Set(['node_modules', '__pycache__', '.venv', '.git', '.cache', '.pytest_cache']);
const MOST_FILES_WITHOUT_GIT = 20_000;

type Options = Omit<GitOptions, 'cwd'>;

function stamp(path: string): string {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats ? `${path} ${stats.size} ${stats.mtimeMs} ${stats.mode}` : path;
}

async function gitState(root: string, options: Options): Promise<string> {
  const { head = '', paths } = await uncommittedIn({ ...options, cwd: root }, 'dirty');
  const stamps = [head, ...paths.map((path) => stamp(join(root, path)))];
  for (const submodule of await submodules(root, options)) stamps.push(await gitState(submodule, options));
  return digest(stamps.sort().join('\0'));
}

async function submodules(root: string, options: Options): Promise<string[]> {
  if (!lstatSync(join(root, '.gitmodules'), { throwIfNoEntry: false })) return [];
  const listing = ['config', '-z', '--file', '.gitmodules', '--get-regexp', String.raw`\.path$`];
  const entries = await git(listing, { ...options, cwd: root }).then(splitNul, () => []);
  return entries
    .map((entry) => join(root, entry.slice(entry.indexOf('\n') + 1)))
    .filter((path) => path.startsWith(root) && path.length > root.length + 1 && findProject(path).root === path);
}

function folderState(root: string): string | undefined {
  const stamps: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (!entry.isDirectory()) stamps.push(stamp(join(folder, entry.name)));
      else if (!GENERATED.has(entry.name)) folders.push(join(folder, entry.name));
    }
    if (stamps.length + folders.length > MOST_FILES_WITHOUT_GIT) return undefined;
  }
  return digest(stamps.join('\0'));
}

/** A value that changes when any file of the project does, ignored ones aside. `undefined` when it cannot be told. */
export async function treeState({ root, git: repository }: Project, options: Options): Promise<string | undefined> {
  try {
    return repository ? await gitState(root, options) : folderState(root);
  } catch {
    return undefined;
  }
}
