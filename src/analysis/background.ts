import { Worker } from 'node:worker_threads';
import { UserError } from '../core/errors.ts';
import { distFile } from '../core/package.ts';
import type { Analyzer, AnalyzerOptions, Progress } from './api.ts';
import { THREAD_LIMITS } from './settings.ts';

export interface Order {
  id: number;
  method: keyof Analyzer;
  values: unknown[];
}

export type Reply = { id: number } & (
  | { progress: Progress }
  | { result: unknown }
  | { error: string; isUserError: boolean }
);

interface Waiting {
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
  onProgress?: (progress: Progress) => void;
}

/** Each holds a project's index in memory. Starting one costs more than an edit, so small ones are kept. */
const MOST_THREADS = { whileSmall: 12, otherwise: 4 };
const SMALL_BYTES = 1e9;
const IDLE_MILLISECONDS = 30 * 60_000;

/** By index folder, the most recently used last. */
const threads = new Map<string, Thread>();

class Thread {
  private readonly worker: Worker;
  private readonly waiting = new Map<number, Waiting>();
  private readonly idle = setTimeout(() => this.endIfIdle(), IDLE_MILLISECONDS).unref();
  private nextId = 0;

  constructor(
    private readonly key: string,
    options: AnalyzerOptions,
  ) {
    this.worker = new Worker(distFile('analysis.js'), {
      workerData: { options },
      resourceLimits: THREAD_LIMITS,
    });
    this.worker.on('message', (reply: Reply) => this.receive(reply));
    this.worker.on('error', (error) => this.fail(error));
    this.worker.on('exit', () => this.fail(new Error('the analysis thread ended')));
  }

  send<Method extends keyof Analyzer>(method: Method, values: unknown[], onProgress?: Waiting['onProgress']) {
    const id = this.nextId++;
    this.worker.ref();
    this.worker.postMessage({ id, method, values } satisfies Order);
    const reply = new Promise<unknown>((resolve, reject) => this.waiting.set(id, { resolve, reject, onProgress }));
    return reply as ReturnType<Analyzer[Method]>;
  }

  async end(): Promise<void> {
    this.forget();
    // It saves first. If that fails, the index is only rebuilt.
    await this.send('close', []).catch(() => undefined);
    await this.worker.terminate();
  }

  get isIdle(): boolean {
    return this.waiting.size === 0;
  }

  endIfIdle(): void {
    if (this.isIdle) void this.end();
  }

  private forget(): void {
    clearTimeout(this.idle);
    if (threads.get(this.key) === this) threads.delete(this.key);
  }

  private receive(reply: Reply): void {
    const waiting = this.waiting.get(reply.id);
    if ('progress' in reply) return waiting?.onProgress?.(reply.progress);
    this.waiting.delete(reply.id);
    this.idle.refresh();
    if (this.waiting.size === 0) this.worker.unref();
    if ('result' in reply) return waiting?.resolve(reply.result);
    return waiting?.reject(reply.isUserError ? new UserError(reply.error) : new Error(reply.error));
  }

  /** The next request starts a new thread. */
  private fail(error: Error): void {
    this.forget();
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }
}

const keyOf = ({ root, folder }: AnalyzerOptions) => `${root}\0${folder}`;

/** Whether the project's thread is running and has nothing to do. */
export const isIdle = (options: AnalyzerOptions): boolean => threads.get(keyOf(options))?.isIdle ?? false;

/** Works on a thread of its own, which all callers for one project share. It never keeps an idle process alive. */
export function backgroundAnalyzer(options: AnalyzerOptions): Analyzer {
  const key = keyOf(options);
  const thread = () => {
    const current = threads.get(key) ?? new Thread(key, options);
    threads.delete(key);
    const most = process.memoryUsage.rss() < SMALL_BYTES ? MOST_THREADS.whileSmall : MOST_THREADS.otherwise;
    for (const other of threads.values()) if (threads.size >= most) other.endIfIdle();
    threads.set(key, current);
    return current;
  };
  return {
    analyze: (request) => thread().send('analyze', [request]),
    index: (settings, onProgress) => thread().send('index', [settings], onProgress),
    exportIndex: (settings) => thread().send('exportIndex', [settings]),
    importIndex: (settings, data) => thread().send('importIndex', [settings, data]),
    close: async () => threads.get(key)?.end(),
  };
}
