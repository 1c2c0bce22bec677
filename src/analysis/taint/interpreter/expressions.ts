import type * as IR from '../../ir/nodes.ts';
import { HARMLESS } from '../domain/kinds.ts';
import { type Invocation, isCollection, isKey, newFunction, ofKind, SLOT } from '../domain/objects.ts';
import { derive } from '../domain/taints.ts';
import * as V from '../domain/values.ts';
import { awaitValue } from '../behaviours/callbacks.ts';
import { removeAt, slice } from '../behaviours/collections.ts';
import { invoke } from './calls.ts';
import { defineClass, superMember } from './classes.ts';
import { callSuper } from './construction.ts';
import { checkDivision, checkIndex, checkMember } from './faults.ts';
import * as heap from './heap.ts';
import type { Machine } from './machine.ts';
import { readIndex, readMember, removeEntry, writeIndex, writeMember } from './members.ts';
import { applyBinary, concatenateTexts, harmlessFrom, negate } from './operators.ts';
import { pointerValue, writeThrough } from './pointers.ts';
import { resultOf } from './results.ts';
import { execute } from './statements.ts';
import { withType } from './types.ts';
import { converted } from './user-operators.ts';
import { importValue, readVariable, writeVariable } from './variables.ts';

type Value = V.Value;

function observe(machine: Machine, node: IR.Expression, value: Value): Value {
  const values = machine.frame.path === machine.path ? machine.observations?.values : undefined;
  if (values) {
    const before = values.get(node);
    if (before !== value) values.set(node, before ? V.join(before, value) : value);
  }
  return value;
}

export function evaluate(machine: Machine, node: IR.Expression, ignored = false): Value {
  if (node.kind === 'literal') return V.constant(node.value);
  if (node.kind === 'call') return observe(machine, node, evaluateCall(machine, node, ignored));
  const pointed = machine.language.semantics.pointers ? pointerValue(machine, node) : undefined;
  return observe(machine, node, pointed ?? valueOf(machine, node));
}

export function assignTo(machine: Machine, target: IR.Expression, value: Value): void {
  if (target.kind === 'name') return writeVariable(machine, target.name, value);
  if (target.kind !== 'member' && target.kind !== 'index') return undefined;
  let owner = evaluate(machine, target.object);
  const isNameless = owner.objects.length + owner.names.length + owner.taints.length === 0;
  if (isNameless && target.object.kind === 'name' && heap.carriesData(machine, value)) {
    // Nothing was known about it, but from here on this field of it is.
    owner = V.doubted(V.object({ ...heap.newCollection(machine, 'record'), epoch: -1 }), V.OPEN);
    writeVariable(machine, target.object.name, owner);
  }
  if (target.kind === 'member')
    return writeMember(machine, owner, target.name, value, target, (_, renamed) =>
      assignTo(machine, target.object, renamed),
    );
  return writeIndex(machine, owner, evaluate(machine, target.index), value, target);
}

export function evaluateArguments(machine: Machine, node: IR.Call, invocation: Invocation): void {
  const addExtra = (value: Value | undefined) => (invocation.extra = V.joinAll([invocation.extra, value]));
  const addNamed = (name: string, value: Value) => (invocation.named ??= new Map()).set(name, value);
  for (const argument of node.arguments) {
    const value = evaluate(machine, argument.value);
    if (argument.out) (invocation.outs ??= []).push(invocation.positional.length);
    if (argument.name !== undefined) addNamed(argument.name, value);
    else if (argument.spread === 'list') {
      const { known, rest } = heap.sequenceOf(machine, value);
      invocation.positional.push(...known);
      addExtra(rest);
    } else if (argument.spread === 'record') {
      const records = value.objects.filter(isCollection);
      const slots = records.flatMap((record) => heap.slotsOf(machine, record));
      for (const [key, entry] of slots) if (isKey(key)) addNamed(key, entry);
      const spread = V.joinAll([
        V.tainted(value.taints),
        ...slots.map(([key, entry]) => (key === SLOT.spread ? entry : undefined)),
      ]);
      if (spread?.taints.length) addNamed(SLOT.spread, spread);
      addExtra(heap.sequenceOf(machine, value, 'values').rest && V.UNKNOWN);
    } else if (invocation.extra) addExtra(value);
    else invocation.positional.push(value);
  }
}

