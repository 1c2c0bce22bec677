import type { Cell } from './objects.ts';
import { bothChecks, type Checks, commonChecks, NO_CHECKS } from './taints.ts';
import {
  altered,
  checksIf,
  doubted,
  implying,
  join,
  LIKELY,
  OPEN,
  settled,
  truthOf,
  UNKNOWN,
  type Value,
} from './values.ts';

/** How one path through the code ended, relative to a mark. */
export interface Outcome {
  changes: ReadonlyMap<Cell, Value | undefined>;
  checks: Checks;
  value: Value;
}

const NO_CHANGES: Outcome['changes'] = new Map();

/**
 * The state of the program on the path that is being followed. Writes are logged, so a branch is run, captured and
 * undone at a cost that depends on what it changed and not on the size of the state.
 */
export class State {
  checks = NO_CHECKS;
  /** The path has ended, by a jump, a return or a throw. */
  dead = false;
  /** Counts the calls that have been followed. */
  clock = 0;
  private readonly cells: Cell[] = [];
  private readonly previous: (Value | undefined)[] = [];

  get mark(): number {
    return this.cells.length;
  }

  write(cell: Cell, value: Value | undefined): void {
    this.cells.push(cell);
    this.previous.push(cell.value);
    cell.value = cell.last = value;
  }

  assume(checks: Checks | undefined): void {
    this.checks = bothChecks(this.checks, checks);
  }

  capture(mark: number, value: Value = UNKNOWN, checks = this.checks): Outcome {
    if (mark >= this.cells.length) return { changes: NO_CHANGES, checks, value };
    const changes = new Map<Cell, Value | undefined>();
    for (let position = mark; position < this.cells.length; position++) {
      const cell = this.cells[position];
      if (cell) changes.set(cell, cell.value);
    }
    return { changes, checks, value };
  }

  undo(mark: number): void {
    while (this.cells.length > mark) {
      const cell = this.cells.pop();
      if (cell) cell.value = this.previous.pop();
    }
  }

  /** Once a call is over, what was made during it never existed in any other state, so its log can go. */
  forgetSince(mark: number, clock: number): void {
    const { cells, previous } = this;
    let kept: Set<Cell> | undefined;
    for (let position = mark; position < cells.length; position++) {
      const cell = cells[position];
      if (!cell || (cell.born ?? 0) >= clock || (kept ??= new Set()).has(cell)) continue;
      cells[mark + kept.size] = cell;
      previous[mark + kept.size] = previous[position];
      kept.add(cell);
    }
    cells.length = previous.length = mark + (kept?.size ?? 0);
  }

  /** Goes back to `mark`, and on from where all the outcomes meet. Gives the value that they end with. */
  merge(mark: number, outcomes: readonly Outcome[]): Value {
    this.undo(mark);
    const [first] = outcomes;
    this.dead = !first;
    if (!first) return UNKNOWN;
    if (outcomes.length === 1) {
      for (const [cell, value] of first.changes) this.write(cell, value);
      this.checks = first.checks;
      return first.value;
    }

    const common = (this.checks = outcomes.map(({ checks }) => checks).reduce(commonChecks));
    const settle = (value: Value, { checks }: Outcome) => (checks === common ? value : settled(value, checks));
    // A flag, a message or a count of problems tells later which way was taken.
    const tell = (value: Value, outcome: Outcome) =>
      outcome.checks !== common && (value.constants.length > 0 || value.ifFalse)
        ? implying(settle(value, outcome), outcome.checks)
        : settle(value, outcome);
    let done: Set<Cell> | undefined;
    for (const { changes } of outcomes) {
      for (const cell of changes.keys()) {
        if ((done ??= new Set()).has(cell)) continue;
        done.add(cell);
        let merged: Value | undefined;
        let isEverywhere = true;
        for (const outcome of outcomes) {
          const value = outcome.changes.has(cell) ? outcome.changes.get(cell) : cell.value;
          if (value) merged = merged ? join(merged, tell(value, outcome)) : tell(value, outcome);
          else isEverywhere = false;
        }
        this.write(cell, merged && !isEverywhere ? doubted(merged, LIKELY) : merged);
      }
    }
    return outcomes
      .map((outcome) =>
        outcome.checks === common ? outcome.value : implying(settle(outcome.value, outcome), outcome.checks),
      )
      .reduce(join);
  }

  /** Follows each alternative from here, and goes on from where they meet. */
  either(alternatives: readonly (() => Value | void)[]): Value {
    const [mark, checks] = [this.mark, this.checks];
    const outcomes: Outcome[] = [];
    for (const alternative of alternatives) {
      const value = alternative() ?? UNKNOWN;
      if (!this.dead) outcomes.push(this.capture(mark, value));
      this.undo(mark);
      this.dead = false;
      this.checks = checks;
    }
    return this.merge(mark, outcomes);
  }

  /** `either`, knowing in each alternative what `test` was. */
  branch(test: Value, ifTrue: () => Value | void, ifFalse: () => Value | void): Value {
    const given = (truth: boolean, run: () => Value | void) => () => {
      this.assume(checksIf(test, truth));
      return run();
    };
    return this.either([given(true, ifTrue), given(false, ifFalse)]);
  }

  /** For code that may or may not run. Gives its value when it does. */
  maybe(run: () => Value): Value {
    let value = UNKNOWN;
    this.either([() => void (value = settled(run(), this.checks)), () => undefined]);
    return value;
  }

  /** After one pass of a loop, makes what it changed stand for any number. Tells whether another pass may find more. */
  widen(mark: number): boolean {
    const before = new Map<Cell, Value | undefined>();
    for (let position = this.cells.length - 1; position >= mark; position--) {
      const cell = this.cells[position];
      if (cell) before.set(cell, this.previous[position]);
    }
    let grew = false;
    for (const [cell, old] of before) {
      if (!cell.value || cell.value === old) continue;
      if (!old) {
        grew ||= cell.value.taints.length > 0;
        continue;
      }
      // If nothing has been added after any number of turns, then each turn passed its checks.
      const { ifFalse, ifTrue } = cell.value;
      const widened = altered(doubted(join(old, cell.value), OPEN), {
        ifFalse,
        ifTrue: truthOf(old) === true ? ifTrue : undefined,
      });
      grew ||= old.doubt !== OPEN || (old.taints.length === 0 && widened.taints.length > 0);
      this.write(cell, widened);
    }
    return grew;
  }
}
