/** What one run through a function knows of values and memory. Each run starts afresh, so all of it changes in place. */
import type { Span } from '../ir/nodes.ts';
import type { FunctionRef } from '../rule.ts';
import type { Frame, Guess } from './run.ts';

/** Something that a later fault is blamed on. */
export interface Cause {
  frame: Frame;
  at: Span;
  /** For a trace: "freed". */
  note: string;
  /** How many guesses the run had made by then. */
  guesses: number;
  /** The run may not be one that the program can take. */
  isDoubted?: boolean;
  /** It happened in a branch that the run has left, so a later branch may be meant to exclude it. */
  isConditional?: boolean;
  /** It is one only because of untrusted data, which may have come from a caller. */
  needsInput?: boolean;
  /** The guesses without which it would not have happened, in its own function and in the callers. */
  guards?: Guess[];
}

/** Why a pointer is null, or may be. */
export interface Absence extends Cause {
  kind: 'assigned' | 'tested' | 'returned' | 'allocation';
  /** The function that gave it. */
  giver?: string;
}

export interface Release extends Cause {
  /** `realloc` frees nothing when this, its result, is null. */
  unless?: Value;
}

/** One variable, or one allocation. */
export class Block {
  release: Release | undefined;
  /** Something that outlives the function may hold it. */
  isKept = false;
  /** When code that was not followed was last given it. */
  forgotten = 0;
  /** A library call has written to it. */
  isFilled = false;
  /** Untrusted bytes were read into it. */
  input: Cause | undefined;

  constructor(
    /** Code that is not followed may change it without being given it. */
    public isShared: boolean,
    /** The call whose variable it is. */
    readonly frame?: Frame,
  ) {}
}

/** The text that starts at a cell. */
export interface Text {
  length: Value;
  written: number;
  /** The text that it is the end of. */
  within?: Text;
}

/** A place in a block. An array's first element is the array's own cell. */
export class Cell {
  value: Value | undefined;
  written = 0;
  /** Like `written`, but a first read does not count. */
  replaced = 0;
  parts: Map<string | number, Cell> | undefined;
  /** Of an array of bytes. */
  size: Value | undefined;
  text: Text | undefined;
  /** The text as it was before it was cut at a separator. What comes after that is still part of this. */
  uncut: Text | undefined;
  /** A search of its text gave it, and for a separator, not that of a line's end. */
  isFound = false;
  isSeparator = false;
  class: FunctionRef | undefined;
  /** Its elements are the program's arguments. */
  holdsArguments = false;
  /** So that two pointers to it are equal. */
  address: Value | undefined;
  /** Of a field: its struct, and its name there. */
  within: [struct: Cell, name: string] | undefined;
  /** Of a struct: the one that it is a copy of, whose fields it shares until they are written. */
  original: { cell: Cell; copied: number } | undefined;
  /** Its value was there before it was first read. */
  isUnwritten = false;
  /** Of a string or a vector: what `c_str()` or `begin()` last gave. */
  view: Value | undefined;

  constructor(
    readonly block: Block,
    /** Of an element: its array, and its position if that is known. */
    readonly array?: Cell,
    readonly position?: number,
  ) {}

  field(name: string): Cell {
    let field = this.parts?.get(name);
    if (!field) (field = this.add(name, new Cell(this.block))).within = [this, name];
    return field;
  }

  element(offset: Value): Cell {
    const known = offset.constant;
    if (known === 0) return this;
    if (known !== undefined && this.array && this.position !== undefined) return this.array.at(this.position + known);
    if (known !== undefined && !this.array) return this.at(known);
    const key = `[${offset.key}]`;
    return this.parts?.get(key) ?? this.add(key, new Cell(this.block, this.array ?? this));
  }

  private at(position: number): Cell {
    return position === 0
      ? this
      : (this.parts?.get(position) ?? this.add(position, new Cell(this.block, this, position)));
  }

  private add(key: string | number, part: Cell): Cell {
    (this.parts ??= new Map()).set(key, part);
    return part;
  }
}

