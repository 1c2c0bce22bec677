import * as z from 'zod';
import { approval, approvalAnswer, approvalRequest, ruling, type Approval, type Ruling } from '../../team/api.ts';
import type { Approvals } from '../store/approvals.ts';
import { answers, byId, EVERYONE, jsonBody, openTo, type Site } from './describe.ts';

/** The calls that wait for somebody: the team's, or those on one person's machine. */
export interface ApprovalQueue {
  list(onlyPending: boolean): Promise<Approval[]>;
  decide(id: string, ruling: Ruling, approver: string): Promise<Approval>;
}

export function queueRoutes(site: Site, queue: ApprovalQueue): void {
  site.app.openapi(
    {
      ...openTo(site, ['approver']),
      method: 'get',
      path: '/v1/approvals',
      summary: 'The latest 200 requests',
      request: { query: z.strictObject({ state: z.literal('pending').optional() }) },
      responses: answers(z.object({ approvals: z.array(approval) })),
    },
    async (c) => c.json({ approvals: await queue.list(c.req.valid('query').state === 'pending') }, 200),
  );
  site.app.openapi(
    {
      ...openTo(site, ['approver']),
      method: 'post',
      path: '/v1/approvals/{id}/decision',
      summary: 'Approve or deny a request. Only the first answer counts; a later one gets 409',
      request: { params: byId, body: jsonBody(ruling) },
      responses: answers(approval),
    },
    async (c) => c.json(await queue.decide(c.req.valid('param').id, c.req.valid('json'), c.var.token.name), 200),
  );
}

export function requestRoutes(site: Site, approvals: Approvals): void {
  site.app.openapi(
    {
      ...openTo(site, ['agent']),
      method: 'post',
      path: '/v1/approvals',
      summary: "Use up a call's approval, or else ask for one",
      request: { body: jsonBody(approvalRequest) },
      responses: answers(approvalAnswer),
    },
    async (c) => c.json(await approvals.claim(c.req.valid('json'), c.var.token, c.req.raw.signal), 200),
  );
  site.app.openapi(
    {
      ...openTo(site, EVERYONE),
      method: 'get',
      path: '/v1/approvals/{id}',
      summary: 'One request, for a script that waits to resume its session',
      request: { params: byId },
      responses: answers(approval),
    },
    async (c) => c.json(await approvals.find(c.req.valid('param').id), 200),
  );
}
