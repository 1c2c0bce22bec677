// Empties one outbox. It is a process of its own, so that it depends on neither the hook's process nor the daemon.
import { readTask } from '../core/detached.ts';
import { deliver, type Delivery } from './deliver.ts';

void readTask<Delivery>()
  .then((delivery) => deliver(delivery))
  .finally(() => process.exit());
