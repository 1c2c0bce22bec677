import type * as IR from '../ir/nodes.ts';
import { assignedFromWithin, freeVariables } from '../ir/variables.ts';
import type { FunctionRef } from '../rule.ts';
import { isNull } from '../rules/syntax.ts';
import { checkRoom, chosenValue, cut, examine, lengthOf, longestOf, newText } from './buffers.ts';
import { evaluateCall } from './calls.ts';
import { checkLive, checkUse, nameOf } from './checks.ts';
import { holds, isTrue, ORDERINGS } from './conditions.ts';
import { containerOf, elementGiven, givesElement, newIterator } from './containers.ts';
import { noteRead, noteTest, noteWrite } from './copy-loops.ts';
import { END, type Frame, type Run } from './run.ts';
import { execute } from './statements.ts';
import { concatenation, dropView } from './strings.ts';
import { Block, Cell, numberValue, pointerTo, rangeValue, Value } from './store.ts';

function temporary(run: Run, value?: Value): Cell {
  const cell = new Cell(new Block(false));
  if (value) run.memory.store(cell, value);
  return cell;
}

function variable(run: Run, node: IR.Name): Cell {
  const { name } = node;
  const { frame, linker } = run;
  let cell = frame.variables.get(name);
  if (cell) return cell;
  if (frame.code.locals.includes(name)) {
    // A lambda may set it at any time.
    if (assignedFromWithin(frame.code).has(name)) return temporary(run, new Value('guess'));
    const isOutside = frame.code.parameters.some((each) => each.name === name && each.byReference);
    cell = new Cell(isOutside ? new Block(true) : new Block(false, frame));
  } else {
    const origin = linker.originOf(frame.path, name);
    if (origin?.kind === 'function')
      cell = temporary(run, Object.assign(rangeValue(1, Infinity), { function: origin }));
    else if (name === 'free' && !origin)
      cell = temporary(run, Object.assign(rangeValue(1, Infinity), { library: name }));
    else if (name === 'errno') return temporary(run, rangeValue(1, Infinity));
    else cell = run.global(origin?.kind === 'variable' ? `${origin.path}\0${origin.name}` : name);
    if (name === 'optarg' && !cell.value)
      run.memory.store(cell, newText(run, chosenValue(run.input(node), 0, Infinity)));
  }
  frame.variables.set(name, cell);
  return cell;
}

/** The class that an expression is declared to be of, or to point to. */
export function classOf(run: Run, node: IR.Expression): FunctionRef | undefined {
  const { frame, linker } = run;
  if (node.kind === 'cast') return linker.classNamed(frame.path, node.type) ?? classOf(run, node.value);
  if (node.kind === 'index') return node.indirect ? classOf(run, node.object) : undefined;
  if (node.kind === 'member') {
    const owner = classOf(run, node.object);
    return owner && linker.classOfField(owner, node.name);
  }
  if (node.kind !== 'name') return undefined;
  if (node.name === frame.code.receiver) return frame.owner;
  if (!frame.code.locals.includes(node.name)) return linker.classNamed(frame.path, { name: node });
  return linker.classNamed(
    frame.path,
    frame.types?.get(node.name) ?? frame.code.parameters.find(({ name }) => name === node.name)?.type,
  );
}

/** Working out an address reads nothing there. */
type Access = 'use' | 'address';

function elementAt(run: Run, node: IR.Index, access: Access, written?: Value): Cell {
  const container = containerOf(node);
  if (container)
    return elementGiven(run, { ...container, cell: placeOf(run, node.object) }, 'at', evaluate(run, node.index));
  const pointer = evaluate(run, node.object);
  const index = evaluate(run, node.index);
  if (access === 'use') checkUse(run, pointer, node, node.object);
  // A map's key.
  const cell =
    index.literal === undefined ? pointer.pointee.element(index) : pointer.pointee.field(`[${index.literal}]`);
  if (cell.array?.holdsArguments && !cell.value) {
    const length = chosenValue(run.input(node), 0, Infinity);
    run.memory.store(cell, Object.assign(newText(run, length), { low: 0 }));
  }
  if (written) checkRoom(run, pointer.pointee, index.plus(1), node, nameOf(node));
  // Cutting a text short.
  if (written?.constant === 0 && cell.position !== undefined) examine(cell);
  else if (written?.constant === 0 && cell.isSeparator && cell.array) cut(run, cell.array);
  if (written) noteWrite(run, cell, node, nameOf(node));
  return cell;
}

