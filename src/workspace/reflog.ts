import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { runGit, type GitOptions } from './git.ts';
import type { Project } from './project.ts';

export interface Move {
  /** Where the ref went. */
  id: string;
  /** Such as `commit (amend): Mend the parser`. */
  why: string;
}

/** A ref's log, the latest first. git is asked, since a repository may keep it in files or in a reftable. */
export async function movesOf(ref: string, options: GitOptions, most?: number): Promise<Move[]> {
  const limit = most === undefined ? [] : [`--max-count=${most}`];
  const args = ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', ...limit, ref, '--'];
  const lines = (await runGit(args, options)).stdout.toString().matchAll(/^(\w+) (.*)$/gm);
  return Array.from(lines, ([, id = '', why = '']) => ({ id, why }));
}

/** False only if HEAD's log is as it was at that time. Does not start git. */
export function mayHaveMovedSince({ git }: Project, time: number): boolean {
  const logs = git ? ['logs/HEAD', 'reftable/tables.list'].map((path) => join(git.dir, path)) : [];
  return logs.some((log) => (lstatSync(log, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= time);
}
