import { exportedNames, type Origin, originOfImport, originOfName } from '../../index/symbols.ts';
import type { Span } from '../../ir/nodes.ts';
import { assignedFromWithin } from '../../ir/variables.ts';
import type { Resolution } from '../../languages/language.ts';
import { type Cell, type Scope } from '../domain/objects.ts';
import * as V from '../domain/values.ts';
import { implicitOwner } from './classes.ts';
import { definitionAt } from './freeze.ts';
import { deepTaints } from './heap.ts';
import type { Machine } from './machine.ts';
import { readMember, writeMember } from './members.ts';
import { libraryValue } from './sources.ts';
import { variableSummary } from './summaries.ts';

type Value = V.Value;

const NOWHERE: Span = { start: 0, end: 0 };

function valueOfOrigin(machine: Machine, origin: Origin | undefined, at: Span): Value {
  switch (origin?.kind) {
    case 'function':
    case 'class':
      return V.object(definitionAt(machine, origin.kind, origin));
    case 'module':
      return V.object({ kind: 'module', slots: new Map(), epoch: machine.epoch, module: origin.module });
    case 'library':
      return libraryValue(machine, machine.library.dotted(origin.name), at);
    case 'variable': {
      const value =
        sharedCell(machine, origin.path, origin.name).value ?? initialValue(machine, origin.path, origin.name);
      if (origin.property === undefined) return value;
      const property = readMember(machine, value, origin.property, at);
      // The default import of a CommonJS module is the module, unless it was compiled from one with a default export.
      return origin.property === 'default' && property.objects.length === 0 ? value : property;
    }
    default:
      return V.UNKNOWN;
  }
}

function sharedCell({ shared }: Machine, path: string, name: string): Cell {
  let cell = shared.in(path).get(name);
  if (!cell) shared.in(path).set(name, (cell = { value: undefined }));
  return cell;
}

/** A module variable as it is once its module has loaded. */
function initialValue(machine: Machine, path: string, name: string): Value {
  const globals = machine.globals.in(path);
  const value = globals.get(name) ?? variableSummary(machine, path, name);
  globals.set(name, value);
  return value;
}

export const importValue = (machine: Machine, module: Resolution, name: string | undefined, at: Span): Value =>
  valueOfOrigin(machine, originOfImport(machine.program, machine.language, module, name), at);

const MOST_DEFINITIONS = 12;

/** What a look-up by a computed name may find in a small module: one of its own functions or classes. */
export function anyDefinitionIn(machine: Machine, module: Resolution, at: Span): Value {
  const names = module.kind === 'file' ? exportedNames(machine.program, module.path) : [];
  const origins = (names.length > MOST_DEFINITIONS ? [] : names).map((name) =>
    originOfImport(machine.program, machine.language, module, name),
  );
  const own = origins.filter((origin) => origin?.kind === 'function' || origin?.kind === 'class');
  return V.joinAll(own.map((origin) => valueOfOrigin(machine, origin, at))) ?? V.UNKNOWN;
}

export function writeExport(machine: Machine, module: Resolution, name: string, value: Value): void {
  const origin = originOfImport(machine.program, machine.language, module, name);
  if (origin?.kind === 'variable' && origin.property === undefined)
    writeShared(machine, origin.path, origin.name, value);
}

export function readShared(machine: Machine, name: string, at: Span): Value {
  const { path } = machine.frame;
  const written = machine.shared.in(path).get(name)?.value;
  if (written) {
    const main = path === machine.path ? machine.main : undefined;
    if (!main || !assignedFromWithin(main).has(name)) return written;
    // Another function may have set it, as in `let pool; function connect() { pool = new Pool(); }`.
    const isPlaceholder = !machine.defining && V.truthOf(written) === false;
    return V.doubted(isPlaceholder ? V.join(written, initialValue(machine, path, name)) : written, V.OPEN);
  }
  const origins = machine.origins.in(path);
  let origin = origins.get(name);
  if (origin === undefined) origins.set(name, (origin = originOfName(machine.program, path, name) ?? null));
  return origin ? valueOfOrigin(machine, origin, at) : libraryValue(machine, machine.library.canonical(name), at);
}

function writeShared(machine: Machine, path: string, name: string, value: Value): void {
  const cell = sharedCell(machine, path, name);
  const isElsewhere = machine.frame.code !== undefined || path !== machine.path;
  // A branch that does not write it must still see what it was.
  if (!cell.value && isElsewhere && originOfName(machine.program, path, name)?.kind === 'variable') {
    cell.value = initialValue(machine, path, name);
  }
  const isData = deepTaints(machine, value).some((taint) => machine.isHarmful(taint));
  if (isData) machine.share(path, name);
  machine.state.write(cell, value);
}

function scopeOf(machine: Machine, name: string): Scope | undefined {
  let { scope } = machine.frame;
  while (scope && !scope.cells.has(name)) scope = scope.parent;
  return scope;
}

const ownerOfName = (machine: Machine, name: string, at: Span): Value | undefined =>
  machine.language.semantics.implicitMembers && name !== 'this' ? implicitOwner(machine, name, at) : undefined;

export function readVariable(machine: Machine, name: string, at: Span): Value {
  const scope = scopeOf(machine, name);
  const owner = scope ? undefined : ownerOfName(machine, name, at);
  if (owner) return readMember(machine, owner, name, at);
  let value = scope ? (scope.cells.get(name)?.value ?? V.UNKNOWN) : readShared(machine, name, at);
  const mayHaveChanged = value.doubt !== V.OPEN && value.objects.length === 0 && scope?.code;
  if (mayHaveChanged && assignedFromWithin(mayHaveChanged).has(name)) value = V.doubted(value, V.OPEN);
  return value.taints.length > 0 ? V.settled(value, machine.state.checks) : value;
}

export function writeVariable(machine: Machine, name: string, value: Value): void {
  const cell = scopeOf(machine, name)?.cells.get(name);
  const owner = cell ? undefined : ownerOfName(machine, name, NOWHERE);
  if (cell) machine.state.write(cell, value);
  else if (owner) writeMember(machine, owner, name, value, NOWHERE);
  else writeShared(machine, machine.frame.path, name, value);
}

/** From here on a local variable may hold anything else too. */
export function doubtVariable(machine: Machine, name: string): void {
  const cell = scopeOf(machine, name)?.cells.get(name);
  if (cell?.value && cell.value.doubt !== V.OPEN) machine.state.write(cell, V.doubted(cell.value, V.OPEN));
}
