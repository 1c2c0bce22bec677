import { dirname, join, resolve } from 'node:path';
import { textsOf } from '../../../core/text.ts';
import type { Call } from '../../call.ts';
import { globTest } from '../../patterns.ts';

/** What the guard needs of a package.json. */
export interface Manifest {
  folder: string;
  name: string;
  scripts: ReadonlyMap<string, string>;
  /** The globs of its workspaces. */
  workspaces: string[];
}

const MOST_WORKSPACES = 200;

const entriesOf = (value: unknown): [string, unknown][] =>
  typeof value === 'object' && value !== null ? Object.entries(value) : [];

function parse(text: string): Map<string, unknown> {
  try {
    return new Map(entriesOf(JSON.parse(text.replace(/^\uFEFF/, ''))));
  } catch {
    return new Map();
  }
}

/** The scripts that this same call has set. */
const addedScripts = () => new Map<string, string>();

/** `npm pkg set scripts.NAME=COMMAND`. */
export function setScripts(call: Call, settings: readonly string[]): void {
  call.simulation.emit({ kind: 'change', program: call.name, edits: true });
  for (const setting of settings) {
    const [, name, command = ''] = /^scripts\.([^=]+)=(.*)/s.exec(setting) ?? [];
    if (name !== undefined) call.simulation.memory(addedScripts).set(name, command);
  }
}

async function readManifest(call: Call, folder: string, file: string): Promise<Manifest | undefined> {
  const text = await call.files.peek(join(folder, file));
  if (text === undefined) return undefined;
  const fields = parse(text);
  const workspaces = fields.get('workspaces');
  // Composer's scripts may be lists of commands, and Deno calls them tasks.
  const scripts = [...entriesOf(fields.get('scripts') ?? fields.get('tasks')), ...call.simulation.memory(addedScripts)];
  return {
    folder,
    name: textsOf(fields.get('name'))[0] ?? '',
    scripts: new Map(scripts.map(([name, script]) => [name, textsOf(script).join(' && ')])),
    workspaces: textsOf(new Map(entriesOf(workspaces)).get('packages') ?? workspaces),
  };
}

/** A folder and those above it, nearest first. */
export function foldersUpFrom(call: Call, start: string): string[] {
  const folders: string[] = [];
  for (let next = call.files.resolve(start); next !== undefined && !folders.includes(next); next = dirname(next)) {
    folders.push(next);
  }
  return folders;
}

export async function nearestManifest(call: Call, start = '.', file = 'package.json'): Promise<Manifest | undefined> {
  for (const folder of foldersUpFrom(call, start)) {
    const manifest = await readManifest(call, folder, file);
    if (manifest) return manifest;
  }
  return undefined;
}

async function workspaceGlobs(call: Call, folder: string): Promise<string[]> {
  const pnpm = await call.files.peek(join(folder, 'pnpm-workspace.yaml'));
  if (pnpm === undefined) return (await readManifest(call, folder, 'package.json'))?.workspaces ?? [];
  const list = /^packages:(.*(?:\r?\n(?:[ \t#-].*)?)*)/m.exec(pnpm)?.[1] ?? '';
  return list.replace(/#.*/g, '').match(/[\w.*!@][^\s'",\]]*/g) ?? [];
}

/** The root of the workspace that a folder is in, and the packages under it. */
export async function findWorkspace(call: Call, start: string): Promise<{ root: string; members: Manifest[] }> {
  for (const root of foldersUpFrom(call, start)) {
    const globs = await workspaceGlobs(call, root);
    if (globs.length === 0) continue;
    // A double star is taken to two levels, which keeps the walk out of node_modules.
    const files = globs
      .flatMap((glob) => (glob.includes('**') ? [glob.replace('**', '*'), glob.replace('**', '*/*')] : glob))
      .flatMap((glob) => call.files.glob(join(root, glob, 'package.json')) ?? []);
    const found = files.slice(0, MOST_WORKSPACES).map((file) => readManifest(call, dirname(file), 'package.json'));
    return { root, members: (await Promise.all(found)).filter((manifest) => manifest !== undefined) };
  }
  return { root: start, members: [] };
}

/** Whether a `--filter` or `--workspace` value picks a package, by its name or its folder. */
export function picks(filter: string, { name, folder }: Manifest, root: string): boolean {
  if (/^!|\[/.test(filter)) return true;
  const pattern = filter.replace(/^\.\.\.\^?|\^?\.\.\.$|[{}]/g, '');
  const matches = globTest(pattern);
  const path = resolve(root, pattern);
  return matches(name) || matches(name.replace(/^@.*\//, '')) || globTest(path)(folder) || dirname(folder) === path;
}

/** Runs one of a manifest's scripts, if it has it, with arguments added to its end. */
export async function runScript(
  call: Call,
  { folder, name, scripts }: Manifest,
  script: string,
  args: readonly string[] = [],
): Promise<void> {
  const text = scripts.get(script);
  if (!text) return;
  await call.shell(args.length > 0 ? `${text} "$@"` : text, {
    cwd: folder,
    parameters: ['sh', ...args],
    env: { INIT_CWD: call.state.cwd, npm_lifecycle_event: script, npm_package_name: name },
    script: `${folder}#${script}`,
  });
}

/** Runs a script between its `pre` and `post` scripts. */
export async function runWithHooks(
  call: Call,
  manifest: Manifest,
  script: string,
  args: readonly string[] = [],
): Promise<void> {
  await runScript(call, manifest, `pre${script}`);
  await runScript(call, manifest, script, args);
  await runScript(call, manifest, `post${script}`);
  // The hook cannot see whether the package manager itself works.
  call.ok = undefined;
}
