/**
 * Pointers, for following data. A pointer has the value of what it points to, so `&x`, `*p` and `p + 1` change nothing,
 * and a write through one is an assignment to the variable that holds it.
 */
import type * as IR from '../../ir/nodes.ts';
import { walk } from '../../ir/walk.ts';
import { lastName, unwrapped } from '../../rules/syntax.ts';
import { type Cell, type Invocation, isCallable } from '../domain/objects.ts';
import { HARMLESS } from '../domain/kinds.ts';
import { derive, mergeTaints } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import {
  asPieces,
  asWritten,
  characterOf,
  compareNumbers,
  compareWithParent,
  noteReplaced,
  SPAN,
} from './characters.ts';
import { assignTo, evaluate } from './expressions.ts';
import * as heap from './heap.ts';
import type { Machine } from './machine.ts';
import { readIndex, writeIndex } from './members.ts';
import { applyBinary, concatenateTexts, POSITION } from './operators.ts';
import { withType } from './types.ts';

type Value = V.Value;

const SEARCHES = /^(?:str(?:r?chr|str|pbrk)|memchr)$/;

const isIndexed = ({ objects }: Value) => objects.some(({ kind }) => kind === 'list' || kind === 'map');
const isText = ({ text, constants }: Value) => text !== undefined || typeof constants[0] === 'string';

/** Somewhere in the same text or array. */
const moved = ({ taints, objects, names }: Value): Value => V.altered(V.UNKNOWN, { taints, objects, names });

/** The place that a pointer comes from, and whether it may point past that place's start. */
function baseOf(node: IR.Expression): { place: IR.Expression; isInside: boolean } {
  if (node.kind === 'cast') return baseOf(node.value);
  if (node.kind === 'index' && node.indirect) return baseOf(node.object);
  // `text.data()`
  if (node.kind === 'call' && node.callee.kind === 'member') return baseOf(node.callee.object);
  const inner = node.kind === 'assign' ? node.target : node.kind === 'binary' ? node.left : undefined;
  return inner ? { place: baseOf(inner).place, isInside: true } : { place: node, isInside: false };
}

const steppedNames = new WeakMap<IR.FunctionIR, Set<string>>();
const aliasTables = new WeakMap<IR.FunctionIR, Map<string, IR.Expression[]>>();

/** For each variable, the places that a write through it changes too: `cursor = buffer + 1`. */
function aliasesIn(code: IR.FunctionIR): Map<string, IR.Expression[]> {
  let aliases = aliasTables.get(code);
  if (aliases) return aliases;
  const copies = new Map<string, IR.Assign[]>();
  walk(code.body, (node) => {
    if (node.kind !== 'assign' || node.compound || node.target.kind !== 'name' || node.value.kind === 'unknown') return;
    copies.set(node.target.name, [...(copies.get(node.target.name) ?? []), node]);
  });
  aliasTables.set(code, (aliases = new Map()));
  for (const [name, assignments] of copies) {
    for (const { target, value } of assignments) {
      const { place } = baseOf(value);
      if (value.kind === 'call' || (place.kind !== 'name' && place.kind !== 'member')) continue;
      aliases.set(name, [...(aliases.get(name) ?? []), place]);
      const isOnlyTarget = assignments.length === 1 && value.kind === 'cast' && value.address;
      if (isOnlyTarget && place.kind === 'name') aliases.set(place.name, [...(aliases.get(place.name) ?? []), target]);
    }
  }
  return aliases;
}

const searchTables = new WeakMap<IR.FunctionIR, Map<string, IR.Target>>();

/** For each variable that `strchr` or its like sets, the text that was searched. */
function searchedIn(code: IR.FunctionIR): Map<string, IR.Target> {
  let searched = searchTables.get(code);
  if (searched) return searched;
  const found = (searched = new Map<string, IR.Target>());
  walk(code.body, (node) => {
    const search = node.kind === 'assign' && node.target.kind === 'name' ? unwrapped(node.value) : undefined;
    if (node.kind !== 'assign' || search?.kind !== 'call' || !SEARCHES.test(lastName(search.callee))) return;
    const text = unwrapped(search.arguments[0]?.value ?? search);
    if (text.kind === 'name' || text.kind === 'member') found.set(lastName(node.target), text);
  });
  searchTables.set(code, searched);
  return searched;
}

const isBlank = ({ objects, taints, constants }: Value) => objects.length + taints.length + constants.length === 0;

/** One struct stands for all the elements of an array. */
function newStruct(machine: Machine, place: IR.Expression): Value {
  const struct = V.altered(V.object({ ...heap.newCollection(machine, 'record'), epoch: -1 }), { doubt: V.OPEN });
  store(machine, baseOf(place.kind === 'index' ? place.object : place).place, struct, true);
  return struct;
}

