import { dirname } from 'node:path';
import { shellQuote } from '../../core/text.ts';
import { Call, changeFolder } from '../call.ts';
import { commitCommands } from '../git/commit.ts';
import { queryCommands } from '../git/queries.ts';
import { refCommands } from '../git/refs.ts';
import { Git } from '../git/repository.ts';
import { worktreeCommands } from '../git/worktree.ts';
import type { Options } from '../options.ts';
import type { Program } from '../program.ts';
import { UNKNOWN } from '../values.ts';

const subcommands = new Map(
  Object.entries({ ...queryCommands, ...commitCommands, ...worktreeCommands, ...refCommands }),
);

/** The folder that git works in. A working tree that is given apart from its git folder cannot be looked into. */
function workingFolder(call: Call, options: Options): string {
  const cwd = options.values('-C').reduce(changeFolder, call.state.cwd);
  const own = (name: string) => (call.state.variables.has(name) ? call.env(name) : undefined);
  const tree = options.value('--work-tree') ?? own('GIT_WORK_TREE');
  const gitFolder = options.value('--git-dir') ?? own('GIT_DIR');
  const treeFolder = changeFolder(cwd, tree ?? '.');
  if (gitFolder !== undefined && dirname(changeFolder(cwd, gitFolder)) !== treeFolder) return UNKNOWN;
  return treeFolder;
}

async function git(call: Call): Promise<void> {
  const options = call.options({ values: '-C -c --git-dir --work-tree --namespace --config-env', stopAtOperand: true });
  const [name, ...args] = options.operands;
  if (name === undefined || options.has('--help', '-h') || args[0] === '-h' || args[0] === '--help') return;
  const settings = options.values('-c', '--config-env').map((setting) => setting.split(/=(.*)/s));
  const config = new Map(settings.map(([key = '', value = '']) => [key.toLowerCase(), value]));
  const inner = new Call(
    `git ${name}`,
    args,
    call.simulation,
    { ...call.state, cwd: workingFolder(call, options) },
    call.context,
  );
  if (/gatehook[\\/]checkpoints/.test([inner.state.cwd, options.value('--git-dir'), call.env('GIT_DIR')].join())) {
    call.hazard(
      'self-protection',
      "This would open gatehook's checkpoints, which hold copies of secret files.",
      'Use `gatehook undo --list`.',
    );
  }
  const command = new Git(inner, config);
  const subcommand = subcommands.get(name);
  if (subcommand) {
    if (args.at(-1) !== '--help' || args.at(-2)?.match(/^-\w*[m-]$/)) await subcommand(command);
    call.ok = inner.ok;
    call.printed = inner.printed;
    return;
  }
  const key = `alias.${name}`.toLowerCase();
  const alias =
    config.get(key) ?? command.history.config.get(key) ?? (await command.ask('config', '--get', key))?.trim();
  if (alias === undefined || call.context.depth > 16) {
    command.history.staging = undefined;
    return call.unknown();
  }
  const globals = call.args.slice(0, -options.operands.length).map(shellQuote).join(' ');
  const parameters = ['git', ...args];
  if (alias.startsWith('!'))
    await call.shell(`${alias.slice(1)} "$@"`, { parameters, cwd: command.root ?? command.folder });
  else await call.shell(`git ${globals} ${alias} "$@"`, { parameters });
}

export const programs: Program[] = [
  { names: ['git', 'hub'], run: git },
  {
    names: [/^git-(?:commit|push|reset|clean|checkout|filter-repo)$/],
    run: (call) => call.exec(['git', call.name.slice(4), ...call.args]),
  },
];
