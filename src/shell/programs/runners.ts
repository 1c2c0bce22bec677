import { words } from '../../core/text.ts';
import type { Call } from '../call.ts';
import { Options } from '../options.ts';
import type { Program } from '../program.ts';
import { after } from '../subcommands.ts';

interface Runner {
  /** The subcommand that runs a program, if the runner has others. */
  subcommand?: string;
  values?: string;
  /** It adds variables from a file or a vault. */
  loadsVariables?: boolean;
  /** The command starts only after `--`. */
  needsSeparator?: boolean;
}

const UV_VALUES = `--with --with-editable --with-requirements --python -p --project --directory --package --extra --group
  --only-group --env-file --index --index-url --from --spec`;

/** Programs that start another one in an environment of their making. */
const RUNNERS: Record<string, Runner> = {
  uv: { subcommand: 'run', values: UV_VALUES },
  uvx: { values: UV_VALUES },
  'poetry pipenv pdm hatch rye pixi pipx': {
    subcommand: 'run',
    values: '-C --directory -e --environment --spec --python',
  },
  'conda mamba micromamba': { subcommand: 'run', values: '-n --name -p --prefix --cwd' },
  'bundle bundler rbenv pyenv nodenv asdf fnm composer opam stack cabal': { subcommand: 'exec', values: '--using' },
  volta: { subcommand: 'run', values: '--node --npm --yarn' },
  'mise rtx': { subcommand: 'exec|x', needsSeparator: true },
  'dotenv dotenv-cli': { values: '-e -f --file -v -c', loadsVariables: true },
  'env-cmd': { values: '-f --file -e --environments', loadsVariables: true },
  'dotenvx doppler infisical op railway': {
    subcommand: 'run',
    values: '-f -e -p -c -s --env-file',
    loadsVariables: true,
  },
  'aws-vault chamber': { subcommand: 'exec', needsSeparator: true, loadsVariables: true },
  'cross-env': {},
};

async function start(call: Call, args: readonly string[], runner: Runner): Promise<void> {
  const options = new Options(args, { values: runner.values, stopAtOperand: true });
  const isSeparated = args.includes('--') && (runner.needsSeparator || runner.loadsVariables);
  const argv = isSeparated ? args.slice(args.indexOf('--') + 1) : runner.needsSeparator ? [] : options.operands;
  if (call.name === 'dotenv' && argv[0] === 'run') argv.shift();
  const env: Record<string, string> = {};
  while (/^\w+=/.test(argv[0] ?? '')) {
    const [name = '', ...value] = (argv.shift() ?? '').split('=');
    env[name] = value.join('=');
  }
  const [program, ...rest] = argv;
  if (program === undefined) return call.unknown();
  const python = options.has('-m', '--module') ? ['python', '-m'] : /\.py$|^-$/.test(program) ? ['python'] : [];
  const launch = { env, cwd: options.value('--directory', '--cwd'), unknownEnv: runner.loadsVariables };
  await call.exec([...python, program.replace(/(?<=^[\w-]+)(?:@|==).*/, ''), ...rest], launch);
}

function runnerOf([names, runner]: [string, Runner]): Program {
  return {
    names: words(names),
    async run(call) {
      const path = call.name === 'uv' && call.args[0] === 'tool' ? 'tool run' : runner.subcommand;
      const args = after(call.args, path ?? '', runner.values);
      if (args) await start(call, args, runner);
      else call.unknown();
    },
  };
}

async function concurrently(call: Call): Promise<void> {
  const values = '-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes --restart-tries';
  for (const command of call.options({ values }).operands) {
    await call.shell(
      command.replace(/^(npm|pnpm|yarn|bun):(\S*\*\S*)?/, (_, manager: string, glob?: string) =>
        glob ? `run-p '${glob}'` : `${manager} run `,
      ),
    );
  }
}

export const programs: Program[] = [
  ...Object.entries(RUNNERS).map(runnerOf),
  {
    names: ['nodemon'],
    partial: true,
    run: (call) => call.shell(call.options({ values: '-x --exec' }).value('-x', '--exec') ?? ''),
  },
  { names: ['concurrently'], run: concurrently },
  { names: ['cross-env-shell'], run: (call) => call.shell(call.args.join(' ')) },
];
