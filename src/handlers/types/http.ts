import { post } from '../../core/http.ts';
import { mapValues, withVariables, type Job, type Means } from '../job.ts';
import { starTest } from '../matching.ts';
import { readOutput, type Said } from '../reply.ts';

/** The origin is matched apart from the rest, so that `https://*.example.com/*` cannot be met in a path. */
function isAllowed({ origin, pathname, search }: URL, pattern: string): boolean {
  const [, host = pattern, rest] = /^([^/]*\/\/[^/]*)(\/.*)?$/s.exec(pattern) ?? [];
  return starTest(host)(origin) && starTest(rest ?? (host.endsWith('*') ? '*' : '/'))(pathname + search);
}

export async function run({ handler, payload, settings, env, seconds }: Job, { signal }: Means): Promise<Said> {
  const url = new URL(handler.url ?? '');
  if (!settings.allowedUrls.every((list) => list.some((pattern) => isAllowed(url, pattern)))) {
    return { failure: 'was not called, since its URL is not in `allowedUrls`' };
  }
  const headers = mapValues(handler.headers, (value) =>
    withVariables(value, (name) => (handler.allowedEnvVars?.includes(name) ? env[name] : '')),
  );
  const { ok, status, text } = await post({ url: url.href, headers, body: JSON.stringify(payload) }, seconds, signal);
  if (!ok) return { failure: `was answered with status ${status}` };
  const isPlain = !/^\s*(?:\{|$)/.test(text);
  // A proxy's page must not pass for consent where the handler is meant to fail closed.
  if (isPlain && handler.onFailure === 'block') return { failure: 'was answered with something other than JSON' };
  return readOutput(text, handler.event);
}
