/** Loops that go through a text one character at a time. */
import type { Expression, FunctionIR, Span } from '../ir/nodes.ts';
import { contains } from '../rules/syntax.ts';
import { checkRoom, chosenValue, examine, longestOf } from './buffers.ts';
import type { Run } from './run.ts';
import { type Cause, type Cell, pointerTo, type Value } from './store.ts';

/** What the turns of one loop have done so far. */
export interface CopyLoop {
  /** The untrusted text that it reads, or the untrusted count that it runs up to. */
  source?: { most: number; cause?: Cause };
  /** It has tested something else, which may be a limit. */
  isLimited?: boolean;
  /** The last position that it wrote in each array. */
  written?: Map<Cell, number>;
}

const measuring = new WeakMap<FunctionIR, boolean>();

/** `'a'`, and not a number that is written in digits or by name. */
const isCharacter = (node: Expression) =>
  node.kind === 'literal' && Number(node.value) >= 32 && Number(node.value) < 127 && node.end - node.start === 3;

/** Whether a function that comes to the end of a text may have counted its characters. */
function mayMeasure(code: FunctionIR): boolean {
  const measures =
    measuring.get(code) ??
    contains(code.body, (node) => {
      if (node.kind === 'return') return node.value?.kind === 'name' && code.returnType?.primitive === 'number';
      if (node.kind !== 'binary' || isCharacter(node.right)) return false;
      return (
        /^(?:less|greater|minus)/.test(node.operator) || (node.right.kind === 'literal' && Number(node.right.value) > 1)
      );
    });
  measuring.set(code, measures);
  return measures;
}

export function noteRead(run: Run, cell: Cell, value: Value): void {
  const array = cell.array ?? cell;
  if (!array.text?.length.root.chosen) return;
  value.isCharacter = true;
  value.ifZero = () => mayMeasure(run.frame.code) && examine(array, cell);
  if (run.loop) run.loop.source ??= longestOf(run, pointerTo(array));
}

export function noteTest({ loop }: Run, values: Value[]): void {
  if (!loop || values.some(({ root }) => root.isCharacter)) return;
  const count = values.find(({ root }) => root.chosen);
  if (count) loop.source = { most: count.most, cause: count.root.chosen };
  else loop.isLimited = true;
}

/** A loop that has written two places in a row, and is stopped only by untrusted data, can write as many as that has. */
export function noteWrite(run: Run, cell: Cell, at: Span, name: string): void {
  const { loop } = run;
  const [array, position] = cell.array ? [cell.array, cell.position] : [cell, 0];
  if (!loop || !array.size || position === undefined) return;
  const previous = (loop.written ??= new Map<Cell, number>()).get(array);
  loop.written.set(array, position);
  if (previous === position - 1 && loop.source?.cause && !loop.isLimited)
    checkRoom(run, array, chosenValue(loop.source.cause, 0, loop.source.most), at, name);
}
