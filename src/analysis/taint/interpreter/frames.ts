import type { FunctionIR, Parameter } from '../../ir/nodes.ts';
import { type Cell, type FunctionObj, type Invocation, isKey, ofKind, SLOT } from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { evaluate } from './expressions.ts';
import { DETOUR_STEPS, SUMMARY_STEPS, type Reason } from './following.ts';
import * as heap from './heap.ts';
import { type Frame, type Machine, refKey } from './machine.ts';
import { writeBack } from './pointers.ts';
import { newSource } from './sources.ts';
import { execute, landing, returnValue } from './statements.ts';
import { withType } from './types.ts';

type Value = V.Value;

function restValue(
  machine: Machine,
  code: FunctionIR,
  parameter: Parameter,
  position: number,
  invocation: Invocation,
): Value {
  const { positional, named = new Map<string, Value>(), extra } = invocation;
  const last = positional.length === position + 1 ? positional[position] : undefined;
  // Java and C# take an array in place of the values.
  if (last && machine.language.semantics.implicitMembers && ofKind(last, 'list').length > 0) return last;
  if (parameter.rest === 'list') return heap.newList(machine, { known: positional.slice(position), rest: extra });
  const others = [...named].filter(([name]) => !code.parameters.some((taken) => !taken.rest && taken.name === name));
  const record = heap.newCollection(machine, 'record', extra ? [...others, [SLOT.rest, extra]] : others);
  return V.object(record);
}

function argumentFor(machine: Machine, code: FunctionIR, position: number, invocation: Invocation): Value {
  const parameter = code.parameters[position];
  if (!parameter) return V.UNKNOWN;
  const source = machine.library.sourceParameters.get(parameter.name);
  if (source) return newSource(machine, `${code.key}(${parameter.name})`, parameter, source);
  if (parameter.rest) return restValue(machine, code, parameter, position, invocation);
  const { positional, named, extra } = invocation;
  const passed = (parameter.keywordOnly ? undefined : positional[position]) ?? named?.get(parameter.name);
  const spread = named?.get(SLOT.spread);
  const isMissing = !passed || (passed.constants.includes(undefined) && V.isExactConstant(passed));
  const fallback = isMissing && parameter.default ? evaluate(machine, parameter.default) : undefined;
  const possible = [fallback, extra, spread && heap.partsOf(spread, parameter.name)];
  const value = passed && !fallback ? passed : (V.joinAll(possible) ?? V.UNDEFINED);
  return withType(machine, value, parameter.type, parameter);
}

interface Following {
  reason?: Reason;
  returnsTo?: Frame['returnsTo'];
  /** Works out a parameter inside the function, where its declaration can be evaluated. */
  supply?: (parameter: Parameter, position: number) => Value | undefined;
}

/** Runs a function's body with these arguments. */
export function follow(
  machine: Machine,
  target: FunctionObj,
  code: FunctionIR,
  invocation: Invocation,
  how: Following = {},
): Value {
  const { state, frame: caller } = machine;
  const cells = new Map<string, Cell>();
  const [mark, born] = [state.mark, ++state.clock];
  for (const name of code.locals) cells.set(name, { value: undefined, born });
  if (how.reason === 'detour' && caller.detours === 0)
    machine.detourEnd = machine.steps + (machine.observations ? DETOUR_STEPS : SUMMARY_STEPS * (machine.level + 1));
  const isCall = invocation.end > 0;
  const frame: Frame = {
    path: target.path,
    scope: { cells, parent: target.scope, code },
    code,
    owner: target.owner,
    parent: caller,
    calls: isCall
      ? { path: caller.path, offset: invocation.start, callee: target.name, caller: caller.calls }
      : undefined,
    depth: caller.depth + 1,
    detours: caller.detours + Number(how.reason === 'detour'),
    landings: [],
    yields: code.generator ? ofKind(heap.newList(machine, { known: [], rest: undefined }), 'list')[0] : undefined,
    returnsTo: how.returnsTo,
  };
  // A top-level function is also run without arguments, as any other file may call it.
  if (target.scope) machine.entered.add(code);
  if (how.reason === 'data') {
    machine.reached.add(target.path);
    if (!machine.entry.guessed) machine.covered.add(refKey(target));
  }

  const checks = state.checks;
  let result = machine.within(frame, () => {
    if (code.receiver) cells.set(code.receiver, { value: invocation.receiver ?? V.UNKNOWN, born });
    for (const [position, parameter] of code.parameters.entries()) {
      cells.set(parameter.name, {
        value: how.supply?.(parameter, position) ?? argumentFor(machine, code, position, invocation),
        born,
      });
    }
    const value = runBody(machine, code, checks);
    return frame.yields ? V.object(frame.yields) : withType(machine, value, code.returnType, code);
  });
  state.forgetSince(mark, born);
  // A generator's body, and its throws, come later.
  if (frame.yields && state.dead) [state.dead, state.checks] = [false, checks];
  const { pointers } = machine.language.semantics;
  if (pointers && !state.dead) writeBack(code, cells, invocation);
  for (const position of pointers ? [] : (invocation.outs ?? [])) {
    const value = cells.get(code.parameters[position]?.name ?? '')?.value;
    if (!state.dead) invocation.assignTo?.(position, value ?? V.UNKNOWN);
  }
  if (code.async && result.objects.length === 0) result = V.doubted(result, V.LIKELY);
  return result;
}

function runBody(machine: Machine, code: FunctionIR, before: Machine['state']['checks']): Value {
  const { state } = machine;
  return landing(machine, 'return', undefined, () => {
    const last = code.body.at(-1);
    execute(machine, last?.kind === 'return' ? code.body.slice(0, -1) : code.body);
    const value = last?.kind === 'return' && !state.dead ? returnValue(machine, last) : V.UNDEFINED;
    if (state.checks !== before) vouchInFlags(machine, value);
    return value;
  });
}

/** Lets `{ ok: true }` or `(True, None)` tell the caller what was checked on the way to it. */
export function vouchInFlags(machine: Machine, value: Value): void {
  for (const item of value.objects) {
    if (!heap.isCurrent(machine, item)) continue;
    for (const [key, cell] of item.slots) {
      if (cell.value && isKey(key) && V.isExactConstant(cell.value))
        cell.value = V.implying(cell.value, machine.state.checks);
    }
  }
}
