import type { Call } from '../call.ts';
import type { Program } from '../program.ts';
import { childState } from '../state.ts';
import { EMPTY, unknownStream } from '../values.ts';
import { refuseKill } from './processes.ts';

/** A program that runs its operands as a command, after `skip` operands of its own. */
function wrapper(names: string, values = '', skip = 0): Program {
  return {
    names: names.split(' '),
    run: (call) => call.exec(call.options({ values, stopAtOperand: true }).operands.slice(skip)),
  };
}

/** Splits `A=1 B=2 command…`. */
function leadingSettings(words: readonly string[]): [Record<string, string | undefined>, string[]] {
  const end = words.findIndex((word) => !/^[^=\s/]+=/.test(word));
  const settings = (end < 0 ? words : words.slice(0, end)).map((word) => word.split(/=(.*)/s, 2) as [string, string]);
  return [Object.fromEntries(settings), end < 0 ? [] : words.slice(end)];
}

function printEnvironment(call: Call): void {
  const { variables } = childState(call.state);
  const own = [...variables].flatMap(([name, { items }]) => [name, ...items.values()]);
  call.print(unknownStream([...call.originsOf(own.join('')), { kind: 'variable' }]));
}

async function env(call: Call): Promise<void> {
  const options = call.options({ values: '-u -C -S --unset --chdir --split-string', stopAtOperand: true });
  const split = options.value('-S', '--split-string');
  if (split !== undefined) return call.shell(`${split} "$@"`, { parameters: ['env', ...options.operands] });
  const clears = options.has('-i', '--ignore-environment') || options.operands[0] === '-';
  const all = [...Object.keys(call.state.inherited), ...call.state.variables.keys()];
  const unset = Object.fromEntries((clears ? all : options.values('-u', '--unset')).map((name) => [name, undefined]));
  const [settings, argv] = leadingSettings(options.operands.filter((word, index) => index > 0 || word !== '-'));
  if (argv.length > 0) await call.exec(argv, { env: { ...unset, ...settings }, cwd: options.value('-C', '--chdir') });
  else if (!clears) printEnvironment(call);
}

async function sudo(call: Call): Promise<void> {
  const options = call.options({ values: '-u -g -h -p -C -D -R -T -U --user --group --chdir', stopAtOperand: true });
  if (options.has('-l', '--list')) return;
  const [settings, argv] = leadingSettings(options.operands);
  if (options.has('-e')) argv.forEach((file) => call.files.write(file, 'edit'));
  else if (argv.length === 0 && options.has('-s', '-i')) await call.shell(call.stdin, { stdin: EMPTY });
  else await call.exec(argv, { env: settings, cwd: options.value('-D', '--chdir') });
}

/** A program that takes a command either as `-c TEXT` or as operands, after `skip` of its own. */
function shellWrapper(names: string, values: string, skip: number): Program {
  return {
    names: names.split(' '),
    async run(call) {
      const at = call.args.findIndex((arg) => /^(?:-[a-z]*c|--command|--run)$/.test(arg));
      const { operands } = call.options({ values, stopAtOperand: true });
      const argv = operands.slice(skip).filter((word, index) => index > 0 || word !== '--');
      const isOwn = at >= 0 && at <= call.args.length - argv.length;
      if (isOwn || (at >= 0 && call.name === 'su')) await call.shell(call.args[at + 1] ?? '');
      else if (call.name === 'su') await call.shell(call.stdin, { stdin: EMPTY });
      else await call.exec(argv);
    },
  };
}

async function tmux(call: Call): Promise<void> {
  const [command = '', ...rest] = call.options({ values: '-L -S -f', stopAtOperand: true }).operands;
  const options = call.options({ values: '-s -t -n -c -x -y -e -l', stopAtOperand: true }, rest);
  const words = options.operands.filter((word) => !/^(?:Enter|C-\w)$/.test(word));
  if (/^(?:new|split|respawn|run)/.test(command)) await call.shell(words.join(' '), { cwd: options.value('-c') });
  // A server on a socket of its own, named with `-L` or `-S`, is one that the task has started.
  if (call.args[0] === 'kill-server') refuseKill(call, 'every tmux session');
  if (command.startsWith('send')) await call.shell(words.join(' '), { unknownEnv: true });
}

/** rtk shortens other programs' output. */
function rtk(call: Call): Promise<void> {
  const [first = '', ...rest] = call.options({ stopAtOperand: true }).operands;
  if (/^(?:proxy|err|test|summary|run)$/.test(first))
    return rest.length === 1 ? call.shell(rest.join('')) : call.exec(rest);
  return call.exec([first === 'read' ? 'cat' : first, ...rest]);
}

export const programs: Program[] = [
  wrapper(
    'nohup setsid unbuffer chronic caffeinate busybox toybox shx noglob nocorrect eatmydata proxychains torsocks',
  ),
  wrapper('time gtime', '-f -o --format --output'),
  wrapper('nice ionice', '-n -c --adjustment'),
  wrapper('stdbuf', '-i -o -e'),
  wrapper('strace ltrace valgrind', '-e -o -p -s'),
  wrapper('xvfb-run', '-s -n --server-args'),
  wrapper('screen', '-S -t'),
  wrapper('timeout gtimeout', '-s -k --signal --kill-after', 1),
  wrapper('taskset chrt gosu su-exec', '', 1),
  shellWrapper('flock', '-w -E --timeout', 1),
  shellWrapper('su script', '-s -g', 1),
  shellWrapper('runuser nix-shell', '-u -g -s -p', 0),
  { names: ['env'], run: env },
  { names: ['sudo', 'doas', 'pkexec', 'run0'], run: sudo },
  { names: ['tmux'], run: tmux },
  { names: ['rtk'], run: rtk },
  {
    names: ['watch'],
    run: (call) => call.shell(call.options({ values: '-n --interval', stopAtOperand: true }).operands.join(' ')),
  },
  { names: ['at', 'batch'], run: (call) => call.shell(call.stdin, { stdin: EMPTY }) },
  {
    names: ['printenv'],
    run(call) {
      const { operands } = call.options();
      if (operands.length === 0) printEnvironment(call);
      for (const name of operands) call.print(`${call.env(name) ?? ''}\n`);
    },
  },
];
