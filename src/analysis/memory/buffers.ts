/** The lengths of texts, and the room in the arrays that they are copied to. */
import type { Span } from '../ir/nodes.ts';
import type { Run } from './run.ts';
import { Block, type Cause, Cell, numberValue, pointerTo, rangeValue, type Text, type Value } from './store.ts';

export function chosenValue(cause: Cause | undefined, low: number, high: number): Value {
  const value = rangeValue(low, high);
  value.chosen = cause;
  return value;
}

export function newText(run: Run, length: Value): Value {
  const cell = new Cell(new Block(false));
  run.memory.setText(cell, length);
  return pointerTo(cell);
}

export function textAt(run: Run, cell: Cell): Text {
  const own = cell.text;
  if (own && !run.memory.isStale(cell, own.written)) return own;
  const within = cell.array && (cell.array.uncut ?? textAt(run, cell.array));
  if (!within) return run.memory.setText(cell, rangeValue(0, Infinity));
  const { length } = within;
  return run.memory.setText(
    cell,
    cell.position === undefined ? chosenValue(length.root.chosen, 0, length.most) : length.plus(-cell.position),
    within,
  );
}

export const lengthOf = (run: Run, pointer: Value): Value =>
  pointer.literal === undefined ? textAt(run, pointer.pointee).length : numberValue(pointer.literal.length);

/** How long a text is sure to be able to get, and who chooses that. `undefined` when a check may have limited it. */
export function longestOf(run: Run, pointer: Value): { most: number; cause?: Cause } | undefined {
  if (pointer.literal !== undefined) return { most: pointer.literal.length };
  const text = textAt(run, pointer.pointee);
  let most = Infinity;
  for (let part: Text | undefined = text; part; part = part.within) {
    if (!part.length.root.chosen && part.length.constant === undefined) return undefined;
    most = Math.min(most, part.length.most);
  }
  return { most, cause: text.length.root.chosen };
}

/** Code has looked at the text in a way that may limit its length. */
export function examine(...cells: (Cell | undefined)[]): void {
  for (const cell of cells) {
    const text = cell?.text ?? cell?.array?.text;
    if (text) text.length.root.chosen = undefined;
  }
}

/** A text is ended at a separator. */
export function cut(run: Run, array: Cell): void {
  const { length } = (array.uncut ??= textAt(run, array));
  run.memory.setText(array, chosenValue(length.root.chosen, 0, length.most));
}

/** The number of bytes from a cell to the end of its array, at most. */
function roomAt({ size, array, position }: Cell): Value | undefined {
  return size ?? array?.size?.plus(-(position ?? 0));
}

/** A number of bytes is written. It is a fault when that is sure to be too many, or when an attacker can make it so. */
export function checkRoom(run: Run, cell: Cell, count: Value, at: Span, name: string): void {
  const room = roomAt(cell);
  if (!room) return;
  const cause = count.root.chosen;
  const bytes = room.constant;
  const isSure =
    room.root === count.root ? count.delta > room.delta : bytes !== undefined && (count.constant ?? 0) > bytes;
  if (!isSure && !(cause && bytes !== undefined && count.most > bytes)) return;
  const buffer = name ? `\`${name.replace(/#\d+$/, '')}\`` : 'the buffer';
  const amount =
    count.most === Infinity ? 'any number of' : `${count.constant === undefined ? 'up to ' : ''}${count.most}`;
  const subject =
    bytes === undefined
      ? `This writes ${count.delta - room.delta} more than the size of ${buffer}, in bytes.`
      : `${cause ? 'Untrusted data can make this write' : 'This writes'} ${amount} bytes to ${buffer}, which has room for ${bytes}.`;
  run.report({ kind: 'overflow', frame: run.frame, at, cause: isSure ? undefined : cause, subject });
}

/** One conversion of a format, with the argument that it takes. */
export interface Conversion {
  type: string;
  width: number | undefined;
  /** -1 when an argument gives it. */
  precision: number | undefined;
  argument: number;
}

const CONVERSION = /%[-+# 0']*(\*|\d+)?(?:\.(\*|\d*))?(hh?|ll?|[jztLm]|I64)?(\[\^?\]?[^\]]*\]|[a-zA-Z%])/g;

/** In a format for `scanf`, `*` skips a value. For `printf` it takes one more. */
export function conversionsIn(format: string, isScan: boolean): { conversions: Conversion[]; plain: number } {
  const conversions: Conversion[] = [];
  let argument = 0;
  const plain = format.replaceAll(CONVERSION, (_, width?: string, precision?: string, size?: string, type = '') => {
    if (type === '%' || type === 'm' || (isScan && width === '*')) return type === '%' ? '%' : '';
    argument += Number(width === '*') + Number(precision === '*');
    conversions.push({
      type: size === 'm' ? 'p' : type,
      width: Number(width) || undefined,
      precision: precision === undefined ? undefined : precision === '*' ? -1 : Number(precision),
      argument: argument++,
    });
    return '';
  });
  return { conversions, plain: plain.length };
}

/** The length of what `sprintf` writes. Numbers count as one digit, and texts that may be short as empty. */
export function printedLength(run: Run, format: string, values: readonly Value[]): Value {
  const { conversions, plain } = conversionsIn(format, false);
  let [most, isExact] = [plain, true];
  let chosen: Cause | undefined;
  for (const { type, precision, argument } of conversions) {
    const value = values[argument];
    const longest = type === 's' && value && precision !== -1 ? longestOf(run, value) : undefined;
    most += longest ? Math.min(longest.most, precision ?? Infinity) : Number(type !== 's');
    chosen ??= longest?.cause;
    isExact &&= longest !== undefined && !longest.cause;
  }
  return isExact ? numberValue(most) : chosenValue(chosen, 0, chosen ? most : Infinity);
}
