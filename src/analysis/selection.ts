import { includes, positionOf } from './index/sorted.ts';

/** The files and folders that a request names. It is held against the whole index at every edit, so it searches. */
export class Selection {
  /** Absent for everything. */
  private readonly named?: Set<string>;

  constructor(paths: readonly string[] | undefined) {
    const named = new Set(paths?.map((path) => path.replace(/\/$/, '')));
    if (paths && !named.has('.') && !named.has('')) this.named = named;
  }

  has(path: string): boolean {
    for (let end = path.length; end > 0; end = path.lastIndexOf('/', end - 1))
      if (this.named?.has(path.slice(0, end))) return true;
    return !this.named;
  }

  /** Whether it has any of a sorted list. */
  meets(sorted: readonly string[]): boolean {
    if (!this.named || this.named.size >= sorted.length) return sorted.some((path) => this.has(path));
    for (const path of this.named) {
      const position = positionOf(sorted, path);
      if (!sorted[position]?.startsWith(path)) continue;
      if (sorted[position] === path || inFolder(sorted, path).length > 0) return true;
    }
    return false;
  }

  /** Those of a sorted list that it has. */
  among(sorted: readonly string[]): readonly string[] {
    if (!this.named) return sorted;
    const found = [...this.named].flatMap((path) => (includes(sorted, path) ? [path] : inFolder(sorted, path)));
    return [...new Set(found)].sort();
  }
}

/** `0` is the character after `/`. */
const inFolder = (sorted: readonly string[], folder: string) =>
  sorted.slice(positionOf(sorted, `${folder}/`), positionOf(sorted, `${folder}0`));
