// The two ways to decide an event without a daemon. Each ends the process.
import type { AgentName } from '../core/event.ts';
import { handle } from '../engine/handle.ts';
import type { Locations } from '../state/locations.ts';
import { SANDBOX_VARIABLE } from './address.ts';
import { inputChunks, writeAll } from './standard-streams.ts';
import { claimStart, spawnDaemon } from './start.ts';
import { formatReply, requestReader, toHookCall, withHeartbeat } from './wire.ts';

/** In the sandbox only the relay can reach whoever decides. */
async function throughRelay(args: (string | undefined)[], locations: Locations): Promise<never> {
  const [{ spawnSync }, { bashLauncher }] = await Promise.all([import('node:child_process'), import('./launcher.ts')]);
  const words = ['-pc', bashLauncher(locations), 'hook', ...args.map((arg) => arg ?? '')];
  process.exit(spawnSync('bash', words, { stdio: 'inherit' }).status ?? 2);
}

/** An agent's payload on stdin, and the reply on stdout. */
export async function answerAgent([agent, scope, eventName]: string[], locations: Locations): Promise<never> {
  if (process.env[SANDBOX_VARIABLE]) await throughRelay([agent, scope, eventName], locations);
  const payload = Buffer.concat([...inputChunks()]).toString();
  const call = { agent: agent as AgentName, scope, eventName, payload, cwd: process.cwd(), env: process.env };
  const { stdout, stderr, exitCode } = await handle(call, locations);
  writeAll(1, stdout);
  writeAll(2, stderr);
  process.exit(exitCode);
}

/** The request that a relay could not get a daemon to answer. Starts one for the next. */
export async function answerRelay(locations: Locations): Promise<void> {
  const take = requestReader();
  let fields: Buffer[] | undefined;
  for (const chunk of inputChunks()) fields = take(chunk);
  if (!fields) return;
  const relayGone = new AbortController();
  function write(text: string): void {
    try {
      writeAll(1, text);
    } catch {
      relayGone.abort();
    }
  }
  const reply = await withHeartbeat(write, handle(toHookCall(fields), locations, { signal: relayGone.signal }));
  const mayStart = claimStart(locations);
  write(formatReply(reply));
  if (mayStart) await spawnDaemon(locations);
  process.exit();
}
