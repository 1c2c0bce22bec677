/** What `var.` and `local.` stand for. A Terraform module is a folder, so they may be declared in any of its files. */
import { posix } from 'node:path';
import type { Program, ProgramQuery } from '../index/program.ts';
import type { Expression } from '../ir/nodes.ts';
import { at, type Data, documentsOf, itemsOf, textIn } from './data.ts';

const MOST_REFERENCES = 4;

/** The constants of a value. One that is not constant is empty, and a reference stays as it is written. */
type Constants = { text: string; isReference: boolean }[];

const constantsOf = (data: Data): Constants =>
  itemsOf(data).map((item) => {
    const written = item.kind === 'unknown' ? textIn(item.operands[0]) : '';
    const isReference = /^(?:var|local)\.[\w-]+$/.test(written);
    return { text: isReference ? written : textIn(item), isReference };
  });

function declaredIn(documents: Expression[], reference: string): Constants | undefined {
  const [kind, name = ''] = reference.split('.');
  const keys = kind === 'var' ? ['variable', name, 'default'] : ['locals', name];
  const value = documents.map((block) => at(block, ...keys)).find(Boolean);
  return value && constantsOf(value);
}

const declaredQuery: ProgramQuery<Constants | undefined> = {
  id: 'terraform-value',
  compute(program, path, reference) {
    const unit = program.unit(path);
    return unit && declaredIn(documentsOf(unit.file), reference);
  },
};

const moduleQuery: ProgramQuery<string[]> = {
  id: 'terraform-module',
  volatile: true,
  compute: ({ sources }, _path, folder) =>
    sources.paths.filter((path) => path.endsWith('.tf') && posix.dirname(path) === folder),
};

/** The texts that a value in the file at `path` holds, with variables at their defaults. */
export function textsOf({ queries }: Program, path: string, data: Data): string[] {
  const declared = (reference: string) =>
    queries
      .get(moduleQuery, '', posix.dirname(path))
      .map((file) => queries.get(declaredQuery, file, reference))
      .find(Boolean);
  const seen = new Set<string>();
  const texts = (constants: Constants, depth: number): string[] =>
    constants.flatMap(({ text, isReference }) => {
      if (!isReference) return text;
      // Within one value a second mention adds nothing, and lists of references would multiply.
      if (depth === MOST_REFERENCES || seen.has(text)) return '';
      seen.add(text);
      return texts(declared(text) ?? [{ text: '', isReference: false }], depth + 1);
    });
  return texts(constantsOf(data), 0);
}

export const terraformQueries = [declaredQuery, moduleQuery];
