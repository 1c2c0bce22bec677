import { join } from 'node:path';
import { blobId, withUnixLineEnds, type Hash } from './blobs.ts';
import type { Facts } from './facts.ts';
import { slashed } from './paths.ts';

/** One line of `git status`. */
export interface Change {
  path: string;
  kind: 'tracked' | 'conflicted' | 'untracked' | 'ignored';
  /** The file differs from the index, and not only the index from the last commit. */
  unstaged: boolean;
  /** An untracked or ignored folder, listed in place of all that is in it. */
  isFolder: boolean;
}

/** What differs from the last commit in the working tree at `root`. The pathspecs count from `cwd`. */
export async function changesIn(
  facts: Facts,
  root: string,
  cwd = root,
  pathspecs: readonly string[] = [],
): Promise<Change[] | undefined> {
  const flags = [
    '--porcelain',
    '-z',
    '--no-renames',
    '--ignored=matching',
    '--untracked-files=normal',
    '--ignore-submodules',
  ];
  const output = await facts.git(cwd, ['status', ...flags, '--', ...pathspecs]);
  return output
    ?.split('\0')
    .filter(Boolean)
    .map((line) => {
      const code = line.slice(0, 2);
      const kind =
        code === '??' ? 'untracked' : code === '!!' ? 'ignored' : /U|AA|DD/.test(code) ? 'conflicted' : 'tracked';
      return {
        path: join(root, line.slice(3).replace(/\/$/, '')),
        kind,
        unstaged: code[1] !== ' ',
        isFolder: line.endsWith('/'),
      };
    });
}

const FEW = { files: 200, bytes: 4 * 1024 * 1024 };

const isBlob = (content: Buffer, id: string, hash: Hash = id.length === 40 ? 'sha1' : 'sha256'): boolean =>
  blobId(content, hash) === id || blobId(withUnixLineEnds(content), hash) === id;

/**
 * Which of a few files are just as the last commit has them. It does not load the index, so its cost does not grow
 * with the repository. `undefined` when they are too many or too large for this way.
 */
export async function matchHead(
  facts: Facts,
  root: string,
  files: readonly string[],
): Promise<Set<string> | undefined> {
  if (files.length > FEW.files || files.reduce((sum, file) => sum + (facts.entry(file).size ?? 0), 0) > FEW.bytes)
    return undefined;
  const listing = await facts.git(root, [
    'ls-tree',
    '-z',
    'HEAD',
    '--',
    ...files.map((file) => `./${slashed(root, file)}`),
  ]);
  const matching = new Set<string>();
  for (const [, id = '', name = ''] of (listing ?? '').matchAll(/blob (\w+)\t([^\0]+)/g)) {
    const content = facts.bytes(join(root, name), FEW.bytes);
    if (content && isBlob(content, id)) matching.add(join(root, name));
  }
  return matching;
}
