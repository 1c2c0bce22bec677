import { appendFileSync, existsSync, lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '../core/errors.ts';
import type { Event } from '../core/event.ts';
import { digest } from '../core/text.ts';
import type { Origin } from '../secrets/own-values.ts';
import { redactSecrets } from '../secrets/redact.ts';
import { hideInPaths } from '../secrets/stored-paths.ts';
import { makePrivateFolder, readText, writeAtomically } from '../state/files.ts';
import { sessionFolder } from '../state/folders.ts';
import type { Locations } from '../state/locations.ts';
import { hasHidden, restorePaths } from '../state/markers.ts';
import { Stored } from '../state/stored.ts';
import { groupBy } from './groups.ts';
import type { Overlay } from './survey.ts';

/** Names one content of a file. `null` is a file that does not exist. */
export type Version = string | null;

/** Files by their path in the project. */
export type Versions = Record<string, Version>;

/** What the agent did to the source files of one project, with no one else's change to them in between. */
export interface Change {
  root: string;
  before: Versions;
  after: Versions;
}

/** Counts of the journal's entries. */
interface Progress {
  /** These need no further look. */
  settled: number;
  /** The stop gate has seen these, and objected. */
  judged: number;
}

/** Above what is analysed, so that nothing larger needs keeping. */
const MOST_KEPT_BYTES = 8_000_000;
/** Each costs the stop gate two passes. */
const MOST_CHANGES = 8;

const joined = (first: Change, second: Change): Change => ({
  root: first.root,
  before: { ...second.before, ...first.before },
  after: { ...first.after, ...second.after },
});

function readEntry(line: string): Change {
  const change = JSON.parse(line) as Change;
  return hasHidden(line) ? restorePaths(change, restorePaths(change.root)) : change;
}

/** All of them as one. */
export const overall = (changes: readonly Change[]): Change => changes.reduce(joined);

/** Joins each change to the one before it, unless someone else has changed one of its files since. */
function condense(entries: readonly Change[]): Change[] {
  const changes: Change[] = [];
  const latest: Versions = {};
  for (const entry of entries) {
    const follows = Object.entries(entry.before).every(([path, id]) => !(path in latest) || latest[path] === id);
    const previous = follows ? changes.pop() : undefined;
    changes.push(previous ? joined(previous, entry) : entry);
    Object.assign(latest, entry.after);
  }
  const surplus = changes.length - MOST_CHANGES;
  return surplus > 0 ? [overall(changes.slice(0, surplus + 1)), ...changes.slice(surplus + 1)] : changes;
}

/** What one session's agent has changed and not yet answered for, with the contents on both sides. */
export class Ledger {
  readonly folder: string;
  private readonly journal: string;
  private readonly texts: string;
  private readonly progress: Stored<Progress>;

  constructor(
    locations: Locations,
    private readonly event: Pick<Event, 'agent' | 'sessionId' | 'env'>,
  ) {
    this.folder = join(sessionFolder(locations, event), 'verify');
    this.journal = join(this.folder, 'journal-v1.jsonl');
    this.texts = join(this.folder, 'texts');
    this.progress = new Stored(join(this.folder, 'progress.json'), 1);
  }

  originOf(root: string): Origin {
    return { root, env: this.event.env };
  }

  /** The copy holds no secret. */
  keep(root: string, text: string | null | undefined): Version {
    if (text === null || text === undefined) return null;
    const id = digest(text);
    const file = join(this.texts, id);
    if (!existsSync(file)) writeAtomically(file, redactSecrets(text, this.originOf(root)));
    return id;
  }

  keepFile(root: string, path: string): Version {
    return this.versionOnDisk(join(root, path), (text) => this.keep(root, text));
  }

  /** Leaves out the files that are on disk as named, and those whose content was not kept. */
  overlay(root: string, versions: Versions): Overlay {
    const entries = Object.entries(versions).flatMap(([path, id]) => {
      if (id === this.versionOnDisk(join(root, path), digest)) return [];
      const text = id === null ? null : readText(join(this.texts, id));
      return text === undefined ? [] : [[path, text] as const];
    });
    return Object.fromEntries(entries);
  }

  /** Records the files that differ, and returns their paths. Parallel hooks need no lock: an entry is one append. */
  add(root: string, before: Versions, after: Versions): string[] {
    const paths = Object.keys(after).filter((path) => before[path] !== after[path]);
    if (paths.length === 0) return [];
    const only = (versions: Versions) => Object.fromEntries(paths.map((path) => [path, versions[path] ?? null]));
    makePrivateFolder(this.folder);
    const entry = JSON.stringify(hideInPaths({ root, before: only(before), after: only(after) }, this.originOf(root)));
    appendFileSync(this.journal, `\n${entry}`, { mode: 0o600 });
    return paths;
  }

  /** The unsettled changes by project, the oldest first, and the count to `close` them with. */
  open(): { byRoot: Map<string, Change[]>; count: number } {
    const lines = this.lines();
    // A full disk can leave an entry unfinished.
    const whole = lines.slice(this.progress.read()?.settled).filter((line) => line.endsWith('}}'));
    const byRoot = groupBy(whole.map(readEntry), ({ root }) => root);
    return { byRoot: new Map([...byRoot].map(([root, entries]) => [root, condense(entries)])), count: lines.length };
  }

  /** The stop gate has looked at the first `count` entries. */
  close(count: number, passed: boolean): void {
    this.progress.write({ settled: passed ? count : (this.progress.read()?.settled ?? 0), judged: count });
  }

  /**
   * A new turn does not answer for what the stop gate saw in the last one, but does for an interrupted one. Once
   * nothing is left, only the contents that are `inUse` stay.
   */
  beginTurn(inUse: () => Set<Version>): void {
    const { judged = 0 } = this.progress.read() ?? {};
    if (this.lines().length > judged) return this.close(judged, true);
    this.progress.remove();
    rmSync(this.journal, { force: true });
    if (!existsSync(this.texts)) return;
    const kept = inUse();
    for (const id of readdirSync(this.texts)) if (!kept.has(id)) rmSync(join(this.texts, id), { force: true });
  }

  private lines(): string[] {
    return (readText(this.journal) ?? '').split('\n').slice(1);
  }

  private versionOnDisk(file: string, name: (text: string) => Version): Version {
    try {
      const stats = lstatSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile()) return null;
      return stats.size > MOST_KEPT_BYTES ? digest(`${stats.size} ${stats.mtimeMs}`) : name(readText(file) ?? '');
    } catch (error) {
      if (hasCode(error, 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP')) return null;
      // The analysis says why such a file is not verified.
      if (hasCode(error, 'EACCES', 'EPERM')) return 'unreadable';
      throw error;
    }
  }
}