function evaluateCall(machine: Machine, node: IR.Call, ignored: boolean): Value {
  const { callee } = node;
  machine.steps++;
  const invocation: Invocation = {
    // In a chain that spans lines, the call is where its method's name is.
    start: callee.kind === 'member' ? Math.max(node.start, callee.end - callee.name.length) : node.start,
    end: node.end,
    node,
    receiver: undefined,
    method: undefined,
    positional: [],
    named: undefined,
    extra: undefined,
    construct: node.construct,
    ignored,
    assignTo(argument, value) {
      const object = callee.kind === 'member' ? callee.object : undefined;
      const target = argument === 'receiver' ? object : node.arguments[argument]?.value;
      if (target) (machine.language.semantics.pointers ? writeThrough : assignTo)(machine, rootOfChain(target), value);
    },
    outs: undefined,
  };
  let target = V.UNKNOWN;
  if (callee.kind === 'member' && callee.object.kind === 'super') {
    invocation.method = callee.name;
    target = observe(machine, callee, superMember(machine, callee.name, callee));
  } else if (callee.kind === 'member' || callee.kind === 'index') {
    const receiver = (invocation.receiver = evaluate(machine, callee.object));
    const key = callee.kind === 'index' ? evaluate(machine, callee.index) : undefined;
    invocation.method = callee.kind === 'member' ? callee.name : V.keyOf(key);
    const member = key
      ? readIndex(machine, receiver, key, callee)
      : readMember(machine, receiver, invocation.method ?? '', callee);
    target = observe(machine, callee, member);
  } else if (callee.kind !== 'super') target = evaluate(machine, callee);
  const hadData = machine.hasData;
  evaluateArguments(machine, node, invocation);
  if (machine.state.dead) return V.UNKNOWN;
  // Implementations are looked for only once there is untrusted data, and the first of that may be an argument.
  if (
    machine.hasData &&
    !hadData &&
    invocation.receiver &&
    callee.kind === 'member' &&
    ofKind(target, 'function').length > 0
  )
    target = readMember(machine, invocation.receiver, callee.name, callee);
  if (callee.kind === 'super') return callSuper(machine, invocation);

  const result = invoke(machine, target, invocation, node);
  // The call may not be made at all.
  if (node.optional || (callee.kind === 'member' && callee.optional)) machine.state.dead = false;
  const exits = machine.frame.path === machine.path ? machine.observations?.exits : undefined;
  exits?.set(node, machine.state.dead && (exits.get(node) ?? true));
  return result;
}

/** In `builder.append(a).append(b)`, each call acts on `builder`. */
function rootOfChain(node: IR.Expression): IR.Expression {
  return node.kind === 'call' && node.callee.kind === 'member' ? rootOfChain(node.callee.object) : node;
}

function evaluateLogical(machine: Machine, node: IR.Expression & { kind: 'logical' }): Value {
  const { state } = machine;
  const left = evaluate(machine, node.left);
  const right = () => evaluate(machine, node.right);
  const keeping = (keeps: (item: IR.Constant) => boolean) =>
    V.altered(left, { constants: left.constants.filter(keeps) });
  if (node.operator === 'coalesce') {
    const present = keeping((item) => item !== null && item !== undefined);
    const mayBePresent = left.doubt !== V.EXACT || present.constants.length + left.objects.length > 0;
    if (left.doubt === V.EXACT && present.constants.length === left.constants.length) return left;
    return mayBePresent ? state.either([() => present, right]) : right();
  }
  const stopsAt = node.operator === 'or';
  const truth = V.truthOf(left);
  if (truth !== undefined) return truth === stopsAt ? left : right();
  const stopped = () =>
    V.altered(
      V.settled(
        keeping((item) => Boolean(item) === stopsAt),
        state.checks,
      ),
      { truth: stopsAt },
    );
  return stopsAt ? state.branch(left, stopped, right) : state.branch(left, right, stopped);
}

