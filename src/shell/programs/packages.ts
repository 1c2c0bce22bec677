import { words } from '../../core/text.ts';
import type { Call } from '../call.ts';
import { Options } from '../options.ts';
import { globTest } from '../patterns.ts';
import type { Program } from '../program.ts';
import { asksForHelp, isLoopback, isOn, isRehearsal, publishes } from '../subcommands.ts';
import { FRESH } from '../values.ts';
import { javascript } from './interpreters.ts';
import {
  findWorkspace,
  nearestManifest,
  picks,
  runScript,
  runWithHooks,
  setScripts,
  type Manifest,
} from './tasks/manifests.ts';

const COMMON_VALUES = '--registry --loglevel --tag --otp --access --cache --userconfig --script-shell --reporter';

const VALUES: Record<string, string> = {
  npm: `${COMMON_VALUES} --prefix -C -w --workspace --package -c --call --pack-destination --omit --include`,
  pnpm: `${COMMON_VALUES} --dir -C --prefix --filter -F --filter-prod --workspace-concurrency --package`,
  yarn: `${COMMON_VALUES} --cwd --include --exclude --from -j --jobs --package --mutex`,
  bun: `${COMMON_VALUES} --cwd --filter -F --env-file --config --preload -r --package -e --eval -p --print`,
};

const INSTALLS = /^(?:install|i|ci|clean-install|)$/;
const QUERIES = words(`view v info show ls list ll la outdated why explain search whoami ping root prefix bin fund docs
  help query licenses`);
const OTHER_COMMANDS = words(`add remove rm uninstall un update up upgrade link unlink init create audit cache store
  dedupe prune rebuild login logout import patch pkg pm set setup plugin global`);

/** What each command does to the registry. `dist-tag ls`, `owner ls` and their like only read. */
const REGISTRY_CHANGES: [RegExp, string][] = [
  [/^publish\b/, 'publish the package to its registry'],
  [/^unpublish\b/, 'remove a published version that others may depend on'],
  [/^(?:un)?deprecate\b/, 'change the warning that everyone who installs the package sees'],
  [/^(?:dist-tags?|tag) (?:add|set|rm|remove)\b/, 'change which version people install'],
  [/^(?:owner|author) (?:add|rm|remove)\b/, 'change who may publish the package'],
  [/^access (?:set|grant|revoke|public|restricted)\b/, 'change who may see or publish the package'],
];

/** The program that `npx PACKAGE` starts, going by the package's name. */
function programOf(specifier: string): string {
  if (/^[./]/.test(specifier)) return specifier;
  const [, scope, name = specifier] = /^(?:npm:)?(?:@([^/]+)\/)?([^@]+)/.exec(specifier) ?? [];
  return scope !== undefined && name === 'cli' ? scope : name;
}

async function runPackage(call: Call, args: readonly string[], cwd?: string): Promise<void> {
  const values = '-p --package -c --call --registry --cache --prefix -w --workspace --node-options';
  const options = new Options(args, { values, stopAtOperand: true });
  const [specifier, ...rest] = options.operands;
  const text = options.value('-c', '--call');
  if (text !== undefined) await call.shell([text, ...options.operands].join(' '), { cwd });
  else if (specifier !== undefined)
    await call.exec([programOf(specifier), ...rest.slice(rest[0] === '--' ? 1 : 0)], { cwd });
}

/** One run of npm, pnpm, Yarn or Bun, with the packages that it is aimed at. */
class Invocation {
  private readonly filters: string[];
  private everyMember: boolean;
  private readonly options: Options;
  private readonly values: string;
  private readonly folder: string;

  constructor(private readonly call: Call) {
    this.values = VALUES[call.name] ?? VALUES.yarn ?? '';
    // npm takes its own options from anywhere before `--`. The others hand what follows a script's name to the script.
    this.options = call.options({ values: this.values, stopAtOperand: call.name !== 'npm' });
    const all = call.options({ values: this.values });
    this.folder = all.value('--prefix', '-C', '--dir', '--cwd') ?? '.';
    this.filters = all.values('--workspace', '-w', '--filter', '-F', '--filter-prod');
    this.everyMember =
      call.args.includes('-ws') ||
      all.has('--workspaces', '--ws') ||
      (call.name === 'pnpm' && all.has('-r', '--recursive'));
  }

