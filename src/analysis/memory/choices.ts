/** A way that an earlier run did not take: its first `length` choices, and then the other one. */
interface Turning {
  taken: readonly boolean[];
  length: number;
  branch: number;
  pair: number;
}

/** Once every branch has been taken after every cause, a function still gets this many runs in all. */
const LEAST_RUNS = 12;

export const mix = (a: number, b: number): number => (Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + b) | 0;

/**
 * Picks the way at each branch whose outcome is not known. A function is run many times over, each time by another way:
 * first those that reach new branches, then those that reach a branch after a new cause, such as a `free`.
 */
export class Choices {
  private taken: boolean[] = [];
  private replayed = 0;
  private runs = 0;
  private readonly seen = new Set<number>();
  private readonly waiting: [Turning[], Turning[], Turning[]] = [[], [], []];

  /** Sets up the next run, if one is worth making. */
  next(): boolean {
    this.replayed = 0;
    if (this.runs++ === 0) return true;
    for (const [rank, queue] of this.waiting.entries()) {
      for (let turning; (rank < 2 || this.runs <= LEAST_RUNS) && (turning = queue.shift());) {
        const now = this.rankOf(turning);
        if (now > rank) this.waiting[now].push(turning);
        else {
          this.taken = [...turning.taken.slice(0, turning.length), !turning.taken[turning.length]];
          this.seen.add(turning.branch).add(turning.pair);
          return true;
        }
      }
    }
    return false;
  }

  /** `site` stands for the branch, and `cause` for the latest thing that could lead to a fault. */
  choose(site: number, cause: number, usual: boolean): boolean {
    const { taken } = this;
    const replay = taken[this.replayed++];
    if (replay !== undefined) return replay;
    const turningTo = (way: boolean): Turning => {
      const branch = mix(site, Number(way));
      return { taken, length: taken.length, branch, pair: mix(branch, cause) };
    };
    const [first, second] = [turningTo(usual), turningTo(!usual)];
    const keepsUsual = this.rankOf(first) <= this.rankOf(second);
    const [chosen, other] = keepsUsual ? [first, second] : [second, first];
    this.seen.add(chosen.branch).add(chosen.pair);
    this.waiting[this.rankOf(other)].push(other);
    taken.push(keepsUsual === usual);
    return keepsUsual === usual;
  }

  private rankOf({ branch, pair }: Turning): 0 | 1 | 2 {
    return this.seen.has(branch) ? (this.seen.has(pair) ? 2 : 1) : 0;
  }
}