function evaluateUnary(machine: Machine, node: IR.Expression & { kind: 'unary' }): Value {
  const { operand, operator } = node;
  if (operator === 'delete' && (operand.kind === 'member' || operand.kind === 'index')) {
    const owner = evaluate(machine, operand.object);
    const key = operand.kind === 'member' ? V.constant(operand.name) : evaluate(machine, operand.index);
    if (machine.language.semantics.membersAreKeys) removeEntry(machine, owner, key);
    else removeAt(machine, owner, key);
    return V.UNKNOWN;
  }
  const value = evaluate(machine, operand);
  if (operator === 'not') return negate(machine, heap.asCondition(machine, value), node);
  if (operator === 'void') return V.UNDEFINED;
  if (operator === 'typeof') {
    return V.tainted(
      value.taints.map((taint) => derive(taint, '.typeof', { cleared: taint.cleared | HARMLESS, form: 'type' })),
    );
  }
  const number = operator === 'negate' && V.isExactConstant(value) ? value.constants[0] : undefined;
  return typeof number === 'number' ? V.constant(-number) : harmlessFrom(machine, [value], node);
}

function evaluateList(machine: Machine, node: IR.List): Value {
  let sequence: heap.Sequence = { known: [], rest: undefined };
  for (const element of node.elements) {
    const value = evaluate(machine, element.value);
    if (element.spread) sequence = heap.concatenate(sequence, heap.sequenceOf(machine, value));
    else if (sequence.rest) sequence.rest = V.join(sequence.rest, value);
    else sequence.known.push(value);
  }
  const list = heap.newList(machine, sequence);
  if (node.type === 'results') list.objects[0]?.slots.set(SLOT.results, { value: V.constant(true) });
  return list;
}

const asType = (machine: Machine, value: Value, node: IR.Cast | IR.Assign): Value =>
  node.type ? withType(machine, converted(machine, value, node.type, node), node.type, node) : value;

function evaluateCast(machine: Machine, node: IR.Cast): Value {
  const value = evaluate(machine, node.value);
  if (node.result) return resultOf(machine, value, node.result);
  return node.failure ? V.altered(value, { truth: true }) : asType(machine, value, node);
}

function evaluateRecord(machine: Machine, node: IR.RecordLiteral): Value {
  const record = heap.newCollection(machine, 'record');
  let isPlain = true;
  for (const entry of node.entries) {
    const key = entry.key && evaluate(machine, entry.key);
    const value = evaluate(machine, entry.value);
    const [accessor] = entry.accessor ? ofKind(value, 'function') : [];
    if (accessor?.code?.parameters.length) continue;
    if (accessor) accessor.getter = true;
    const name = key && V.isExactConstant(key) ? V.keyOf(key) : undefined;
    isPlain &&= name !== undefined;
    if (isPlain && name !== undefined) record.slots.set(name, { value });
    else if (key) heap.writeEntry(machine, record, key, value);
    else heap.copyEntries(machine, record, value);
  }
  return V.object(record);
}

/** Whether another file's closure is a handler, known by its types, around one of this file's functions. */
function wrapsOwnCode({ language, observations, frame, path }: Machine, code: IR.FunctionIR): boolean {
  if (!observations || !language.semantics.structuralInterfaces || !code.parameters.some(({ type }) => type?.name))
    return false;
  const captured = [...(frame.scope?.cells.values() ?? [])];
  return captured.some(({ value }) => ofKind(value, 'function').some((item) => item.path === path));
}

