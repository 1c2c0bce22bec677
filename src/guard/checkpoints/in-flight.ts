import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../core/text.ts';
import type { CheckContext } from '../../policy/check.ts';
import { callName, sessionFolder } from '../../state/folders.ts';
import { Stored } from '../../state/stored.ts';

/** Finds a checkpoint again, even when the call has removed what marked the project's root. */
export interface Flight {
  /** The name of the store's folder. */
  store: string;
  id: string;
  time: number;
  /** Whether it is for us to find out what the call lost. An edit shows its own changes. */
  mayLose: boolean;
  /** Digests of the paths, and of the repositories whose refs, the call said it would destroy. The guard has judged those. */
  foreseen: { paths: string[]; refsOf: string[] };
}

/** Version 1 spelled its paths out. */
type FirstFlight = Omit<Flight, 'store'> & { root: string };

function upgraded(flight: FirstFlight | undefined): Flight | undefined {
  if (!flight) return undefined;
  const { root, foreseen, ...rest } = flight;
  return {
    ...rest,
    store: digest(root),
    foreseen: { paths: foreseen.paths.map(digest), refsOf: foreseen.refsOf.map(digest) },
  };
}

/** The calls of one session that have a checkpoint, and have not ended. */
export class CallsInFlight {
  private readonly folder: string;
  private readonly own: string;

  constructor({ event, locations }: Pick<CheckContext, 'event' | 'locations'>) {
    this.folder = join(sessionFolder(locations, event), 'in-flight');
    this.own = callName(event);
  }

  private file(name: string) {
    return new Stored<Flight>(join(this.folder, name), 2);
  }

  private take(name: string): Flight[] {
    const flight = this.file(name).read() ?? upgraded(new Stored<FirstFlight>(join(this.folder, name), 1).read());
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
