/**
 * One event can arrive through several registrations: Cursor and Copilot CLI run Claude Code's hooks beside their own,
 * and user and project settings add up. The first arrival decides, and the others repeat its verdict.
 *
 * Arrivals of equal events append to one file, which orders them across processes. A registration that arrives a
 * second time opens a new round, so a repeated command or a resumed call is judged afresh.
 */
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../core/errors.ts';
import type { Event } from '../core/event.ts';
import { HOOK_TIMEOUT_SECONDS } from '../core/limits.ts';
import { digest } from '../core/text.ts';
import type { Verdict } from '../core/verdict.ts';
import { makePrivateFolder, readText } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';

/** How long a verdict stands for the other registrations. Copilot CLI runs its hooks one after another. */
const VERDICT_MILLISECONDS = 10_000;
const MOST_ENTRIES = 100;

interface Entry {
  v: 1;
  token: string;
  time: number;
  /** Set in an arrival. */
  registration?: string;
  pid?: number;
  /** Set once the arrival with this token has decided. */
  verdict?: Verdict;
}

interface Round {
  leader: Entry;
  registrations: Set<string>;
  answer?: Entry;
}

let arrivals = 0;

function readEntries(path: string): Entry[] {
  const lines = (readText(path) ?? '').split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line) as Entry).filter((entry) => entry.v === 1);
}

function roundOf(entries: Entry[], token: string): Round | undefined {
  let current: Round | undefined;
  let own: Round | undefined;
  for (const entry of entries) {
    if (entry.registration === undefined) {
      for (const round of [current, own]) if (round?.leader.token === entry.token) round.answer = entry;
      continue;
    }
    const isStale = current?.answer && entry.time - current.answer.time > VERDICT_MILLISECONDS;
    if (!current || isStale || current.registrations.has(entry.registration)) {
      current = { leader: entry, registrations: new Set() };
    }
    current.registrations.add(entry.registration);
    if (entry.token === token) own = current;
  }
  return own;
}

function isDeciding({ pid = 0, time }: Entry): boolean {
  if (Date.now() - time > (HOOK_TIMEOUT_SECONDS - 60) * 1000) return false;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, 'ESRCH', 'EPERM');
  }
}

/** Calls `decide` unless another arrival of this event has, or is about to. */
export async function oncePerEvent(
  event: Event,
  registration: string,
  locations: Locations,
  decide: () => Promise<Verdict>,
): Promise<Verdict> {
  const { agent, sessionId, subagentId, moment, callId, cwd, actions, prompt, files, source } = event;
  // Copilot CLI spells an event's name by the file that registered it.
  const name = moment === 'other' ? event.name.toLowerCase() : undefined;
  const identity = [agent, sessionId, subagentId, moment, name, callId, cwd, actions, prompt, files, source];
  const folder = join(locations.state, 'arrivals');
  const path = join(folder, digest(JSON.stringify(identity)));
  const token = `${process.pid}-${performance.timeOrigin}-${arrivals++}`;
  const append = (entry: Partial<Entry>) =>
    appendFileSync(path, `${JSON.stringify({ v: 1, token, time: Date.now(), ...entry })}\n`, { mode: 0o600 });

  let entries: Entry[] = [];
  try {
    makePrivateFolder(folder);
    append({ registration, pid: process.pid });
    for (; ; await sleep(10)) {
      entries = readEntries(path);
      const round = roundOf(entries, token);
      if (round?.answer?.verdict) {
        // An agent passes on the context of each of its own hooks. That of another agent's may go unheard.
        const isHeard = round.leader.registration?.split(' ')[0] === registration.split(' ')[0];
        return isHeard ? { ...round.answer.verdict, context: undefined } : round.answer.verdict;
      }
      if (!round || round.leader.token === token || !isDeciding(round.leader)) break;
    }
  } catch {
    // Deciding twice is better than not at all.
    return decide();
  }

  const verdict = await decide();
  try {
    // Replacements quote secrets, and the person needs a message only once.
    const once = { input: undefined, allow: undefined, fields: undefined, output: undefined, message: undefined };
    const repeated = { ...verdict, ...once };
    const isShared = new Set(entries.flatMap((entry) => entry.registration ?? [])).size > 1;
    if (entries.length > MOST_ENTRIES && !isShared) rmSync(path);
    else append({ verdict: repeated });
  } catch {
    // Without its file, an arrival that is waiting decides for itself.
    rmSync(path, { force: true });
  }
  return verdict;
}
