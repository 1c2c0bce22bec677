/** Files of settings are lowered to literals, lists and records, one statement for each document, block or instruction. */
import { statementOf } from '../ir/build.ts';
import { type Expression, type FileIR, type FunctionIR, MAIN } from '../ir/nodes.ts';
import type { Language, Resolver, Semantics } from './language.ts';

const semantics: Semantics = {
  mappingsYield: 'keys',
  decoratorsWrap: false,
  membersAreKeys: true,
  typesAreEnforced: false,
};

export const dataLanguage = (parts: Pick<Language, 'name' | 'extensions' | 'claims' | 'load'>): Language => ({
  ...parts,
  isData: true,
  semantics,
  definedWords: () => [],
});

export const createResolver = (): Resolver => ({ resolve: () => ({ kind: 'opaque' }) });

export function dataFile(path: string, text: string, values: Expression[]): FileIR {
  const body = values.map((value) => statementOf(value, true));
  const main: FunctionIR = { start: 0, end: text.length, key: MAIN, name: '', parameters: [], locals: [], body };
  return { path, text, main, functions: [main], classes: [], imports: [], wildcards: [] };
}
