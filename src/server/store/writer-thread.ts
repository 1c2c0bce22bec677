import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { AuditRecord } from '../../audit/record.ts';
import { distFile } from '../../core/package.ts';

/** An id, the machine's name, and its records as JSON. No deliveries means that the thread should end. */
export type Order = [id: number, machine: string, records: string][];

/** For each id, how many records were new, or why none was stored. */
export type Receipts = [id: number, outcome: number | string][];

/** In a busy turn of the event loop, the thread starts on these while the rest are still being judged. */
const LONGEST_ORDER = 48;

/** An `EventWriter` on a thread of its own, so that no hook waits while another's record is indexed and flushed. */
export class WriterThread {
  private worker: Worker | undefined;
  private order: Order = [];
  private readonly waiting = new Map<number, (outcome: number | string) => void>();
  private nextId = 0;

  constructor(private readonly database: string) {}

  /** Resolves, once they are durable, to how many of them were new. */
  add(records: readonly AuditRecord[], machine: string): Promise<number> {
    const id = this.nextId++;
    const length = this.order.push([id, machine, JSON.stringify(records)]);
    if (length === 1) setImmediate(() => this.send());
    if (length === LONGEST_ORDER) this.send();
    return new Promise((resolve, reject) => {
      this.waiting.set(id, (outcome) => (typeof outcome === 'number' ? resolve(outcome) : reject(new Error(outcome))));
    });
  }

  async close(): Promise<void> {
    if (!this.worker) return;
    // Fails only if the thread has, which those who waited for it have been told.
    await this.add([], '').catch(() => {});
    const { worker } = this;
    worker?.postMessage([] satisfies Order);
    if (worker) await once(worker, 'exit');
  }

  private send(): void {
    if (this.order.length === 0) return;
    (this.worker ??= this.start()).postMessage(this.order);
    this.order = [];
  }

  private settle(receipts: Receipts): void {
    for (const [id, outcome] of receipts) {
      this.waiting.get(id)?.(outcome);
      this.waiting.delete(id);
    }
  }

  /** After a failure, the next record starts another. */
  private start(): Worker {
    const worker = new Worker(distFile('event-writer.js'), { workerData: this.database });
    worker.on('message', (receipts: Receipts) => this.settle(receipts));
    worker.on('error', ({ message }) => {
      this.worker = undefined;
      this.settle([...this.waiting.keys()].map((id) => [id, message]));
    });
    return worker;
  }
}
