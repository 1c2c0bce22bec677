// Drives the built analysis thread directly, for benchmarks of the engine without the hook around it.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

export const SETTINGS = { exclude: [], models: {}, disabled: [], architecture: {} };

export function startAnalyzer(options) {
  const worker = new Worker(new URL('../dist/analysis.js', import.meta.url), {
    workerData: { options },
    resourceLimits: { stackSizeMb: 16 },
  });
  async function send(method, ...values) {
    worker.postMessage({ id: 0, method, values });
    for (;;) {
      const [reply] = await once(worker, 'message');
      if ('error' in reply) throw new Error(reply.error);
      if ('result' in reply) return reply.result;
    }
  }
  return { send, end: () => worker.terminate() };
}
