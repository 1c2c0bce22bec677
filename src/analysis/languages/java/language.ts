import type { Language } from '../language.ts';

const SUPERTYPES = /\b(?:extends|implements)\s[^{;(]{1,400}/g;

const HOLDS_REQUEST = /RequestContextHolder|HttpServletRequest \w+;/;

function definedWords(text: string): string[] {
  const bases = [...text.matchAll(SUPERTYPES)].flatMap(([header]) => header.match(/\w+/g) ?? []);
  return HOLDS_REQUEST.test(text) ? [...bases, ...bases.map((base) => `request ${base}`)] : bases;
}

export const language: Language = {
  name: 'java',
  extensions: ['.java'],
  semantics: {
    mappingsYield: 'entries',
    decoratorsWrap: false,
    membersAreKeys: false,
    typesAreEnforced: true,
    implicitMembers: true,
  },
  definedWords,
  load: async () => (await import('./front-end.ts')).loadFrontEnd(),
};
