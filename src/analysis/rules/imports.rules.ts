import { fileRule, inJavaScript } from './define.ts';
import { spelled } from './syntax.ts';

export const rules = [
  fileRule({
    id: 'missing-module',
    severity: 'high',
    cwe: 758,
    summary: 'An import names a project file that does not exist',
    details: 'Packages are not checked. An import inside a `try`, and one of a file that git ignores, pass.',
    fix: 'Correct the path, or create the file.',
    inTests: true,
    waitsForStop: true,
    examples: inJavaScript(["import { total } from './cart.js';"], ["import { join } from 'node:path';"]),
    check(context) {
      for (const found of context.file.imports) {
        if (!found.optional && context.resolve(found.specifier).kind === 'missing') {
          context.report(found, { message: `The project has no module ${spelled(found.specifier)}.` });
        }
      }
    },
  }),
  fileRule({
    id: 'missing-export',
    severity: 'high',
    cwe: 758,
    summary: 'An import names something that its project file does not export',
    details: 'Re-exports are followed. A module whose names are made at run time passes.',
    fix: 'Import a name that the module has, or add the export.',
    inTests: true,
    waitsForStop: true,
    examples: inJavaScript(
      ["import { total } from './example.js';\nexport const sum = 1;"],
      ["import { sum as total } from './example.js';\nexport const sum = 1;"],
    ),
    check(context) {
      for (const { specifier, names, optional } of context.file.imports) {
        if (optional || names.length === 0) continue;
        const module = context.resolve(specifier);
        if (module.kind !== 'file' && module.kind !== 'package') continue;
        const absent = names.filter(({ name }) => !name.startsWith('__') && context.hasExport(module, name) === false);
        // A Python module's `__getattr__` answers for any name.
        if (absent.length === 0 || context.hasExport(module, '__getattr__') === true) continue;
        for (const name of absent)
          context.report(name, { message: `${spelled(specifier)} has no ${spelled(name.name)} to import.` });
      }
    },
  }),
];
