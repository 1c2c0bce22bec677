/** C++'s strings and containers, as far as they move or destroy what pointers, references and iterators lead to. */
import type { Call, Index, Member } from '../ir/nodes.ts';
import { chosenValue, newText } from './buffers.ts';
import { checkLive, free, releaseOf } from './checks.ts';
import type { Run } from './run.ts';
import { type Cell, numberValue, pointerTo, rangeValue, Value } from './store.ts';
import { callString } from './strings.ts';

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
  const own = Object.assign(new Value('guess'), { container, pieces: value.pieces });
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
  const element = method === 'back' ? elements.field('back') : elements.element(index ?? numberValue(0));
  const { pieces } = run.memory.load(container.cell);
  if (pieces && !element.value)
    run.memory.store(element, newText(run, chosenValue(pieces.root.chosen, 0, pieces.most)));
  return element;
}

export const givesElement = (method: string): boolean => /^(?:at|front|back)$/.test(method);

/** The end is dereferenced when a map lacks a key that the caller chose. */
function search(run: Run, node: Call, method: string, container: Container, key: Value | undefined): Value {
  const { code, variables } = run.frame;
  let isNew = false;
  const entry = answer(run, container, 'entry', key, () => ((isNew = true), newIterator()));
  const isGiven = key?.literal === undefined && code.parameters.some(({ name }) => variables.get(name)?.value === key);
  if (isNew && isGiven && method === 'find' && container.name.endsWith('map'))
    entry.absence = run.note({ ...run.cause(node, 'find() may give the end'), kind: 'returned', giver: method });
  return entry;
}

/** The first element goes, and what was known of the others' positions with it. */
function shrink(run: Run, node: Call, container: Container): Value {
  const { memory } = run;
  const elements = memory.known(container.cell);
  // Only a reference to the first element is sure to be left dangling.
  const isFirstOnly = ![...(elements?.target?.parts?.keys() ?? [])].some((key) => /^(?:back|\[|\d)/.test(String(key)));
  if (elements?.target && elements.container === container.cell && isFirstOnly) {
    free(run, elements, node, undefined, 'removed from its container');
  }
  memory.store(container.cell, new Value('guess'));
  return new Value('result');
}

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
  if (method === 'data') return Object.assign(pointerTo(elementsOf(run, cell)), { container: cell });
  if (name === 'string') return callString(run, node, method, [cell, elementsOf(run, cell)], values);
  if (/^(?:find|count|contains)$/.test(method)) return search(run, node, method, container, first);
  if (/^c?end$/.test(method)) return Object.assign(numberValue(0), { isIterator: true });
  if (/^(?:c?begin|lower_bound|upper_bound)$/.test(method)) {
    const iterator = newIterator();
    if (cell.value) cell.value.pieces = undefined;
    if (name === 'vector') cell.view = iterator;
    return iterator;
  }
  if (method === 'size' || method === 'empty')
    return answer(run, container, method, undefined, () => rangeValue(0, Infinity, 'input'));
  if (method === 'erase' && first && values.length === 1) return erase(run, node, container, first);
  if (/^pop(?:_front)?$/.test(method) || (method === 'clear' && name !== 'vector')) return shrink(run, node, container);
  if (!/^(?:push_back|emplace_back|resize|clear)$/.test(method)) return undefined;
  const elements = memory.known(cell);
  // Room that was reserved, anywhere, keeps the elements in place.
  const held = name === 'vector' ? [elements?.container === cell ? elements : undefined, cell.view] : [];
  for (const pointer of held) {
    if (pointer?.target && !releaseOf(pointer.target) && !run.linker.mentions(run.frame.path, 'reserve'))
      free(run, pointer, node, undefined, `${method}() may move or destroy the vector's elements`);
  }
  cell.view = undefined;
  const pieces = method === 'push_back' ? first?.target?.text?.length : undefined;
  memory.store(cell, Object.assign(new Value('guess'), { pieces }));
  if (first && method === 'push_back') memory.store(elementsOf(run, cell).field('back'), first);
  return new Value('result');
}
