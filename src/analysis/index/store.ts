import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../core/text.ts';
import { writeAtomically } from '../../state/files.ts';
import { Changes } from './changes.ts';
import { KnownSecrets } from './secrets.ts';
import type { Sources } from './sources.ts';

/** The answer to one query, and the answers that it was worked out from. */
export interface Memo {
  value: unknown;
  digest: string;
  /** Keys of queries, each followed by the digest that it had. */
  needs: string[];
}

/** Every answer about one content of one file. */
export interface Shard {
  path: string;
  /** Of that content. */
  hash: string;
  name: string;
  memos: Map<string, Memo>;
}

const FORMAT = 'gatehook-index 1';
/** Besides the current one: enough for before and after an edit, git's index and another branch. */
const MOST_VERSIONS = 3;
const SHARD_NAME = /^[0-9a-f]{32}$/;

type StoredMemo = [key: string, value: unknown, digest: string, needs: number[]];

/** The first line holds the format and a checksum. Needs repeat a lot, so they point into a table. */
function encodeMemos(memos: Iterable<[string, Memo]>): string {
  const table = new Map<string, number>();
  const intern = (text: string) => table.get(text) ?? table.set(text, table.size).size - 1;
  const stored = [...memos].map(([key, memo]): StoredMemo => [key, memo.value, memo.digest, memo.needs.map(intern)]);
  const body = JSON.stringify([[...table.keys()], stored]);
  return `${FORMAT} ${digest(body)}\n${body}`;
}

/** `undefined` for a shard that is damaged or of another format. */
export function decodeShard(text: string): Shard['memos'] | undefined {
  const body = text.slice(text.indexOf('\n') + 1);
  if (!text.startsWith(`${FORMAT} ${digest(body)}\n`)) return undefined;
  const [table, stored] = JSON.parse(body) as [string[], StoredMemo[]];
  const expand = (needs: number[]) => needs.map((position) => table[position] ?? '');
  return new Map(stored.map(([key, value, hash, needs]) => [key, { value, digest: hash, needs: expand(needs) }]));
}

/** Shards in memory and on disk, keyed by path, content and `context`: the build and the project's models. */
export class Store {
  /** The files that have got new answers. */
  readonly changes = new Changes();
  readonly secrets: KnownSecrets;
  /** By path, the last used first. */
  private readonly versions = new Map<string, Shard[]>();
  private readonly unsaved = new Set<Shard>();

  constructor(
    readonly folder: string | undefined,
    readonly context: string,
    sources: Sources,
  ) {
    this.secrets = new KnownSecrets(sources);
  }

  shard(path: string, hash: string): Shard {
    const versions = this.versions.get(path) ?? [];
    if (versions[0]?.hash === hash) return versions[0];
    const known = versions.find((version) => version.hash === hash);
    const name = known?.name ?? digest(`${this.context} ${hash} ${path}`);
    const shard = known ?? { path, hash, name, memos: this.load(name) ?? new Map<string, Memo>() };
    this.versions.set(path, [shard, ...versions.filter((version) => version !== shard).slice(0, MOST_VERSIONS)]);
    return shard;
  }

  changed(shard: Shard): void {
    this.unsaved.add(shard);
    this.changes.note(shard.path);
    this.secrets.expectIn(shard.path);
  }

  /** Takes in answers that were worked out elsewhere. Like any other, each is checked before it is used. */
  merge(path: string, hash: string, memos: Shard['memos']): void {
    const shard = this.shard(path, hash);
    for (const [key, memo] of memos) shard.memos.set(key, memo);
    this.changed(shard);
  }

  shards(): Shard[] {
    return [...this.versions.values()].flat();
  }

  /** Each shard with its text, which lacks the answers that hold a secret. They are worked out again when needed. */
  *encode(shards: Iterable<Shard>): Generator<[Shard, string]> {
    const { secrets } = this;
    secrets.update();
    for (const shard of shards) {
      const whole = encodeMemos(shard.memos);
      const isClean = (entry: [string, Memo]) => !secrets.areIn(JSON.stringify(entry));
      yield [shard, secrets.areIn(whole) ? encodeMemos([...shard.memos].filter(isClean)) : whole];
    }
  }

  save(): void {
    if (!this.folder || this.unsaved.size === 0) return this.unsaved.clear();
    for (const [shard, text] of this.encode(this.unsaved)) {
      this.unsaved.delete(shard);
      writeAtomically(join(this.folder, shard.name), text);
    }
  }

  /** Removes the oldest shards from the disk, other than those in memory, once there are more than `most`. */
  prune(most: number): void {
    const { folder } = this;
    if (!folder || !statSync(folder, { throwIfNoEntry: false })) return;
    const names = readdirSync(folder).filter((name) => SHARD_NAME.test(name));
    if (names.length <= most) return;
    const inUse = new Set(this.shards().map(({ name }) => name));
    const spare = names
      .filter((name) => !inUse.has(name))
      .map((name) => ({ name, time: statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => a.time - b.time);
    for (const { name } of spare.slice(0, names.length - most)) rmSync(join(folder, name), { force: true });
  }

  private load(name: string): Shard['memos'] | undefined {
    try {
      return this.folder ? decodeShard(readFileSync(join(this.folder, name), 'utf8')) : undefined;
    } catch {
      // Whatever keeps a shard from being read, the mend is the same: work it out again.
      return undefined;
    }
  }
}
