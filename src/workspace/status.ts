import { git, splitNul, type GitOptions } from './git.ts';

/** By the first character of a line of `--porcelain=v2`. Without renames, any other has one. */
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10 };

export interface Uncommitted {
  /** Absent before the first commit. */
  head?: string;
  /** Each file that differs from it, untracked ones too. */
  paths: string[];
}

/** git never looks inside a submodule here, since it would do so with that repository's filters on. */
export async function uncommittedIn(options: GitOptions, ignoreSubmodules: 'all' | 'dirty'): Promise<Uncommitted> {
  const format = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all'];
  const lines = splitNul(await git(['status', ...format, `--ignore-submodules=${ignoreSubmodules}`], options));
  const pathIn = (line: string) =>
    line
      .split(' ')
      .slice(FIELDS_BEFORE_PATH[line.charAt(0)] ?? 1)
      .join(' ');
  return {
    head: lines.map((line) => /^# branch\.oid (\w+)$/.exec(line)?.[1]).find(Boolean),
    paths: lines.filter((line) => !line.startsWith('#')).map(pathIn),
  };
}
