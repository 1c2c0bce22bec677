import { classesWith, subtypesOf } from '../../index/hierarchy.ts';
import { filesDefining } from '../../index/mentions.ts';
import type { Method, Span } from '../../ir/nodes.ts';
import { type ClassObj, type Instance, ofKind } from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { codeOf, isAbstract } from './calls.ts';
import { instanceMember } from './classes.ts';
import { classAt } from './freeze.ts';
import { classCode, lineageOf, declared } from './lineage.ts';
import type { Machine } from './machine.ts';

type Value = V.Value;

const MOST_IMPLEMENTATIONS = 6;

/** The classes that could stand behind a declared interface or base class. */
const implementationsOf = (machine: Machine, item: ClassObj): ClassObj[] =>
  (item.implementations ??= heirsOf(machine, item, 0));

function heirsOf(machine: Machine, item: ClassObj, depth: number): ClassObj[] {
  if (item.scope || !item.name || depth > 2) return [];
  const direct = subtypesOf(machine.program, item).map(({ path, key, name }) => classAt(machine, { path, key, name }));
  return direct.slice(0, MOST_IMPLEMENTATIONS).flatMap((heir) => [heir, ...heirsOf(machine, heir, depth + 1)]);
}

/** The classes that define one method of an interface, and have all its others. */
function lookalikesOf(machine: Machine, item: ClassObj, name: string): ClassObj[] {
  const wanted = lineageOf(machine, item).classes.flatMap((owner) => classCode(machine, owner)?.methods ?? []);
  const has = (heir: ClassObj, method: Method) =>
    lineageOf(machine, heir).classes.some((owner) => declared(machine, owner, method.name));
  return classesWith(machine.program, machine.language, name)
    .map((heir) => classAt(machine, heir))
    .filter((heir) => wanted.every((method) => has(heir, method)));
}

function implementedMember(machine: Machine, self: Instance, name: string, at: Span): Value | undefined {
  const { structuralInterfaces } = machine.language.semantics;
  let heirs = structuralInterfaces ? lookalikesOf(machine, self.class, name) : implementationsOf(machine, self.class);
  // A framework may put the object together from the implementations of each interface that it extends.
  const holder =
    heirs.length === 0 && lineageOf(machine, self.class).classes.find((owner) => declared(machine, owner, name));
  if (holder && !structuralInterfaces) heirs = implementationsOf(machine, holder);
  // A method may be in another part of its class.
  const defines = (heir: ClassObj) =>
    lineageOf(machine, heir).classes.some((part) => part.name === heir.name && declared(machine, part, name));
  const members = heirs
    .filter((heir) => classCode(machine, heir)?.form === 'class' && defines(heir))
    .slice(0, MOST_IMPLEMENTATIONS)
    // It shares the slots, so that what one method stores, the next one finds.
    .map((heir) =>
      instanceMember(machine, { ...self, class: heir, declared: false, blank: true, frozen: undefined }, name, at),
    );
  return V.joinAll(members);
}

function isUnimplemented(machine: Machine, self: Instance, member: Value | undefined): boolean {
  const methods = ofKind(member, 'function');
  const isInterface = classCode(machine, self.class)?.form === 'interface';
  if (methods.length === 0) return isInterface && (member === undefined || member === V.UNKNOWN);
  return methods.every((method) => {
    const code = codeOf(machine, method);
    return isInterface || (code !== undefined && isAbstract(code));
  });
}

/** `member`, which the declared type has, or what the project's subclasses put in its place. */
export function withImplementations(
  machine: Machine,
  self: Instance,
  member: Value | undefined,
  name: string,
  at: Span,
): Value | undefined {
  if (isUnimplemented(machine, self, member)) return implementedMember(machine, self, name, at) ?? member;
  const isHook = ofKind(member, 'function').some((method) => {
    const code = codeOf(machine, method);
    return code?.virtual === true || (code?.body.length === 0 && code.parameters.length > 0);
  });
  return isHook && machine.language.semantics.implicitMembers
    ? V.joinAll([member, implementedMember(machine, self, name, at)])
    : member;
}

/** Whether an implementation may get at the request by itself. Its file then has the word `request Type`. */
export const mayReadRequest = ({ language, program }: Machine, type: ClassObj): boolean =>
  language.semantics.implicitMembers === true &&
  type.code?.form === 'interface' &&
  filesDefining(program, `request ${type.name}`).length > 0;
