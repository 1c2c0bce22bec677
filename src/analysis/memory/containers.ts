/** C++'s strings and containers, as far as they move or destroy what pointers, references and iterators lead to. */
import type { Call, Index, Member } from '../ir/nodes.ts';
import { textAt } from './buffers.ts';
import { checkLive, free } from './checks.ts';
import type { Run } from './run.ts';
import { type Cell, numberValue, pointerTo, rangeValue, Value } from './store.ts';

export interface Container {
  name: string;
  /** Its elements are `unique_ptr`s. */
  owns: boolean;
  cell: Cell;
}

/** An iterator is a pointer, and the end is null. */
export const newIterator = (): Value => Object.assign(rangeValue(0, Infinity), { isIterator: true });

/** The front end marks a receiver with its container's type. */
export function containerOf({ object }: Member | Index): Omit<Container, 'cell'> | undefined {
  const type = object.kind === 'cast' && !object.address ? object.type : undefined;
  return type?.name?.kind === 'name' && type.arguments
    ? { name: type.name.name, owns: type.arguments.length > 0 }
    : undefined;
}

/** A container's value points to its elements. A copy of it starts with the same value, and must not share their fate. */
function elementsOf({ memory }: Run, container: Cell): Cell {
  const value = memory.load(container);
  if ((value.container ??= container) === container) return value.pointee;
  const own = Object.assign(new Value('guess'), { container });
  memory.store(container, own);
  memory.store(own.pointee, Object.assign(new Value('guess'), { whole: value.pointee }));
  return Object.assign(own.pointee, { value: value.pointee.value, text: value.pointee.text });
}

/** The same for the same question, until the container changes. */
function answer(run: Run, { cell }: Container, question: string, key: Value | undefined, make: () => Value): Value {
  const whole = `${question} ${run.memory.load(cell).id} ${key?.literal ?? key?.key}`;
  const value = run.values.get(whole) ?? make();
  run.values.set(whole, value);
  return value;
}

const entryOf = (run: Run, container: Container, key: Value | undefined) =>
  answer(run, container, 'entry', key, newIterator);

/** The element that `[]`, `at`, `front` or `back` gives a reference to. */
export function elementGiven(run: Run, container: Container, method: string, index: Value | undefined): Cell {
  if (container.name.endsWith('map')) return entryOf(run, container, index).pointee.field('second');
  const elements = elementsOf(run, container.cell);
  return method === 'back' ? elements.field('back') : elements.element(index ?? numberValue(0));
}

export const givesElement = (method: string): boolean => /^(?:at|front|back)$/.test(method);

function erase(run: Run, node: Call, container: Container, given: Value): Value {
  const entry = given.isIterator ? given : entryOf(run, container, given);
  checkLive(run, entry.target, node, node.arguments[0]?.value);
  const element = container.name.endsWith('map') ? entry.pointee.field('second') : entry.pointee;
  const owned = container.owns ? run.memory.known(element) : undefined;
  if (owned) free(run, owned, node, undefined, 'destroyed with its entry');
  free(run, entry, node, undefined, 'erased');
  run.memory.store(container.cell, new Value('guess'));
  return newIterator();
}

/** `undefined` for a method that is not known. */
export function callContainer(
  run: Run,
  node: Call,
  method: string,
  container: Container,
  values: Value[],
): Value | undefined {
  const { memory } = run;
  const { name, cell } = container;
  const [first] = values;
  if (givesElement(method)) return memory.load(elementGiven(run, container, method, first));
  if (method === 'data' || method === 'c_str')
    return Object.assign(pointerTo(elementsOf(run, cell)), { container: cell });
  if (name === 'string')
    return /^(?:size|length)$/.test(method) ? textAt(run, elementsOf(run, cell)).length : undefined;
  if (/^(?:find|count|contains)$/.test(method)) return entryOf(run, container, first);
  if (/^c?end$/.test(method)) return Object.assign(numberValue(0), { isIterator: true });
  if (/^(?:c?begin|lower_bound|upper_bound)$/.test(method)) return newIterator();
  if (method === 'size' || method === 'empty')
    return answer(run, container, method, undefined, () => rangeValue(0, Infinity, 'input'));
  if (method === 'erase' && first && values.length === 1) return erase(run, node, container, first);
  if (!/^(?:push_back|emplace_back|resize|clear)$/.test(method)) return undefined;
  const elements = memory.known(cell);
  // Room that was reserved, anywhere, keeps the elements in place.
  if (
    name === 'vector' &&
    elements?.target &&
    elements.container === cell &&
    !run.linker.mentions(run.frame.path, 'reserve')
  )
    free(run, elements, node, undefined, `${method}() may move or destroy the vector's elements`);
  memory.store(cell, new Value('guess'));
  if (first && method === 'push_back') memory.store(elementsOf(run, cell).field('back'), first);
  return new Value('result');
}
