import { decode, undecodedEvent } from '../agents/decode.ts';
import { encode } from '../agents/encode.ts';
import type { HookCall } from '../agents/protocol.ts';
import { toRecord, type Approving } from '../audit/record.ts';
import { messageOf } from '../core/errors.ts';
import type { Event } from '../core/event.ts';
import { refused, withoutSecrets } from '../core/outcomes.ts';
import type { Decision, Verdict } from '../core/verdict.ts';
import { failure, type Decided } from '../engine/decide.ts';
import type { PolicyVersion } from '../team/api.ts';
import { judgeBlind, placesOf, policyFrom, redactBlind as redact } from './judge.ts';

export interface HookJob {
  call: HookCall;
  policy: Pick<PolicyVersion, 'version' | 'text'>;
}

export interface Judged extends Decided {
  root: string;
}

/** Made of text, which passes between threads far more cheaply than objects do. */
export interface Conclusion {
  decision: Decision;
  reply: string;
  id: string;
  /** A list of the one audit record, as JSON. */
  records: string;
}

/** The payload tells where the home folder is, and `~` in the same payload depends on that. */
function read(call: HookCall): { event: Event; root: string } {
  const event = decode(call);
  const transcript = event.payload['transcript_path'];
  const { home, root } = placesOf(event.cwd, typeof transcript === 'string' ? transcript : '');
  const env = { HOME: home, ...call.env };
  return { event: call.payload.includes('"~') ? decode({ ...call, env }) : { ...event, env }, root };
}

/** A person may lift an ask, and this call may break a rule that they may not lift. So it is refused. */
export function unjudged(event: Event, cause: string): Verdict {
  const verdict = failure(event, redact(cause));
  if (verdict.decision === 'pass') return verdict;
  return refused({ ...verdict, instead: undefined }, "Try again, and tell the team's admin if it goes on.");
}

export const replyTo = (event: Event, verdict: Verdict): string => encode(event, verdict).stdout || '{}';

export function conclude(judged: Judged, { policy }: HookJob, started: number, approving?: Approving): Conclusion {
  const { event, effects, root } = judged;
  const verdict = withoutSecrets(judged.verdict, redact);
  const outcome = {
    verdict,
    effects,
    approving,
    root,
    policy: policyFrom(policy.text),
    teamPolicy: policy.version,
    started,
    redact,
  };
  const record = toRecord(event, outcome);
  return {
    decision: verdict.decision,
    reply: replyTo(event, verdict),
    id: record.id,
    records: JSON.stringify([record]),
  };
}

async function judge({ call, policy }: HookJob): Promise<Judged> {
  try {
    const { event, root } = read(call);
    const { verdict, effects } = await judgeBlind(event, root, policyFrom(policy.text));
    return { event, effects, root, verdict };
  } catch (error) {
    const event = undecodedEvent(call);
    return { event, effects: [], root: event.cwd, verdict: unjudged(event, messageOf(error)) };
  }
}

/** A call that needs an approver is handed back unconcluded. */
export async function judgeHook(job: HookJob): Promise<Conclusion | Judged> {
  const started = performance.now();
  const judged = await judge(job);
  const { verdict, event } = judged;
  const isHeld = verdict.decision === 'defer' && (event.moment === 'before-tool' || event.moment === 'prompt');
  return isHeld ? judged : conclude(judged, job, started);
}
