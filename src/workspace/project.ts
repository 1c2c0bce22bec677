import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from '../state/files.ts';

export interface Project {
  /** The real path of the working tree; outside git, of the folder that holds the policy, or else of `cwd`. */
  root: string;
  /** `common` is shared by all worktrees of a repository; `dir` is this worktree's own. */
  git?: { dir: string; common: string };
}

export const POLICY_FILE = 'gatehook.yaml';

/** Follows symlinks as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path);
    return parent === path ? path : join(realPath(parent), basename(path));
  }
}

function gitFolders(root: string): Project['git'] {
  const marker = join(root, '.git');
  if (!existsSync(marker)) return undefined;
  const link = statSync(marker).isFile() ? /^gitdir: (.*)/.exec(readText(marker) ?? '')?.[1] : '.git';
  if (link === undefined) return undefined;
  const dir = realPath(resolve(root, link));
  if (!existsSync(join(dir, 'HEAD'))) return undefined;
  return { dir, common: realPath(resolve(dir, readText(join(dir, 'commondir'))?.trim() ?? '.')) };
}

/** Asks the disk, not git: this runs for every event. */
export function findProject(cwd: string): Project {
  const start = realPath(cwd);
  let policyFolder: string | undefined;
  for (let folder = start; ; folder = dirname(folder)) {
    const git = gitFolders(folder);
    if (git) return { root: folder, git };
    if (existsSync(join(folder, POLICY_FILE))) policyFolder ??= folder;
    if (folder === dirname(folder)) return { root: policyFolder ?? start };
  }
}
