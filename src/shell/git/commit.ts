import { relative } from 'node:path';
import type { SaveEffect } from '../../core/effect.ts';
import { listSome } from '../../core/text.ts';
import { changesIn } from '../../workspace/changes.ts';
import { holdsSecrets } from '../../workspace/secret-files.ts';
import type { Options } from '../options.ts';
import { isKnown } from '../values.ts';
import type { Git, Subcommand } from './repository.ts';

const HOOK_SWITCHES: Record<string, RegExp> = {
  HUSKY: /^0$/,
  HUSKY_SKIP_HOOKS: /^(?:1|true)$/,
  LEFTHOOK: /^(?:0|false)$/,
  LEFTHOOK_EXCLUDE: /./,
  SKIP: /./,
  SKIP_SIMPLE_GIT_HOOKS: /^1$/,
  OVERCOMMIT_DISABLE: /^1$/,
  GIT_CONFIG_KEY_0: /^core\.hookspath$/i,
  GIT_CONFIG_PARAMETERS: /core\.hookspath/i,
};

/** Objects if the command would not run the repository's hooks. What the person's own environment says is their affair. */
export function checkHooks(git: Git, options: Options, ...flags: string[]): void {
  const { call } = git;
  const variable = Object.keys(HOOK_SWITCHES).find(
    (name) => call.state.variables.has(name) && HOOK_SWITCHES[name]?.test(call.env(name) ?? ''),
  );
  const means = options.has('--no-verify', ...flags)
    ? '--no-verify'
    : git.config.has('core.hookspath')
      ? 'core.hooksPath'
      : variable;
  if (means === undefined) return;
  git.object(
    'skip-checks',
    `With ${means}, ${call.name} would skip the repository's hooks, which is where its checks and secret scans run.`,
    `Run it without ${means}, and mend what the hooks report.`,
  );
}

/** Notes a command that shapes the index for a later commit. */
export function stage(git: Git, args = [git.call.name.slice('git '.length), ...git.call.args]): void {
  const { history, folder } = git;
  const isPlain =
    folder !== undefined &&
    args.every((arg) => isKnown(arg) && !/^(?:-[pie]|--patch|--interactive|--edit|--pathspec-from-file.*)$/.test(arg));
  history.staging = isPlain && history.staging ? [...history.staging, { cwd: folder, args }] : undefined;
  if (args[0] !== 'add') history.added = [];
  git.call.simulation.emit({ kind: 'index' });
}

async function refuseSecrets(git: Git, paths: readonly string[], force: boolean): Promise<void> {
  const { call, root } = git;
  const { facts, disk } = call.simulation;
  if (root === undefined) return;
  const isSecret = (path: string) => disk.entry(path).type === 'file' && holdsSecrets(facts, path);
  const scope = paths.filter((path) => isSecret(path) || (force && disk.entry(path).type === 'folder'));
  if (scope.length === 0) return;
  const changes = (await changesIn(facts, root, root, scope)) ?? [];
  const secrets = changes.filter(
    ({ kind, path }) => (kind === 'untracked' || (kind === 'ignored' && force)) && isSecret(path),
  );
  if (secrets.length === 0) return;
  git.object(
    'secret-exposure',
    `\`${call.summary}\` would put the secrets in ${listSome(secrets.map(({ path }) => relative(root, path)))} into git's history.`,
    'Keep the file ignored, and commit a template such as .env.example with the names alone.',
  );
}

const add: Subcommand = async (git) => {
  const options = git.call.options({ values: '--chmod --pathspec-from-file', abbreviates: true });
  if (options.has('-n', '--dry-run')) return;
  const force = options.has('-f', '--force');
  const paths = git.scope(
    options.operands.length === 0 && options.has('-A', '--all', '-u', '--update') ? [':/'] : options.operands,
  );
  stage(git, ['add', ...git.call.args]);
  const covers = options.has('-u', '--update') ? 'tracked' : force ? 'ignored' : 'untracked';
  const isWhole =
    !options.has('-p', '--patch', '-N', '--intent-to-add') && !options.operands.some((spec) => /^:[!^(]/.test(spec));
  if (isWhole) git.history.added.push({ kind: 'save', paths, covers });
  await refuseSecrets(git, paths, force);
};

const COMMIT_VALUES =
  '-m -F -C -c -t --message --file --author --date --fixup --squash --template --trailer --cleanup --reuse-message --reedit-message --pathspec-from-file';

const commit: Subcommand = (git) => {
  const { call, history, folder } = git;
  const options = call.options({ values: COMMIT_VALUES, attached: '-S -u', abbreviates: true });
  if (options.has('--dry-run', '--short', '--porcelain')) return;
  checkHooks(git, options, '-n');
  if (call.remote) return;
  const paths = options.operands;
  const isAll = options.given.some(({ name }) => name === '-a' || name === '--all');
  const includes = options.has('-i', '--include');
  if (isAll || includes) stage(git, ['add', '-u', ...(isAll ? [] : ['--', ...paths])]);
  const isOnly = paths.length > 0 && !includes;
  const isKnowable = paths.every(isKnown) && !options.has('-p', '--patch', '--interactive', '--pathspec-from-file');
  call.simulation.emit({
    kind: 'commit',
    cwd: folder,
    staging: isKnowable ? history.staging : undefined,
    ...(isOnly && isKnowable && { only: paths }),
  });
  const own: SaveEffect = { kind: 'save', paths: git.scope(isAll ? [':/'] : paths), covers: 'tracked' };
  const saves = [...(isOnly ? [] : history.added.splice(0)), ...(own.paths.length > 0 ? [own] : [])];
  for (const save of saves) call.simulation.emit(save);
  history.commits.push(...saves);
  history.kept.delete(git.branch ?? 'HEAD');
};

export const commitCommands: Record<string, Subcommand> = { add, stage: add, commit };
