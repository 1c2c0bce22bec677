import { digest } from '../../core/text.ts';
import type { Sources } from './sources.ts';
import type { Memo, Shard, Store } from './store.ts';

/**
 * A question about one file. The answer is plain JSON, and is stored with the file's content. It may read that file
 * freely, but anything else only through other queries, which must never lead back to it.
 */
export interface Query<Context, T> {
  id: string;
  /** Reads the list of files or the disk, so it is answered anew for each request and never stored. */
  volatile?: boolean;
  compute(context: Context, path: string, argument: string): T;
}

function fingerprint(value: unknown): string {
  const json = JSON.stringify(value) ?? '';
  return json.length <= 16 ? json : digest(json).slice(0, 16);
}

/**
 * Answers queries, reusing a stored answer whenever all that it was worked out from still has the same digest. So an
 * edit redoes only what depends on it, stops where an answer comes out unchanged, and gives what a fresh run would.
 */
export class Queries<Context> {
  /** How many answers have been worked out and not reused, by query. */
  readonly computed = new Map<string, number>();
  private readonly byId: Map<string, Query<Context, unknown>>;
  private verified = new Map<string, Memo>();
  private shards = new Map<string, Shard>();
  private running?: { path: string; needs: Map<string, string> };

  constructor(
    private readonly context: Context,
    private readonly sources: Sources,
    private readonly store: Store,
    queries: Query<Context, unknown>[],
  ) {
    this.byId = new Map(queries.map((query) => [query.id, query]));
  }

  /** The file that the running query is about. */
  get subject(): string | undefined {
    return this.running?.path;
  }

  /** Files may have changed. */
  reset(): void {
    this.verified = new Map();
    this.shards = new Map();
  }

  get<T>(query: Query<Context, T>, path: string, argument = ''): T {
    return this.memo(query, path, argument).value as T;
  }

  /** An answer with its digest. */
  memo(query: Query<Context, unknown>, path: string, argument = ''): Memo {
    const key = `${query.id}\0${path}\0${argument}`;
    const memo = this.verified.get(key) ?? this.refresh(key, query, path, argument);
    this.running?.needs.set(key, memo.digest);
    return memo;
  }

  /** The stored answer for the file as it was last seen, whether or not it still holds. */
  peek<T>(query: Query<Context, T>, path: string): T | undefined {
    const { memos } = this.shards.get(path) ?? this.store.shard(path, this.sources.lastKnown(path).hash);
    return memos.get(`${query.id}\0`)?.value as T | undefined;
  }

  private refresh(key: string, query: Query<Context, unknown>, path: string, argument: string): Memo {
    const shard = query.volatile ? undefined : this.shardOf(path);
    const name = `${query.id}\0${argument}`;
    let memo = shard?.memos.get(name);
    if (!memo || !this.stillHolds(memo)) {
      memo = this.compute(query, path, argument);
      shard?.memos.set(name, memo);
      if (shard) this.store.changed(shard);
    }
    this.verified.set(key, memo);
    return memo;
  }

  private shardOf(path: string): Shard {
    const shard = this.shards.get(path) ?? this.store.shard(path, this.sources.get(path).hash);
    this.shards.set(path, shard);
    return shard;
  }

  private stillHolds({ needs }: Memo): boolean {
    for (let position = 0; position < needs.length; position += 2) {
      const key = needs[position] ?? '';
      if ((this.verified.get(key) ?? this.refreshKey(key))?.digest !== needs[position + 1]) return false;
    }
    return true;
  }

  private refreshKey(key: string): Memo | undefined {
    const [id = '', path = '', ...argument] = key.split('\0');
    const query = this.byId.get(id);
    return query && this.refresh(key, query, path, argument.join('\0'));
  }

  private compute(query: Query<Context, unknown>, path: string, argument: string): Memo {
    const outer = this.running;
    const needs = new Map<string, string>();
    this.running = { path, needs };
    this.computed.set(query.id, (this.computed.get(query.id) ?? 0) + 1);
    try {
      const value = query.compute(this.context, path, argument) ?? null;
      return { value, digest: fingerprint(value), needs: [...needs].flat() };
    } finally {
      this.running = outer;
    }
  }
}