  private async targets(): Promise<Manifest[]> {
    const { call, filters, folder } = this;
    const atRoot = call.name === 'pnpm' && this.options.has('-w', '--workspace-root');
    if (filters.length === 0 && !this.everyMember && !atRoot)
      return [(await nearestManifest(call, folder)) ?? []].flat();
    const { root, members } = await findWorkspace(call, folder);
    if (atRoot || members.length === 0) return [(await nearestManifest(call, root)) ?? []].flat();
    return members.filter((member) => this.everyMember || filters.some((filter) => picks(filter, member, root)));
  }

  private get skipsHooks(): boolean {
    return isOn(this.call.options(), '--ignore-scripts');
  }

  /** Resolves to whether any of the packages has the script. */
  private async script(name: string, args: readonly string[]): Promise<boolean> {
    const having = (await this.targets()).filter(({ scripts }) => scripts.has(name));
    const run = this.skipsHooks ? runScript : runWithHooks;
    for (const manifest of having) await run(this.call, manifest, name, args.slice(args[0] === '--' ? 1 : 0));
    return having.length > 0;
  }

  private async lifecycle(...scripts: string[]): Promise<void> {
    this.call.unknown();
    if (this.skipsHooks) return;
    for (const manifest of await this.targets()) {
      for (const script of scripts) await runWithHooks(this.call, manifest, script);
    }
  }

  private async inEachTarget(run: (cwd: string) => Promise<void>): Promise<void> {
    const folders = this.everyMember || this.filters.length > 0 ? await this.targets() : [];
    for (const { folder } of folders.length > 0 ? folders : [{ folder: this.folder }]) await run(folder);
  }

  private async scriptOrProgram([name, ...args]: readonly string[]): Promise<void> {
    if (name === undefined || (await this.script(name, args))) return;
    if (this.call.name === 'npm') this.call.unknown();
    else if (this.call.name === 'bun' && /\.[cm]?[jt]sx?$/.test(name)) await javascript(this.call, [name, ...args]);
    else await this.inEachTarget((cwd) => this.call.exec([name, ...args], { cwd }));
  }

  private operandsOf(args: readonly string[]): string[] {
    return this.call.name === 'npm'
      ? [...args]
      : new Options(args, { values: this.values, stopAtOperand: true }).operands;
  }

  private async changeRegistry(what: string): Promise<void> {
    const { call } = this;
    const options = call.options({ values: this.values });
    const isTrial = isRehearsal(options) || call.env('npm_config_dry_run') === 'true';
    if (!isTrial && !isLoopback(options.value('--registry')))
      await publishes(what, 'Rehearse with `npm publish --dry-run`')(call, options);
  }

