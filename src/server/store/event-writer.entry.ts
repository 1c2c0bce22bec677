// Stores events, so that no request waits while another's records are indexed and flushed to disk.
import { workerData } from 'node:worker_threads';
import { connect } from '../database/open.ts';
import { takeJobs } from '../thread.ts';
import { EventWriter, type Shipment } from './events.ts';

void connect(workerData as string).then((database) => {
  const writer = new EventWriter(database);
  takeJobs(
    (shipment: Shipment) => writer.add(shipment),
    () => database.sql.destroy(),
  );
});
