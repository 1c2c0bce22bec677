import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { messageOf, UserError } from '../core/errors.ts';
import { ProjectAnalyzer } from './analyzer.ts';
import type { AnalyzerOptions, Progress } from './api.ts';
import type { Order, Reply } from './background.ts';
import { type Assignment, assist } from './indexing.ts';

const SAVE_DELAY_MILLISECONDS = 1000;
const PROGRESS_MILLISECONDS = 100;

function serve(port: MessagePort, options: AnalyzerOptions): void {
  const analyzer = new ProjectAnalyzer(options);
  const send = (reply: Reply) => port.postMessage(reply);
  const save = () => {
    try {
      analyzer.save();
    } catch {
      // On a full or read-only disk the index lives on in memory, and the answers are the same.
    }
  };
  const later = setTimeout(save, SAVE_DELAY_MILLISECONDS);
  let isFirst = true;

  async function obey({ id, method, values }: Order): Promise<void> {
    let lastReport = 0;
    const onProgress = (progress: Progress) => {
      if (progress.done < progress.total && performance.now() - lastReport < PROGRESS_MILLISECONDS) return;
      lastReport = performance.now();
      send({ id, progress });
    };
    try {
      const result: unknown = await Reflect.apply(analyzer[method], analyzer, [...values, onProgress]);
      // A process that handles one event ends as soon as it has its answer.
      if (isFirst) save();
      isFirst = false;
      later.refresh();
      send({ id, result });
    } catch (error) {
      send({ id, error: messageOf(error), isUserError: error instanceof UserError });
    }
  }
  port.on('message', (order: Order) => void obey(order));
}

const task = workerData as { options: AnalyzerOptions } | { assignment: Assignment };
if (parentPort && 'options' in task) serve(parentPort, task.options);
else if ('assignment' in task) void assist(task.assignment).then((harvest) => parentPort?.postMessage(harvest));