/** Makes a struct for each part of `a.b.c` that is not known, so that what is stored in it is found again. */
function store(machine: Machine, place: IR.Expression, value: Value, isNeeded = false): void {
  const owner = place.kind === 'member' ? place.object : undefined;
  const isWorthKeeping = isNeeded || value.taints.length > 0 || value.objects.some(isCallable);
  const known = owner && owner.kind !== 'name' && isWorthKeeping ? evaluate(machine, owner) : undefined;
  if (owner && known && known.objects.length + known.taints.length === 0) newStruct(machine, owner);
  assignTo(machine, place, value);
  // Functions that read the global struct have to be followed from here on.
  const isGlobal = owner?.kind === 'name' && machine.frame.code?.locals.includes(owner.name) === false;
  if (isGlobal && value.taints.length > 0) machine.share(machine.frame.path, owner.name);
}

function addTo(machine: Machine, place: IR.Expression, value: Value): void {
  if (place.kind !== 'name' && place.kind !== 'member' && place.kind !== 'index') return;
  const before = evaluate(machine, place);
  const text = isText(before) ? concatenateTexts(machine, [before, V.UNKNOWN], place).text : undefined;
  const taints = mergeTaints(before.taints, value.taints);
  if (taints !== before.taints || before.doubt !== V.OPEN)
    store(machine, place, V.altered(moved(before), { text, taints }));
}

/** A callee writes to what an argument points to. `V.UNKNOWN` stands for a write that may not happen. */
export function writeThrough(machine: Machine, pointer: IR.Expression, value: Value): void {
  const { place, isInside } = baseOf(pointer);
  if (isInside || value === V.UNKNOWN) addTo(machine, place, value);
  else store(machine, place, value);
  const { code } = machine.frame;
  if (!code || place.kind !== 'name' || value.taints.length === 0) return;
  for (const alias of aliasesIn(code).get(place.name) ?? []) addTo(machine, alias, value);
}

/** After a call that was followed, gives the caller what the callee left behind its pointers and references. */
export function writeBack(code: IR.FunctionIR, cells: ReadonlyMap<string, Cell>, invocation: Invocation): void {
  for (const [position, { name, out }] of code.parameters.entries()) {
    const [passed, left] = [invocation.positional[position], cells.get(name)?.value];
    if (out && passed && left && left !== passed) invocation.assignTo?.(position, left);
    else if (!out && invocation.outs?.includes(position)) invocation.assignTo?.(position, V.UNKNOWN);
  }
}

/** Whether a pointer is moved along, so that `p[0]` is another character each time. */
function isStepped({ frame: { code } }: Machine, pointer: IR.Expression): boolean {
  if (!code || pointer.kind !== 'name') return false;
  let names = steppedNames.get(code);
  if (!names) {
    const found = (names = new Set<string>());
    walk(code.body, (node) => {
      if (node.kind === 'assign' && node.compound && node.target.kind === 'name') found.add(node.target.name);
    });
    steppedNames.set(code, found);
  }
  return names.has(pointer.name);
}

function readItem(machine: Machine, array: Value, key: Value, node: IR.Index): Value {
  const { state } = machine;
  const position = V.keyOf(key);
  // Pieces that are added to an array go after what it started with.
  const [list] = array.objects;
  const fixed = list && position !== undefined ? heap.readSlot(machine, list, position) : undefined;
  if (fixed && array.taints.length > 0 && fixed.taints.length === 0 && isText(fixed)) return fixed;
  const isNext = node.index.kind === 'assign' || (node.index.kind === 'binary' && node.index.operator === 'plus');
  if (position !== undefined || !isNext) return readIndex(machine, array, key, node);
  // A test of `words[i]` says nothing about `words[i + 1]`.
  const { checks } = state;
  state.checks = new Map([...checks].filter(([id]) => !id.endsWith('.*')));
  const item = readIndex(machine, array, key, node);
  state.checks = checks;
  const taints = item.taints.map((taint) => derive(taint, '.next', { decoded: true }));
  return V.settled(V.altered(item, { taints }), checks);
}

function readElement(machine: Machine, node: IR.Index): Value {
  const [subject, key] = [evaluate(machine, node.object), evaluate(machine, node.index)];
  const isContainer = subject.taints.some(({ form }) => form === 'container');
  if (node.indirect && !isContainer)
    return V.altered(characterOf(machine, subject, key, false), { objects: subject.objects });
  const isKey = key.text !== SPAN && (isText(key) || key.taints.some((taint) => machine.isHarmful(taint)));
  if (isIndexed(subject) || isContainer || isKey) return readItem(machine, subject, key, node);
  return V.altered(
    characterOf(machine, subject, key, node.index.kind === 'literal' && !isStepped(machine, node.object)),
    { objects: subject.objects },
  );
}

