import { methodsNamed } from '../../index/hierarchy.ts';
import type { Expression } from '../../ir/nodes.ts';
import { type FunctionObj, type Invocation, newFunction, ofKind } from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { argumentsOf } from './calls.ts';
import { classAt } from './freeze.ts';
import * as heap from './heap.ts';
import type { Machine } from './machine.ts';
import { readMember } from './members.ts';
import { blankInstance } from './summaries.ts';
import { readShared } from './variables.ts';

type Value = V.Value;

/** The project's extension method, unless the receiver is a library's object that has a method of that name. */
export function extensionOf(
  machine: Machine,
  callee: Value,
  { receiver, method, start, end }: Invocation,
): Value | undefined {
  const { library, language } = machine;
  if (!language.semantics.extensionMethods || !receiver || method === undefined) return undefined;
  if (callee.names.some((name) => library.entry(name))) return undefined;
  const [holder] = ofKind(readShared(machine, `.${method}`, { start, end }), 'class');
  const found = holder && readMember(machine, V.object(holder), method, { start, end });
  return ofKind(found, 'function').length > 0 ? found : undefined;
}

/** Names that libraries use too, such as `save`, are one word. */
const SEVERAL_WORDS = /[a-z\d][A-Z]|[a-z]_[a-z]/;

/** Of the words in the name of an injected receiver: `user` and `repo` for `this.usersRepository.find`. */
function stemsOf(callee: Expression | undefined): string[] {
  if (callee?.kind !== 'member' || (callee.object.kind !== 'member' && callee.object.kind !== 'name')) return [];
  return (callee.object.name.match(/[A-Z]?[a-z]{3,}/g) ?? []).map((word) => word.toLowerCase().slice(0, 4));
}

/**
 * For untrusted data that goes into a method of something unknown, such as an injected service: the project's only
 * method of that name, or the only one in a file that is named like the receiver.
 */
export function namesakeOf(machine: Machine, invocation: Invocation): FunctionObj | undefined {
  const { receiver, method } = invocation;
  const { library } = machine;
  if (!machine.hasData || !machine.observations || !receiver || !method) return undefined;
  // A framework's objects carry what the application hangs on them.
  const isCarried = (name: string) =>
    (name.endsWith('[]') || library.knows(name.slice(0, name.indexOf('()') + 2))) &&
    !library.knows(name) &&
    !name.endsWith(')');
  const isUnknown = receiver.objects.length + receiver.taints.length === 0 && receiver.names.every(isCarried);
  if (!isUnknown || !argumentsOf(invocation).some((value) => heap.carriesData(machine, value))) return undefined;
  const isDistinctive = SEVERAL_WORDS.test(method) && library.entries([], method).length === 0;
  const anywhere = isDistinctive ? methodsNamed(machine.program, machine.language, method) : [];
  const stems = stemsOf(invocation.node?.callee);
  const isNamedLike = (path: string) => stems.length > 0 && stems.every((stem) => path.toLowerCase().includes(stem));
  const [found, other] =
    anywhere.length === 1 ? anywhere : methodsNamed(machine.program, machine.language, method, isNamedLike);
  if (!found || other) return undefined;
  const owner = found.owner && classAt(machine, found.owner);
  return newFunction(
    machine,
    { path: found.path, key: found.key, name: method },
    undefined,
    owner,
    owner && blankInstance(owner),
  );
}
