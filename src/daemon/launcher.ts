import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { distFile } from '../core/package.ts';
import { shellQuote } from '../core/text.ts';
import { readText, writeDurably } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import launcherBody from './launcher.bash?raw';
import relay from './relay.bash?raw';

/** The files that agents' settings name. They stay where they are when gatehook is upgraded or moved. */
export interface Launchers {
  bash: string;
  /** For where bash cannot run. Takes the same arguments. */
  node: string;
}

export const launcherPaths = ({ data }: Locations): Launchers => ({
  bash: join(data, 'hook'),
  node: join(data, 'hook.mjs'),
});

/** By its full path, since an agent's `PATH` may not hold it. */
function findBash(): string | undefined {
  const folders = ['/bin', '/usr/bin', ...(process.env['PATH'] ?? '').split(delimiter)];
  return folders.map((folder) => join(folder, 'bash')).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export function bashLauncher({ state, config }: Locations): string {
  // The folders are pinned because an agent started from a desktop may lack the XDG variables of the person's shell.
  const values = { gh_node: process.execPath, gh_dist: distFile(''), gh_state: state, gh_config: config };
  const assignments = Object.entries(values).map(([name, value]) => `${name}=${shellQuote(value)}\n`);
  // -p makes bash skip BASH_ENV and exported functions, which could print or change what a command means.
  return `#!${findBash() ?? '/bin/bash'} -p\n${assignments.join('')}\n${launcherBody}`;
}

function nodeLauncher(locations: Locations): string {
  return `// Written by \`gatehook init\`. Arguments: AGENT SCOPE EVENT
try {
  const { default: gatehook } = await import(${JSON.stringify(pathToFileURL(distFile('in-process.js')).href)});
  await gatehook.answerAgent(process.argv.slice(2), ${JSON.stringify(locations)});
} catch (error) {
  console.error(\`gatehook [internal-error]: \${error.message}. To mend it, a person must run: gatehook init\`);
  process.exitCode = /^(pre|before)(?!agent|submit)/i.test(process.argv[4] ?? 'pre') ? 2 : 1;
}
`;
}

/** Points the launchers at this copy of gatehook and this Node. */
export function installLauncher(locations: Locations): Launchers {
  const paths = launcherPaths(locations);
  writeDurably(paths.bash, bashLauncher(locations), 0o700);
  writeDurably(paths.node, nodeLauncher(locations));
  return paths;
}

/** A crash leaves the start of a file, or zeros in the place of the rest. */
const isCutShort = (text: string | undefined, whole: string): boolean =>
  text !== undefined && text !== whole && whole.startsWith(text.split('\0', 1)[0] ?? '');

/** Leaves alone one that starts another copy, or that is missing: a person may have meant either. */
export function restoreLauncher(locations: Locations): void {
  const { bash, node } = launcherPaths(locations);
  try {
    if (isCutShort(readText(bash), bashLauncher(locations)) || isCutShort(readText(node), nodeLauncher(locations)))
      installLauncher(locations);
  } catch {
    // The disk may still be full. `gatehook doctor` names both faults.
  }
}

/** How the launcher at `path` differs from the text that it should have. */
export function launcherFault(path: string, whole: string): string | undefined {
  const text = readText(path);
  if (text === whole) return undefined;
  if (text === undefined) return `${path} is missing`;
  if (isCutShort(text, whole)) return `${path} is ${text === '' ? 'empty' : 'cut short'}, so it guards nothing`;
  return `${path} starts another copy of gatehook or of Node, or was changed`;
}

/** Why the launcher would not run this copy of gatehook, if there is a reason. */
export function launcherProblem(locations: Locations): string | undefined {
  const { bash, node } = launcherPaths(locations);
  return (
    launcherFault(bash, bashLauncher(locations)) ??
    (isExecutable(bash) ? launcherFault(node, nodeLauncher(locations)) : `${bash} is not executable`)
  );
}

/** The relay is a file of the package, so `gatehook init` cannot mend it. */
export function relayProblem(): string | undefined {
  const path = distFile('relay.bash');
  return readText(path) === relay ? undefined : `${path} is damaged. Install gatehook again.`;
}
