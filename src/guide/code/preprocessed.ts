import { type Draft, lookUp, type Scope } from './draft.ts';
import { type Kind, type TermId, TOP } from './outline.ts';

const DECLARATIONS: [Kind, RegExp][] = [
  ['macro', /^[ \t]*#[ \t]*define[ \t]+(\w+)(?:.*\\\r?\n)*.*/dgm],
  ['type', /^[ \t]*typedef\b[^;{(]{0,300}\([\w \t]*\*[ \t]*(\w+)[ \t]*\)[^;{]{0,1000};/dgm],
  ['type', /^[ \t]*typedef\b[^;{(]{0,300}?\b(\w+)[ \t]*(?:\[\w*\])?;/dgm],
  ['type', /^[ \t]*using[ \t]+(\w+)[ \t]*=[^;]{0,1000};/dgm],
];

/** A struct's tag, or a typedef. */
export const structNamed = (draft: Draft, name: string, scope: Scope): TermId =>
  draft.term('any', ...[`struct ${name}`, name].map((each) => lookUp(scope, each)?.term ?? draft.term('global', each)));

/** Defines the macros and type aliases of C and C++, which their front end has replaced. Returns them as exports. */
export function notePreprocessed(draft: Draft, top: Scope): [string, TermId][] {
  const exports = new Map<string, TermId>();
  for (const [kind, pattern] of DECLARATIONS) {
    for (const { index, indices, 0: whole, 1: name = '' } of draft.file.text.matchAll(pattern)) {
      const [start = index, end = index] = indices?.[1] ?? [];
      if (draft.claimed.has(start)) continue;
      const position = draft.define(name, kind, TOP, { start: index, end: index + whole.length }, { start, end });
      const tag = /^\s*typedef\s+(?:struct|union)\s+(\w+)/.exec(whole)?.[1];
      if (tag) draft.include(draft.definitions[position]?.value ?? draft.open(), structNamed(draft, tag, top));
      const variable = top.variables.get(name) ?? { term: draft.open(), isNamed: true };
      top.variables.set(name, variable);
      draft.include(variable.term, draft.term('definition', position));
      exports.set(name, variable.term);
    }
  }
  return [...exports];
}