  async run([command = '', ...args]: readonly string[] = this.options.operands): Promise<void> {
    const { call } = this;
    const { operands } = new Options(args, { values: this.values });
    // npm takes any start of a command's name that fits no other.
    const line = [
      call.name === 'npm' ? command.replace(/^pu(?:b|bl|bli|blis)?$/, 'publish') : command,
      ...operands,
    ].join(' ');
    const isYarn = call.name.startsWith('yarn');
    if (call.name === 'bun' && this.options.has('-e', '--eval', '-p', '--print')) return javascript(call);
    if (call.name === 'npm' && this.options.has('--help', '-h') && !/^(?:exec|x)$/.test(command)) return;
    if (line.startsWith('pkg set')) return setScripts(call, operands);
    if (/^(?:run|run-script|rum|urn)$/.test(command)) return this.scriptOrProgram(this.operandsOf(args));
    if (/^(?:exec|x|dlx)$/.test(command)) {
      const text = this.options.value('-c', '--call');
      return this.inEachTarget((cwd) => (text ? call.shell(text, { cwd }) : runPackage(call, args, cwd)));
    }
    if (isYarn && command === 'npm') return this.run(args);
    if (isYarn && command === 'workspace') {
      this.filters.push(args[0] ?? '');
      return this.run(args.slice(1));
    }
    if ((isYarn && command === 'workspaces') || (call.name === 'pnpm' && command === 'recursive')) {
      this.everyMember = true;
      return this.run(this.operandsOf(args.slice(args[0] === 'foreach' ? 1 : 0)));
    }
    const change = REGISTRY_CHANGES.find(([pattern]) => pattern.test(line.replace(/^(\w+)[:-](?!tag)/, '_')));
    if (change) return asksForHelp(call) ? undefined : this.changeRegistry(change[1]);
    if (/^token create|^(?:config )?get \S*(?:_auth|_password|npmAuthToken)/i.test(line)) return call.printCredential();
    if (QUERIES.includes(command) || (command === '' && call.args.some((arg) => /^--?(?:v|version|h|help)$/.test(arg))))
      return;
    if (INSTALLS.test(command)) return operands.length > 0 ? call.unknown() : this.lifecycle('install', 'prepare');
    if (command === 'version') return call.args.length > 1 ? this.lifecycle('version') : undefined;
    if (command === 'pack') {
      await this.lifecycle('pack');
      return call.name === 'npm' && !this.options.has('--json') ? call.print(`${FRESH}.tgz\n`) : undefined;
    }
    if (command === 'config' || OTHER_COMMANDS.includes(command)) return call.unknown();
    if (call.name === 'bun' && /^(?:test|build)$/.test(command)) return call.unknown();
    if (call.name === 'npm' && !/^(?:t|tst|test|start|stop|restart)$/.test(command)) return call.unknown();
    return this.scriptOrProgram([/^(?:t|tst)$/.test(command) ? 'test' : command, ...args]);
  }
}

/** npm-run-all and its short forms take patterns of script names. */
async function runMany(call: Call): Promise<void> {
  const manifest = await nearestManifest(call);
  if (!manifest) return call.unknown();
  for (const task of call.options({ values: '--max-parallel --npm-path' }).operands) {
    const [pattern = '', ...args] = words(task);
    const fits = (name: string) => pattern.includes('**') || name.split(':').length === pattern.split(':').length;
    for (const name of [...manifest.scripts.keys()].filter(globTest(pattern)).filter(fits)) {
      await runWithHooks(
        call,
        manifest,
        name,
        args.filter((arg) => arg !== '--'),
      );
    }
  }
}

/** Turborepo and Lerna run a script in every package of the workspace. */
async function runEverywhere(call: Call): Promise<void> {
  const options = call.options({ values: '--filter -F --scope --concurrency --cache-dir --since' });
  call.unknown();
  if (isRehearsal(options, '--dry') || (call.name === 'lerna' && options.operands[0] !== 'run')) return;
  const filters = options.values('--filter', '-F', '--scope');
  const { root, members } = await findWorkspace(call, '.');
  for (const member of members) {
    if (filters.length > 0 && !filters.some((filter) => picks(filter, member, root))) continue;
    for (const task of options.operands.slice(0, options.separator)) await runScript(call, member, task);
  }
}

/** `composer SCRIPT` and `deno task SCRIPT`. */
const scriptsIn = (name: string, file: string, verb: RegExp): Program => ({
  names: [name],
  partial: true,
  async run(call) {
    const { operands } = call.options();
    const [script = '', ...args] = operands.slice(verb.test(operands[0] ?? '') ? 1 : 0);
    const manifest = await nearestManifest(call, '.', file);
    if (manifest) await runScript(call, manifest, script, args);
  },
});

export const programs: Program[] = [
  { names: ['npm', 'pnpm', 'yarn', 'yarnpkg', 'bun'], run: (call) => new Invocation(call).run() },
  { names: ['npx', 'pnpx', 'bunx', 'corepack'], run: (call) => runPackage(call, call.args) },
  { names: ['npm-run-all', 'npm-run-all2', 'run-s', 'run-p'], run: runMany },
  { names: ['turbo', 'lerna'], run: runEverywhere },
  scriptsIn('composer', 'composer.json', /^run(?:-script)?$/),
  scriptsIn('deno', 'deno.json', /^task$/),
];
