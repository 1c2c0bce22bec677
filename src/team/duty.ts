import { rmSync, utimesSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../core/errors.ts';
import { readText } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import { TeamClient, Unreachable } from './client.ts';
import { dutyFile, SILENCE_MILLISECONDS } from './courier.ts';
import { isInTeam, troubleFile } from './membership.ts';
import { pullPolicy, shipEvents } from './sync.ts';

const MILLISECONDS = {
  round: 1000,
  policy: 10_000,
  longestPause: 30_000,
  /** With nothing to ship for this long, the courier leaves. The next hook starts another. */
  idle: 5 * 60_000,
  outage: 60 * 60_000,
};

/** Ships the log and pulls the policy, until the machine is idle or another courier has taken over. */
export async function stayOnDuty(locations: Locations): Promise<void> {
  const file = dutyFile(locations);
  writeFileSync(file, String(process.pid), { mode: 0o600 });
  const isOnDuty = () => isInTeam(locations) && readText(file) === String(process.pid);
  const heartbeat = setInterval(() => {
    if (isOnDuty()) utimesSync(file, new Date(), new Date());
    else process.exit();
  }, SILENCE_MILLISECONDS / 10);

  let client: TeamClient | undefined;
  let [lastSent, lastPulled, failures] = [Date.now(), 0, 0];
  async function round(): Promise<void> {
    client ??= await TeamClient.of(locations);
    if (Math.abs(Date.now() - lastPulled) > MILLISECONDS.policy) {
      await pullPolicy(client, locations);
      lastPulled = Date.now();
    }
    if ((await shipEvents(client, locations)).sent > 0) lastSent = Date.now();
  }

  while (Date.now() - lastSent < (failures > 0 ? MILLISECONDS.outage : MILLISECONDS.idle)) {
    try {
      await round();
      failures = 0;
      troubleFile(locations).remove();
    } catch (error) {
      failures++;
      lastPulled = 0;
      // Working offline is ordinary. A revoked token is not.
      if (!(error instanceof Unreachable) && isOnDuty()) troubleFile(locations).write(messageOf(error));
    }
    // Machines that an outage struck together do not all come back at once.
    const pause = Math.min(MILLISECONDS.round * 1.5 ** failures, MILLISECONDS.longestPause);
    await sleep(pause * (0.5 + Math.random() / 2));
  }
  clearInterval(heartbeat);
  if (isOnDuty()) rmSync(file, { force: true });
  // For a hook that saw the file just before it went.
  if (client && failures === 0) await shipEvents(client, locations);
}
