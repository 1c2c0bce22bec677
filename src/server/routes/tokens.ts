import * as z from 'zod';
import { newToken, token } from '../../team/api.ts';
import type { Tokens } from '../store/tokens.ts';
import { answers, byId, jsonBody, openTo, type Site } from './describe.ts';

export function tokenRoutes(site: Site, tokens: Tokens): void {
  const guard = openTo(site, []);
  site.app.openapi(
    {
      ...guard,
      method: 'get',
      path: '/v1/tokens',
      summary: 'Every token',
      responses: answers(z.object({ tokens: z.array(token) })),
    },
    async (c) => c.json({ tokens: await tokens.list() }, 200),
  );
  site.app.openapi(
    {
      ...guard,
      method: 'post',
      path: '/v1/tokens',
      summary: 'Make a token. Its secret is shown this once',
      request: { body: jsonBody(newToken) },
      responses: answers(token.extend({ secret: z.string() })),
    },
    async (c) => c.json(await tokens.create(c.req.valid('json')), 200),
  );
  site.app.openapi(
    {
      ...guard,
      method: 'delete',
      path: '/v1/tokens/{id}',
      summary: 'Revoke a token',
      request: { params: byId },
      responses: answers(token),
    },
    async (c) => c.json(await tokens.revoke(c.req.valid('param').id), 200),
  );
}
