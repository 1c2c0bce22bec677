import { posix } from 'node:path';
import { isSecretName } from '../../workspace/secret-files.ts';
import type { Call } from '../call.ts';
import { Options } from '../options.ts';
import type { Program } from '../program.ts';
import { after, destroys, readsOnly, tool, when, withSwitch, type Subcommand } from '../subcommands.ts';

const GLOBAL_VALUES = `--context -H --host --config --log-level --file -p --project-name --profile --env-file
  --project-directory`;

/** The options of `run` and `exec` that take no value. There are far more that take one. */
const SWITCH =
  /^-[ditTPq]+$|^--(?:rm|detach|interactive|tty|no-[\w-]+|no-TTY|privileged|init|read-only|publish-all|quiet|build|service-ports|use-aliases|remove-orphans|sig-proxy|help)$/;

/** The volumes that this same call has made. */
const createdVolumes = () => new Set<string>();

function launchOptions(args: readonly string[]): Options {
  const named = args.filter((arg) => /^(?:-\w|--[\w-]+)$/.test(arg) && !SWITCH.test(arg));
  return new Options(args, { values: ['-e -v -w -u -p', ...named].join(' '), stopAtOperand: true });
}

function mountsOf(options: Options): { source: string; inside: string }[] {
  const long = options.values('--mount').map((text) => {
    const field = (names: string) => new RegExp(`(?:^|,)(?:${names})=([^,]*)`).exec(text)?.[1] ?? '';
    return `${field('source|src')}:${field('target|destination|dst')}${/,(?:ro|readonly)\b/.test(text) ? ':ro' : ''}`;
  });
  return [...options.values('-v', '--volume'), ...long].flatMap((text) => {
    const [source, inside, mode = ''] = text.split(':');
    return source && inside && !/\bro\b/.test(mode) ? { source, inside: posix.resolve('/', inside) } : [];
  });
}

async function runInside(call: Call, args: readonly string[], isNew: boolean): Promise<void> {
  const options = launchOptions(args);
  const [container = '', ...command] = options.operands;
  const mounts = mountsOf(options);
  const bound = mounts.flatMap(({ source, inside }) => {
    const outside = /^[./]/.test(source) ? call.files.resolve(source) : undefined;
    return outside === undefined ? [] : { inside, outside };
  });
  const settings = options
    .values('-e', '--env')
    .map((text) => /^(\w+)=(.*)/s.exec(text)?.slice(1) ?? [text, call.env(text)]);
  call.unknown();
  if (options.has('--help')) return;
  await call.exec([...options.values('--entrypoint'), ...command], {
    cwd: options.value('-w', '--workdir'),
    env: Object.fromEntries(settings),
    remote: { name: `the container ${container}`, throwaway: isNew && bound.length === mounts.length, mounts: bound },
  });
}

const deletesVolumes = (instead: string) =>
  destroys('delete volumes, which is where databases keep their data', instead);

const removeVolumes = when(
  ({ operands }, call) =>
    !operands.every((name) => call.simulation.memory(createdVolumes).has(name)) || operands.length === 0,
  deletesVolumes('Show what uses them with `docker ps -a --filter volume=NAME`'),
);

const removeContainers = when(
  ({ operands }, call) =>
    call
      .originsOf(operands.join(''))
      .some(
        (origin) =>
          origin.kind === 'output' &&
          /^\w+ (?:ps|container ls)(?: -[aq]+| --all| --quiet)+$/.test(origin.argv.join(' ')),
      ),
  destroys("remove every container on this machine, other projects' too", 'Remove your own by name'),
);

/** `config` prints the Compose file with the values from `.env` filled in. */
const showConfig: Subcommand = async (call, rest) => {
  if (rest.given.some(({ name }) => /^-q$|^--(?:quiet|services|volumes|images|profiles|no-interpolate)$/.test(name)))
    return;
  const named = call.options({ values: '-f --file' }).values('-f', '--file');
  const usual = ['compose', 'docker-compose'].flatMap((name) => [`${name}.yaml`, `${name}.yml`]);
  const text = (await Promise.all((named.length > 0 ? named : usual).map((file) => call.files.peek(file)))).join('\n');
  const names = [...text.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => name);
  if (text.includes('env_file') || names.some(isSecretName)) call.print(call.files.read('.env'));
};

const compose: Record<string, Subcommand> = {
  config: showConfig,
  'down|rm': withSwitch('-v --volumes', deletesVolumes('Leave out `-v` to stop the services and keep their data')),
  'ps|logs|ls|top|images|version': readsOnly,
};

const engine = tool(
  'docker podman nerdctl',
  {
    'volume create': (call, { operands }) => void call.simulation.memory(createdVolumes).add(operands.at(-1) ?? ''),
    'volume rm|remove': removeVolumes,
    'volume prune': deletesVolumes('List them with `docker volume ls`'),
    'system prune': withSwitch(
      '--volumes -a --all',
      destroys(
        'delete the stopped containers and the unused images or volumes of every project',
        'Free space with `docker builder prune`',
      ),
    ),
    'system|machine reset': destroys('delete every container, image and volume'),
    'stack|service|secret rm|remove': destroys('remove running services or their secrets'),
    rm: removeContainers,
    'container rm': removeContainers,
    ...Object.fromEntries(Object.entries(compose).map(([path, subcommand]) => [`compose ${path}`, subcommand])),
    'ps|logs|images|inspect|version|info|stats|top|port': readsOnly,
  },
  { values: GLOBAL_VALUES },
);

/** `exec` and `run` start another program, whose `--help` and `--dry-run` are its own. */
const withLaunching = (program: Program, prefixes: readonly string[]): Program => ({
  names: program.names,
  run(call) {
    for (const path of prefixes.flatMap((prefix) => [`${prefix}exec`, `${prefix}run`])) {
      const args = after(call.args, path, `${GLOBAL_VALUES} -f`);
      // A Compose service has volumes that its command line does not show.
      if (args) return runInside(call, args, path.endsWith('run') && !(path + call.name).includes('compose'));
    }
    return program.run(call);
  },
});

export const programs: Program[] = [
  withLaunching(engine, ['', 'container ', 'compose ']),
  withLaunching(tool('docker-compose podman-compose', compose, { values: GLOBAL_VALUES }), ['']),
];
