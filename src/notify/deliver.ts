import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { hasCode, messageOf } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import { post } from '../core/http.ts';
import type { Target } from '../policy/sections/notify.ts';
import type { Notice } from './notice.ts';
import { Outbox } from './outbox.ts';
import { desktopCommand, requestFor } from './targets.ts';

const HOUR = 3_600_000;

const PACE = { attemptSeconds: 15, firstWait: 1000, longestWait: HOUR / 12, patience: 24 * HOUR };

/** After so many, the person is told that notices are held up. */
const QUIET_ATTEMPTS = 5;

export interface Delivery {
  folder: string;
  target: Target;
  env: Environment;
}

/** Why an attempt failed. `wait` is the least time to the next, and absent where there is no use in another. */
interface Setback {
  cause: string;
  wait?: number;
}

/** `Retry-After` holds seconds or a date. */
function retryAfter(value: string | null): number {
  const wait = /^\d+$/.test(value ?? '') ? Number(value) * 1000 : Date.parse(value ?? '') - Date.now();
  return wait > 0 ? Math.min(wait, PACE.patience) : 0;
}

async function attempt(notice: Notice, { target, env }: Delivery, seconds: number): Promise<Setback | undefined> {
  if (target.type === 'desktop') {
    const {
      words: [program = '', ...args],
      env: added,
    } = desktopCommand(notice);
    return promisify(execFile)(program, args, {
      env: { ...env, ...added },
      timeout: seconds * 1000,
      windowsHide: true,
    }).then(
      () => undefined,
      (error: unknown) => ({ cause: `${program} ${hasCode(error, 'ENOENT') ? 'is not installed' : 'failed'}` }),
    );
  }
  try {
    const { ok, status, headers } = await post(requestFor(target, notice, env), seconds);
    if (ok) return undefined;
    const isPassing = status >= 500 || [408, 425, 429].includes(status);
    return {
      cause: `it was answered with status ${status}`,
      wait: isPassing ? retryAfter(headers.get('retry-after')) : undefined,
    };
  } catch (error) {
    return { cause: `it ${messageOf(error)}`, wait: 0 };
  }
}

/** In order, and each removed only once it has arrived. Resolves to false if another sender has taken over. */
async function drain(outbox: Outbox, delivery: Delivery, pace: typeof PACE): Promise<boolean> {
  const { type } = delivery.target;
  for (let [first] = outbox.waiting(); first; [first] = outbox.waiting()) {
    if (!outbox.stillSends()) return false;
    const letter = first.read();
    if (letter && letter.notBefore > Date.now()) {
      await sleep(Math.min(letter.notBefore - Date.now(), 2000));
      continue;
    }
    const setback = letter && (await attempt(letter.notice, delivery, pace.attemptSeconds));
    if (!outbox.stillSends()) return false;
    if (!setback) {
      first.remove();
      continue;
    }
    const attempts = letter.attempts + 1;
    const isHopeless = attempts >= QUIET_ATTEMPTS && Date.now() - Date.parse(letter.notice.time) > pace.patience;
    if (setback.wait === undefined || isHopeless) {
      outbox.trouble.write(`A ${type} notification was not delivered: ${setback.cause}.`);
      first.remove();
      continue;
    }
    if (attempts === QUIET_ATTEMPTS) outbox.trouble.write(`A ${type} notification is held up: ${setback.cause}.`);
    const backOff = Math.min(pace.firstWait * 2 ** letter.attempts, pace.longestWait) * (1 + Math.random() / 4);
    first.write({ ...letter, attempts, notBefore: Date.now() + Math.max(backOff, setback.wait) });
  }
  return true;
}

/** Sends until the outbox is empty, unless another process does. */
export async function deliver(delivery: Delivery, pace = PACE): Promise<void> {
  const outbox = new Outbox(delivery.folder);
  // A notice may come in just as this sender leaves.
  while (outbox.waiting().length > 0 && outbox.takeOver() && (await drain(outbox, delivery, pace))) outbox.leave();
}
