import { once } from 'node:events';
import { request } from 'node:http';
import { createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import type { Launch } from './channel.ts';

export const loopbackPorts = (domains: readonly string[]): Launch['ports'] =>
  domains.flatMap((domain) => {
    const [, host, port] = /^(localhost|127\.0\.0\.1):(\d+)$/.exec(domain) ?? [];
    return host ? { host, port: Number(port) } : [];
  });

/**
 * On Linux the sandbox has a loopback of its own, and programs do not use a proxy for that. So an allowed port is
 * opened inside, and led out through the sandbox's proxy, which still has the last word.
 */
export async function forwardPort({ host, port }: Launch['ports'][number], proxy: URL): Promise<void> {
  const login = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString('base64');
  function tunnel(client: Socket): void {
    client.on('error', () => {});
    const headers = { 'proxy-authorization': `Basic ${login}` };
    request({ host: '127.0.0.1', port: proxy.port, method: 'CONNECT', path: `${host}:${port}`, headers })
      .on('error', () => client.destroy())
      .on('connect', ({ statusCode }, server, head) => {
        if (statusCode !== 200) server.destroy();
        else client.write(head);
        pipeline(client, server, client, () => {});
      })
      .end();
  }
  await once(createServer({ allowHalfOpen: true, noDelay: true }, tunnel).listen(port, '127.0.0.1'), 'listening');
}
