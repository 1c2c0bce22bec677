import { decode, undecodedEvent } from '../agents/decode.ts';
import { encode } from '../agents/encode.ts';
import type { HookCall, HookReply } from '../agents/protocol.ts';
import { noteFired } from '../audit/fired.ts';
import { appendRecord } from '../audit/log.ts';
import { toRecord, type Outcome } from '../audit/record.ts';
import { keepRevision } from '../audit/revisions.ts';
import { messageOf } from '../core/errors.ts';
import type { Event } from '../core/event.ts';
import { MOST_PAYLOAD_BYTES } from '../core/limits.ts';
import { refused, withoutSecrets } from '../core/outcomes.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import { DEFAULT_POLICY } from '../policy/policy.ts';
import { redactorFor } from '../secrets/redact.ts';
import type { Locations } from '../state/locations.ts';
import { oncePerSession } from '../state/once.ts';
import { oncePerEvent } from './arrivals.ts';
import { Consent } from './consent.ts';
import { decide, failure, type DecideOptions } from './decide.ts';
import { LAST_GOOD_POLICY, loadPolicy, type LoadedPolicy } from './load-policy.ts';
import { projectOf } from './session-project.ts';
import { limitTries, withTurnKnown } from './stop-tries.ts';
import { strayPolicies } from './stray-policies.ts';

type HandleOptions = Pick<DecideOptions, 'signal' | 'runGate'>;

/** The whole way of an event, from an agent's payload to the reply in that agent's terms. */
export async function handle(call: HookCall, locations: Locations, options: HandleOptions = {}): Promise<HookReply> {
  let event: Event;
  try {
    if (call.payload.length > MOST_PAYLOAD_BYTES) {
      throw new Error(`the payload is larger than the limit of ${MOST_PAYLOAD_BYTES / 2 ** 20} MB`);
    }
    event = decode(call);
  } catch (error) {
    event = undecodedEvent(call);
    return encode(event, answerFailure(event, error, locations));
  }
  const verdict = await oncePerEvent(event, `${call.agent} ${call.scope ?? ''}`, locations, () =>
    answer(event, locations, options).catch((error: unknown) => answerFailure(event, error, locations)),
  );
  return encode(event, verdict);
}

async function answer(received: Event, locations: Locations, options: HandleOptions): Promise<Verdict> {
  const started = performance.now();
  const event = withTurnKnown(received, locations);
  const project = projectOf(event, locations);
  const loaded = await loadPolicy(project, locations);
  const { policy, revision, teamPolicy } = loaded;
  const redact = redactorFor({ root: project.root, env: event.env });
  const consent = new Consent(locations, redact, options.signal);
  const decided = await decide(
    { event, policy, project, locations },
    { ...options, resolveAsk: (objection, call) => consent.resolve(objection, call) },
  );
  const verdict = withoutSecrets(limitTries(decided.verdict, event, locations, policy.gates.stopTries), redact);
  consent.close(verdict);
  const outcome = {
    verdict,
    effects: decided.effects,
    approving: consent.approving,
    root: project.root,
    policy,
    revision,
    teamPolicy,
    started,
    redact,
  };
  const strays = strayPolicies(event.cwd, project, locations).map((stray) => `gatehook: ${stray}`);
  const notices = [...policyNotices(loaded), ...strays, ...record(decided.event, outcome, locations)];
  if (policy.notify.length > 0) {
    const { notify } = await import('../notify/notify.ts');
    const ending = { verdict, decided: decided.verdict, approval: consent.approving.approval, redact };
    notices.push(...(await notify({ event: decided.event, policy, project, locations }, ending)));
  }
  if (teamPolicy !== undefined) notices.push(...(await (await import('../team/courier.ts')).keepInStep(locations)));
  return combine([verdict, ...tell(notices.map(redact), event, locations)]);
}

/** With nothing to pin an approval to, a failure that the agent cannot ask about is refused. */
function answerFailure(event: Event, error: unknown, locations: Locations): Verdict {
  const redact = redactorFor({ root: event.cwd, env: event.env });
  const failed = withoutSecrets(failure(event, messageOf(error)), redact);
  const verdict = failed.decision === 'ask' && !event.accepts.ask ? refused(failed) : failed;
  const started = performance.now();
  record(event, { verdict, effects: [], root: event.cwd, policy: DEFAULT_POLICY, started, redact }, locations);
  return verdict;
}

/** Returns what the person should know if the record could not be kept. */
function record(event: Event, outcome: Outcome, locations: Locations): string[] {
  try {
    appendRecord(locations, toRecord(event, outcome));
    noteFired(locations, event, outcome.root);
    if (outcome.revision)
      keepRevision(locations, outcome.revision, outcome.policy, { root: outcome.root, env: event.env });
    return [];
  } catch (error) {
    const cause = messageOf(error).split(',')[0];
    return [`gatehook still guards, but cannot write its records (${cause}). Make ${locations.state} writable.`];
  }
}

function policyNotices({ problems, waiting, overruled }: LoadedPolicy): string[] {
  const notices = problems.map((problem) => `gatehook: ${problem}\n${LAST_GOOD_POLICY}`);
  if (overruled.length > 0) {
    notices.push(
      `gatehook: your team's policy cannot be loosened here, so some settings are ignored (${overruled.join(', ')}).`,
    );
  }
  if (waiting.length === 0) return notices;
  const held = `gatehook: parts of this project's policy are not in force yet (${waiting.join(', ')}).`;
  return [...notices, `${held} Run \`gatehook trust\` to review them.`];
}

function tell(notices: string[], event: Event, locations: Locations): Verdict[] {
  return notices.map((notice) => ({ decision: 'pass', message: oncePerSession(locations, event, notice) }));
}
