/** The first position in a sorted list whose path does not come before this one. */
export function positionOf(sorted: readonly string[], path: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? '') < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const includes = (sorted: readonly string[], path: string): boolean => sorted[positionOf(sorted, path)] === path;
