import { filesDefining } from '../../index/mentions.ts';
import { type ClassObj, type Invocation, ofKind } from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { argumentsOf, invoke } from './calls.ts';
import { carriesData, elementOf } from './heap.ts';
import type { Machine } from './machine.ts';
import { readMember } from './members.ts';
import { blankInstance } from './summaries.ts';
import { importValue } from './variables.ts';

type Value = V.Value;

const MOST_STORING_FILES = 24;

/**
 * For untrusted data that goes into a field of a struct whose making was not seen: the functions that any file puts in
 * that field. Such a file has the word `field:`, and exports a list of them as `Class.field`.
 */
export function storedFunctions(machine: Machine, invocation: Invocation): Value[] {
  const { program, language, hasData, observations } = machine;
  const { receiver, method } = invocation;
  const [holder] =
    language.semantics.structuralInterfaces && hasData && observations ? ofKind(receiver, 'instance') : [];
  if (!holder || !argumentsOf(invocation).some((value) => carriesData(machine, value))) return [];
  return filesDefining(program, `${method}:`, language)
    .slice(0, MOST_STORING_FILES)
    .map((path) => importValue(machine, { kind: 'file', path }, `${holder.class.name}.${method}`, invocation))
    .flatMap((stored) => ofKind(elementOf(machine, stored), 'function').map(V.object));
}

/** Runs the handlers of a message that holds untrusted data, as a mediator does. */
export function dispatch(machine: Machine, { positional, start, end }: Invocation): Value | undefined {
  const [message] = ofKind(positional[0], 'instance');
  if (!message || !machine.observations || !carriesData(machine, positional[0])) return undefined;
  const at = { start, end };
  const { path: own, key, name } = message.class;
  const files = filesDefining(machine.program, name, machine.language);
  // Each feature may have a `Query` of its own, nested in one class together with its handler.
  const handlers = (key.includes('.') && files.includes(own) ? [own] : files)
    .slice(0, MOST_STORING_FILES)
    .flatMap((path) => ofKind(importValue(machine, { kind: 'file', path }, `${name}.Handle`, at), 'class'));
  const run = (handler: ClassObj) =>
    invoke(machine, readMember(machine, blankInstance(handler), 'Handle', at), { ...at, positional, extra: V.UNKNOWN });
  return V.joinAll(handlers.map((handler) => machine.state.maybe(() => run(handler))));
}
