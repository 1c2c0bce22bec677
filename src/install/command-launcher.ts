import { join } from 'node:path';
import { distFile } from '../core/package.ts';
import { shellQuote } from '../core/text.ts';
import { installLauncher, launcherFault } from '../daemon/launcher.ts';
import { writeDurably } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';

/** Runs `gatehook` for MCP clients and git hooks, whose `PATH` may hold neither it nor the right Node. */
export const commandLauncher = ({ data }: Locations): string => join(data, 'bin', 'gatehook');

/** The same file, as a shell finds it on any machine. */
export const PORTABLE_LAUNCHER = '"${XDG_DATA_HOME:-$HOME/.local/share}/gatehook/bin/gatehook"';

function launcherText(locations: Locations): string {
  const [node, script] = [process.execPath, distFile('gatehook.js')].map(shellQuote);
  return `#!/bin/sh
# Written by \`gatehook init\`.
export XDG_STATE_HOME=${shellQuote(join(locations.state, '..'))} XDG_CONFIG_HOME=${shellQuote(join(locations.config, '..'))}
if [ -x ${node} ] && [ -r ${script} ]; then
  NODE_OPTIONS='' exec ${node} ${script} "$@"
fi
echo 'gatehook, or the Node that it ran on, has gone. To mend it, a person must run: gatehook init' >&2
exit 1
`;
}

/** Points both launchers at this copy of gatehook and this Node. */
export function installLaunchers(locations: Locations): void {
  installLauncher(locations);
  writeDurably(commandLauncher(locations), launcherText(locations), 0o700);
}

export const commandLauncherProblem = (locations: Locations): string | undefined =>
  launcherFault(commandLauncher(locations), launcherText(locations));
