import * as z from 'zod';
import { policyChange, policyVersion, trial } from '../../team/api.ts';
import type { PolicyChange, PolicyVersion, Trial } from '../../team/api.ts';
import { MEGABYTE } from '../access.ts';
import type { Policies } from '../store/policies.ts';
import { answers, EVERYONE, jsonBody, openTo, type Site } from './describe.ts';

/** The policy that the dashboard edits: the team's, or a person's own. */
export interface PolicyDesk {
  current(): Promise<PolicyVersion>;
  save(change: PolicyChange, author: string): Promise<PolicyVersion>;
  try(command: string, draft?: string): Promise<Trial>;
}

/** A policy of 1 MB, as JSON. */
const MOST_BYTES = 2 * MEGABYTE;

const version = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

export function policyRoutes(site: Site, desk: PolicyDesk): void {
  site.app.openapi(
    {
      ...openTo(site, EVERYONE),
      method: 'get',
      path: '/v1/policy',
      summary: 'The policy in force',
      responses: answers(policyVersion),
    },
    async (c) => c.json(await desk.current(), 200),
  );
  site.app.openapi(
    {
      ...openTo(site, [], MOST_BYTES),
      method: 'put',
      path: '/v1/policy',
      summary: 'Validate a policy, and save it as the next version',
      request: { body: jsonBody(policyChange) },
      responses: answers(policyVersion),
    },
    async (c) => c.json(await desk.save(c.req.valid('json'), c.var.token.name), 200),
  );
  site.app.openapi(
    {
      ...openTo(site, ['approver'], MOST_BYTES),
      method: 'post',
      path: '/v1/policy/try',
      summary: 'Judge a command under the policy, or under a draft. Nothing is run or recorded',
      request: { body: jsonBody(z.strictObject({ command: z.string(), text: z.string().optional() })) },
      responses: answers(trial),
    },
    async (c) => {
      const { command, text } = c.req.valid('json');
      return c.json(await desk.try(command, text), 200);
    },
  );
}

export function historyRoutes(site: Site, policies: Policies): void {
  site.app.openapi(
    {
      ...openTo(site, ['approver']),
      method: 'get',
      path: '/v1/policy/versions',
      summary: 'The latest 100 versions, or those before one',
      request: { query: z.strictObject({ before: version.optional() }) },
      responses: answers(z.object({ versions: z.array(policyVersion) })),
    },
    async (c) => c.json({ versions: await policies.history(c.req.valid('query').before) }, 200),
  );
  site.app.openapi(
    {
      ...openTo(site, []),
      method: 'post',
      path: '/v1/policy/rollback',
      summary: "Save an earlier version's text as the next version",
      request: { body: jsonBody(z.strictObject({ version })) },
      responses: answers(policyVersion),
    },
    async (c) => c.json(await policies.rollBack(c.req.valid('json').version, c.var.token.name), 200),
  );
}
