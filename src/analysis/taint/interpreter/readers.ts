import type { ProgramQuery } from '../../index/program.ts';
import { originOfName } from '../../index/symbols.ts';
import { freeVariables } from '../../ir/variables.ts';
import { walk } from '../../ir/walk.ts';
import { languageOf } from '../../languages/registry.ts';
import type { ClassObj, FunctionObj } from '../domain/objects.ts';
import { constructorOf } from './construction.ts';
import type { Machine } from './machine.ts';

/** How many calls may lie between a function and the source that it reads. */
const MOST_LEVELS = 3;

/** Whether a function names a source, or calls one that does. The argument is a level and then the function's key. */
export const readsInputQuery: ProgramQuery<boolean> = {
  id: 'reads',
  compute(program, path, argument) {
    const [unit, language, level] = [program.unit(path), languageOf(path), Number(argument[0])];
    const code = unit?.functions.get(argument.slice(1));
    if (!unit || !code || !language) return false;
    const reads = (file: string, key: string) =>
      level > 0 && program.queries.get(readsInputQuery, file, `${level - 1}${key}`);
    const library = program.libraryOf(language);
    for (const name of freeVariables(code))
      if (library.leadsToSource(name) || library.leadsToSource(`${name}()`)) return true;
    let found = false;
    walk(level > 0 ? code.body : [], (node) => {
      const callee = node.kind === 'call' && !found ? node.callee : undefined;
      if (callee?.kind === 'name' && !code.locals.includes(callee.name)) {
        const origin = originOfName(program, path, callee.name);
        found = origin?.kind === 'function' && reads(origin.path, origin.key);
      } else if (callee?.kind === 'member' && callee.object.kind === 'name' && callee.object.name === code.receiver) {
        const siblings = unit.ownerOf(code)?.methods.filter(({ name }) => name === callee.name) ?? [];
        found = siblings.some((method) => reads(path, method.function.key));
      }
    });
    return found;
  },
};

/** Whether a function, or a class's constructor, reads untrusted data without being given any. */
export function meetsData(machine: Machine, target: FunctionObj | ClassObj): boolean {
  const called = target.kind === 'class' ? constructorOf(machine, target) : target;
  return (
    called !== undefined && machine.program.queries.get(readsInputQuery, called.path, `${MOST_LEVELS}${called.key}`)
  );
}
