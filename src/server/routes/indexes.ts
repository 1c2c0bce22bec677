import { sql } from 'kysely';
import * as z from 'zod';
import { line } from '../../team/api.ts';
import { MEGABYTE } from '../access.ts';
import type { Database } from '../database/tables.ts';
import { refusal } from '../refusal.ts';
import { answers, FAILED, openTo, type Site } from './describe.ts';

const MOST_BYTES = 100 * MEGABYTE;

const query = z.strictObject({ project: line(300).min(1), branch: line(300).min(1) });
const bytes = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } } as const;

export function indexRoutes(site: Site, { sql: db }: Database): void {
  site.app.openapi(
    {
      ...openTo(site, ['agent'], MOST_BYTES),
      method: 'put',
      path: '/v1/indexes',
      summary: "Upload a branch's analysis index, in place of its last",
      request: { query, body: { required: true, content: bytes } },
      responses: answers(z.object({ bytes: z.int() })),
    },
    async (c) => {
      const data = Buffer.from(await c.req.arrayBuffer());
      if (data.length === 0) throw refusal(400, 'the body is empty.');
      const upload = { uploader: c.var.token.name, uploaded: Date.now() };
      await db
        .insertInto('indexes')
        .values({ ...c.req.valid('query'), ...upload, data })
        .onConflict((on) => on.columns(['project', 'branch']).doUpdateSet({ ...upload, data: sql`excluded.data` }))
        .execute();
      return c.json({ bytes: data.length }, 200);
    },
  );
  site.app.openapi(
    {
      ...openTo(site, ['agent']),
      method: 'get',
      path: '/v1/indexes',
      summary: "A branch's index, or else that of main or master, or else the project's newest",
      request: { query },
      responses: {
        200: { description: 'The index. The header `gatehook-branch` names its branch.', content: bytes },
        ...FAILED,
      },
    },
    async (c) => {
      const { project, branch } = c.req.valid('query');
      const ofProject = db.selectFrom('indexes').where('project', '=', project);
      const nearest = ofProject
        .select('branch')
        .orderBy(sql`branch = ${branch}`, 'desc')
        .orderBy(sql`branch in ('main', 'master')`, 'desc')
        .orderBy('uploaded', 'desc')
        .limit(1);
      const found = await ofProject.select(['branch', 'data']).where('branch', '=', nearest).executeTakeFirst();
      if (!found) throw refusal(404, 'this project has no index.');
      const headers = {
        'content-type': 'application/octet-stream',
        'gatehook-branch': encodeURIComponent(found.branch),
      };
      return c.body(new Uint8Array(found.data), 200, headers);
    },
  );
}
