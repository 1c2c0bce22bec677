import { parentPort, workerData } from 'node:worker_threads';
import type { AuditRecord } from '../../audit/record.ts';
import { causeOf, connect } from '../database/open.ts';
import { EventWriter } from './events.ts';
import type { Order, Receipts } from './writer-thread.ts';

void connect(workerData as string).then((database) => {
  const writer = new EventWriter(database);
  async function store(order: Order): Promise<void> {
    if (order.length === 0) return database.sql.destroy().finally(() => parentPort?.close());
    const receipts = order.map(async ([id, machine, json]): Promise<Receipts[number]> => [
      id,
      await writer.add(JSON.parse(json) as AuditRecord[], machine).catch(causeOf),
    ]);
    parentPort?.postMessage(await Promise.all(receipts));
  }
  parentPort?.on('message', (order: Order) => void store(order));
});
