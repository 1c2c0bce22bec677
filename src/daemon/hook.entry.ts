import type { AgentName } from '../core/event.ts';
import { handle } from '../engine/handle.ts';
import type { Locations } from '../state/locations.ts';

/** One event on stdin and its reply on stdout, with no relay and no daemon. Ends the process. */
export async function runHook([agent, scope, eventName]: string[], locations: Locations): Promise<never> {
  const payload = Buffer.concat(await process.stdin.toArray()).toString();
  const call = { agent: agent as AgentName, scope, eventName, payload, cwd: process.cwd(), env: process.env };
  const { stdout, stderr, exitCode } = await handle(call, locations);
  if (stdout) await new Promise((resolve) => process.stdout.write(stdout, resolve));
  if (stderr) await new Promise((resolve) => process.stderr.write(stderr, resolve));
  process.exit(exitCode);
}
