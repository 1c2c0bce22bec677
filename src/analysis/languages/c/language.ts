import type { Language } from '../language.ts';
import { definedWords } from './defined-words.ts';

/** C and C++ are one language here, since they share headers and call each other. */
export const language: Language = {
  name: 'c',
  extensions: ['.c', '.h', '.cc', '.cpp', '.cxx', '.c++', '.hh', '.hpp', '.hxx', '.ipp', '.inl'],
  semantics: {
    mappingsYield: 'entries',
    decoratorsWrap: false,
    membersAreKeys: true,
    typesAreEnforced: true,
    linksByName: true,
    pointers: true,
  },
  hasSurroundings: true,
  definedWords,
  load: async () => (await import('./front-end.ts')).loadFrontEnd(),
};
