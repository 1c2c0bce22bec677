import { randomBytes } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { agentSettings } from '../agents/settings/index.ts';
import { mainCheckout, type Site } from '../agents/settings/settings.ts';
import { messageOf, UserError } from '../core/errors.ts';
import { isGeneratedName, isUsualOutputName } from '../workspace/disposable.ts';
import { git, splitNul } from '../workspace/git.ts';
import { findProject, POLICY_FILE, type Project } from '../workspace/project.ts';

export interface Worktree {
  project: Project;
  branch: string;
  /** What was copied in, by its relative path. */
  copies: Map<string, Buffer>;
}

/** Hooks and a policy that are not committed would otherwise be missing from the worktree. */
function carrySettings(site: Site, project: Project): Worktree['copies'] {
  const names = new Set([POLICY_FILE]);
  for (const settings of Object.values(agentSettings)) {
    const { worktreeMarker } = settings;
    for (const scope of ['project', 'shared'] as const) {
      const name = settings.files(site)[scope];
      const source = settings.checkout?.(project, scope) ?? project.root;
      if (source === project.root) names.add(name);
      else if (worktreeMarker && existsSync(join(source, name)))
        mkdirSync(join(project.root, worktreeMarker), { recursive: true });
    }
  }
  const copies: Worktree['copies'] = new Map();
  for (const name of names) {
    const [from, to] = [join(site.project.root, name), join(project.root, name)];
    // With none of its own, a worktree is under the main checkout's policy.
    const isFound = name === POLICY_FILE && !existsSync(to);
    if (isFound || !existsSync(from) || (existsSync(to) && readFileSync(from).equals(readFileSync(to)))) continue;
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(from, to);
    copies.set(name, readFileSync(to));
  }
  return copies;
}

/** A new branch at the present commit, checked out beside the project. */
export async function addWorktree(site: Site): Promise<Worktree> {
  if (!site.project.git) throw new UserError('--worktree needs a git repository.');
  const id = randomBytes(3).toString('hex');
  const [root, branch] = [`${mainCheckout(site.project)}-sandbox-${id}`, `sandbox/${id}`];
  await git(['worktree', 'add', '--quiet', '-b', branch, root, 'HEAD'], {
    cwd: site.project.root,
    env: site.env,
  }).catch((error: unknown) => {
    throw new UserError(`no worktree could be made, as when there is no commit yet: ${messageOf(error)}`);
  });
  const project = findProject(root);
  return { project, branch, copies: carrySettings(site, project) };
}

async function holdsWork({ project: { root }, branch, copies }: Worktree, { env }: Site): Promise<boolean> {
  const ask = async (...args: string[]) => splitNul(await git(args, { cwd: root, env }));
  const isSpare = (entry: string) => {
    const path = entry.slice(3);
    if (existsSync(join(root, path)) && copies.get(path)?.equals(readFileSync(join(root, path)))) return true;
    return entry.startsWith('!!') && (isGeneratedName(basename(path)) || isUsualOutputName(basename(path)));
  };
  const status = await ask(
    'status',
    '--porcelain',
    '-z',
    '--untracked-files=all',
    '--ignored=matching',
    '--ignore-submodules=none',
  );
  // `git status` does not look at a file that is marked as unchanged.
  const hasMarkedFiles = (await ask('ls-files', '-vz')).some(
    (entry) => /^[a-z]/.test(entry) || (entry.startsWith('S') && existsSync(join(root, entry.slice(2)))),
  );
  const unmerged = await ask(
    'rev-list',
    '-n1',
    'HEAD',
    `refs/heads/${branch}`,
    '--not',
    `--exclude=${branch}`,
    '--branches',
    '--remotes',
  );
  return !status.every(isSpare) || hasMarkedFiles || unmerged.length > 0;
}

/** Removes the worktree and its branch if that is certain to lose nothing. Resolves to whether it did. */
export async function removeIfSpent(worktree: Worktree, site: Site): Promise<boolean> {
  const options = { cwd: site.project.root, env: site.env };
  try {
    if (await holdsWork(worktree, site)) return false;
    await git(['worktree', 'remove', '--force', worktree.project.root], options);
  } catch {
    return false;
  }
  await git(['branch', '--delete', '--force', worktree.branch], options);
  return true;
}
