import { basename, join } from 'node:path';
import type { SaveEffect } from '../../core/effect.ts';
import type { Change } from '../../workspace/changes.ts';
import { textOf } from '../../workspace/facts.ts';
import { isWithin, slashed } from '../../workspace/paths.ts';
import type { Options } from '../options.ts';
import { globTest, hasWildcard } from '../patterns.ts';
import { applyPatch } from '../programs/files.ts';
import { isKnown, UNKNOWN } from '../values.ts';
import { stage } from './commit.ts';
import type { Git, Subcommand } from './repository.ts';

const KEEP_BRANCH = 'Keep them under another name first, as in `git branch backup NAME`.';

const parse = ({ call }: Git, values = '') => call.options({ values, abbreviates: true });

const pathspecsOf = (options: Options, from = 0) =>
  options.has('--pathspec-from-file') ? [UNKNOWN] : options.operands.slice(from);

/** Files that git tracks, or will once an earlier `git add` of the command has run. */
const isTracked =
  ({ history }: Git) =>
  ({ kind, path }: Change) =>
    kind === 'tracked' ||
    (kind === 'untracked' &&
      history.added.some((add) => add.covers !== 'tracked' && add.paths.some((each) => isWithin(path, each))));

/** What is lost when files are taken from the index. An earlier `git reset` may have emptied that. */
const isUnstaged =
  ({ history }: Git) =>
  ({ kind, unstaged }: Change) =>
    kind === 'tracked' && (unstaged || history.staging?.length !== 0);

/** The files that are named one by one take their content from another commit. */
function takeFrom(git: Git, revision: string | undefined, pathspecs: readonly string[]): void {
  if (revision === undefined || revision === 'HEAD') return;
  for (const path of git.scope(pathspecs.filter((spec) => git.call.files.type(spec) !== 'folder'))) {
    git.call.simulation.emit({ kind: 'write', path, mode: 'edit', committed: true });
  }
}

async function switchBranch(git: Git, options: Options, create: string[], recreate: string[]): Promise<void> {
  const [target] = options.operands;
  const reset = options.value(...recreate);
  if (options.has('-f', '--force', '--discard-changes')) await git.discard([], isTracked(git));
  else git.changed();
  if (reset !== undefined) await git.dropRef(`refs/heads/${reset}`, KEEP_BRANCH, target ?? 'HEAD');
  const created = reset ?? options.value(...create);
  if (created !== undefined) git.history.kept.add(target ?? git.branch ?? 'HEAD');
  git.history.branch = created ?? (target === '-' ? UNKNOWN : target) ?? git.history.branch;
}

const checkout: Subcommand = async (git) => {
  const options = parse(git, '-b -B --orphan --conflict --pathspec-from-file');
  const [first] = options.operands;
  // Unseen, only a name's spelling tells a file from a branch.
  const exists = (name: string) =>
    git.call.simulation.facts.blind
      ? /^\.|\/$|\.[a-z]\w+$|\.[ch]$/i.test(name)
      : git.call.files.type(name, false) !== 'missing';
  const looksLikePath = first !== undefined && (exists(first) || hasWildcard(first) || first.startsWith(':'));
  const mayBeBoth = looksLikePath && options.separator === undefined && /^\w[\w/-]*$/.test(first);
  const isRevision =
    !looksLikePath || (mayBeBoth && (await git.ask('rev-parse', '-q', '--verify', `${first}^{commit}`)) !== undefined);
  // An unknown word on its own is far more often a branch than a file.
  const isUnknownBranch =
    options.operands.length === 1 && (!isKnown(first ?? '') || git.folder === undefined) && first !== '.';
  const revisions = options.separator ?? Number(isRevision || isUnknownBranch);
  const pathspecs = pathspecsOf(options, revisions);
  if (options.has('-b', '-B', '--orphan') || (pathspecs.length === 0 && !options.has('-p', '--patch'))) {
    return switchBranch(git, options, ['-b', '--orphan'], ['-B']);
  }
  if (revisions > 0) git.history.staging = undefined;
  await git.discard(pathspecs, revisions > 0 ? isTracked(git) : isUnstaged(git));
  takeFrom(git, revisions > 0 ? first : undefined, pathspecs);
};

