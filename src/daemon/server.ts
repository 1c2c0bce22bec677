import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { handle } from '../engine/handle.ts';
import type { Locations } from '../state/locations.ts';
import { addressFile, readAddress, startMarker, writeAddress } from './address.ts';
import { control, type DaemonStatus } from './client.ts';
import { restoreLauncher } from './launcher.ts';
import { listen, type Listener, type Responder } from './listener.ts';

const IDLE_MILLISECONDS = 30 * 60_000;
const WATCH_MILLISECONDS = 5000;

/** Serves until it is told to stop, is idle or has been replaced, and its last call is answered. */
export async function serve(locations: Locations, idleMilliseconds = IDLE_MILLISECONDS): Promise<void> {
  const file = addressFile(locations);
  let listener: Listener;
  let events = 0;
  let running = 0;
  let lastActive = performance.now();

  const isAddressed = () => readAddress(file)?.knock === listener.address.knock;

  function retire(): void {
    if (isAddressed()) rmSync(file, { force: true });
    listener.server.close();
  }

  const responder: Responder = {
    async hook(call, signal) {
      events++;
      running++;
      try {
        return await handle(call, locations, { signal });
      } finally {
        running--;
        lastActive = performance.now();
      }
    },
    control(request) {
      if (request === ':stop') retire();
      return JSON.stringify(status());
    },
  };

  const status = (): DaemonStatus => ({
    build: basename(file),
    pid: process.pid,
    uptimeSeconds: Math.round(process.uptime()),
    events,
    memoryBytes: process.memoryUsage.rss(),
  });

  try {
    const predecessor = readAddress(file);
    if (predecessor && (await control(predecessor, ':status'))) return;
    listener = await listen(responder);
    writeAddress(file, listener.address);
  } finally {
    rmSync(startMarker(file), { force: true });
  }

  const watch = setInterval(
    () => {
      // An empty launcher passes every call, and no hook is left to notice.
      restoreLauncher(locations);
      const isIdle = running === 0 && performance.now() - lastActive > idleMilliseconds;
      if (isIdle || !isAddressed()) retire();
    },
    Math.min(WATCH_MILLISECONDS, idleMilliseconds),
  );
  process.once('SIGTERM', retire);
  await once(listener.server, 'close');
  process.off('SIGTERM', retire);
  clearInterval(watch);
}
