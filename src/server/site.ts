import { readFileSync } from 'node:fs';
import { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import { UserError } from '../core/errors.ts';
import { buildId, distFile } from '../core/package.ts';
import { identity } from '../team/api.ts';
import type { Access, Env } from './access.ts';
import { redactBlind } from './judge.ts';
import { refusal } from './refusal.ts';
import { answers, EVERYONE, openTo, problemOf, type Site } from './routes/describe.ts';

/** The dashboard's own files. They hold no data, and are what a person signs in with. */
const PAGES = {
  '/': ['index.html', 'text/html; charset=utf-8'],
  '/app.js': ['app.js', 'text/javascript; charset=utf-8'],
  '/app.css': ['app.css', 'text/css; charset=utf-8'],
  '/icon.svg': ['icon.svg', 'image/svg+xml'],
} as const;

const [SELF, NONE] = [["'self'"], ["'none'"]];

const pageHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: 'DENY',
  // That is for whatever ends TLS to say.
  strictTransportSecurity: false,
});

interface SiteOptions {
  access: Access;
  local: boolean;
  /** Sees every request first. */
  front: MiddlewareHandler<Env>;
  report: (error: unknown) => void;
}

/** What `gatehook serve` and `gatehook ui` share: the pages, health, and how a failure is told. */
export function createSite({ access, local, front, report }: SiteOptions): Site {
  const app = new OpenAPIHono<Env>({
    defaultHook(result) {
      if (!result.success) throw refusal(400, problemOf(result.error));
    },
  });
  const site = { app, access };
  app.use(front);
  app.notFound((c) => c.json({ error: 'there is no such route.' }, 404));
  app.onError((error, c) => {
    if (error instanceof UserError) return c.json({ error: redactBlind(error.message) }, 400);
    if (error instanceof HTTPException) {
      if (error.status === 401) c.header('www-authenticate', 'Bearer');
      if (error.status === 429) c.header('retry-after', '1');
      const message = error.status === 415 ? 'send JSON, with `Content-Type: application/json`.' : error.message;
      return c.json({ error: message }, error.status);
    }
    report(error);
    return c.json({ error: 'the server could not do this now. Its log tells why.' }, 503);
  });

  for (const [path, [file, type]] of Object.entries(PAGES)) {
    // Read at once: an upgrade may replace the files under a running server.
    const content = readFileSync(distFile(`web/${file}`), 'utf8');
    const headers = { 'content-type': type, 'cache-control': 'no-cache', etag: `"${buildId()}"` };
    app.get(path, pageHeaders, (c) =>
      c.req.header('if-none-match') === headers.etag ? c.body(null, 304, headers) : c.body(content, 200, headers),
    );
  }
  app.openapi(
    {
      method: 'get',
      path: '/healthz',
      summary: 'Whether the process is alive',
      responses: answers(z.object({ status: z.string() })),
    },
    (c) => c.json({ status: 'ok' }, 200),
  );
  app.openapi(
    {
      ...openTo(site, EVERYONE),
      method: 'get',
      path: '/v1/me',
      summary: 'Whose token this is',
      responses: answers(identity),
    },
    (c) => c.json({ name: c.var.token.name, role: c.var.token.role, local }, 200),
  );
  app.openAPIRegistry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  app.get('/openapi.json', access.allow(EVERYONE), (c) =>
    c.json(app.getOpenAPI31Document({ openapi: '3.1.0', info: { title: 'gatehook', version: manifest.version } })),
  );
  return site;
}
