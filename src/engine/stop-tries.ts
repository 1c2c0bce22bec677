import { join } from 'node:path';
import { STOP_FEEDBACK } from '../agents/decode.ts';
import type { Event } from '../core/event.ts';
import { digest, plural } from '../core/text.ts';
import { combine, explain, type Verdict } from '../core/verdict.ts';
import { sessionFolder } from '../state/folders.ts';
import type { Locations } from '../state/locations.ts';
import { Stored } from '../state/stored.ts';

// The agents' own counters are missing, or reset by any tool call, so gatehook keeps its own.
const triesOf = (event: Event, locations: Locations) =>
  new Stored<number>(join(sessionFolder(locations, event), `stop-tries-${digest(event.subagentId ?? '')}.json`), 1);

/**
 * Gemini CLI and Cursor hand a stop gate's refusal back as if the person had typed it. That is no new turn.
 * A real prompt is one, and starts the count again.
 */
export function withTurnKnown(event: Event, locations: Locations): Event {
  if (event.moment !== 'prompt') return event;
  const tries = triesOf(event, locations);
  if (tries.read() === undefined) return event;
  if (event.source === STOP_FEEDBACK) return { ...event, moment: 'other' };
  tries.remove();
  return event;
}

/** Lets a turn end once it has been sent back `most` times, and tells the person what is still wrong. */
export function limitTries(verdict: Verdict, event: Event, locations: Locations, most: number): Verdict {
  if (event.moment !== 'stop' && event.moment !== 'subagent-stop') return verdict;
  const tries = triesOf(event, locations);
  const count = tries.read() ?? 0;
  if (verdict.decision !== 'pass' && count < most) {
    tries.write(count + 1);
    return { ...verdict, decision: 'deny' };
  }
  if (count > 0) tries.remove();
  if (verdict.decision === 'pass') return verdict;
  const gaveUp = `gatehook let the turn end after sending the agent back ${plural(count, 'time')}. Still failing:`;
  return combine([
    { decision: 'pass', rule: verdict.rule, message: `${gaveUp}\n${explain({ ...verdict, instead: undefined })}` },
    { decision: 'pass', message: verdict.message },
  ]);
}
