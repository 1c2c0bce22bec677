import type { Stats } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Environment } from '../../core/event.ts';
import { git, runGit } from '../git.ts';
import { findProject } from '../project.ts';
import { movesOf } from '../reflog.ts';
import { stampOf } from '../stamps.ts';
import { childOf, list, statOf } from './raw-paths.ts';
import { repositoryId, restoreRepository } from './repositories.ts';
import type { Store } from './store.ts';

/** A branch, a tag, or an entry of the stash, whose name is its message. */
export interface Ref {
  name: string;
  id: string;
  isStash?: boolean;
}

const MOST_LISTS = 64;
const lists = new Map<string, { stamp: string; refs: Ref[] }>();

/** git moves each changed ref into place, so one of these changes whenever a ref does. */
export function refFiles(gitFolder: string): Stats[] {
  const found = ['packed-refs', 'reftable', 'refs/stash', 'logs/refs/stash'].map((path) => statOf(gitFolder, path));
  const folders = ['refs/heads', 'refs/tags'];
  for (const path of folders) {
    found.push(statOf(gitFolder, path));
    for (const entry of list(gitFolder, path) ?? []) if (entry.isDirectory()) folders.push(childOf(path, entry.name));
  }
  return found.filter((stats) => stats !== undefined);
}

/** Starts git only when a ref has changed since the last time. */
export async function listRefs(cwd: string, env: Environment): Promise<Ref[]> {
  const project = findProject(cwd);
  if (!project.git || project.root !== cwd) return [];
  const now = Date.now();
  const stamps = refFiles(project.git.common).map((stats) => stampOf(stats, now));
  const [stamp, known] = [stamps.join(), lists.get(cwd)];
  if (known?.stamp === stamp) return known.refs;

  const [{ stdout }, stash] = await Promise.all([
    runGit(['for-each-ref', '--format=%(objectname) %(refname)', 'refs/heads', 'refs/tags'], { cwd, env }),
    movesOf('refs/stash', { cwd, env }),
  ]);
  const refs: Ref[] = [
    ...Array.from(stdout.toString().matchAll(/^(\w+) (.*)$/gm), ([, id = '', name = '']) => ({ name, id })),
    ...stash.map(({ id, why }) => ({ name: why, id, isStash: true })),
  ];
  if (lists.size >= MOST_LISTS) lists.clear();
  if (!stamps.includes(undefined)) lists.set(cwd, { stamp, refs });
  return refs;
}

/** The refs of `before` that `after` lacks, or has elsewhere. */
export function droppedRefs(before: readonly Ref[], after: readonly Ref[]): Ref[] {
  const key = ({ name, id, isStash }: Ref) => (isStash ? id : `${name} ${id}`);
  const kept = new Set(after.map(key));
  return before.filter((ref) => !kept.has(key(ref)));
}

/** Those of `before` that the repository has dropped by now. A branch that has only gained commits is not one. */
export async function refsLost(cwd: string, before: readonly Ref[], env: Environment): Promise<Ref[]> {
  const present = await listRefs(cwd, env);
  const tips = new Map(present.map(({ name, id }) => [name, id]));
  const lost: Ref[] = [];
  for (const ref of present === before ? [] : droppedRefs(before, present)) {
    const tip = ref.name.startsWith('refs/heads/') && tips.get(ref.name);
    if (!tip || (await runGit(['merge-base', '--is-ancestor', ref.id, tip], { cwd, env })).status !== 0) lost.push(ref);
  }
  return lost;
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
