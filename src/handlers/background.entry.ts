// Runs one `async` handler, so that it depends on neither the hook's process nor the daemon.
import { readTask } from '../core/detached.ts';
import { runInBackground, type BackgroundTask } from './background.ts';

void readTask<BackgroundTask>()
  .then((task) => runInBackground(task, { signal: new AbortController().signal }))
  .finally(() => process.exit());
