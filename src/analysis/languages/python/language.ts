import type { Language } from '../language.ts';

export const language: Language = {
  name: 'python',
  extensions: ['.py'],
  semantics: { mappingsYield: 'keys', decoratorsWrap: true, membersAreKeys: false, typesAreEnforced: false },
  load: async () => (await import('./front-end.ts')).loadFrontEnd(),
};