function defineFunction(machine: Machine, code: IR.FunctionIR): Value {
  const { path, scope, owner } = machine.frame;
  const definition = newFunction(machine, { path, key: code.key, name: code.name, scope }, code, owner);
  if (path === machine.path || wrapsOwnCode(machine, code))
    machine.defined.push({ definition, checks: machine.state.checks });
  return V.object(definition);
}

function evaluateYield(machine: Machine, node: IR.Expression & { kind: 'yield' }): Value {
  const value = node.value ? evaluate(machine, node.value) : V.UNDEFINED;
  const { yields } = machine.frame;
  const { known, rest } = node.delegate ? heap.sequenceOf(machine, value) : { known: [value], rest: undefined };
  for (const element of rest ? [...known, rest] : known) if (yields) heap.append(machine, yields, element);
  return V.UNKNOWN;
}

function valueOf(machine: Machine, node: Exclude<IR.Expression, IR.Literal | IR.Call>): Value {
  switch (node.kind) {
    case 'name':
      return readVariable(machine, node.name, node);
    case 'member': {
      if (node.object.kind === 'super') return superMember(machine, node.name, node);
      const owner = evaluate(machine, node.object);
      if (machine.hasData) checkMember(machine, node, owner);
      return readMember(machine, owner, node.name, node);
    }
    case 'index': {
      const [owner, key] = [evaluate(machine, node.object), evaluate(machine, node.index)];
      if (machine.hasData) checkIndex(machine, node, owner, key);
      return readIndex(machine, owner, key, node);
    }
    case 'assign': {
      const value = asType(machine, evaluate(machine, node.value), node);
      if (!machine.state.dead) assignTo(machine, node.target, value);
      return value;
    }
    case 'binary': {
      const [left, right] = [evaluate(machine, node.left), evaluate(machine, node.right)];
      if (machine.hasData) checkDivision(machine, node, right);
      return applyBinary(machine, node.operator, left, right, node);
    }
    case 'logical':
      return evaluateLogical(machine, node);
    case 'unary':
      return evaluateUnary(machine, node);
    case 'conditional': {
      const test = evaluate(machine, node.test);
      const truth = V.truthOf(test);
      if (truth !== undefined) return evaluate(machine, truth ? node.consequent : node.alternate);
      return machine.state.branch(
        test,
        () => evaluate(machine, node.consequent),
        () => evaluate(machine, node.alternate),
      );
    }
    case 'template':
      return concatenateTexts(
        machine,
        node.parts.map((part) => evaluate(machine, part)),
        node,
      );
    case 'list':
      return evaluateList(machine, node);
    case 'record':
      return evaluateRecord(machine, node);
    case 'function':
      return defineFunction(machine, node.function);
    case 'class':
      return defineClass(machine, node.class);
    case 'import':
      return importValue(machine, machine.program.resolve(machine.frame.path, node.specifier), node.name, node);
    case 'regex':
      return V.object({ kind: 'regex', ...machine.fresh(), pattern: node.pattern, flags: node.flags });
    case 'await':
      machine.awaited = node.value;
      return awaitValue(machine, evaluate(machine, node.value));
    case 'yield':
      return evaluateYield(machine, node);
    case 'cast':
      return evaluateCast(machine, node);
    case 'slice': {
      const value = evaluate(machine, node.object);
      return slice(
        machine,
        value,
        node.from && evaluate(machine, node.from),
        node.to && evaluate(machine, node.to),
        node,
      );
    }
    case 'sequence':
      execute(machine, node.body);
      return machine.state.dead ? V.UNKNOWN : evaluate(machine, node.result);
    case 'unknown':
      return V.tainted(node.operands.flatMap((operand) => heap.deepTaints(machine, evaluate(machine, operand))));
    case 'super':
      return V.UNKNOWN;
  }
}
