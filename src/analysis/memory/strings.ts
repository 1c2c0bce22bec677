/** C++'s strings and streams, as far as they carry the length of untrusted text, or lend out their characters. */
import type { Call, Expression, Span } from '../ir/nodes.ts';
import { contains, lastName } from '../rules/syntax.ts';
import { checkRoom, chosenValue, lengthOf, longestOf, newText, textAt } from './buffers.ts';
import { free, nameOf, releaseOf } from './checks.ts';
import type { Run } from './run.ts';
import { Block, Cell, pointerTo, Value } from './store.ts';

const CHANGES = /^(?:append|assign|clear|insert|push_back|replace|resize)$/;

/** What `c_str()` gave is no longer valid. */
export function dropView(run: Run, string: Cell, at: Span, note: string): void {
  const { view } = string;
  string.view = undefined;
  if (view?.target && !view.isIterator && !releaseOf(view.target)) free(run, view, at, undefined, note);
}

/** `undefined` for a method that may change the string, or test its length, in ways that are not followed. */
export function callString(
  run: Run,
  node: Call,
  method: string,
  [string, characters]: [Cell, Cell],
  [, count]: Value[],
): Value | undefined {
  if (CHANGES.test(method)) dropView(run, string, node, `${method}() may move the string's characters`);
  if (method === 'assign' && count?.root.isReceived) {
    run.memory.store(string, newText(run, count));
    return new Value('result');
  }
  if (method === 'size' || method === 'length') return textAt(run, characters).length;
  if (method === 'c_str') {
    // It has a block of its own, since copies of the string outlive it.
    const view = (string.view ??= Object.assign(pointerTo(new Cell(new Block(false))), { container: string }));
    const { length, within } = textAt(run, characters);
    run.memory.setText(view.pointee, length, within);
    return view;
  }
  const { most, cause } = longestOf(run, pointerTo(characters)) ?? {};
  if (!cause || most === undefined) return undefined;
  if (method === 'empty' || method === 'starts_with') return new Value('guess');
  if (/^r?find$|^find_(?:first|last)_(?:not_)?of$/.test(method)) return chosenValue(cause, -1, most);
  if (method !== 'substr') return undefined;
  const isFree = !count || count.constant !== undefined || count.root.chosen;
  const part = pointerTo(new Cell(new Block(false)));
  const length = chosenValue(isFree ? cause : undefined, 0, Math.min(most, count?.most ?? most));
  run.memory.setText(part.pointee, length, textAt(run, characters));
  return part;
}

/** Two texts that are added are strings, since pointers cannot be. */
export function concatenation(run: Run, a: Value, b: Value): Value | undefined {
  if (![a, b].every(({ literal, target }) => literal !== undefined || target?.text)) return undefined;
  const [first, second] = [longestOf(run, a), longestOf(run, b)];
  // With a constant, a later test of the other's length holds for the whole.
  const [fixed, other] = a.literal === undefined ? [b, a] : [a, b];
  if (fixed.literal !== undefined) return newText(run, lengthOf(run, other).plus(fixed.literal.length));
  const cause = first && second && (first.cause ?? second.cause);
  return newText(run, chosenValue(cause, 0, (first?.most ?? Infinity) + (second?.most ?? Infinity)));
}

const streamOf = (node: Expression): Expression =>
  node.kind === 'call' && node.callee.kind === 'member' ? streamOf(node.callee.object) : node;

/** `stream >> place`, for standard input or a stream over untrusted text. Gives the stream. */
export function extract(run: Run, node: Call, stream: Value, place: Cell): Value | undefined {
  const isInput = lastName(streamOf(node)) === 'cin';
  const source = isInput ? { most: Infinity, cause: run.input(node) } : stream.target?.text && longestOf(run, stream);
  const written = node.arguments[0]?.value;
  if (!source?.cause || !written) return undefined;
  const length = chosenValue(source.cause, 0, source.most);
  const array = written.kind === 'cast' && written.address ? run.memory.load(place).pointee : undefined;
  if (array) {
    const isLimited =
      contains([node], (inner) => inner.kind === 'name' && inner.name === 'setw') ||
      run.linker.mentions(run.frame.path, '.width(');
    if (!isLimited) checkRoom(run, array, length.plus(1), node, nameOf(written));
    run.memory.overwrite(array);
  } else run.memory.store(place, newText(run, length));
  // As a condition it may be false.
  return Object.assign(new Value('result'), { target: stream.target });
}
