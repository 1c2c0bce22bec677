import { parentPort, Worker } from 'node:worker_threads';
import { distFile } from '../core/package.ts';
import { causeOf } from './cause.ts';

type Done<Result> = [id: number, result: Result] | [id: number, result: undefined, error: string];

/** In a busy turn of the event loop, the other side starts on this many while the rest are still coming. */
const LONGEST_MESSAGE = 16;

/** Gathers what one turn of the event loop has to say into few messages, each of which costs a wake-up. */
function gatherer<Item>(post: (items: Item[]) => void): (item: Item) => void {
  let items: Item[] = [];
  function flush(): void {
    if (items.length > 0) post(items);
    items = [];
  }
  return (item) => {
    if (items.push(item) === 1) setImmediate(flush);
    if (items.length === LONGEST_MESSAGE) flush();
  };
}

/** One of the package's entries as a thread. It starts with its first job, and again after a failure. */
export class Thread<Job, Result> {
  private worker: Worker | undefined;
  private readonly waiting = new Map<number, { resolve: (result: Result) => void; reject: (error: Error) => void }>();
  private readonly send = gatherer<[number, Job]>((jobs) => (this.worker ??= this.start()).postMessage(jobs));
  private nextId = 0;

  constructor(
    private readonly entry: string,
    private readonly data?: unknown,
  ) {}

  get load(): number {
    return this.waiting.size;
  }

  run(job: Job): Promise<Result> {
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      this.waiting.set(id, { resolve, reject });
      this.send([id, job]);
    });
  }

  /** Lets the thread close what it holds, and waits for its end. */
  async close(): Promise<void> {
    const { worker } = this;
    if (!worker) return;
    worker.ref();
    worker.postMessage(undefined);
    await new Promise((resolve) => worker.once('exit', resolve));
  }

  private settle([id, result, error]: Done<Result>): void {
    if (error === undefined) this.waiting.get(id)?.resolve(result as Result);
    else this.waiting.get(id)?.reject(new Error(error));
    this.waiting.delete(id);
  }

  private start(): Worker {
    const worker = new Worker(distFile(this.entry), { workerData: this.data });
    let cause = 'the server is stopping';
    worker.on('message', (batch: Done<Result>[]) => batch.forEach((done) => this.settle(done)));
    worker.on('error', (error) => (cause = causeOf(error)));
    worker.on('exit', () => {
      this.worker = undefined;
      for (const id of this.waiting.keys()) this.settle([id, undefined, cause]);
    });
    worker.unref();
    return worker;
  }
}

/** The other side of a `Thread`. */
export function takeJobs<Job, Result>(work: (job: Job) => Promise<Result>, close?: () => Promise<void>): void {
  const reply = gatherer<Done<Result>>((batch) => parentPort?.postMessage(batch));
  parentPort?.on('message', (jobs: [number, Job][] | undefined) => {
    if (!jobs) void Promise.resolve(close?.()).finally(() => parentPort?.close());
    for (const [id, job] of jobs ?? []) {
      work(job).then(
        (result) => reply([id, result]),
        (error: unknown) => reply([id, undefined, causeOf(error)]),
      );
    }
  });
}
