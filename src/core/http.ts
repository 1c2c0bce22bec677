import { messageOf } from './errors.ts';

const MOST_REPLY_BYTES = 8 * 1024 * 1024;

export interface Post {
  url: string;
  headers?: Record<string, string>;
  /** JSON text. */
  body: string;
}

/**
 * Sends JSON and follows no redirect. An error's message completes a sentence about the sender, and names no more of
 * the URL than its host, since the rest may be a secret.
 */
export async function post({ url, headers, body }: Post, seconds: number, outer?: AbortSignal) {
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const signal = outer ? AbortSignal.any([outer, timeout]) : timeout;
  try {
    const all = new Headers(headers);
    all.set('content-type', 'application/json');
    const response = await fetch(url, { method: 'POST', headers: all, body, redirect: 'manual', signal });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      if ((size += chunk.length) > MOST_REPLY_BYTES) throw new RangeError('the reply is larger than 8 MB');
      chunks.push(chunk);
    }
    const { ok, status } = response;
    return { ok, status, headers: response.headers, text: new TextDecoder().decode(Buffer.concat(chunks)) };
  } catch (error) {
    if (timeout.aborted) throw new Error(`did not finish in ${Math.round(seconds * 10) / 10} s`, { cause: error });
    // A request that cannot be made at all is quoted in its error, headers and all.
    const cause = error instanceof TypeError ? (error.cause ?? 'the URL or a header is not valid') : error;
    const why = cause instanceof Error && 'code' in cause ? String(cause.code) : messageOf(cause);
    throw new Error(`got no answer from ${URL.parse(url)?.host ?? 'its URL'} (${why})`, { cause: error });
  }
}
