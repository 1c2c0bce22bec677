import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { isStop } from '../agents/adapter.ts';
import { hookEventOf, attentionEvent } from '../agents/events.ts';
import { slashed, isWithin } from '../workspace/paths.ts';
import type { Action, AgentName, Event } from '../core/event.ts';
import { listSome } from '../core/text.ts';
import type { Verdict } from '../core/verdict.ts';
import type { Occasion } from '../policy/sections/notify.ts';

const MOST_CHARACTERS = 1000;

/** What a person is told. It holds no secret, no prompt and no file's content. A webhook gets it as it is. */
export interface Notice {
  /** The same in each attempt at delivery. */
  id: string;
  type: Occasion;
  time: string;
  agent: AgentName;
  session: string;
  project: string;
  title: string;
  rule?: string;
  reason?: string;
  /** The command, file, URL or MCP tool. */
  call?: string;
}

/** How an event ended. */
export interface Ending {
  verdict: Verdict;
  /** The verdict before the limit on a stop's tries was applied. */
  decided: Verdict;
  approval?: string;
  redact: (text: string) => string;
}

const TITLES: Record<Occasion, string> = {
  attention: 'needs your attention',
  finished: 'has finished its turn',
  denial: 'was refused',
  approval: 'waits for an approval',
  'gave-up': 'stopped with a gate still failing',
};

/** Those of an agent's notifications that ask for nothing. */
const NEWS = /success|complete|shell_/;

/** The most telling comes first. */
export function occasionsOf(event: Event, { verdict, decided, approval }: Ending): Occasion[] {
  const { moment, agent, payload } = event;
  if (isStop(moment)) {
    if (verdict.decision !== 'pass') return [];
    const gaveUp: Occasion[] = decided.decision === 'pass' ? [] : ['gave-up'];
    return moment === 'stop' ? [...gaveUp, 'finished'] : gaveUp;
  }
  if (hookEventOf(event) === attentionEvent(agent)) {
    const isSettled = verdict.decision !== 'pass' || verdict.allow || NEWS.test(String(payload['notification_type']));
    return isSettled ? [] : ['attention'];
  }
  if ((moment !== 'before-tool' && moment !== 'prompt') || verdict.decision === 'pass') return [];
  return verdict.decision === 'deny' && approval !== 'waiting' ? ['denial'] : ['approval'];
}

function describe(action: Action, root: string): string {
  // Later lines may be a here-document, which is a file's content.
  if (action.kind === 'run') return action.command.trim().replace(/(<<[^<\n]*)\n.*/s, '$1 …');
  if (action.kind === 'fetch') return action.url;
  if (action.kind === 'mcp') return `${action.server} ${action.tool}`;
  return `${action.kind} ${isWithin(action.path, root) ? slashed(root, action.path) : action.path}`;
}

export function noticeOf(type: Occasion, event: Event, root: string, { verdict, decided, redact }: Ending): Notice {
  // Redacted before it is cut, so that a cut cannot leave most of a secret unrecognised.
  const clean = (text: unknown) => {
    const whole = typeof text === 'string' ? redact(text.slice(0, 20 * MOST_CHARACTERS)) : '';
    const kept = whole.length > MOST_CHARACTERS ? `${whole.slice(0, MOST_CHARACTERS)}…` : whole;
    return kept.replace(/(?![\n\t])[\p{Cc}\p{Surrogate}]/gu, '\uFFFD') || undefined;
  };
  const cause = type === 'gave-up' ? decided : verdict;
  const objection = cause.decision === 'pass' ? undefined : cause;
  return {
    id: randomUUID(),
    type,
    time: new Date().toISOString(),
    agent: event.agent,
    session: redact(event.sessionId),
    project: redact(root),
    title: `${event.agent} in ${redact(basename(root))} ${TITLES[type]}`,
    rule: objection?.rule,
    // Later lines quote a gate's output or a file.
    reason: clean(type === 'attention' ? event.payload['message'] : objection?.reason.split('\n', 1)[0]),
    call: clean(listSome(event.actions.map((action) => describe(action, root)))),
  };
}
