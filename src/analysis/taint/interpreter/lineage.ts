import { ancestryOf, linearised } from '../../index/hierarchy.ts';
import type { ClassIR } from '../../ir/nodes.ts';
import { type ClassObj, type Lineage, type Members, ofKind } from '../domain/objects.ts';
import { evaluate } from './expressions.ts';
import { classAt } from './freeze.ts';
import type { Machine } from './machine.ts';

export const classCode = (machine: Machine, item: ClassObj): ClassIR | undefined =>
  (item.code ??= machine.program.classAt(item.path, item.key));

function evaluatedLineage(machine: Machine, item: ClassObj): Lineage {
  const written = classCode(machine, item)?.bases ?? [];
  // `Base[T]` is `Base`.
  const bases = machine.beside(item, () =>
    written.map((base) => evaluate(machine, base.kind === 'index' ? base.object : base)),
  );
  const inherited = bases.flatMap((base) => ofKind(base, 'class')).map((base) => lineageOf(machine, base));
  const libraries = [...bases.flatMap(({ names }) => names), ...inherited.flatMap((lineage) => lineage.libraries)];
  return {
    classes: linearised(
      item,
      inherited.map(({ classes }) => classes),
      (ancestor) => ancestor,
    ),
    libraries: [...new Set(libraries)],
  };
}

/** A class's `Ancestry`, with the classes as objects. */
export function lineageOf(machine: Machine, item: ClassObj): Lineage {
  if (item.lineage) return item.lineage;
  // In place first, in case a base leads back here.
  item.lineage = { classes: [item], libraries: [] };
  const ancestry = item.scope ? undefined : ancestryOf(machine.program, item);
  item.lineage = ancestry
    ? {
        classes: [item, ...ancestry.classes.slice(1).map((ancestor) => classAt(machine, ancestor))],
        libraries: ancestry.libraries.flatMap((name) => machine.library.dotted(name) ?? []),
      }
    : evaluatedLineage(machine, item);
  return item.lineage;
}

const tables = new WeakMap<ClassIR, Members>();

export const declared = (machine: Machine, item: ClassObj, name: string) =>
  (item.members ??= membersOf(machine, item)).get(name);

function membersOf(machine: Machine, item: ClassObj): Members {
  const code = classCode(machine, item);
  let table = code && tables.get(code);
  if (code && !table) {
    tables.set(code, (table = new Map()));
    for (const field of code.fields) table.set(field.name, { methods: [], field });
    for (const method of code.methods)
      table.set(method.name, { methods: [...(table.get(method.name)?.methods ?? []), method] });
  }
  return table ?? new Map();
}
