import { join } from 'node:path';
import { digest } from '../../core/text.ts';
import type { CheckContext } from '../../policy/check.ts';
import { sessionFolder } from '../../state/folders.ts';
import { Stored } from '../../state/stored.ts';
import type { Checkpoint } from '../../workspace/checkpoints/checkpoint.ts';
import { diffTrees, largeOnlyIn } from '../../workspace/checkpoints/compare.ts';
import { readNotes } from '../../workspace/checkpoints/snapshot.ts';
import type { Store } from '../../workspace/checkpoints/store.ts';

interface Trees {
  /** The project as the session found it. */
  first: string;
  /** From the end of one call to the start of the next, where something changed in between. */
  gaps: [from: string, to: string][];
  last: string;
  /** The digests of the paths that calls of the session made, and that are too large to record. */
  large?: string[];
}

const MOST_GAPS = 200;

const projectArea = ({ areas }: Checkpoint) => areas.find(({ isProject }) => isProject);

/** The person's version of a file is the last one that did not come from a call of this session. */
export class Authorship {
  private readonly file: Stored<Trees>;

  constructor(
    { event, locations }: CheckContext,
    private readonly store: Store,
  ) {
    this.file = new Stored(join(sessionFolder(locations, event), `trees-${digest(store.root)}.json`), 1);
  }

  callBegan(checkpoint: Checkpoint): void {
    const tree = projectArea(checkpoint)?.before.tree;
    const trees = this.file.read();
    if (!tree || tree === trees?.last) return;
    if (!trees) return this.file.write({ first: tree, gaps: [], last: tree });
    const gaps: Trees['gaps'] = [...trees.gaps, [trees.last, tree]];
    const forgotten = gaps.length > MOST_GAPS ? gaps.shift() : undefined;
    this.file.write({ ...trees, first: forgotten?.[1] ?? trees.first, gaps, last: tree });
  }

  callEnded(checkpoint: Checkpoint): void {
    const { before, after } = projectArea(checkpoint) ?? {};
    const trees = this.file.read();
    if (!before || !after || !trees || (after.tree === trees.last && before.notes === after.notes)) return;
    const made = largeOnlyIn(readNotes(this.store, after), readNotes(this.store, before)).map(digest);
    this.file.write({ ...trees, last: after.tree, large: [...new Set([...(trees.large ?? []), ...made])] });
  }

  madeLarge(path: string): boolean {
    return this.file.read()?.large?.includes(digest(path)) ?? false;
  }

  /** For each file of `tree` that may not be the person's version, the id of that version, if there is one. */
  async personalVersions(tree: string): Promise<Map<string, string | undefined>> {
    const { first = tree, gaps = [] } = this.file.read() ?? {};
    // When a session outlasts its first checkpoints, all that it found counts as the person's.
    const [sinceFirst, between] = await Promise.all([
      diffTrees(this.store, [[first, tree]]),
      diffTrees(this.store, gaps),
    ]);
    return new Map([
      ...sinceFirst.map(({ path, before }) => [path, before] as const),
      ...between.map(({ path, after }) => [path, after] as const),
    ]);
  }
}
