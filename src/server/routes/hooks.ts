import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { canDefer, decode, encode, undecodedEvent, type HookCall } from '../../agents/protocol.ts';
import { toRecord, type Approving } from '../../audit/record.ts';
import { messageOf } from '../../core/errors.ts';
import type { Event } from '../../core/event.ts';
import { lifted, refused, withoutSecrets } from '../../core/outcomes.ts';
import type { Verdict } from '../../core/verdict.ts';
import { failure } from '../../engine/decide.ts';
import { putToApprover } from '../../team/approver.ts';
import { MEGABYTE, type Env } from '../access.ts';
import { judgeBlind, placesOf, redactBlind as redact } from '../judge.ts';
import type { Metrics } from '../metrics.ts';
import type { Approvals } from '../store/approvals.ts';
import type { Recorder } from '../store/events.ts';
import type { Policies } from '../store/policies.ts';
import { answers, jsonBody, openTo, type Site } from './describe.ts';

const PATH = '/v1/hooks/claude';

interface Services {
  policies: Policies;
  approvals: Approvals;
  writer: Recorder;
  metrics: Metrics;
  report: (error: unknown) => void;
}

/**
 * What the header `Gatehook-Client: $AI_AGENT;$CLAUDE_CODE_ENTRYPOINT;$CLAUDECODE` tells, as a command hook would see
 * it. A session that another has started inherits its entry point, so that counts only when CLAUDECODE is empty.
 */
function clientOf(c: Context<Env>): Record<string, string | undefined> {
  const [AI_AGENT, CLAUDE_CODE_ENTRYPOINT, nested] = c.req.header('gatehook-client')?.split(';') ?? [];
  return { AI_AGENT, CLAUDE_CODE_ENTRYPOINT, CLAUDE_CODE_SESSION_ATTENDED: nested === '' ? '0' : undefined };
}

/** The payload tells where the home folder is, and `~` in the same payload depends on that. */
function read(call: HookCall): { event: Event; root: string } {
  const first = decode(call);
  const transcript = first.payload['transcript_path'];
  const { home, root } = placesOf(first.cwd, typeof transcript === 'string' ? transcript : '');
  const env = { ...call.env, HOME: home };
  return { event: call.payload.includes('"~') ? decode({ ...call, env }) : { ...first, env }, root };
}

/** A person may lift an ask, and this call may break a rule that they may not lift. So it is refused. */
function unjudged(event: Event, cause: string): Verdict {
  const verdict = failure(event, redact(cause));
  if (verdict.decision === 'pass') return verdict;
  return refused({ ...verdict, instead: undefined }, "Try again, and tell the team's admin if it goes on.");
}

const reply = (c: Context<Env>, event: Event, verdict: Verdict, headers?: Record<string, string>) =>
  c.body(encode(event, verdict).stdout || '{}', 200, { 'content-type': 'application/json', ...headers });

async function answer(c: Context<Env>, call: HookCall, { policies, approvals, writer, metrics }: Services) {
  const started = performance.now();
  const { token } = c.var;
  const { version, policy } = await policies.inForce();
  let { event, root } = { event: undefined as Event | undefined, root: '' };
  let decided: Pick<Awaited<ReturnType<typeof judgeBlind>>, 'verdict' | 'effects'>;
  let approving: Approving = {};
  try {
    ({ event, root } = read(call));
    decided = await judgeBlind(event, root, policy, async (objection, held) => {
      const isHeld = held.event.moment === 'before-tool' || held.event.moment === 'prompt';
      if (objection.decision !== 'defer' || !isHeld) return objection;
      if (approving.approval === 'granted') return lifted(objection);
      const outcome = await putToApprover(objection, { ...held, canDefer: canDefer(held.event), redact }, (request) =>
        approvals.claim(request, token, c.req.raw.signal),
      );
      approving = outcome.approving;
      return outcome.verdict;
    });
  } catch (error) {
    event ??= undecodedEvent(call);
    decided = { verdict: unjudged(event, messageOf(error)), effects: [] };
  }
  const verdict = withoutSecrets(decided.verdict, redact);
  const outcome = { verdict, effects: decided.effects, approving, root, policy, teamPolicy: version, started, redact };
  const record = toRecord(event, outcome);
  metrics.stored.inc(await writer.add([record], token.name));
  metrics.decided(verdict.decision);
  return reply(c, event, verdict, { 'gatehook-event': record.id });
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
    const callOf = (payload: string): HookCall => ({ agent: 'claude', payload, cwd: '/', env: clientOf(c) });
    let response: Response | undefined;
    try {
      await middleware(c, async () => {
        response = await answer(c, callOf(await c.req.text()), services);
      });
    } catch (error) {
      if (error instanceof HTTPException) throw error;
      services.report(error);
      // To Claude Code an error status lets the call through, unless its hook says `onFailure`.
      const event = undecodedEvent(callOf(c.var.token ? await c.req.text() : ''));
      if (event.moment !== 'before-tool') throw error;
      return reply(c, event, unjudged(event, "the team's server cannot reach its database"));
    }
    return response;
  });
}
