import type { Language } from '../language.ts';

const SUPERTYPES = /\b(?:extends|implements)\s[^{;(]{1,400}/g;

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
  definedWords: (text) => [...text.matchAll(SUPERTYPES)].flatMap(([header]) => header.match(/\w+/g) ?? []),
  load: async () => (await import('./front-end.ts')).loadFrontEnd(),
};
