import type { Options } from '../options.ts';
import { isKnown } from '../values.ts';
import { checkHooks } from './commit.ts';
import type { Git, Subcommand } from './repository.ts';

const SHARED_BRANCH =
  /^(?:main|master|trunk|develop(?:ment)?|dev|next|stable|staging|prod(?:uction)?|release(?:[/-].*)?)$/;

/** Whether another branch, here or on a remote, holds all of a remote branch's commits. */
async function isMerged(git: Git, remote: string, name: string): Promise<boolean> {
  const ref = `${remote}/${name}`;
  const count = await git.ask(
    'rev-list',
    '--count',
    `refs/remotes/${ref}`,
    '--not',
    `--exclude=${ref}`,
    '--remotes',
    '--branches',
    '--',
  );
  return count?.trim() === '0';
}

async function pushRefspec(
  git: Git,
  options: Options,
  remote: string,
  refspec: string,
): Promise<[string, string] | undefined> {
  const [source = '', destination = source] = refspec.replace(/^\+/, '').split(':');
  const name = (destination === 'HEAD' ? git.branch : destination)?.replace(/^refs\/heads\//, '');
  const isShared =
    name === undefined || !isKnown(name) || SHARED_BRANCH.test(name) || options.has('--all', '--branches', '--tags');
  const where = `${name ?? 'the current branch'} on ${remote}`;
  if (source === '' || options.has('-d', '--delete')) {
    if (!isShared && (await isMerged(git, remote, name))) return undefined;
    return [`delete ${where}, with any commits that only it holds`, 'Leave it for the person to delete.'];
  }
  git.history.kept.add(source === 'HEAD' ? (git.branch ?? source) : source);
  const isForced =
    refspec.startsWith('+') || options.given.some((option) => option.name === '-f' || option.name === '--force');
  if (!isForced && !(isShared && options.has('--force-with-lease'))) return undefined;
  const instead = isShared
    ? 'Push without force, after `git pull --rebase` if need be, or push to a branch of your own.'
    : 'Use `--force-with-lease`, which refuses if someone else has pushed there.';
  return [`overwrite ${where}, dropping any commits there that this clone lacks`, instead];
}

export const push: Subcommand = async (git) => {
  const { call } = git;
  const options = call.options({ values: '-o --push-option --repo --receive-pack', abbreviates: true });
  if (options.has('-n', '--dry-run')) return;
  checkHooks(git, options);
  const [remote = 'the remote', ...refspecs] = options.operands;
  const object = (harm: string, instead: string) =>
    call.hazard('force-push', `This push would ${harm}.`, instead, /^[./]/.test(remote) ? remote : undefined);
  if (options.has('--mirror', '--prune'))
    object(`delete every branch on ${remote} that this clone lacks`, 'Push the branches by name.');
  for (const refspec of refspecs.length > 0 ? refspecs : ['HEAD']) {
    const harm = await pushRefspec(git, options, remote.replace(/\/\/[^/@]*@/, '//'), refspec);
    if (harm) object(...harm);
  }
};