/**
 * `input` was there before the function started. `result` came from a call. `guess` may depend on other values in ways
 * that the run has lost, so a branch on it may be one that the program cannot take.
 */
export type Provenance = 'input' | 'result' | 'guess';

let count = 0;

/** A number, a pointer or a struct. */
export class Value {
  readonly id = ++count;
  low = -Infinity;
  high = Infinity;
  excluded: number[] | undefined;
  /** It is `base` plus `delta`, and has no range of its own. */
  base: Value | undefined;
  delta = 0;
  /** It is this pointer, moved by an amount that is not known. */
  from: { pointer: Value; offset: Value } | undefined;
  target: Cell | undefined;
  absence: Absence | undefined;
  /** An attacker picks it, anywhere in its range. Any use that the run cannot follow as a bound ends that. */
  chosen: Cause | undefined;
  literal: string | undefined;
  function: FunctionRef | undefined;
  /** It is this function of the C library. */
  library: string | undefined;
  /** It is how many bytes were received, so a comparison with it leaves the sender a choice. */
  isReceived = false;
  /** It is the struct in this cell. */
  whole: Cell | undefined;
  isIterator = false;
  /** It was read from an untrusted text. */
  isCharacter = false;
  /** What follows if it turns out to be 0. */
  ifZero: (() => unknown) | undefined;
  /** Of a vector: the longest of the untrusted texts that were added to it. */
  pieces: Value | undefined;
  /** Where a callee's loop found it to be null. */
  exhausted: Cause | undefined;
  /** The container whose elements it points to. */
  container: Cell | undefined;

  constructor(public provenance: Provenance) {}

  get root(): Value {
    return this.base ?? this;
  }

  get least(): number {
    return this.root.low + this.delta;
  }

  get most(): number {
    return this.root.high + this.delta;
  }

  get constant(): number | undefined {
    return this.least === this.most ? this.least : undefined;
  }

  /** The same for values that are known to be equal. */
  get key(): string {
    return this.constant === undefined ? `#${this.root.id}+${this.delta}` : String(this.constant);
  }

  mayBe(number: number): boolean {
    return this.least <= number && number <= this.most && !this.root.excluded?.includes(number - this.delta);
  }

  plus(delta: number): Value {
    if (this.delta + delta === 0) return this.root;
    const sum = new Value(this.provenance);
    sum.base = this.root;
    sum.delta = this.delta + delta;
    return sum;
  }

  /** The pointer that it was worked out from. */
  get origin(): Value {
    return this.root.from?.pointer.origin ?? this.root;
  }

  get pointee(): Cell {
    if (this.base) return this.base.pointee.element(numberValue(this.delta));
    return (this.target ??= this.from
      ? this.from.pointer.pointee.element(this.from.offset)
      : new Cell(new Block(true)));
  }
}

export function rangeValue(low: number, high: number, provenance: Provenance = 'result'): Value {
  const value = new Value(provenance);
  value.low = low;
  value.high = high;
  return value;
}

export const numberValue = (number: number): Value => rangeValue(number, number);

export function pointerTo(cell: Cell): Value {
  const pointer = rangeValue(1, Infinity);
  pointer.target = cell;
  return pointer;
}

const MOST_DEPTH = 3;

/** Reads and writes cells, and knows which of them code that was not followed may have changed. */
export class Memory {
  private clock = 0;
  private forgotten = 0;
  /** When a field of each name was last written through a pointer. `*` stands for any field. */
  private readonly relinked = new Map<string, number>();

  isStale({ block }: Cell, written: number): boolean {
    return written < block.forgotten || (block.isShared && written < this.forgotten);
  }

  /** `undefined` when nothing is known of it. */
  known(cell: Cell): Value | undefined {
    return cell.value && !this.isStale(cell, cell.written) ? cell.value : undefined;
  }

