import { availableParallelism } from 'node:os';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { undecodedEvent } from '../../agents/decode.ts';
import { canDefer, type HookCall } from '../../agents/protocol.ts';
import { putToApprover } from '../../team/approver.ts';
import { MEGABYTE, type Env } from '../access.ts';
import { conclude, replyTo, unjudged, type Conclusion, type HookJob, type Judged } from '../hook-judge.ts';
import { redactBlind as redact } from '../judge.ts';
import type { Metrics } from '../metrics.ts';
import type { Approvals } from '../store/approvals.ts';
import type { Store } from '../store/events.ts';
import type { Policies } from '../store/policies.ts';
import { Thread } from '../thread.ts';
import { answers, jsonBody, openTo, type Site } from './describe.ts';

const PATH = '/v1/hooks/claude';
const JSON_TYPE = 'application/json';

/** More would only wait for the thread that speaks HTTP. They hold nothing, and start when there is work for them. */
const MOST_JUDGES = 3;

const judges = Array.from(
  { length: Math.max(1, Math.min(MOST_JUDGES, availableParallelism() - 1)) },
  () => new Thread<HookJob, Conclusion | Judged>('hook-judge.js'),
);

interface Services {
  policies: Policies;
  approvals: Approvals;
  store: Store;
  metrics: Metrics;
  report: (error: unknown) => void;
}

/**
 * The environment is what the header `Gatehook-Client: $AI_AGENT;$CLAUDE_CODE_ENTRYPOINT;$CLAUDECODE` tells, as a
 * command hook would see it. A session that another has started inherits its entry point, so that counts only when
 * CLAUDECODE is empty.
 */
function callOf(c: Context<Env>, payload: string): HookCall {
  const [AI_AGENT, CLAUDE_CODE_ENTRYPOINT, nested] = c.req.header('gatehook-client')?.split(';') ?? [];
  const env = nested === '' ? { AI_AGENT, CLAUDE_CODE_ENTRYPOINT, CLAUDE_CODE_SESSION_ATTENDED: '0' } : {};
  return { agent: 'claude', payload, cwd: '/', env };
}

async function withApprover(c: Context<Env>, judged: Judged, job: HookJob, approvals: Approvals) {
  const started = performance.now();
  if (judged.verdict.decision === 'pass') return conclude(judged, job, started);
  const held = { ...judged, canDefer: canDefer(judged.event), redact };
  const { verdict, approving } = await putToApprover(judged.verdict, held, (request) =>
    approvals.claim(request, c.var.token, c.req.raw.signal),
  );
  return conclude({ ...judged, verdict }, job, started, approving);
}

async function answer(c: Context<Env>, { policies, approvals, store, metrics }: Services): Promise<Response> {
  const job = { call: callOf(c, await c.req.text()), policy: await policies.inForce() };
  const judged = await judges.reduce((best, next) => (next.load < best.load ? next : best)).run(job);
  const { decision, reply, id, records } = 'reply' in judged ? judged : await withApprover(c, judged, job, approvals);
  await store({ records, machine: c.var.token.name });
  metrics.decided(decision);
  return new Response(reply, { headers: { 'content-type': JSON_TYPE, 'gatehook-event': id } });
}

export function hookRoute(site: Site, services: Services): void {
  const { middleware, ...about } = openTo(site, ['agent'], 8 * MEGABYTE);
  site.app.openAPIRegistry.registerPath({
    ...about,
    method: 'post',
    path: PATH,
    summary: "Claude Code's `http` hook. The header `gatehook-event` names the stored record",
    request: { body: jsonBody(z.looseObject({ hook_event_name: z.string() })) },
    responses: answers(z.looseObject({}).describe("A hook's output. It is empty for a pass.")),
  });
  site.app.post(PATH, async (c) => {
    let response: Response | undefined;
    try {
      await middleware(c, async () => void (response = await answer(c, services)));
    } catch (error) {
      if (error instanceof HTTPException) throw error;
      const event = undecodedEvent(callOf(c, c.var.token ? await c.req.text() : ''));
      if (event.moment !== 'before-tool') throw error;
      services.report(error);
      // To Claude Code an error status lets the call through, unless its hook says `onFailure`.
      const verdict = unjudged(event, "the team's server failed, or cannot reach its database");
      return c.body(replyTo(event, verdict), 200, { 'content-type': JSON_TYPE });
    }
    return response;
  });
}
