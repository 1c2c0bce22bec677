import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { byId, FAILED, type Site } from '../routes/describe.ts';
import { limitBody, MEGABYTE } from '../access.ts';
import { refusal } from '../refusal.ts';
import type { Approvals } from '../store/approvals.ts';
import type { Tokens } from '../store/tokens.ts';
import type { Slack } from './slack.ts';

const id = byId.shape.id;

const click = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id }),
  channel: z.object({ id }).optional(),
  actions: z.tuple([z.object({ action_id: z.enum(['approve', 'deny']), value: id })]),
});

interface Services {
  slack: Slack;
  tokens: Tokens;
  approvals: Approvals;
  report: (error: unknown) => void;
}

/** Resolves to what the person who clicked should be told, if the click did nothing. */
async function act({ user, actions: [action] }: z.infer<typeof click>, { tokens, approvals }: Services) {
  const token = await tokens.ofSlackUser(user.id);
  if (!token || token.role === 'agent') {
    return `You are not an approver. An admin can make an approver's token with your member ID, ${user.id}.`;
  }
  try {
    await approvals.decide(action.value, { decision: action.action_id }, token.name);
    return undefined;
  } catch (error) {
    if (error instanceof HTTPException) return 'That request has already been answered, or has expired.';
    throw error;
  }
}

function payloadIn(body: Uint8Array): unknown {
  try {
    return JSON.parse(new URLSearchParams(Buffer.from(body).toString()).get('payload') ?? '{}');
  } catch {
    throw refusal(400, 'the payload is not JSON.');
  }
}

export function slackRoute({ app, access }: Site, services: Services): void {
  const { slack, report } = services;
  app.openapi(
    {
      method: 'post',
      path: '/v1/slack/actions',
      summary: "Clicks on a request's buttons. Slack's signature stands in for a token",
      middleware: limitBody(MEGABYTE),
      responses: { 200: { description: 'Taken.' }, ...FAILED },
    },
    async (c) => {
      const body = new Uint8Array(await c.req.arrayBuffer());
      if (!slack.hasSigned(body, c.req.header('x-slack-request-timestamp'), c.req.header('x-slack-signature'))) {
        throw access.stranger(c, "this lacks Slack's signature, or is too old.");
      }
      // Slack also reports a click on the link to the dashboard.
      const { data } = click.safeParse(payloadIn(body));
      const text = data && (await act(data, services));
      if (text) {
        const where = data.channel && { channel: data.channel.id };
        // Slack waits only three seconds for the reply.
        slack.call('chat.postEphemeral', { ...where, user: data.user.id, text }).catch(report);
      }
      return c.body(null, 200);
    },
  );
}
