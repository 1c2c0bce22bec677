import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { basename } from 'node:path';
import { handle } from '../engine/handle.ts';
import type { Locations } from '../state/locations.ts';
import { addressFile, readAddress, startMarker, writeAddress } from './address.ts';
import { control, type DaemonStatus } from './client.ts';
import { formatReply, readFields, toHookCall, withHeartbeat } from './wire.ts';

const IDLE_MILLISECONDS = 30 * 60_000;
const WATCH_MILLISECONDS = 5000;
/** A relay sends its request at once. Whatever is slower is not a relay. */
const SILENCE_MILLISECONDS = 10_000;

/** Serves until it is told to stop, is idle or has been replaced, and its last call is answered. */
export async function serve(locations: Locations, idleMilliseconds = IDLE_MILLISECONDS): Promise<void> {
  const file = addressFile(locations);
  const [knock, proof] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
  const server = createServer({ noDelay: true }, admit);
  let events = 0;
  let running = 0;
  let lastActive = performance.now();

  const isAddressed = () => readAddress(file)?.knock === knock;

  function retire(): void {
    if (isAddressed()) rmSync(file, { force: true });
    server.close();
  }

  function admit(socket: Socket): void {
    socket.on('error', () => {});
    socket.setTimeout(SILENCE_MILLISECONDS, () => socket.destroy());
    socket.once('data', (line: Buffer) => {
      const expected = Buffer.from(`${knock}\n`);
      if (line.length !== expected.length || !timingSafeEqual(line, expected)) return void socket.destroy();
      socket.write(`${proof}\n`);
      // Dropping the connection sends the relay to its in-process path.
      answer(socket).catch(() => socket.destroy());
    });
  }

  async function answer(socket: Socket): Promise<void> {
    // bash writes line by line and cannot turn Nagle's algorithm off. Answering each part acknowledges it at once,
    // where the kernel would wait 40 ms.
    const fields = await readFields(socket, () => socket.write('\n'));
    if (!fields) return;
    const request = String(fields[0]);
    if (request.startsWith(':')) {
      if (request === ':stop') retire();
      socket.end(JSON.stringify(status()));
      return;
    }
    const relayGone = new AbortController();
    const abort = () => relayGone.abort();
    socket.on('close', abort);
    events++;
    running++;
    try {
      const reply = await withHeartbeat(socket, handle(toHookCall(fields), locations, relayGone.signal));
      socket.off('close', abort).end(formatReply(reply));
    } finally {
      running--;
      lastActive = performance.now();
    }
  }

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
    await once(server.listen(0, '127.0.0.1'), 'listening');
    writeAddress(file, { port: (server.address() as AddressInfo).port, knock, proof, pid: process.pid });
  } finally {
    rmSync(startMarker(file), { force: true });
  }

  const watch = setInterval(
    () => {
      const isIdle = running === 0 && performance.now() - lastActive > idleMilliseconds;
      if (isIdle || !isAddressed()) retire();
    },
    Math.min(WATCH_MILLISECONDS, idleMilliseconds),
  );
  process.once('SIGTERM', retire);
  await once(server, 'close');
  process.off('SIGTERM', retire);
  clearInterval(watch);
}
