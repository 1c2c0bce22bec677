import { decode, encode, undecodedEvent, type HookCall, type HookReply } from '../agents/protocol.ts';
import { noteFired } from '../audit/fired.ts';
import { appendRecord } from '../audit/log.ts';
import { toRecord, type Outcome } from '../audit/record.ts';
import { keepRevision } from '../audit/revisions.ts';
import { messageOf } from '../core/errors.ts';
import type { Event } from '../core/event.ts';
import { MOST_PAYLOAD_BYTES } from '../core/limits.ts';
import { combine, type Objection, type Verdict } from '../core/verdict.ts';
import { DEFAULT_POLICY } from '../policy/policy.ts';
import { redactSecrets } from '../secrets/redact.ts';
import type { Locations } from '../state/locations.ts';
import { oncePerSession } from '../state/once.ts';
import { Approvals } from './approvals.ts';
import { oncePerEvent } from './arrivals.ts';
import { decide, failure, type DecideOptions } from './decide.ts';
import { loadPolicy, type LoadedPolicy } from './load-policy.ts';
import { projectOf } from './session-project.ts';
import { limitTries, withTurnKnown } from './stop-tries.ts';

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
  const { policy, revision } = loaded;
  const redact = (text: string) => redactSecrets(text, { root: project.root, env: event.env });
  let approval: Outcome['approval'];

  function resolveAsk(ask: Objection): Verdict {
    if (event.moment !== 'before-tool' && event.moment !== 'prompt') return ask;
    const approvals = new Approvals(locations);
    if (approval === 'granted' || approvals.redeem(event)) {
      approval = 'granted';
      const { rule, context, message, input } = ask;
      return { decision: 'pass', rule, context, message, input };
    }
    try {
      // Also where the agent can ask, since a headless run turns the question into a refusal.
      approvals.request(event, ask, redact);
    } catch (error) {
      return event.accepts.ask ? ask : refuse(ask, `It cannot be approved either: ${messageOf(error)}.`);
    }
    if (event.accepts.ask) return ask;
    approval = 'waiting';
    return refuse(
      ask,
      event.moment === 'prompt'
        ? 'To send it anyway, once, run `gatehook approve` in a terminal and send the same prompt again.'
        : 'If it is needed, ask the person to run `gatehook approve` in their own terminal, then repeat this exact call.',
    );
  }

  const decided = await decide({ event, policy, project, locations }, { ...options, resolveAsk });
  const verdict = withoutSecrets(limitTries(decided.verdict, event, locations, policy.gates.stopTries), redact);
  const outcome = {
    verdict,
    effects: decided.effects,
    approval,
    root: project.root,
    policy,
    revision,
    started,
    redact,
  };
  const notices = [...policyNotices(loaded), ...record(event, outcome, locations)];
  return combine([verdict, ...tell(notices, event, locations)]);
}

/** With nothing to pin an approval to, a failure that the agent cannot ask about is refused. */
function answerFailure(event: Event, error: unknown, locations: Locations): Verdict {
  const redact = (text: string) => redactSecrets(text, { root: event.cwd, env: event.env });
  const failed = withoutSecrets(failure(event, messageOf(error)), redact);
  const verdict = failed.decision === 'ask' && !event.accepts.ask ? refuse(failed) : failed;
  const started = performance.now();
  record(event, { verdict, effects: [], root: event.cwd, policy: DEFAULT_POLICY, started, redact }, locations);
  return verdict;
}

const refuse = (ask: Objection, wayOut?: string): Objection => ({
  ...ask,
  decision: 'deny',
  instead: [ask.instead, wayOut].filter(Boolean).join('\n'),
});

function withoutSecrets(verdict: Verdict, redact: (text: string) => string): Verdict {
  const entries = Object.entries(verdict).map(([key, value]: [string, unknown]) => {
    const isProse = ['reason', 'instead', 'context', 'message'].includes(key) && typeof value === 'string';
    return [key, isProse ? redact(value) : value];
  });
  return Object.fromEntries(entries) as Verdict;
}

/** Returns what the person should know if the record could not be kept. */
function record(event: Event, outcome: Outcome, locations: Locations): string[] {
  try {
    appendRecord(locations, toRecord(event, outcome));
    noteFired(locations, event, outcome.root);
    if (outcome.revision) keepRevision(locations, outcome.revision, outcome.policy);
    return [];
  } catch (error) {
    const cause = messageOf(error).split(',')[0];
    return [`gatehook still guards, but cannot write its records (${cause}). Make ${locations.state} writable.`];
  }
}

function policyNotices({ problems, waiting }: LoadedPolicy): string[] {
  const notices = problems.map(
    (problem) => `gatehook: ${problem}\nThe last good policy, or the defaults, stay in force.`,
  );
  if (waiting.length === 0) return notices;
  const held = `gatehook: parts of this project's policy are not in force yet (${waiting.join(', ')}).`;
  return [...notices, `${held} Run \`gatehook trust\` to review them.`];
}

function tell(notices: string[], event: Event, locations: Locations): Verdict[] {
  return notices.map((notice) => ({ decision: 'pass', message: oncePerSession(locations, event, notice) }));
}
