import { gunzipSync, gzipSync } from 'node:zlib';
import { UserError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { isRecord } from '../core/text.ts';
import type { AnalysisRequest, AnalysisResult, AnalysisSettings, Analyzer, AnalyzerOptions, Progress } from './api.ts';
import { analysisRules } from './catalog.ts';
import { analysisQuery } from './file-analysis.ts';
import { findingOf, tidied } from './findings.ts';
import type { Program } from './index/program.ts';
import { decodeShard } from './index/store.ts';
import { importsQuery } from './index/symbols.ts';
import { indexAll } from './indexing.ts';
import { KnownAnalyses } from './known-analyses.ts';
import { Selection } from './selection.ts';
import { Workspace } from './workspace.ts';

/** Shards on disk for each file of the project, which leaves room for other branches. */
const SHARDS_PER_FILE = 4;
const SPARE_SHARDS = 500;
const MOST_IMPORTED_BYTES = 500_000_000;

function projectFindings(
  { queries }: Program,
  paths: readonly string[],
  { architecture, disabled }: AnalysisSettings,
): Finding[] {
  const findings: Finding[] = [];
  for (const rule of analysisRules) {
    if (disabled.includes(rule.id)) continue;
    rule.checkProject?.({
      paths,
      architecture,
      importsOf: (path) => queries.get(importsQuery, path),
      report: (at, identity, report) => void findings.push(findingOf(rule, at, identity, report)),
    });
  }
  return findings;
}

export class ProjectAnalyzer implements Analyzer {
  readonly workspace: Workspace;
  private analyses?: KnownAnalyses;

  constructor(options: AnalyzerOptions) {
    this.workspace = new Workspace(options);
  }

  async analyze(request: AnalysisRequest): Promise<AnalysisResult> {
    // A view is known by its identity, and the same request may be made again after an edit.
    const view = { ...request };
    if (view.depth === 'deep' || view.patience === undefined) await this.indexUnknown(view);
    else await this.indexWithin(view, view.patience);
    return this.workspace.run(view, (program) => this.collect(program, view));
  }

  async index(settings: AnalysisSettings, onProgress?: (progress: Progress) => void): Promise<Progress> {
    const { length } = await indexAll(this.workspace, { settings }, onProgress);
    this.save();
    this.workspace.store?.prune(SPARE_SHARDS + SHARDS_PER_FILE * length);
    return { done: length, total: length };
  }

  async exportIndex(settings: AnalysisSettings): Promise<Uint8Array> {
    const view = { settings };
    const files = await indexAll(this.workspace, view);
    return this.workspace.run(view, ({ store, sources }) => {
      // A file is listed by its path, so one with a secret in that is left out.
      const encoded = [...store.encode(files.map((path) => store.shard(path, sources.get(path).hash)))];
      const shards = encoded.flatMap(([{ path, hash }, text]) =>
        store.secrets.areIn(path) ? [] : [[path, hash, text]],
      );
      return gzipSync(JSON.stringify({ context: store.context, shards }));
    });
  }

  async importIndex(settings: AnalysisSettings, data: Uint8Array): Promise<number> {
    const { context, shards } = readExport(data);
    await this.workspace.run({ settings }, ({ store }) => {
      if (context !== store.context)
        throw new UserError('that index was made by another version of gatehook, or with other models.');
      for (const { path, hash, memos } of shards) store.merge(path, hash, memos);
    });
    this.save();
    return shards.length;
  }

  save(): void {
    this.workspace.store?.save();
  }

  async close(): Promise<void> {
    this.save();
  }

  private known(program: Program, view: AnalysisRequest): KnownAnalyses {
    if (this.analyses?.program !== program) this.analyses = new KnownAnalyses(program);
    return this.analyses.update(this.workspace.scope(view).files);
  }

  private unindexed(program: Program, view: AnalysisRequest): string[] {
    const selection = new Selection(view.paths);
    return [...this.known(program, view).unindexed].filter((path) => !selection.has(path));
  }

  private async indexUnknown(view: AnalysisRequest): Promise<void> {
    const isNeeded = (program: Program) =>
      view.depth === 'deep' || !view.paths || this.unindexed(program, view).length > 0;
    if (await this.workspace.run(view, isNeeded)) await indexAll(this.workspace, view);
  }

  private async indexWithin(view: AnalysisRequest, patience: number): Promise<void> {
    const deadline = performance.now() + patience;
    for (const path of await this.workspace.run(view, (program) => this.unindexed(program, view))) {
      if (performance.now() >= deadline) return;
      await this.workspace.run(view, ({ queries }) => queries.get(analysisQuery, path));
    }
  }

  private collect(program: Program, request: AnalysisRequest): AnalysisResult {
    const { files, isExcluded } = this.workspace.scope(request);
    const [selection, isDeep] = [new Selection(request.paths), request.depth === 'deep'];
    const named = selection.among(files);
    const wanted = isDeep ? files : [...named, ...this.known(program, request).reaching(selection)];
    const analyses = new Map(wanted.map((path) => [path, program.queries.get(analysisQuery, path)]));
    const known = this.known(program, request);
    let covered: Set<string> | undefined;
    const isCovered = (key: string) => (covered ??= known.covered()).has(key);
    const stored = [...analyses.values()].flatMap(({ findings }) => findings);
    const all = tidied([
      ...stored.flatMap(({ guessedAt, ...finding }) =>
        guessedAt !== undefined && isCovered(guessedAt) ? [] : finding,
      ),
      ...projectFindings(program, isDeep ? files : named, request.settings),
    ]).filter(({ rule, path }) => !request.settings.disabled.includes(rule) && !isExcluded(path));
    const isInNamed = ({ path, trace }: Finding) =>
      selection.has(path) || (trace?.some((step) => selection.has(step.path)) ?? false);
    const notVerified = named.flatMap((path) => {
      const failure = analyses.get(path)?.failure;
      return failure ? { path, ...failure } : [];
    });
    return {
      findings: all.filter(isInNamed),
      elsewhere: isDeep ? all.filter((finding) => !isInNamed(finding)) : [],
      notVerified,
      verified: named.length - notVerified.length,
      pending: known.unindexed.size,
    };
  }
}

function readExport(data: Uint8Array) {
  try {
    const parsed: unknown = JSON.parse(gunzipSync(data, { maxOutputLength: MOST_IMPORTED_BYTES }).toString());
    if (!isRecord(parsed) || !Array.isArray(parsed['shards'])) throw new Error('no shards');
    const shards = (parsed['shards'] as string[][]).map(([path = '', hash = '', text = '']) => {
      const memos = decodeShard(text);
      if (!memos) throw new Error('damaged shard');
      return { path, hash, memos };
    });
    return { context: parsed['context'], shards };
  } catch (cause) {
    throw new UserError('that file is damaged, or is not an index that `gatehook index --export` wrote.', { cause });
  }
}

/** Works on the calling thread, which suits a command. A server needs `backgroundAnalyzer`. */
export const openAnalyzer = (options: AnalyzerOptions): Analyzer => new ProjectAnalyzer(options);
