import { escapeRegex } from '../../core/text.ts';
import { ownValues } from '../../secrets/own-values.ts';
import { scan } from '../../secrets/scan.ts';
import type { Source, Sources } from './sources.ts';

/** What a literal's escapes, or JSON's, may spell otherwise. */
const UNSTEADY = /[\s"'`]+|\\.?/;

/** The part of a value by which it is known wherever it is copied. */
const coreOf = (value: string): string =>
  value.split(UNSTEADY).reduce((longest, part) => (part.length > longest.length ? part : longest));

/**
 * The secrets that answers may hold, as literals, names or paths. An answer lacks the surroundings that show a value to
 * be a secret, so they are found in the files. One that holds a secret is never stored, so each process works it out
 * anew, and has read the secret's file before another file's answer can copy from it.
 */
export class KnownSecrets {
  private readonly cores = new Set<string>();
  private readonly due = new Set<Source>();
  private readonly scanned = new WeakSet<Source>();
  private pattern?: RegExp;
  private paths?: readonly string[];

  constructor(private readonly sources: Sources) {}

  add(values: Iterable<string>): void {
    for (const core of Array.from(values, coreOf)) {
      if (core === '' || this.cores.has(core)) continue;
      this.cores.add(core);
      this.pattern = undefined;
    }
  }

  /** The file has got a new answer. It is scanned later, when nobody waits. */
  expectIn(path: string): void {
    const source = this.sources.has(path) && this.sources.lastKnown(path);
    if (source && !this.scanned.has(source)) this.due.add(source);
  }

  /** Takes in those of the files that are due, of all files' names, and of the project's env files. */
  update(): void {
    const { paths, root } = this.sources;
    for (const source of this.due) {
      this.add(scan(source.text).map(({ value }) => value));
      this.scanned.add(source);
    }
    this.due.clear();
    if (paths !== this.paths) this.add(scan(paths.join('\n')).map(({ value }) => value));
    this.paths = paths;
    this.add(ownValues({ root, env: {} }).map(({ value }) => value));
  }

  areIn(json: string): boolean {
    if (this.cores.size === 0) return false;
    this.pattern ??= new RegExp([...this.cores].map(escapeRegex).join('|'));
    return this.pattern.test(json);
  }
}
