import { analysisQuery, ANY_FILE, type FileAnalysis } from './file-analysis.ts';
import type { Program } from './index/program.ts';
import { includes } from './index/sorted.ts';
import type { Selection } from './selection.ts';

/** The stored analysis of each file as it was last seen, whether or not it still holds. */
export class KnownAnalyses {
  /** The files that have none. */
  readonly unindexed = new Set<string>();
  /** Only those that tell of other code. */
  private readonly telling = new Map<string, FileAnalysis>();
  private readonly reachingAny = new Set<string>();
  private files?: readonly string[];
  private marks = { sources: 0, store: 0 };

  constructor(readonly program: Program) {}

  /** `files` are those that are analysed, sorted. */
  update(files: readonly string[]): this {
    const { sources, store, queries } = this.program;
    const changed = [...sources.changes.since(this.marks.sources), ...store.changes.since(this.marks.store)];
    const tables = [this.unindexed, this.telling, this.reachingAny];
    if (files !== this.files) for (const table of tables) table.clear();
    for (const path of files === this.files ? changed.filter((file) => includes(files, file)) : files) {
      const analysis = queries.peek(analysisQuery, path);
      for (const table of tables) table.delete(path);
      if (!analysis) this.unindexed.add(path);
      else if (analysis.reaches.length + analysis.covered.length > 0) this.telling.set(path, analysis);
      if (analysis?.reaches.includes(ANY_FILE)) this.reachingAny.add(path);
    }
    this.files = files;
    this.marks = { sources: sources.changes.mark, store: store.changes.mark };
    return this;
  }

  /** The files whose flows a change to the selected ones may alter. */
  reaching(selection: Selection): string[] {
    const paths = [...this.reachingAny];
    this.telling.forEach(({ reaches }, path) => selection.meets(reaches) && paths.push(path));
    return paths;
  }

  /** The functions that any file's registered handlers lead untrusted data to. */
  covered(): Set<string> {
    return new Set([...this.telling.values()].flatMap(({ covered }) => covered));
  }
}
