import { existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../core/errors.ts';
import { digest } from '../core/text.ts';
import type { Target } from '../policy/sections/notify.ts';
import { readText } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import { Stored } from '../state/stored.ts';
import type { Notice } from './notice.ts';

export const MOST_WAITING = 1000;

/** A sender that is alive gives a sign of it well within this time. */
const SILENCE_MILLISECONDS = 60_000;

export interface Letter {
  notice: Notice;
  attempts: number;
  notBefore: number;
}

let posted = 0;

/** The notices that wait for one target of one project, a file each. Neither its URL nor its keys are stored. */
export class Outbox {
  private readonly lock: string;
  /** What the person has yet to hear about a delivery that failed. */
  readonly trouble: Stored<string>;

  constructor(readonly folder: string) {
    this.lock = join(folder, 'sender');
    this.trouble = new Stored(join(folder, 'trouble'), 1);
  }

  static of({ on: _on, ...target }: Target, root: string, { state }: Locations): Outbox {
    return new Outbox(join(state, 'outbox', digest(JSON.stringify([root, target]))));
  }

  /** The oldest first. */
  waiting(): Stored<Letter>[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder).filter((name) => name.endsWith('.json')) : [];
    return names.toSorted().map((name) => new Stored(join(this.folder, name), 1));
  }

  add(notice: Notice): void {
    const name = `${Date.now()}-${String(posted++).padStart(9, '0')}-${notice.id}.json`;
    new Stored<Letter>(join(this.folder, name), 1).write({ notice, attempts: 0, notBefore: 0 });
  }

  hasSender(): boolean {
    const lock = statSync(this.lock, { throwIfNoEntry: false });
    if (!lock || Date.now() - lock.mtimeMs > SILENCE_MILLISECONDS) return false;
    const pid = Number(readText(this.lock));
    try {
      // A process that has ended may wait a while to be reaped.
      return pid === 0 || (process.kill(pid, 0) && !/\) Z /.test(readText(`/proc/${pid}/stat`) ?? ''));
    } catch {
      return false;
    }
  }

  /** Whether this process is now the one that sends. */
  takeOver(): boolean {
    if (existsSync(this.lock) && !this.hasSender()) this.leave();
    try {
      writeFileSync(this.lock, String(process.pid), { flag: 'wx', mode: 0o600 });
      return true;
    } catch (error) {
      if (hasCode(error, 'EEXIST', 'ENOENT')) return false;
      throw error;
    }
  }

  /** Gives a sign of life. It is false once another has taken over, or the folder has gone. */
  stillSends(): boolean {
    if (readText(this.lock) !== String(process.pid)) return false;
    utimesSync(this.lock, new Date(), new Date());
    return true;
  }

  leave(): void {
    rmSync(this.lock, { force: true });
  }
}
