import { lstatSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type GitOptions, runGit, splitNul } from '../workspace/git.ts';
import { isWithin, slashed } from '../workspace/paths.ts';

/** With forward slashes, or `undefined` for a path outside `root`. */
export const pathInside = (root: string, path: string): string | undefined =>
  isWithin(path, root) ? slashed(root, path) : undefined;

/** The `stamp` changes when the content does. */
export function stateOf(path: string): { isFolder: boolean; size: number; stamp: string } {
  try {
    const stats = statSync(path);
    return { isFolder: stats.isDirectory(), size: stats.size, stamp: `${stats.ino} ${stats.size} ${stats.ctimeMs}` };
  } catch {
    return { isFolder: false, size: 0, stamp: '' };
  }
}

/** Whether git would leave the file out of a commit. A tracked file is never ignored. */
export const isIgnored = async (path: string, options: GitOptions): Promise<boolean> =>
  (await runGit(['check-ignore', '-q', '--', path], options)).status === 0;

/** Installed packages and version control's own data. */
export const FOREIGN_FOLDERS = /^(?:\.git|\.hg|\.svn|node_modules|\.venv|venv|site-packages|__pycache__)$/;

function walk(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return FOREIGN_FOLDERS.test(entry.name) ? [] : walk(path);
    return entry.isFile() ? path : [];
  });
}

/** The regular files under `options.cwd` that git does not ignore. Outside git, or in an ignored folder, all of them. */
export async function filesUnder(options: GitOptions): Promise<string[]> {
  const { status, stdout } = await runGit(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], options);
  if (status !== 0 || stdout.length === 0) return walk(options.cwd);
  const files: string[][] = [];
  for (const name of new Set(splitNul(stdout))) {
    const path = join(options.cwd, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    // git lists a submodule as one entry, and as `./` from inside when it is not checked out.
    if (stats?.isDirectory() && name !== './') files.push(await filesUnder({ ...options, cwd: path }));
    if (stats?.isFile()) files.push([path]);
  }
  return files.flat();
}