/** The cell that an expression names. For one that names none, a new cell with its value. */
export function placeOf(run: Run, node: IR.Expression, access: Access = 'use'): Cell {
  run.steps++;
  if (node.kind === 'name') {
    const cell = variable(run, node);
    // A reference.
    if (cell.block.release && access === 'use') checkLive(run, cell, node, node);
    return cell;
  }
  if (node.kind === 'index') return elementAt(run, node, access);
  if (node.kind === 'member') {
    if (!node.indirect) return placeOf(run, node.object, access).field(node.name);
    const pointer = evaluate(run, node.object);
    if (access === 'use') checkUse(run, pointer, node, node.object);
    return pointer.pointee.field(node.name);
  }
  if (node.kind === 'cast' && !node.address) return placeOf(run, node.value, access);
  const method =
    node.kind === 'call' && node.callee.kind === 'member' && !node.callee.indirect ? node.callee : undefined;
  const container = method && givesElement(method.name) ? containerOf(method) : undefined;
  if (node.kind === 'call' && method && container) {
    const [index] = node.arguments.map(({ value }) => evaluate(run, value));
    return elementGiven(run, { ...container, cell: placeOf(run, method.object) }, method.name, index);
  }
  const [moved] =
    node.kind === 'call' && /^(?:move|forward)$/.test(nameOf(node.callee)) && !method ? node.arguments : [];
  if (moved && node.kind === 'call' && node.arguments.length === 1) return placeOf(run, moved.value, access);
  const value = evaluate(run, node);
  return run.reference?.call === node ? run.reference.place : temporary(run, value);
}

function loadFrom(run: Run, node: IR.Target, cell: Cell): Value {
  if (cell.value?.origin.target?.block.release && run.memory.mayBeRelinked(cell, nameOf(node)))
    run.memory.store(cell, new Value('guess'));
  const value = run.memory.load(cell);
  if (node.kind === 'index') noteRead(run, cell, value);
  return value;
}

/** An object is copied field by field, unless its class has its own way. */
export const copyOf = ({ linker }: Run, value: Value): Value =>
  value.whole?.class && linker.hasOwnCopy(value.whole.class) ? new Value('guess') : value;

const isStatic = ({ variables, code }: Frame, name: string) =>
  !variables.has(name) && code.locals.includes(name) && !code.parameters.some((each) => each.name === name);

function evaluateAssign(run: Run, node: IR.Assign): Value {
  const { target } = node;
  const { memory, frame } = run;
  if (target.kind === 'name' && node.type?.name) (frame.types ??= new Map()).set(target.name, node.type);
  if (target.kind === 'name' && node.byReference) {
    const place = placeOf(run, node.value);
    frame.variables.set(target.name, place);
    return memory.load(place);
  }
  // In C, a struct is always copied as it is.
  const isStruct = node.value.kind === 'index' && node.value.indirect && frame.path.endsWith('.c');
  const original = isStruct ? placeOf(run, node.value) : undefined;
  const given = original ? loadFrom(run, node.value as IR.Index, original) : evaluate(run, node.value);
  const value = node.value.kind === 'call' ? given : copyOf(run, given);
  if (target.kind === 'name' && node.declares) frame.variables.delete(target.name);
  // Only a static variable is first met without a declaration. It outlives the call.
  else if (target.kind === 'name' && isStatic(frame, target.name))
    frame.variables.set(target.name, new Cell(new Block(true)));
  const cell = target.kind === 'index' ? elementAt(run, target, 'use', value) : placeOf(run, target);
  dropView(run, cell, node, 'the string changes');
  memory.store(cell, value);
  if (original) memory.noteCopy(cell, original);
  if (target.kind !== 'name' && value.target) value.target.block.isKept = true;
  if (target.kind === 'member' && !cell.block.frame) memory.noteLink(target.name);
  else if (target.kind === 'index' && target.indirect && target.object.kind === 'member') memory.noteLink('*');
  if (value.literal !== undefined && node.declares) memory.setText(cell, numberValue(value.literal.length));
  return value;
}

