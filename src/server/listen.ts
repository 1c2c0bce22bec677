import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { hasCode, UserError } from '../core/errors.ts';
import type { Site } from './routes/describe.ts';

/** How long requests that are under way get to finish. */
const GRACE_MILLISECONDS = 10_000;

export interface Running {
  url: string;
  close(): Promise<void>;
}

export async function listen({ app }: Site, host: string, port: number): Promise<Running> {
  const respond = getRequestListener(app.fetch);
  let underWay = 0;
  // Longer than a load balancer keeps an idle connection, so that it is the one to close it.
  const server = createServer({ keepAliveTimeout: 75_000 }, (request, response) => {
    underWay++;
    void respond(request, response).finally(() => underWay--);
  });
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw hasCode(error, 'EADDRINUSE') ? new UserError(`port ${port} is in use. Choose another with --port.`) : error;
  }
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      // A busy client would keep its connection from ever being idle.
      server.prependListener('request', (_request, response) => response.setHeader('connection', 'close'));
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const end = Date.now() + GRACE_MILLISECONDS;
      const overdue = setTimeout(() => server.closeAllConnections(), GRACE_MILLISECONDS);
      await once(server.close(), 'close');
      clearInterval(sweep);
      clearTimeout(overdue);
      // A request whose client has left still has its record to store.
      while (underWay > 0 && Date.now() < end) await sleep(10);
    },
  };
}
