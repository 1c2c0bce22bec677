/** C++'s containers, as far as they move or destroy what pointers, references and iterators lead to. */
import type { Call, Index, Member } from '../ir/nodes.ts';
import { checkLive, free } from './checks.ts';
import type { Run } from './run.ts';
import { type Cell, numberValue, pointerTo, rangeValue, Value } from './store.ts';

export function newIterator(): Value {
  return Object.assign(rangeValue(1, Infinity), { isIterator: true });
}

/** The front end marks a receiver with its container's name. */
export function containerOf({ object }: Member | Index): string | undefined {
  return object.kind === 'cast' && !object.address && object.type?.name?.kind === 'name'
    ? object.type.name.name
    : undefined;
}

/** A container's value points to its elements. A copy of it starts with the same value, and must not share their fate. */
export function elementsOf({ memory }: Run, container: Cell): Cell {
  const value = memory.load(container);
  if ((value.container ??= container) === container) return value.pointee;
  const own = Object.assign(new Value('guess'), { container });
  memory.store(container, own);
  memory.store(own.pointee, Object.assign(new Value('guess'), { whole: value.pointee }));
  own.pointee.value = value.pointee.value;
  return own.pointee;
}

/** The element that a method gives a reference to. */
export function elementGiven(run: Run, method: string, container: Cell, [index]: Value[]): Cell | undefined {
  if (!/^(?:at|front|back)$/.test(method)) return undefined;
  const elements = elementsOf(run, container);
  return method === 'back' ? elements.field('back') : elements.element(index ?? numberValue(0));
}

/** `undefined` for a method that is not known. */
export function callContainer(
  run: Run,
  node: Call,
  callee: Member,
  container: Cell,
  values: Value[],
): Value | undefined {
  const { memory } = run;
  const { name } = callee;
  const [first] = values;
  const isVector = containerOf(callee) === 'vector';
  const element = elementGiven(run, name, container, values);
  if (element) return memory.load(element);
  if (name === 'data' && isVector) return pointerTo(elementsOf(run, container));
  if (/^(?:find|c?begin|lower_bound|upper_bound)$/.test(name)) return newIterator();
  if (/^(?:size|empty|count|contains|c?end)$/.test(name)) {
    const key = `${name} ${memory.load(container).id} ${values.map((value) => value.key).join()}`;
    const value = run.values.get(key) ?? rangeValue(0, Infinity, name.endsWith('end') ? 'result' : 'guess');
    return run.values.set(key, value).get(key);
  }
  if (name === 'erase' && first?.isIterator && values.length === 1) {
    checkLive(run, first.target, node, node.arguments[0]?.value);
    free(run, first, node, undefined, 'erased');
    memory.store(container, new Value('guess'));
    return newIterator();
  }
  if (!/^(?:push_back|emplace_back|resize|clear)$/.test(name)) return undefined;
  const elements = memory.known(container);
  // Room that was reserved, anywhere, keeps the elements in place.
  const mayMove =
    isVector && elements?.target && elements.container === container && !run.linker.mentions(run.frame.path, 'reserve');
  if (mayMove) free(run, elements, node, undefined, `${name}() may move or destroy the vector's elements`);
  const grown = new Value('guess');
  memory.store(container, grown);
  if (first && name === 'push_back') memory.store(elementsOf(run, container).field('back'), first);
  return new Value('result');
}