function sum(run: Run, node: IR.Binary, a: Value, b: Value): Value | undefined {
  const sign = node.operator === 'plus' ? 1 : -1;
  if (a.isIterator) {
    checkLive(run, a.target, node, node.left);
    return newIterator();
  }
  if (b.constant !== undefined && !a.absence)
    return a.constant === undefined ? a.plus(sign * b.constant) : numberValue(a.constant + sign * b.constant);
  if (b.constant !== undefined) return a.plus(sign * b.constant);
  if (a.constant !== undefined && sign === 1 && !a.absence) return b.plus(a.constant);
  if (sign === 1) return undefined;
  if (a.root === b.root) return numberValue(a.delta - b.delta);
  // From a place in an untrusted text to a separator after it.
  const longest = a.target?.isFound && b.origin.target?.block === a.target.block ? longestOf(run, b) : undefined;
  return longest?.cause ? lengthOf(run, b) : undefined;
}

function evaluateBinary(run: Run, node: IR.Binary): Value {
  // A null that is only compared with is no cause of anything.
  const operand = (side: IR.Expression) => (isNull(side) ? numberValue(0) : evaluate(run, side));
  const [a, b] = [operand(node.left), operand(node.right)];
  const orderings = ORDERINGS[node.operator];
  if (orderings !== undefined) {
    noteTest(run, [a, b]);
    const outcome = holds(run, orderings, a, b, node);
    // A string that equals a constant is as short as that.
    if ((a.literal ?? b.literal) !== undefined && outcome === (node.operator === 'equal')) examine(a.target, b.target);
    return numberValue(Number(outcome));
  }
  const joined = node.operator === 'plus' && concatenation(run, a, b);
  if (joined) return joined;
  const isSum = node.operator === 'plus' || node.operator === 'minus';
  const exact = isSum ? sum(run, node, a, b) : undefined;
  if (exact) return exact;
  if (node.operator === 'times' && (a.constant === 1 || b.constant === 1)) return a.constant === 1 ? b : a;
  const { sign = node.operator } = node;
  const key = `${a.key} ${sign} ${b.key}`;
  let result = run.values.get(key);
  if (!result) {
    const open = [a, b].filter(({ constant }) => constant === undefined).map(({ root }) => root);
    result = new Value(open.length === 1 && !open[0]?.excluded ? (open[0]?.provenance ?? 'guess') : 'guess');
    // The run does not know how the result depends on them, so it could go on to assume what contradicts it.
    for (const operand of open) if (!operand.target) operand.provenance = 'guess';
    if (isSum) result.from = { pointer: a, offset: node.operator === 'plus' ? b : new Value('guess') };
    // A number that is put together from untrusted bytes.
    if (/<<|\|/.test(sign)) result.chosen = a.root.chosen ?? b.root.chosen;
    run.values.set(key, result);
  }
  if (node.operator === 'minus') for (const { target } of [a, b]) examine(target);
  // Finding the end of a text does not limit it.
  const isEnd = node.operator === 'plus' && (a.base?.target ? a.pointee : a.target)?.text?.length.root === b.root;
  if (!isEnd) for (const { root } of [a, b]) root.chosen = undefined;
  return result;
}

function evaluateUnary(run: Run, node: IR.Expression & { kind: 'unary' }): Value {
  // `(void) p` only says that it is not used.
  if (node.operator === 'void' && node.operand.kind === 'name') return new Value('result');
  const value = evaluate(run, node.operand);
  if (node.operator === 'not') return numberValue(Number(!isTrue(run, value, node.operand)));
  if (node.operator !== 'negate') return new Value('guess');
  return value.mayBe(0) || (value.least < 0 && value.most > 0)
    ? new Value('guess')
    : rangeValue(-value.most, -value.least);
}

