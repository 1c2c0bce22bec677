import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import type { HookCall, HookReply } from '../agents/protocol.ts';
import type { Address } from './address.ts';
import { formatReply, requestReader, toHookCall, withHeartbeat } from './wire.ts';

/** A relay sends its request at once. Whatever is slower is not a relay. */
const SILENCE_MILLISECONDS = 10_000;

export interface Listener {
  server: Server;
  address: Address;
}

export interface Responder {
  /** `signal` is aborted when the relay has gone. */
  hook(call: HookCall, signal: AbortSignal): Promise<HookReply>;
  /** For a request that starts with a colon. */
  control?(request: string): string;
}

/** Resolves to `undefined` if the connection ends early. */
function readRequest(socket: Socket): Promise<Buffer[] | undefined> {
  const take = requestReader();
  return new Promise((resolve) => {
    socket.on('close', () => resolve(undefined));
    socket.on('data', (chunk: Buffer) => {
      const fields = take(chunk);
      if (fields) resolve(fields);
      // bash writes line by line and cannot turn Nagle's algorithm off. Answering each part acknowledges it at once,
      // where the kernel would wait 40 ms.
      else socket.write('\n');
    });
  });
}

/** Takes relays' calls on a loopback port, from those who know its address. */
export async function listen(responder: Responder): Promise<Listener> {
  const [knock, proof] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];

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
    const fields = await readRequest(socket);
    if (!fields) return;
    const request = String(fields[0]);
    if (request.startsWith(':')) return void socket.end(responder.control?.(request) ?? '');
    const relayGone = new AbortController();
    const abort = () => relayGone.abort();
    socket.on('close', abort);
    const reply = await withHeartbeat(
      (text) => socket.write(text),
      responder.hook(toHookCall(fields), relayGone.signal),
    );
    socket.off('close', abort).end(formatReply(reply));
  }

  const server = createServer({ noDelay: true }, admit);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, address: { port: (server.address() as AddressInfo).port, knock, proof, pid: process.pid } };
}
