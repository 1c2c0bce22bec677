import { existsSync, readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locations } from '../state/locations.ts';
import { daemonsFolder, readAddress, START_MILLISECONDS, startMarker, addressFile, type Address } from './address.ts';
import { formatRequest } from './wire.ts';

/** Sent in the place of an agent's name. */
export type Control = ':status' | ':stop';

export interface DaemonStatus {
  build: string;
  pid: number;
  uptimeSeconds: number;
  events: number;
  memoryBytes: number;
}

/** Resolves to `undefined` when nothing answers, or something other than the daemon does. */
export function control(address: Address, request: Control): Promise<DaemonStatus | undefined> {
  return new Promise<DaemonStatus | undefined>((resolve) => {
    const greeting = `${address.proof}\n`;
    let received = '';
    const socket = connect(address.port, '127.0.0.1').setEncoding('utf8');
    socket.setTimeout(3000, () => socket.destroy());
    socket.write(`${address.knock}\n`);
    socket.on('data', (text: string) => {
      received += text;
      if (received === greeting) socket.write(formatRequest(request));
      else if (!received.startsWith(greeting)) socket.destroy();
    });
    socket.on('error', () => {});
    socket.on('close', () => {
      const isWhole = received.startsWith(greeting) && received.endsWith('}');
      resolve(isWhole ? (JSON.parse(received.slice(greeting.length)) as DaemonStatus) : undefined);
    });
  }).catch(() => undefined);
}

/** Sends a request to this user's daemon of every build, and returns the status of those that answered. */
export async function controlAll(locations: Locations, request: Control): Promise<DaemonStatus[]> {
  const folder = daemonsFolder(locations);
  if (!existsSync(folder)) return [];
  const marker = startMarker(addressFile(locations));
  for (const until = Date.now() + START_MILLISECONDS; existsSync(marker) && Date.now() < until;) await sleep(20);
  const addresses = readdirSync(folder).flatMap((name) => readAddress(join(folder, name)) ?? []);
  const answers = await Promise.all(addresses.map((address) => control(address, request)));
  return answers.filter((status) => status !== undefined);
}