function evaluateLiteral(run: Run, node: IR.Literal): Value {
  const { value } = node;
  if (typeof value === 'string') return Object.assign(rangeValue(1, Infinity), { literal: value });
  const number = numberValue(Number(value ?? 0));
  if (value === null) number.absence = run.note({ ...run.cause(node, 'null'), kind: 'assigned' });
  return number;
}

function aggregate(run: Run, parts: [key: string | number, value: IR.Expression][]): Value {
  const cell = temporary(run);
  cell.parts = new Map();
  for (const [key, value] of parts)
    run.memory.store(typeof key === 'string' ? cell.field(key) : cell.element(numberValue(key)), evaluate(run, value));
  return Object.assign(new Value('result'), { whole: cell });
}

function evaluateAddress(run: Run, node: IR.Cast): Value {
  const { value } = node;
  // An array in a struct is reached through the struct's pointer, which is checked when the array is used.
  const base = value.kind === 'member' && value.indirect ? evaluate(run, value.object) : undefined;
  const cell = base && value.kind === 'member' ? base.pointee.field(value.name) : placeOf(run, value, 'address');
  if (node.bytes !== undefined) cell.size ??= numberValue(node.bytes);
  const pointer = (cell.address ??= pointerTo(cell));
  if (base?.origin.mayBe(0) && base.origin.absence)
    return Object.assign(pointerTo(cell), { from: { pointer: base, offset: pointer } });
  return pointer;
}

const MOST_ELEMENTS = 16;

export function evaluate(run: Run, node: IR.Expression): Value {
  run.steps++;
  switch (node.kind) {
    case 'literal':
      return evaluateLiteral(run, node);
    case 'name':
    case 'member':
    case 'index':
      return loadFrom(run, node, placeOf(run, node));
    case 'call':
      return evaluateCall(run, node);
    case 'assign':
      return evaluateAssign(run, node);
    case 'binary':
      return evaluateBinary(run, node);
    case 'unary':
      return evaluateUnary(run, node);
    case 'logical': {
      const stopsAt = node.operator === 'or';
      return numberValue(Number(test(run, node.left) === stopsAt ? stopsAt : test(run, node.right)));
    }
    case 'conditional': {
      const { guards } = run.frame;
      const { length } = guards;
      const value = evaluate(run, test(run, node.test) ? node.consequent : node.alternate);
      guards.length = length;
      return value;
    }
    case 'cast':
      return node.address ? evaluateAddress(run, node) : evaluate(run, node.value);
    case 'record':
      return aggregate(
        run,
        node.entries.map(({ key, value }) => [key?.kind === 'literal' ? String(key.value) : '', value]),
      );
    case 'list':
      return aggregate(
        run,
        node.elements.slice(0, MOST_ELEMENTS).map(({ value }, position) => [position, value]),
      );
    case 'sequence':
      if (execute(run, node.body)) throw END;
      return evaluate(run, node.result);
    case 'function':
      for (const name of freeVariables(node.function)) run.memory.forget(run.frame.variables.get(name)?.value);
      return rangeValue(1, Infinity);
    case 'template':
    case 'unknown':
      for (const operand of node.kind === 'unknown' ? node.operands : node.parts) evaluate(run, operand);
      return new Value('guess');
    default:
      return new Value('guess');
  }
}

export function test(run: Run, node: IR.Expression): boolean {
  const value = evaluate(run, node);
  const inner = node.kind === 'cast' ? node.value : node.kind === 'unary' ? node.operand : node;
  // `while (--room)`
  if (
    inner.kind === 'name' ||
    inner.kind === 'member' ||
    inner.kind === 'assign' ||
    (inner.kind === 'binary' && !ORDERINGS[inner.operator])
  )
    noteTest(run, [value]);
  return isTrue(run, value, node);
}
