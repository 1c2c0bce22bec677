import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digest } from '../core/text.ts';
import type { Origin } from '../secrets/own-values.ts';
import { StoredPaths } from '../secrets/stored-paths.ts';
import { writeAtomically } from '../state/files.ts';
import type { Facts } from '../workspace/facts.ts';

/** A call that has been let through and has not yet ended. */
export interface PendingCall {
  startedMs: number;
  /** The files and folders that hold none of a person's uncommitted work, and which the call may write. */
  free: string[];
  /** The working tree in which the call may make files that it does not name. */
  sweeps?: string;
}

/** The digest still knows a file after a stash or a switch of branch has written it anew. */
interface Stamp {
  time: string;
  digest?: string;
}

interface Book {
  /** The project of the session's first event. */
  startedIn?: string;
  /** The files whose uncommitted content is all the agent's, each with its stamp as the agent left it. */
  own: Record<string, Stamp>;
  /** The untracked files that were last seen to be a person's, so that a tool which remakes one does not claim it. */
  persons: string[];
  pending: Record<string, PendingCall>;
}

const MOST = { files: 10_000, pending: 32, hashedFiles: 200, hashedBytes: 256 * 1024 };

const newest = <T>(record: Record<string, T>, most: number) => Object.fromEntries(Object.entries(record).slice(-most));

/** Whose work is whose, in one session. A file is the agent's for as long as it stays as the agent left it. */
export class Ledger {
  private readonly file: StoredPaths<Book>;
  readonly book: Book;

  constructor(
    private readonly sessionFolder: string,
    private readonly facts: Facts,
    origin: Origin,
  ) {
    this.file = new StoredPaths(join(sessionFolder, 'ledger.json'), 1, origin);
    this.book = this.read();
  }

  private read(): Book {
    return (this.facts.blind ? undefined : this.file.read()) ?? { own: {}, persons: [], pending: {} };
  }

  /** git changes `.git` by being looked at, so that one is known by when it was made. */
  private timeStamp(path: string): string | undefined {
    const { type, size, modifiedMs, bornMs } = this.facts.entry(path);
    if (type === 'file') return `${size} ${modifiedMs}`;
    return type === 'folder' && basename(path) === '.git' ? `${bornMs}` : undefined;
  }

  private digestOf(path: string): string | undefined {
    const bytes = this.facts.bytes(path, MOST.hashedBytes);
    return bytes && digest(bytes);
  }

  /** The stamps of the files among `paths` that have changed since they were last stamped. */
  stamps(paths: Iterable<string>): Book['own'] {
    const changed = [...paths].flatMap((path) => {
      const time = this.timeStamp(path);
      return time === undefined || time === this.book.own[path]?.time ? [] : { path, time };
    });
    const hashes = changed.length <= MOST.hashedFiles;
    return Object.fromEntries(
      changed.map(({ path, time }) => [path, { time, digest: hashes ? this.digestOf(path) : undefined }]),
    );
  }

  owns(path: string): boolean {
    const stamp = this.book.own[path];
    if (!stamp) return false;
    return stamp.time === this.timeStamp(path) || (stamp.digest !== undefined && stamp.digest === this.digestOf(path));
  }

  /** The time by the clock that dates files, which lags behind the system's by up to a tick. */
  now(): number {
    const clock = join(this.sessionFolder, 'clock');
    writeAtomically(clock, '');
    return statSync(clock).mtimeMs;
  }

  /** Changes the book as it is now on disk, since other calls of the session run at the same time. */
  update(change: (book: Book) => void): void {
    const book = this.read();
    change(book);
    this.file.write({
      ...book,
      own: newest(book.own, MOST.files),
      persons: book.persons.slice(-MOST.files),
      pending: newest(book.pending, MOST.pending),
    });
  }
}