const restore: Subcommand = async (git) => {
  const options = parse(git, '-s --source --conflict --pathspec-from-file');
  const isStaged = options.has('-S', '--staged');
  if (isStaged && !options.has('-W', '--worktree')) return stage(git);
  const pathspecs = pathspecsOf(options);
  if (pathspecs.length === 0 && !options.has('-p', '--patch')) return;
  await git.discard(pathspecs, isStaged || options.has('-s', '--source') ? isTracked(git) : isUnstaged(git));
  takeFrom(git, options.value('-s', '--source'), pathspecs);
};

const reset: Subcommand = async (git) => {
  const options = parse(git, '--pathspec-from-file');
  const { history } = git;
  const [target = 'HEAD'] = options.operands;
  if (options.has('--keep', '--merge')) return git.changed();
  if (options.has('--soft')) return git.unsave(history.commits);
  if (!options.has('--hard')) return stage(git);
  const moves = target !== 'HEAD' && target !== '@';
  if (moves && !history.kept.has(git.branch ?? 'HEAD')) git.unsave(history.commits);
  await git.discard([], isTracked(git));
  history.staging = undefined;
  if (moves)
    await git.dropRef(
      git.branch === undefined ? 'HEAD' : `refs/heads/${git.branch}`,
      'Keep them first with `git branch backup`, or use `git revert`.',
      target,
    );
};

const clean: Subcommand = async (git) => {
  const options = parse(git, '-e --exclude');
  const force = options.given.filter(({ name }) => name === '-f' || name.startsWith('--f')).length;
  if (options.has('-n', '--dry-run') || (force === 0 && !options.has('-i') && !git.config.has('clean.requireforce')))
    return;
  const excluded = options.values('-e', '--exclude').map((pattern) => globTest(pattern.replace(/^\/|\/\**$/g, '')));
  const select = ({ kind, path, isFolder }: Change) =>
    (kind === 'ignored'
      ? options.has('-x', '-X')
      : kind === 'untracked' && !options.has('-X') && !isTracked(git)({ kind, path, isFolder, unstaged: true })) &&
    (!isFolder || options.has('-d') || options.operands.length > 0) &&
    (force > 1 || git.call.files.type(join(path, '.git')) === 'missing') &&
    !excluded.some((test) => test(basename(path)) || test(slashed(git.root ?? '', path)));
  const pathspecs = options.operands.length > 0 ? options.operands : ['.'];
  await git.discard(
    pathspecs,
    select,
    'Delete the build output by name, or put the untracked files away with `git stash -u`.',
  );
};

const rm: Subcommand = async (git) => {
  const options = parse(git, '--pathspec-from-file');
  if (options.has('-n', '--dry-run')) return;
  stage(git, ['rm', '--cached', ...git.call.args.filter((arg) => arg !== '--cached')]);
  if (options.has('--cached')) return;
  const pathspecs = pathspecsOf(options);
  // Without force, git refuses to remove anything that it could not bring back.
  if (options.has('-f', '--force')) await git.discard(pathspecs, isTracked(git));
  for (const path of git.scope(pathspecs)) git.call.simulation.emit({ kind: 'delete', path, committed: true });
};

function stashPush(git: Git, options: Options, pathspecs: readonly string[]): void {
  const covers = options.has('-a', '--all')
    ? 'ignored'
    : options.has('-u', '--include-untracked')
      ? 'untracked'
      : 'tracked';
  const keepsAll = !options.has('-p', '--patch', '-S', '--staged');
  const save: SaveEffect = {
    kind: 'save',
    paths: keepsAll ? git.scope(pathspecs.length > 0 ? pathspecs : [':/']) : [],
    covers,
    stashed: true,
  };
  git.history.stashes.push(save);
  git.history.staging = undefined;
  git.call.simulation.emit(save);
}

