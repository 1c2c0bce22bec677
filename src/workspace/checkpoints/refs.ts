import { basename, dirname } from 'node:path';
import type { Environment } from '../../core/event.ts';
import { git, runGit } from '../git.ts';
import { findProject } from '../project.ts';
import { repositoryId, restoreRepository } from './repositories.ts';
import type { Store } from './store.ts';

/** A branch, a tag, or an entry of the stash, whose name is its message. */
export interface Ref {
  name: string;
  id: string;
  isStash?: boolean;
}

export async function listRefs(cwd: string, env: Environment): Promise<Ref[]> {
  const read = async (args: string[], isStash?: boolean) => {
    const lines = (await runGit(args, { cwd, env })).stdout.toString().matchAll(/^(\w+) (.*)$/gm);
    return [...lines].map(([, id = '', name = '']) => ({ name, id, isStash }));
  };
  if (findProject(cwd).root !== cwd) return [];
  const lists = await Promise.all([
    read(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags']),
    read(['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'refs/stash', '--'], true),
  ]);
  return lists.flat();
}

/** The refs of `before` that `after` lacks, or has elsewhere. */
export function droppedRefs(before: readonly Ref[], after: readonly Ref[]): Ref[] {
  const key = ({ name, id, isStash }: Ref) => (isStash ? id : `${name} ${id}`);
  const kept = new Set(after.map(key));
  return before.filter((ref) => !kept.has(key(ref)));
}

/** Where a repository's objects are, as a root and the path of a `.git` under it, with the name of its copy. */
export function objectsOf(root: string): [root: string, repository: [string, string]] | undefined {
  const common = findProject(root).git?.common;
  const id = common && repositoryId(dirname(common), basename(common));
  return id ? [dirname(common), [basename(common), id]] : undefined;
}

/** A name that is in use again is left alone: the old commit gets a new one beside it. */
export function nameToRestore({ name, id }: Ref, present: readonly Ref[]): string {
  return present.some((ref) => !ref.isStash && ref.name === name) ? `${name}-before-${id.slice(0, 8)}` : name;
}

export async function restoreRefs(store: Store, cwd: string, refs: readonly Ref[]): Promise<void> {
  const options = { cwd, env: store.env };
  const objects = objectsOf(cwd);
  const check = await runGit(
    ['rev-list', '--objects', '--quiet', ...refs.map(({ id }) => id), '--not', '--all'],
    options,
  );
  if (objects && check.status !== 0) await restoreRepository(store, ...objects, true);
  // The oldest stash entry goes back first.
  for (const { name, id, isStash } of refs.toReversed()) {
    const args = isStash ? ['--create-reflog', '-m', name || 'restored', 'refs/stash', id] : [name, id, ''];
    await git(['update-ref', ...args], options);
  }
}
