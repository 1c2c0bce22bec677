import { lstatSync, readdirSync, readFileSync, readlinkSync, type Dirent, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import { GitError, runGit } from './git.ts';
import { findProject, realPath, type Project } from './project.ts';

export type EntryType = 'file' | 'folder' | 'link' | 'device' | 'missing' | 'unknown';

export interface Entry {
  type: EntryType;
  size?: number;
  executable?: boolean;
  modifiedMs?: number;
  bornMs?: number;
  /** What a link points at, as it is written. */
  target?: string;
}

export type Listing = readonly { name: string; type: EntryType }[];

export type Repository = Required<Project>;

/** All that the guard knows about the disk and git. `undefined` means that it cannot be known. */
export interface Facts {
  /** The disk is another machine's, and next to nothing is known of it. */
  blind?: true;
  /** Follows symlinks as far as the path exists. */
  realPath(path: string): string;
  /** Does not follow a final symlink. */
  entry(path: string): Entry;
  list(folder: string): Listing | undefined;
  bytes(file: string, mostBytes: number): Buffer | undefined;
  /** The working tree that holds a path, which need not exist. */
  repository(path: string): Repository | undefined;
  /** The output of a git command that only reads, if it succeeds. */
  git(cwd: string, args: readonly string[]): Promise<string | undefined>;
  /** Why git has been of no use, if that is so: it is missing, or refuses the repository. */
  gitTrouble?(): string | undefined;
}

function typeOf(entry: Stats | Dirent): EntryType {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'folder';
  return entry.isSymbolicLink() ? 'link' : 'device';
}

function readEntry(path: string): Entry {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return { type: 'missing' };
    if (stats.isSymbolicLink()) return { type: 'link', target: readlinkSync(path) };
    const { size, mode, mtimeMs: modifiedMs, birthtimeMs: bornMs } = stats;
    return { type: typeOf(stats), size, executable: (mode & 0o111) !== 0, modifiedMs, bornMs };
  } catch (error) {
    return { type: hasCode(error, 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE') ? 'missing' : 'unknown' };
  }
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function remembered<T>(compute: (key: string) => T): (key: string) => T {
  const answers = new Map<string, T>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key) as T;
  };
}

const NO_COMMIT_YET = /Not a valid object name HEAD/;

/** Facts about this machine. Answers are remembered, so make one for each event. */
export function localFacts(env: Environment, signal?: AbortSignal): Facts {
  const entry = remembered(readEntry);
  const projectAt = remembered(findProject);
  const gitAnswers = new Map<string, Promise<string | undefined>>();

  let trouble: string | undefined;

  async function askGit(cwd: string, args: readonly string[]) {
    try {
      const { status, stdout, stderr } = await runGit(args, { cwd, env, signal });
      const isVital = args[0] === 'status' || args[0] === 'ls-tree';
      if (status !== 0 && isVital && !NO_COMMIT_YET.test(stderr)) trouble = stderr.split('\n')[0];
      return status === 0 ? stdout.toString() : undefined;
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof GitError) trouble = error.message;
      if (error instanceof GitError || hasCode(error, 'E2BIG', 'ENOTDIR', 'ERR_INVALID_ARG_VALUE')) return undefined;
      throw error;
    }
  }

  return {
    realPath,
    entry,
    list: remembered((folder) =>
      attempt(() =>
        readdirSync(folder, { withFileTypes: true }).map((each) => ({ name: each.name, type: typeOf(each) })),
      ),
    ),
    bytes(file, mostBytes) {
      const { type, size = 0 } = entry(file);
      // Files under /proc claim to be empty, and some never end.
      if (type !== 'file' || size > mostBytes || file.startsWith('/proc/')) return undefined;
      return attempt(() => readFileSync(file));
    },
    repository(path) {
      const project = attempt(() => projectAt(entry(path).type === 'folder' ? path : dirname(path)));
      return project?.git && { root: project.root, git: project.git };
    },
    gitTrouble: () => trouble,
    git(cwd, args) {
      const key = [cwd, ...args].join('\0');
      const answer = gitAnswers.get(key) ?? askGit(cwd, args);
      gitAnswers.set(key, answer);
      return answer;
    },
  };
}

const MOST_TEXT_BYTES = 1024 * 1024;

/** The text of a file of ordinary size. */
export function textOf(facts: Facts, file: string): string | undefined {
  const bytes = facts.bytes(file, MOST_TEXT_BYTES);
  return bytes && new TextDecoder().decode(bytes);
}