function stashDrop(git: Git, entry: string | undefined): void {
  const { call, history, root } = git;
  const log = textOf(call.simulation.facts, git.gitFile('logs/refs/stash') ?? '');
  const hasNone = log === undefined && call.files.type(git.gitFile('reftable') ?? UNKNOWN) === 'missing';
  if (root !== undefined) call.simulation.emit({ kind: 'drop-ref', root, ref: entry ?? 'refs/stash' });
  if ((entry !== undefined && history.applied === entry) || (hasNone && history.stashes.length === 0)) return;
  git.object(
    'git-history',
    `\`${call.summary}\` would drop stashed work that exists nowhere else.`,
    'Leave it there, or use `git stash pop`, which drops an entry only once its changes are back in the working tree.',
  );
}

const stash: Subcommand = (git) => {
  const options = parse(git, '-m --message');
  const [action = 'push', ...rest] = options.separator === 0 ? ['push', ...options.operands] : options.operands;
  const entry = (rest[0] ?? '0').replace(/^\d+$/, 'stash@{$&}');
  if (action === 'list' || action === 'show') return;
  git.changed({ edits: action === 'pop' || action === 'apply' });
  if (action === 'push' || action === 'save') stashPush(git, options, action === 'push' ? rest : []);
  else if (action === 'drop' || action === 'clear') stashDrop(git, action === 'drop' ? entry : undefined);
  else if (action === 'pop') git.unsave(git.history.stashes.splice(-1));
  git.history.applied = action === 'apply' ? entry : undefined;
};

const worktree: Subcommand = (git) => {
  const options = parse(git, '-b -B --reason');
  const [action, path = '', to = ''] = options.operands;
  if (action === 'list') return;
  git.changed();
  if (action === 'add') git.call.files.makeFolder(path, true);
  if (action === 'move') git.call.files.move(path, to);
  if (action === 'remove' && options.has('-f', '--force')) git.call.files.remove(path, { recursive: true });
};

const apply: Subcommand = async (git) => {
  const options = parse(git, '-p -C --directory --exclude --include');
  if (options.has('--check', '--stat', '--numstat')) return;
  if (options.has('--cached', '--index', '-3', '--3way')) git.history.staging = undefined;
  const isOwnDiff = git.call
    .input(options.operands)
    .origins.some((origin) => origin.kind === 'output' && origin.argv[0] === 'git diff');
  if (options.has('-R', '--reverse') && isOwnDiff && options.operands.length === 0)
    await git.discard([], isUnstaged(git));
  await applyPatch(git.call, options.operands);
};

export const worktreeCommands: Record<string, Subcommand> = {
  checkout,
  switch: (git) =>
    switchBranch(
      git,
      parse(git, '-c -C --create --force-create --orphan'),
      ['-c', '--create'],
      ['-C', '--force-create'],
    ),
  restore,
  reset,
  clean,
  rm,
  stash,
  worktree,
  apply,
  mv(git) {
    const options = parse(git);
    if (options.has('-n', '--dry-run')) return;
    const { files } = git.call;
    const target = options.operands.at(-1) ?? '';
    for (const source of options.operands.slice(0, -1)) {
      const to = files.type(target) === 'folder' ? `${target}/${basename(source)}` : target;
      if (options.has('-f', '--force') || files.type(to) === 'missing') files.move(source, to);
    }
    git.history.staging = undefined;
  },
  async 'checkout-index'(git) {
    const options = git.call.options();
    if (options.has('-f', '--force') && !options.has('--prefix')) await git.discard(options.operands, isUnstaged(git));
    else git.changed();
  },
  async 'read-tree'(git) {
    const options = parse(git);
    git.history.staging = undefined;
    if (options.has('-u') && options.has('--reset')) await git.discard([], isTracked(git));
    else git.changed();
  },
};
