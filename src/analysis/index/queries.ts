import { hash } from 'node:crypto';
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
  return json.length <= 16 ? json : hash('sha256', json, 'base64').slice(0, 14);
}

/** A file that questions are about. */
interface Subject<Context> {
  path: string;
  questions: Map<Query<Context, unknown>, Map<string, Question<Context>>>;
  /** For its content during the request of this number. */
  shard: Shard | undefined;
  request: number;
}

/** One query about one file with one argument. There is one object for each, so that it is found without a key. */
interface Question<Context> {
  query: Query<Context, unknown>;
  subject: Subject<Context>;
  argument: string;
  /** Its name in the needs of other answers, and in its shard. */
  key: string;
  name: string;
  /** Known to hold during the request of this number. */
  answer: Memo | undefined;
  request: number;
  /** The request in which its answer last came out differently. */
  changed: number;
  /** The questions that the answer's needs name. */
  needed: Question<Context>[];
  /** The last running query that recorded it as a need. */
  neededBy: Running<Context> | undefined;
}

interface Running<Context> {
  path: string;
  needs: string[];
  needed: Question<Context>[];
}

/** Past this many, most are about code that is gone, and they are all forgotten. */
const MOST_QUESTIONS = 1_000_000;

/**
 * Answers queries, reusing a stored answer whenever all that it was worked out from still has the same digest. So an
 * edit redoes only what depends on it, stops where an answer comes out unchanged, and gives what a fresh run would.
 */
export class Queries<Context> {
  /** How many answers have been worked out and not reused, by query. */
  readonly computed = new Map<string, number>();
  private readonly byId: Map<string, Query<Context, unknown>>;
  private readonly subjects = new Map<string, Subject<Context>>();
  /** Those that stored answers have named. */
  private readonly byKey = new Map<string, Question<Context>>();
  private count = 0;
  private request = 0;
  private running?: Running<Context>;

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
    this.request++;
    if (this.count < MOST_QUESTIONS) return;
    this.count = 0;
    this.subjects.clear();
    this.byKey.clear();
  }

  get<T>(query: Query<Context, T>, path: string, argument = ''): T {
    return this.memo(query, path, argument).value as T;
  }

  /** An answer with its digest. */
  memo(query: Query<Context, unknown>, path: string, argument = ''): Memo {
    const question = this.question(query, path, argument);
    const memo = this.answer(question);
    const { running } = this;
    if (running && question.neededBy !== running) {
      question.neededBy = running;
      running.needs.push(question.key, memo.digest);
      running.needed.push(question);
    }
    return memo;
  }

  /** The stored answer for the file as it was last seen, whether or not it still holds. */
  peek<T>(query: Query<Context, T>, path: string): T | undefined {
    const { memos } = this.store.shard(path, this.sources.lastKnown(path).hash);
    return memos.get(this.question(query, path, '').name)?.value as T | undefined;
  }

  private question(query: Query<Context, unknown>, path: string, argument: string): Question<Context> {
    let subject = this.subjects.get(path);
    if (!subject) this.subjects.set(path, (subject = { path, questions: new Map(), shard: undefined, request: -1 }));
    let byArgument = subject.questions.get(query);
    if (!byArgument) subject.questions.set(query, (byArgument = new Map()));
    let question = byArgument.get(argument);
    if (!question) {
      // Joined, since `+` would keep alive the whole source text that an argument is a slice of.
      const [key, name] = [[query.id, path, argument].join('\0'), [query.id, argument].join('\0')];
      const own = name.slice(query.id.length + 1);
      question = {
        query,
        subject,
        argument: own,
        key,
        name,
        answer: undefined,
        request: -1,
        changed: -1,
        needed: [],
        neededBy: undefined,
      };
      byArgument.set(own, question);
      this.count++;
    }
    return question;
  }

  private answer(question: Question<Context>): Memo {
    const last = question.answer;
    if (last && question.request === this.request) return last;
    const shard = question.query.volatile ? undefined : this.shardOf(question.subject);
    let memo = shard?.memos.get(question.name);
    if (!memo || !(memo === last ? this.stillHolds(question, memo) : this.adopt(question, memo))) {
      memo = this.compute(question);
      shard?.memos.set(question.name, memo);
      if (shard) this.store.changed(shard);
    }
    if (memo !== last && memo.digest !== last?.digest) question.changed = this.request;
    question.request = this.request;
    return (question.answer = memo);
  }

  private shardOf(subject: Subject<Context>): Shard {
    if (subject.shard && subject.request === this.request) return subject.shard;
    subject.request = this.request;
    return (subject.shard = this.store.shard(subject.path, this.sources.get(subject.path).hash));
  }

  /** For the question's last answer. This runs for most of the index at every stop, so it looks nothing up. */
  private stillHolds({ needed, request: held }: Question<Context>, { needs }: Memo): boolean {
    let position = 1;
    for (const need of needed) {
      if (need.request !== this.request) this.answer(need);
      if (need.changed > held && need.answer?.digest !== needs[position]) return false;
      position += 2;
    }
    return true;
  }

  /** Checks an answer that comes from the disk, another thread or another content of the file. */
  private adopt(question: Question<Context>, { needs }: Memo): boolean {
    const needed: Question<Context>[] = [];
    for (let position = 0; position < needs.length; position += 2) {
      const key = needs[position] ?? '';
      const need = this.byKey.get(key) ?? this.parse(key);
      if (!need || this.answer(need).digest !== needs[position + 1]) return false;
      needed.push(need);
    }
    question.needed = needed;
    return true;
  }

  private parse(key: string): Question<Context> | undefined {
    const [id = '', path = '', ...argument] = key.split('\0');
    const query = this.byId.get(id);
    const question = query && this.question(query, path, argument.join('\0'));
    if (question) this.byKey.set(question.key, question);
    return question;
  }

  private compute(question: Question<Context>): Memo {
    const { query, argument, answer: last } = question;
    const [outer, { path }] = [this.running, question.subject];
    const { needs, needed } = (this.running = { path, needs: [], needed: [] });
    this.computed.set(query.id, (this.computed.get(query.id) ?? 0) + 1);
    try {
      const value = query.compute(this.context, path, argument) ?? null;
      question.needed = needed;
      return { value, digest: value === last?.value ? last.digest : fingerprint(value), needs };
    } finally {
      this.running = outer;
    }
  }
}