  load(cell: Cell): Value {
    const known = this.known(cell);
    if (known) return known;
    const shared = cell.value ? undefined : this.sharedWith(cell);
    if (shared && (!shared.value || shared.isUnwritten)) {
      cell.written = this.clock;
      return (cell.value = this.load(shared));
    }
    cell.isUnwritten = !cell.value;
    const value = new Value(cell.value ? 'guess' : cell.block.isFilled ? 'result' : 'input');
    if (!cell.value && (cell.parts ?? cell.class)) {
      value.whole = cell;
      return value;
    }
    if (cell.block.input) Object.assign(value, { chosen: cell.block.input, low: 0, high: 255 });
    cell.value = value;
    cell.written = this.clock;
    return value;
  }

  store(cell: Cell, value: Value): void {
    if (value.whole === cell) return;
    if (value.target && cell.block.isShared) value.target.block.isKept = true;
    if (value.target && !cell.block.frame) value.target.block.isShared ||= value.target.block.frame !== undefined;
    // It may be any of the array's elements.
    if (cell.array && cell.position === undefined) {
      for (const other of [cell.array, ...(cell.array.parts?.values() ?? [])]) other.value &&= new Value('guess');
    }
    this.copy(cell, value.whole ? undefined : value, value.whole, 0);
  }

  /** Copies a struct byte for byte, so that both have the same pointers. */
  duplicate(cell: Cell, source: Cell): void {
    if (cell === source) return;
    this.copy(cell, undefined, source, 0);
    this.noteCopy(cell, source);
  }

  noteCopy(cell: Cell, source: Cell): void {
    if (cell !== source) cell.original = { cell: source, copied: this.clock };
  }

  /** The same field of the struct that this one's was copied from, unless either may have been replaced since. */
  private sharedWith({ within }: Cell): Cell | undefined {
    if (!within?.[0].original) return undefined;
    const [struct, name] = within;
    const { cell, copied } = within[0].original;
    const isIntact = cell.replaced < copied && !this.isStale(cell, copied) && !this.isStale(struct, copied);
    return isIntact ? cell.field(name) : undefined;
  }

  /** Bytes that are not known are written from this cell on. */
  overwrite(cell: Cell): void {
    const clear = (part: Cell): void => {
      part.value = undefined;
      part.text = part.uncut = part.original = undefined;
      part.replaced = this.clock;
      part.parts?.forEach(clear);
    };
    clear(cell.array ?? cell);
    cell.block.isFilled = true;
  }

  noteLink(field: string): void {
    this.relinked.set(field, this.clock);
  }

  /** Whether a later write, through another pointer, may have been to this cell, as when a node leaves a list. */
  mayBeRelinked(cell: Cell, field: string): boolean {
    return !cell.block.frame && [field, '*'].some((name) => (this.relinked.get(name) ?? 0) > cell.written);
  }

  setText(cell: Cell, length: Value, within?: Text): Text {
    return (cell.text = { length, written: this.clock, within });
  }

  /** Code that is not followed has been given the value. */
  forget(value: Value | undefined, depth = 0): void {
    const cell = value?.whole ?? value?.origin.target;
    if (!cell || depth > MOST_DEPTH) return;
    cell.block.isKept = true;
    const inside = (part: Cell): void => {
      this.forget(this.known(part), depth + 1);
      part.parts?.forEach(inside);
    };
    inside(cell);
    if (!value?.whole) cell.block.forgotten = ++this.clock;
  }

  /** Code that is not followed has run, and may have changed all but local variables. */
  forgetShared(): void {
    this.forgotten = ++this.clock;
  }

  private copy(cell: Cell, value: Value | undefined, source: Cell | undefined, depth: number): void {
    cell.value = value;
    cell.original = undefined;
    cell.isUnwritten = false;
    cell.written = cell.replaced = ++this.clock;
    for (const key of cell.parts?.keys() ?? [])
      if (typeof key === 'string' && !key.startsWith('[')) cell.parts?.delete(key);
    if (!source || depth > MOST_DEPTH) return;
    cell.class = source.class;
    for (const [key, part] of source.parts ?? []) {
      if (part.value?.target) part.value.target.block.isKept = true;
      const own = typeof key === 'string' ? cell.field(key) : cell.element(numberValue(key));
      this.copy(own, this.known(part), part, depth + 1);
    }
  }
}
