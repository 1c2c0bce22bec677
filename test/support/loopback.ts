import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/**
 * A server on loopback, until the test ends. `answer` gets each request and how many came before it. It returns a body,
 * or `{ status, headers, body }`, or `HANG`.
 */
export async function loopbackServer(answer = () => '') {
  const requests = [];
  async function serve(request, response) {
    const text = Buffer.concat(await request.toArray()).toString();
    const seen = {
      path: request.url,
      headers: request.headers,
      text,
      time: Date.now(),
      json: text ? JSON.parse(text) : undefined,
    };
    requests.push(seen);
    const reply = answer(seen, requests.length - 1);
    if (reply === HANG) return;
    const { status = 200, headers = {}, body = '' } = reply?.status ? reply : { body: reply };
    response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body));
  }
  const server = createServer((request, response) => void serve(request, response));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const HANG = Symbol('no answer');
