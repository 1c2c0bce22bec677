import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CommitEffect } from '../core/effect.ts';
import { splitBatch } from './blobs.ts';
import { git, runGit, splitNul, type GitOptions } from './git.ts';
import { findProject } from './project.ts';

type Options = Pick<GitOptions, 'env' | 'signal'>;

export interface CommittedFile {
  /** Relative to the repository's root. */
  path: string;
  content: Buffer;
}

const ADD_OPTION = /^(?:-[AufvN]+|--|--(?:all|update|force|verbose|intent-to-add|no-all|ignore-errors|chmod=.x))$/;

/**
 * The same staging step in a form that can change nothing but the index, or `undefined` when there is none.
 * These run before the call is allowed, so no option is passed on that is not known to be harmless.
 */
function indexOnly([command, ...args]: string[]): string[] | undefined {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const options = args.slice(0, end).filter((word) => word.startsWith('-'));
  const operands = [...args.slice(0, end).filter((word) => !word.startsWith('-')), ...args.slice(end + 1)];
  if (command === 'add' || command === 'stage') {
    return options.every((option) => ADD_OPTION.test(option)) ? ['add', ...options, '--', ...operands] : undefined;
  }
  if (command === 'rm') return ['rm', '--cached', '-rf', '--ignore-unmatch', '--', ...operands];
  const isUnstaging = options.every((option) => /^(?:-q|--quiet|--mixed|-S|--staged)$/.test(option));
  if (!isUnstaging || (command !== 'reset' && command !== 'restore')) return undefined;
  const paths = operands.filter((word) => word !== 'HEAD');
  // With a path, reset never moves the branch.
  return ['reset', '-q', '--', ...(paths.length > 0 ? paths : [':/'])];
}

export const isCommitKnown = ({ cwd, staging }: CommitEffect): boolean =>
  cwd !== undefined && staging !== undefined && staging.every(({ args }) => indexOnly(args));

/**
 * Builds, in a temporary file, the index that a commit would be made from, and calls `use` with git options that
 * point at it. Where the staging cannot be worked out, everything counts as staged. New objects go to a temporary
 * store too, unless `keepObjects` says that another program will need them.
 */
export async function withCommitIndex<T>(
  effect: CommitEffect,
  options: Options & { keepObjects?: boolean },
  use: (index: GitOptions) => Promise<T>,
): Promise<T | undefined> {
  const { root, git: repository } = findProject(effect.cwd ?? '/');
  if (effect.cwd === undefined || !repository) return undefined;
  const scratch = mkdtempSync(join(tmpdir(), 'gatehook-index-'));
  try {
    const [realIndex, indexFile, objects] = [
      join(repository.dir, 'index'),
      join(scratch, 'index'),
      join(scratch, 'objects'),
    ];
    mkdirSync(objects);
    const store = {
      GIT_OBJECT_DIRECTORY: objects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(repository.common, 'objects')),
    };
    const set = { GIT_INDEX_FILE: indexFile, ...(options.keepObjects ? {} : store) };
    const index = { cwd: root, env: options.env, signal: options.signal, set };
    if (existsSync(realIndex)) {
      copyFileSync(realIndex, indexFile);
      // git reads a file's content, rather than trust its size and time, only if it is as new as the index.
      const { atime, mtime } = statSync(realIndex);
      utimesSync(indexFile, atime, new Date(mtime.getTime() - 1));
    }
    const steps = isCommitKnown(effect) ? (effect.staging ?? []) : [{ cwd: root, args: ['add', '-A'] }];
    // A step may fail, as the real one would.
    for (const { cwd, args } of steps)
      await runGit(indexOnly(args) ?? [], { ...index, cwd: existsSync(cwd) ? cwd : root });
    if (effect.only) await keepOnly(effect.only, { ...index, cwd: effect.cwd }, root);
    return await use(index);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** `git commit PATHS` starts from HEAD and takes from the disk those of the paths that git knows. */
async function keepOnly(pathspecs: string[], index: GitOptions, root: string): Promise<void> {
  const known = await git(['ls-files', '-z', '--full-name', '--', ...pathspecs], index);
  const atRoot = { ...index, cwd: root };
  if ((await runGit(['read-tree', '--reset', 'HEAD'], atRoot)).status !== 0)
    await git(['read-tree', '--empty'], atRoot);
  await git(['update-index', '--add', '--remove', '-z', '--stdin'], { ...atRoot, input: known });
}

/** The regular files that an index adds or changes, with their object ids. */
export async function stagedFiles(index: GitOptions): Promise<{ path: string; id: string }[]> {
  const diff = ['diff', '--cached', '--raw', '-z', '--no-abbrev', '--no-renames', '--diff-filter=AMT'];
  const fields = splitNul(await git(diff, index));
  return fields.flatMap((field, position) => {
    const [, mode = '', , id = ''] = field.split(' ');
    return position % 2 === 0 && mode.startsWith('100') ? [{ path: fields[position + 1] ?? '', id }] : [];
  });
}

/** The files that an index adds or changes, as they are in that index. */
export async function stagedContents(index: GitOptions): Promise<CommittedFile[]> {
  const files = await stagedFiles(index);
  if (files.length === 0) return [];
  const output = await git(['cat-file', '--batch'], { ...index, input: files.map(({ id }) => `${id}\n`).join('') });
  const contents = splitBatch(output);
  return files.map(({ path }, position) => ({ path, content: contents[position] ?? Buffer.alloc(0) }));
}
