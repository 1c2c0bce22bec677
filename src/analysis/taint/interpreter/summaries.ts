import type { Program, ProgramQuery } from '../../index/program.ts';
import type { Unit } from '../../index/unit.ts';
import type { FunctionIR } from '../../ir/nodes.ts';
import { assignedFromWithin } from '../../ir/variables.ts';
import { languageOf } from '../../languages/registry.ts';
import type { FrozenValue } from '../domain/frozen.ts';
import {
  type ClassObj,
  type FunctionObj,
  newClass,
  newFunction,
  newInstance,
  OLD,
  type Scope,
} from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { codeOf, isAbstract } from './calls.ts';
import { methodObject } from './classes.ts';
import { constructorOf, initialiseFields } from './construction.ts';
import { evaluate } from './expressions.ts';
import { follow } from './frames.ts';
import { classAt, freeze, thaw } from './freeze.ts';
import { Machine } from './machine.ts';
import { execute } from './statements.ts';
import { typedValue } from './types.ts';

/**
 * What code gives when no untrusted data goes into it. A summary at one level uses only summaries of lower levels, so
 * cycles end, and the answer does not depend on the order in which summaries are asked for.
 */
function summaryQuery<T>(
  id: string,
  summarise: (machine: Machine, unit: Unit, name: string) => T,
): ProgramQuery<T | undefined> {
  return {
    id,
    compute(program: Program, path, argument) {
      const [unit, language] = [program.unit(path), languageOf(path)];
      return (
        unit &&
        language &&
        summarise(new Machine(program, language, path, Number(argument[0])), unit, argument.slice(1))
      );
    },
  };
}

function ask<T>(
  machine: Machine,
  query: ProgramQuery<T | undefined>,
  path: string,
  name: string,
  level = machine.level - 1,
) {
  return machine.level > 0 ? (machine.program.queries.get(query, path, `${level}${name}`) ?? undefined) : undefined;
}

/** Stands for a caller that is not known. */
export const UNKNOWN_CALL = { start: 0, end: 0, positional: [], extra: V.UNKNOWN };

/** Scopes in which nothing is known, for code whose surroundings have not been run. */
function unknownScopes(functions: FunctionIR[]): Scope | undefined {
  const cellsOf = ({ locals }: FunctionIR) => new Map(locals.map((name) => [name, { value: V.UNKNOWN }]));
  return functions.reduce<Scope | undefined>((parent, code) => ({ cells: cellsOf(code), parent, code }), undefined);
}

export function blankInstance(owner: ClassObj): V.Value {
  return V.doubted(V.object(newInstance(OLD, owner, true, true)), V.LIKELY);
}

/** Runs one of the machine's file's functions on its own. */
export function runAlone(machine: Machine, unit: Unit, code: FunctionIR): V.Value {
  const { path } = machine;
  const [scope, ownerCode] = [unknownScopes(unit.enclosing(code)), unit.ownerOf(code)];
  const method = ownerCode?.methods.find((candidate) => candidate.function === code);
  let target = newFunction(machine, { path, key: code.key, name: code.name, scope }, code);
  if (ownerCode && method) {
    const ref = { path, key: ownerCode.key, name: ownerCode.name };
    const owner = scope ? newClass(machine, { ...ref, scope }, ownerCode) : classAt(machine, ref);
    target = methodObject(machine, owner, method, method.static ? V.object(owner) : blankInstance(owner));
  }
  return follow(machine, target, code, { ...UNKNOWN_CALL, receiver: target.self });
}

interface Returns {
  value: FrozenValue;
  never?: boolean;
}

const returnsQuery = summaryQuery('returns', (machine, unit, key): Returns => {
  const code = unit.functions.get(key);
  if (!code) return { value: {} };
  if (isAbstract(code)) return { value: freeze(machine, typedValue(machine, code.returnType, code)) };
  // A number or a flag that takes some working out is no constant, and leads nowhere.
  const isPlain = code.returnType?.primitive === 'number' || code.returnType?.primitive === 'boolean';
  if (isPlain && code.body.length > 1 && code.body.at(-1)?.kind === 'return') return { value: {} };
  const value = runAlone(machine, unit, code);
  // The rejection of a promise that nobody awaits does not end the caller.
  if (machine.state.dead) return { value: {}, never: !code.async };
  return { value: freeze(machine, value) };
});

export function returnSummary(machine: Machine, { path, key }: FunctionObj, isIgnored = false) {
  // All that matters then is whether it returns, which the lowest level tells.
  const summary = ask(machine, returnsQuery, path, key, isIgnored ? 0 : undefined);
  return { value: summary && !isIgnored ? thaw(machine, summary.value) : V.UNKNOWN, never: summary?.never ?? false };
}

const instanceQuery = summaryQuery('instance', (machine, unit, key) => {
  const code = unit.classes.get(key);
  if (!code) return undefined;
  const owner = classAt(machine, { path: machine.path, key, name: code.name });
  const self = newInstance(machine, owner);
  initialiseFields(machine, self);
  const target = constructorOf(machine, owner);
  const body = target && codeOf(machine, target);
  if (target && body) follow(machine, target, body, { ...UNKNOWN_CALL, receiver: V.object(self) });
  return freeze(machine, V.object(self)).objects?.[0]?.slots;
});

/** The fields of an instance whose constructor was given nothing that is known. */
export const instanceSummary = (machine: Machine, { path, key, scope }: ClassObj) =>
  scope ? undefined : ask(machine, instanceQuery, path, key);

function defineVariable(machine: Machine, unit: Unit, name: string, defining: ReadonlySet<string>): FrozenValue {
  machine.defining = new Set([...defining, name]);
  execute(machine, unit.statementsDefining(name));
  machine.state.dead = false;
  const value = machine.shared.in(machine.path).get(name)?.value ?? V.UNKNOWN;
  const writes = assignedFromWithin(unit.file.main).get(name);
  if (!writes) return freeze(machine, value);
  // What functions assign later tells what it is, but not which request's data it holds.
  const later = writes.slice(0, 4).map(({ value: written, within }) => {
    const scope = unknownScopes([...unit.enclosing(within), within]);
    return V.altered(
      machine.beside({ path: machine.path, scope }, () => evaluate(machine, written)),
      { taints: [] },
    );
  });
  return freeze(machine, V.doubted(V.joinAll([value, ...later]) ?? value, V.OPEN));
}

const variableQuery = summaryQuery('variable', (machine, unit, name) => defineVariable(machine, unit, name, new Set()));

const MOST_NESTED_VARIABLES = 3;

/** A module variable as it is once its module has loaded. */
export function variableSummary(machine: Machine, path: string, name: string): V.Value {
  const { defining, program, language, level } = machine;
  const unit = defining && path === machine.path ? program.unit(path) : undefined;
  if (unit && defining?.has(name)) return V.UNKNOWN;
  // A variable that is made from others of its own file costs no level.
  const frozen =
    unit && defining && defining.size < MOST_NESTED_VARIABLES
      ? defineVariable(new Machine(program, language, path, level), unit, name, defining)
      : ask(machine, variableQuery, path, name);
  return frozen ? thaw(machine, frozen) : V.UNKNOWN;
}

export const summaryQueries = [returnsQuery, instanceQuery, variableQuery];
