// The two ways to decide an event without a daemon. Each ends the process.
import type { AgentName } from '../core/event.ts';
import { handle } from '../engine/handle.ts';
import type { Locations } from '../state/locations.ts';
import { SANDBOX_VARIABLE } from './address.ts';
import { startDaemon } from './start.ts';
import { formatReply, readFields, toHookCall, withHeartbeat } from './wire.ts';

/** In the sandbox only the relay can reach whoever decides. */
async function throughRelay(args: (string | undefined)[], locations: Locations): Promise<never> {
  const [{ spawnSync }, { bashLauncher }] = await Promise.all([import('node:child_process'), import('./launcher.ts')]);
  const words = ['-pc', bashLauncher(locations), 'hook', ...args.map((arg) => arg ?? '')];
  process.exit(spawnSync('bash', words, { stdio: 'inherit' }).status ?? 2);
}

/** An agent's payload on stdin, and the reply on stdout. */
export async function answerAgent([agent, scope, eventName]: string[], locations: Locations): Promise<never> {
  if (process.env[SANDBOX_VARIABLE]) await throughRelay([agent, scope, eventName], locations);
  const payload = Buffer.concat(await process.stdin.toArray()).toString();
  const call = { agent: agent as AgentName, scope, eventName, payload, cwd: process.cwd(), env: process.env };
  const { stdout, stderr, exitCode } = await handle(call, locations);
  if (stdout) await new Promise((resolve) => process.stdout.write(stdout, resolve));
  if (stderr) await new Promise((resolve) => process.stderr.write(stderr, resolve));
  process.exit(exitCode);
}

/** The request that a relay could not get a daemon to answer. Starts one for the next. */
export async function answerRelay(locations: Locations): Promise<void> {
  const fields = await readFields(process.stdin);
  if (!fields) return;
  const relayGone = new AbortController();
  process.stdout.on('error', () => relayGone.abort());
  const reply = await withHeartbeat(
    process.stdout,
    handle(toHookCall(fields), locations, { signal: relayGone.signal }),
  );
  await startDaemon(locations);
  process.stdout.write(formatReply(reply), () => process.exit());
}
