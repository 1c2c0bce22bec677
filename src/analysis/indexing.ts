import { availableParallelism } from 'node:os';
import { setImmediate as breathe } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { distFile } from '../core/package.ts';
import type { Progress } from './api.ts';
import { optimisingSparingly } from './compiler.ts';
import { analysisQuery } from './file-analysis.ts';
import type { Shard } from './index/store.ts';
import { THREAD_LIMITS } from './settings.ts';
import { type View, Workspace } from './workspace.ts';

/** Starting a thread and loading a parser in it costs about as much as analysing this much text. */
const CHARACTERS_FOR_A_THREAD = 1_500_000;
const MOST_HELPERS = 3;
const BREATHE_MILLISECONDS = 15;
const RUNS_FOR_A_THREAD = 32;

/** What a helper thread is given. */
export interface Assignment {
  root: string;
  view: View;
  /** Neighbouring files, which need many of the same summaries. */
  runs: string[][];
  /** Where its own stretch of the runs begins. */
  first: number;
  /** Shared by the threads: whether each run is taken, and how many files are done. */
  taken: Int32Array;
  done: Int32Array;
}

/** Analyses files one by one, and lets other requests in between. */
async function analyseEach(
  workspace: Workspace,
  view: View,
  paths: Iterable<string>,
  afterEach: () => void,
): Promise<void> {
  let lastBreath = performance.now();
  for (const path of paths) {
    await workspace.run(view, ({ queries }) => queries.get(analysisQuery, path));
    afterEach();
    if (performance.now() - lastBreath < BREATHE_MILLISECONDS) continue;
    await breathe();
    lastBreath = performance.now();
  }
}

/** A thread keeps to one stretch of the project, whose files it has to read anyway. Then it helps from the far end. */
function* claim({ runs, first, taken }: Assignment): Generator<string> {
  const takes = (run: number) => Atomics.exchange(taken, run, 1) === 0;
  for (let run = first; run < runs.length && takes(run); run++) yield* runs[run] ?? [];
  for (let run = runs.length - 1; run >= 0; run--) if (takes(run)) yield* runs[run] ?? [];
}

/** The work of a helper thread. */
export async function assist(assignment: Assignment): Promise<Shard[]> {
  const workspace = new Workspace({ root: assignment.root });
  await analyseEach(workspace, assignment.view, claim(assignment), () => Atomics.add(assignment.done, 0, 1));
  return workspace.store?.shards() ?? [];
}

function startHelper(assignment: Assignment): Promise<Shard[]> {
  const options = { workerData: { assignment }, resourceLimits: THREAD_LIMITS };
  const worker = new Worker(distFile('analysis.js'), options);
  // What a helper fails to bring back is worked out by the last pass, which then meets any error itself.
  return new Promise((resolve) =>
    worker
      .once('message', resolve)
      .once('error', () => resolve([]))
      .once('exit', () => resolve([])),
  );
}

const sharedNumbers = (count: number) => new Int32Array(new SharedArrayBuffer(count * Int32Array.BYTES_PER_ELEMENT));

/** Brings every file's analysis up to date. A lot of new code is shared out between threads. */
export async function indexAll(
  workspace: Workspace,
  view: View,
  onProgress?: (progress: Progress) => void,
): Promise<string[]> {
  const { files, fresh, size } = await workspace.run(view, ({ queries, sources }) => {
    const all = workspace.scope(view).files;
    const unknown = all.filter((path) => sources.get(path).hash && !queries.peek(analysisQuery, path));
    return { files: all, fresh: unknown, size: unknown.reduce((sum, path) => sum + sources.get(path).text.length, 0) };
  });
  const done = sharedNumbers(1);
  const report = () => onProgress?.({ done: files.length - fresh.length + Atomics.load(done, 0), total: files.length });
  const count = Math.min(availableParallelism() - 1, MOST_HELPERS, Math.floor(size / CHARACTERS_FOR_A_THREAD));
  const length = Math.ceil(fresh.length / (RUNS_FOR_A_THREAD * (count + 1)));
  const runs = Array.from({ length: Math.ceil(fresh.length / length) || 0 }, (_, run) =>
    fresh.slice(run * length, (run + 1) * length),
  );
  const assignment = { root: workspace.options.root, view, runs, first: 0, taken: sharedNumbers(runs.length), done };

  async function shareOut(): Promise<Shard[][]> {
    const helpers = Array.from({ length: count }, (_, helper) =>
      startHelper({ ...assignment, first: Math.floor(((helper + 1) * runs.length) / (count + 1)) }),
    );
    await analyseEach(workspace, view, claim(assignment), () => (Atomics.add(done, 0, 1), report()));
    return Promise.all(helpers);
  }
  const takesEveryCore = size >= CHARACTERS_FOR_A_THREAD && count + 1 === availableParallelism();
  for (const harvest of await (takesEveryCore ? optimisingSparingly(shareOut) : shareOut())) {
    await workspace.run(view, ({ store }) =>
      harvest.forEach(({ path, hash, memos }) => store.merge(path, hash, memos)),
    );
  }
  await analyseEach(workspace, view, files, () => undefined);
  onProgress?.({ done: files.length, total: files.length });
  return files;
}
