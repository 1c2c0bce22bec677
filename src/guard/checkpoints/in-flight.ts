import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../core/text.ts';
import type { CheckContext } from '../../policy/check.ts';
import { sessionFolder } from '../../state/folders.ts';
import { Stored } from '../../state/stored.ts';

/** Finds a checkpoint again, even when the call has removed what marked the project's root. */
export interface Flight {
  root: string;
  id: string;
  time: number;
  /** Whether it is for us to find out what the call lost. An edit shows its own changes. */
  mayLose: boolean;
  /** The paths and the repositories' refs that the call said it would destroy, which the guard has judged already. */
  foreseen: { paths: string[]; refsOf: string[] };
}

/** The calls of one session that have a checkpoint, and have not ended. */
export class CallsInFlight {
  private readonly folder: string;
  private readonly own: string;

  constructor({ event, locations }: Pick<CheckContext, 'event' | 'locations'>) {
    this.folder = join(sessionFolder(locations, event), 'in-flight');
    // Where an agent gives its calls no id, a call is known by what it asks for.
    this.own = digest(event.callId ?? JSON.stringify(event.actions));
  }

  private file(name: string) {
    return new Stored<Flight>(join(this.folder, name), 1);
  }

  private take(name: string): Flight[] {
    const flight = this.file(name).read();
    if (flight) this.file(name).remove();
    return flight ? [flight] : [];
  }

  add(flight: Flight): void {
    this.file(this.own).write(flight);
  }

  takeOwn(): Flight[] {
    return this.take(this.own);
  }

  takeAll(): Flight[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : []).flatMap((name) => this.take(name));
  }
}
