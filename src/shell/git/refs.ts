import { isKnown } from '../values.ts';
import { checkHooks } from './commit.ts';
import { push } from './push.ts';
import { printListing } from './queries.ts';
import type { Git, Subcommand } from './repository.ts';

const branch: Subcommand = async (git) => {
  const { call, history } = git;
  const options = call.options({ values: '-u --set-upstream-to --format --sort --points-at', abbreviates: true });
  const { operands } = options;
  const [first, second] = operands;
  const force = options.has('-f', '--force', '-D', '-M', '-C');
  if (options.has('--show-current')) return call.print(`${git.branch ?? ''}\n`);
  if (first === undefined || options.has('-l', '--list', '--merged', '--no-merged', '--contains', '--no-contains')) {
    return printListing(
      git,
      options,
      /^(?:-[arl]|-v|--(?:all|remotes|list|(?:no-)?merged|(?:no-)?contains|format|no-color))$/,
    );
  }
  call.simulation.emit({ kind: 'index' });
  if (options.has('-d', '-D', '--delete')) {
    const instead = 'Use `git branch -d`, which deletes only merged branches, or rename it with `git branch -m`.';
    for (const name of force && !options.has('-r', '--remotes') ? operands : []) {
      await git.dropRef(`refs/heads/${name}`, instead);
      if (isKnown(name)) history.deleted.add(name);
    }
    return;
  }
  const renames = options.has('-m', '-M', '--move', '-c', '-C', '--copy');
  const [name, start = git.branch ?? 'HEAD'] = renames && second !== undefined ? [second, first] : [first, second];
  if (force && name !== start) await git.dropRef(`refs/heads/${name}`, 'Choose a name that is not in use.', start);
  if (!renames) history.kept.add(start === 'HEAD' ? (git.branch ?? start) : start);
};

function rewritesHistory(git: Git): void {
  if (git.call.args.some((arg) => arg === '--dry-run' || arg === '--analyze')) return;
  git.changed();
  git.object(
    'git-history',
    `${git.call.name} would rewrite every commit, and each clone would have to follow.`,
    'Try it on a clone in /tmp, and show the person the result.',
  );
}

function erasesSafetyNet(git: Git): void {
  git.object(
    'git-history',
    `\`${git.call.summary}\` would erase the record by which dropped commits and stashes can still be brought back.`,
    'A plain `git gc` tidies up and keeps recent ones.',
  );
}

const config: Subcommand = (git) => {
  const options = git.call.options({ values: '-f --file --type --default' });
  const [key = '', value] = options.operands.filter((word, index) => index > 0 || !/^(?:set|unset)$/.test(word));
  const unsets = options.has('--unset', '--unset-all') || options.operands[0] === 'unset';
  if (key === 'get' || options.has('--get', '--get-all', '--get-regexp') || (value === undefined && !unsets)) return;
  git.call.simulation.emit({ kind: 'index' });
  git.history.config.set(key.toLowerCase(), value ?? '');
  if (key.toLowerCase() !== 'core.hookspath' || (value && git.call.files.list(value).length > 0)) return;
  git.object(
    'skip-checks',
    `\`${git.call.summary}\` would switch the repository's hooks off.`,
    'Leave them on, and mend what they report.',
  );
};

/** Commands that bring commits in. git itself refuses where they would overwrite work. */
const integrate: Subcommand = async (git) => {
  const options = git.call.options({ values: '-m -s -X -x --exec --onto', abbreviates: true });
  checkHooks(git, options);
  git.changed();
  git.history.staging = undefined;
  if (git.call.name === 'git merge' && !options.has('--no-commit'))
    for (const name of options.operands) git.history.kept.add(name);
  if (git.call.name === 'git rebase')
    for (const command of options.values('-x', '--exec')) await git.call.shell(command);
};

const submodule: Subcommand = async (git) => {
  const { call } = git;
  const [action = 'status', ...rest] = call.options({ stopAtOperand: true }).operands;
  if (action === 'status' || action === 'summary') return;
  git.changed();
  const options = call.options({ stopAtOperand: action === 'foreach' }, rest);
  const all = [...((await call.files.peek(`${git.root}/.gitmodules`)) ?? '').matchAll(/^\s*path = (.*)/gm)].map(
    ([, path]) => `${git.root}/${path}`,
  );
  const chosen = options.operands.length > 0 ? options.operands : all;
  if (action === 'foreach')
    for (const cwd of all) await call.shell(options.operands.join(' '), { cwd, unknownEnv: true });
  if (action === 'deinit' && options.has('-f', '--force'))
    for (const path of chosen) call.files.remove(path, { recursive: true });
};

export const refCommands: Record<string, Subcommand> = {
  branch,
  push,
  config,
  submodule,
  ...Object.fromEntries(['merge', 'pull', 'rebase', 'cherry-pick', 'revert', 'am'].map((name) => [name, integrate])),
  'filter-branch': rewritesHistory,
  'filter-repo': rewritesHistory,
  tag(git) {
    const { root, call } = git;
    const options = call.options({ values: '-m -F -u' });
    if (options.operands.length === 0 || options.has('-l', '--list')) return;
    call.simulation.emit({ kind: 'index' });
    if (!options.has('-d', '--delete')) git.history.kept.add(options.operands[1] ?? git.branch ?? 'HEAD');
    else if (root !== undefined)
      for (const name of options.operands.filter(isKnown))
        call.simulation.emit({ kind: 'drop-ref', root, ref: `refs/tags/${name}` });
  },
  async 'update-ref'(git) {
    const options = git.call.options({ values: '-m' });
    const [name = '', to] = options.operands;
    const ref = name === 'HEAD' && git.branch !== undefined ? `refs/heads/${git.branch}` : name;
    git.call.simulation.emit({ kind: 'index' });
    if (ref.startsWith('refs/'))
      await git.dropRef(ref, 'Keep them first with `git branch backup REF`.', options.has('-d') ? undefined : to);
  },
  reflog(git) {
    const [action] = git.call.args;
    const isEarly =
      action === 'delete' || action === 'drop' || git.call.args.some((arg) => /^--expire\S*=(?:now|all|0)/.test(arg));
    if (isEarly && !git.call.options().has('-n', '--dry-run')) erasesSafetyNet(git);
  },
  gc(git) {
    git.call.simulation.emit({ kind: 'index' });
    if (/^(?:now|all)$/.test(git.call.options().value('--prune') ?? '')) erasesSafetyNet(git);
  },
  prune(git) {
    if (!git.call.options().has('-n', '--dry-run')) erasesSafetyNet(git);
  },
  async bisect(git) {
    git.changed();
    if (git.call.args[0] === 'run') await git.call.exec(git.call.args.slice(1));
  },
  init(git) {
    const [folder = '.'] = git.call.options({ values: '-b --initial-branch --template' }).operands;
    git.call.files.makeFolder(folder);
    const marker = git.call.files.resolve(`${folder}/.git`);
    if (marker !== undefined) git.call.simulation.disk.makeFolder(marker, true);
    git.changed();
  },
  clone({ call }) {
    const values = '-b -o -c -j --branch --origin --depth --filter --reference --config --jobs';
    const [url = '', folder = /([^/:]+?)(?:\.git)?\/?$/.exec(url)?.[1] ?? ''] = call.options({ values }).operands;
    call.files.makeFolder(folder, true);
    call.unknown();
  },
};