/** A text that is stored at a position that is not known, as each word of a line is. */
const isPiece = (value: Value, key: Value) =>
  value.taints.length > 0 &&
  value.objects.length === 0 &&
  !V.isExactConstant(key) &&
  !isText(key) &&
  key.taints.length === 0;

/** `*separator = 0` makes two texts of one, and a test of the first says nothing about the second. */
function noteCut(machine: Machine, pointer: IR.Expression): void {
  const [{ code }, { place }] = [machine.frame, baseOf(pointer)];
  const text = code && place.kind === 'name' ? searchedIn(code).get(place.name) : undefined;
  const head = text && evaluate(machine, text);
  if (!text || !head?.taints.length) return;
  const step = `@${pointer.end}`;
  const taints = head.taints.map((taint) => (taint.id.includes(step) ? taint : derive(taint, step)));
  assignTo(machine, text, V.altered(head, { taints }));
  const tail = evaluate(machine, place);
  const own = tail.taints.map((taint) => derive(taint, step, { decoded: true }));
  assignTo(machine, place, V.altered(tail, { taints: own }));
}

function writeElement(machine: Machine, node: IR.Assign, target: IR.Index): Value {
  const value = withType(machine, evaluate(machine, node.value), node.type, node);
  const [subject, key] = [evaluate(machine, target.object), evaluate(machine, target.index)];
  // As `(char) code` is.
  const isByte = node.value.kind === 'cast' && !node.value.address && !node.value.type && value.objects.length === 0;
  const isCharacter =
    value.taints.length > 0
      ? value.taints.every(({ id, cleared }) => /\.[#*]$/.test(id) || (isByte && (cleared & HARMLESS) === HARMLESS))
      : !isText(value) && value.objects.length === 0;
  if (target.indirect && V.likelyConstant(value) === 0) noteCut(machine, target.object);
  if (!target.indirect && !isCharacter && isPiece(value, key))
    addTo(machine, baseOf(target.object).place, asPieces(value, node));
  else if (!target.indirect && (isIndexed(subject) || (isText(key) && key.text !== SPAN)))
    writeIndex(machine, subject, key, value, target);
  else if (target.indirect && !isCharacter) writeThrough(machine, target.object, value);
  else if (!target.indirect && !isCharacter && subject.taints.length === 0 && !isText(subject)) {
    // An array that was not made here: of texts or structs, or of characters that were read one by one.
    writeThrough(
      machine,
      target.object,
      V.altered(heap.listOfAny(machine, V.doubted(value, V.OPEN)), { taints: value.taints, doubt: V.OPEN }),
    );
  } else {
    if (V.likelyConstant(value) && (target.indirect || key.doubt === V.OPEN)) noteReplaced(machine, subject);
    writeThrough(
      machine,
      { kind: 'binary', start: node.start, end: node.end, operator: 'plus', left: target.object, right: target.index },
      asWritten(machine, value),
    );
  }
  return value;
}

function calculate(machine: Machine, node: IR.Binary): Value {
  const [left, right] = [evaluate(machine, node.left), evaluate(machine, node.right)];
  const { operator } = node;
  if (operator !== 'plus' && operator !== 'minus')
    return (
      compareNumbers(machine, node, left, right) ??
      compareWithParent(machine, operator, left, right, node) ??
      applyBinary(machine, operator, left, right, node)
    );
  const isOffset =
    (right.text === SPAN || right.text === POSITION || !isText(right)) &&
    !right.taints.some((taint) => machine.isHarmful(taint));
  const isPointer = left.taints.length + left.objects.length > 0;
  if (isPointer && isOffset && (operator === 'plus' || typeof right.constants[0] === 'number')) return moved(left);
  if (isText(left) && typeof right.constants[0] === 'number') return V.UNKNOWN;
  return applyBinary(machine, operator, left, right, node);
}

/** The value of an expression that pointers give another meaning. `undefined` for any other. */
export function pointerValue(machine: Machine, node: IR.Expression): Value | undefined {
  if (node.kind === 'index') return readElement(machine, node);
  if (node.kind === 'binary') return calculate(machine, node);
  if (node.kind === 'assign' && node.target.kind === 'index') return writeElement(machine, node, node.target);
  if (node.kind === 'cast' && node.address) {
    const value = evaluate(machine, node.value);
    const element = node.value.kind === 'index' && !node.value.indirect && !node.bytes ? node.value : undefined;
    // What is stored through the pointer must be found in the array.
    if (
      element &&
      machine.hasData &&
      isBlank(value) &&
      isBlank(heap.elementOf(machine, evaluate(machine, element.object)))
    )
      return newStruct(machine, element);
    // The address of a zero or a null is neither.
    return value.constants.some((item) => !item) ? moved(value) : value;
  }
  if (node.kind !== 'assign' || node.target.kind !== 'member') return undefined;
  const value = withType(machine, evaluate(machine, node.value), node.type, node);
  if (!machine.state.dead) store(machine, node.target, value);
  return value;
}
