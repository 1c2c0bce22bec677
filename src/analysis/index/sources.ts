import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { digest, withoutLoneReturns } from '../../core/text.ts';
import { readText } from '../../state/files.ts';
import { stampAt } from '../../workspace/stamps.ts';
import type { NotVerified } from '../api.ts';
import type { ProjectFiles } from '../languages/language.ts';
import { Changes } from './changes.ts';
import { Listing } from './listing.ts';
import { includes } from './sorted.ts';

export const MOST_SOURCE_BYTES = 2_000_000;

export type Failure = Omit<NotVerified, 'path'>;

/** One file's content at one time. */
export interface Source {
  /** Of the content. Empty when there is no such file. */
  hash: string;
  text: string;
  failure?: Failure;
}

const ABSENT: Source = { hash: '', text: '' };
const TOO_LARGE: Failure = { cause: 'too-large', detail: `larger than ${MOST_SOURCE_BYTES / 1e6} MB` };

const failed = (failure: Failure): Source => ({ hash: digest(failure.detail), text: '', failure });

function sourceOf(text: string | null | undefined): Source {
  if (text === undefined || text === null) return ABSENT;
  if (text.length > MOST_SOURCE_BYTES) return failed(TOO_LARGE);
  // Compilers end a line at a lone carriage return, and most grammars do not.
  return { hash: digest(text), text: withoutLoneReturns(text) };
}

function readSource(file: string): Source {
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return ABSENT;
    return stats.size > MOST_SOURCE_BYTES ? failed(TOO_LARGE) : sourceOf(readText(file));
  } catch (error) {
    return failed({ cause: 'unreadable', detail: messageOf(error) });
  }
}

/** The project's files as one request sees them: the disk, looked at no more than once a file, under an overlay. */
export class Sources implements Omit<ProjectFiles, 'defining'> {
  paths: readonly string[] = [];
  /** The files for which `lastKnown` may answer differently. */
  readonly changes = new Changes();
  private overlaid: string[] = [];
  private pathSet = new Set<string>();
  private listed: readonly string[] = [];
  private adjustments = '';
  private readonly listing: Listing;
  private readonly disk = new Map<string, { stamp: string | undefined; source: Source }>();
  private seen = new Map<string, Source>();

  constructor(readonly root: string) {
    this.listing = new Listing(root);
  }

  /** Starts a request. `named` files count as part of the project even when git ignores them. */
  refresh(overlay: Record<string, string | null>, named: readonly string[]): void {
    const withoutMark = (text: string | null) => text?.replace(/^\uFEFF/, '');
    for (const path of [...this.overlaid, ...(this.overlaid = Object.keys(overlay))]) this.changes.note(path);
    this.seen = new Map(Object.entries(overlay).map(([path, text]) => [path, sourceOf(withoutMark(text))]));
    const listed = this.listing.current();
    const special = [...new Set([...this.seen.keys(), ...named])].filter(
      (path) => (this.get(path).hash !== '') !== includes(listed, path),
    );
    const adjustments = special.sort().join('\0');
    if (listed === this.listed && adjustments === this.adjustments) return;
    this.pathSet = new Set(listed);
    for (const path of special) if (!this.pathSet.delete(path)) this.pathSet.add(path);
    for (const path of this.disk.keys()) if (!this.pathSet.has(path)) this.disk.delete(path);
    [this.listed, this.adjustments, this.paths] = [listed, adjustments, [...this.pathSet].sort()];
  }

  get(path: string): Source {
    let source = this.seen.get(path);
    if (!source) {
      const file = join(this.root, path);
      const [known, stamp] = [this.disk.get(path), stampAt(file)];
      source = stamp !== undefined && stamp === known?.stamp ? known.source : readSource(file);
      if (source.hash === known?.source.hash) source = known.source;
      else if (known) this.changes.note(path);
      this.disk.set(path, { stamp, source });
      this.seen.set(path, source);
    }
    return source;
  }

  /** As it was when last looked at, which spares a look at every file on every edit. */
  lastKnown(path: string): Source {
    return this.seen.get(path) ?? this.disk.get(path)?.source ?? this.get(path);
  }

  has(path: string): boolean {
    return this.pathSet.has(path);
  }

  existsOnDisk(path: string): boolean {
    return this.has(path) || (!includes(this.listed, path) && existsSync(join(this.root, path)));
  }

  read(path: string): string | undefined {
    return this.has(path) ? this.get(path).text : undefined;
  }
}
