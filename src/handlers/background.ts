/** Handlers that the agent does not wait for. What they have to say waits on disk for the session's next event. */
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isStop, paragraphs } from '../agents/adapter.ts';
import { startDetached } from '../core/detached.ts';
import type { Event } from '../core/event.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import { redactSecrets } from '../secrets/redact.ts';
import { sessionFolder } from '../state/folders.ts';
import type { Locations } from '../state/locations.ts';
import { oncePerSession } from '../state/once.ts';
import { Stored } from '../state/stored.ts';
import { HANDLER } from './handlers.rules.ts';
import { labelOf, type Job, type Means } from './job.ts';
import { runJob } from './run.ts';

/** The hook that waits for a handler starts at the same time as the one that starts the handler. */
const GRACE_MILLISECONDS = 3000;

interface Note {
  /** Set while a handler that may wake the agent is running: when it will have ended at the latest. */
  until?: number;
  wake?: string;
  context?: string;
  message?: string;
}

export interface BackgroundTask {
  job: Job;
  /** Where its note goes. */
  path: string;
}

const inbox = (locations: Locations, session: Pick<Event, 'agent' | 'sessionId'>) =>
  join(sessionFolder(locations, session), 'inbox');

const stored = (path: string) => new Stored<Note>(path, 1);

function notesFor({ locations, event }: CheckContext): [path: string, Note][] {
  const folder = inbox(locations, event);
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.toSorted().map((name) => [join(folder, name), stored(join(folder, name)).read() ?? {}]);
}

/** Whoever removes a note delivers it. */
function claim([path]: [string, Note]): boolean {
  try {
    rmSync(path);
    return true;
  } catch {
    return false;
  }
}

export async function runInBackground({ job, path }: BackgroundTask, means: Means): Promise<void> {
  const { decision, reason, context, message, failure } = await runJob(job, means);
  const label = labelOf(job.handler);
  const clean = (text: string | undefined) => text && redactSecrets(text.slice(0, 100_000), job);
  const wakes = job.handler.asyncRewake && decision === 'deny';
  const note = {
    wake: clean(wakes ? `\`${label}\` has finished in the background: ${reason ?? 'it objects.'}` : undefined),
    context: clean(context),
    message: clean(failure ? `gatehook: the handler \`${label}\` ${failure}` : message),
  };
  if (Object.values(note).some(Boolean)) stored(path).write(note);
  else stored(path).remove();
}

export async function startInBackground(job: Job, { runGate }: Means): Promise<void> {
  const task = { job, path: join(inbox(job.locations, job), `${Date.now()}-${randomUUID()}.json`) };
  if (job.handler.asyncRewake) stored(task.path).write({ until: Date.now() + (job.seconds + 30) * 1000 });
  if (!runGate) return startDetached('background.js', task, { NODE_EXTRA_CA_CERTS: job.env['NODE_EXTRA_CA_CERTS'] });
  // `gatehook sandbox` lives as long as its agent does.
  void runInBackground(task, { runGate, signal: new AbortController().signal }).catch(() => {});
}

function takesContext({ moment, agent, subagentId }: Event): boolean {
  if (subagentId) return false;
  if (moment === 'before-tool') return agent === 'claude' || agent === 'codex';
  return moment === 'after-tool' || moment === 'session-start' || (moment === 'prompt' && agent !== 'cursor');
}

function deliver(notes: [string, Note][], { event, locations }: CheckContext, sendsBack: boolean): Verdict {
  const claimed = notes.filter(claim).map(([, note]) => note);
  const told = claimed.map(({ wake, context, message }): Verdict => ({
    decision: 'pass',
    context: paragraphs(sendsBack ? undefined : wake && `gatehook [${HANDLER.id}]: ${wake}`, context),
    message: message && oncePerSession(locations, event, message),
  }));
  const reason = sendsBack ? paragraphs(...claimed.map(({ wake }) => wake)) : undefined;
  return combine([reason ? { decision: 'deny', rule: HANDLER.id, reason } : undefined, ...told]);
}

/** What finished handlers have to say, if this event's reply can carry it. */
export function collectNotes(context: CheckContext): Verdict | undefined {
  const { event } = context;
  const sendsBack = isStop(event.moment) && !event.subagentId;
  if (!sendsBack && !takesContext(event)) return undefined;
  const isDue = ({ until, wake, context: said }: Note) => until === undefined && (!sendsBack || wake || !said);
  return deliver(
    notesFor(context).filter(([, note]) => isDue(note)),
    context,
    sendsBack,
  );
}

/** Answers the hook that Claude Code runs in the background, and by whose refusal it is woken. */
export async function awaitWake(context: CheckContext): Promise<Verdict | undefined> {
  const began = Date.now();
  const { agent, env } = context.event;
  // Without a terminal, Claude Code waits for this hook. So do the other agents that read its settings.
  if (agent !== 'claude' || env['CLAUDE_CODE_SESSION_ATTENDED'] !== '1') return undefined;
  while (performance.now() < context.commandsEnd && !context.signal.aborted) {
    const notes = notesFor(context);
    const verdict = deliver(
      notes.filter(([, { wake }]) => wake),
      context,
      true,
    );
    if (verdict.decision === 'deny') return verdict;
    const isRunning = notes.some(([, { until = 0 }]) => until > Date.now());
    if (!isRunning && Date.now() - began > GRACE_MILLISECONDS) break;
    await sleep(200);
  }
  return undefined;
}
