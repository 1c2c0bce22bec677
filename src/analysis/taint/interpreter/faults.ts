/** Operations that are certain to throw, so that only a handler comes after them. */
import type { Binary, Index, Member } from '../../ir/nodes.ts';
import * as V from '../domain/values.ts';
import { sizeOf } from './heap.ts';
import type { Machine } from './machine.ts';
import { raise } from './statements.ts';

/** Outside a `try`, what follows is still worth reading: the fault will be mended. */
function fail(machine: Machine): void {
  if (machine.frame.landings.some(({ kind }) => kind === 'throw')) raise(machine, V.UNKNOWN);
}

/** `HasValue` is the one member that C#'s missing numbers have. */
export function checkMember(machine: Machine, node: Member, owner: V.Value): void {
  const isMissing = node.object.kind === 'name' && V.exactConstant(owner) === null;
  if (isMissing && !node.optional && node.name !== 'HasValue') fail(machine);
}

export function checkIndex(machine: Machine, node: Index, owner: V.Value, key: V.Value): void {
  const [list, other] = owner.objects;
  const position = V.exactConstant(key);
  // Patterns and `^1` are lowered to indexes that count from the end, or that a test of the length guards.
  if (node.index.kind !== 'name' || typeof position !== 'number' || list?.kind !== 'list' || other) return;
  const size =
    owner.doubt === V.EXACT && machine.language.semantics.implicitMembers ? sizeOf(machine, list) : undefined;
  if (size !== undefined && (position < 0 || position >= size)) fail(machine);
}

export function checkDivision(machine: Machine, { operator }: Binary, divisor: V.Value): void {
  if (operator === 'divide' && V.exactConstant(divisor) === 0 && !machine.language.semantics.membersAreKeys)
    fail(machine);
}
