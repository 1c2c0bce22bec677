import type { Language } from '../language.ts';

export const language: Language = {
  name: 'javascript',
  extensions: ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs'],
  semantics: { mappingsYield: 'entries', decoratorsWrap: false, membersAreKeys: true, typesAreEnforced: false },
  load: async () => (await import('./front-end.ts')).frontEnd,
};
