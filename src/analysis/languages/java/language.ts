import type { Language } from '../language.ts';

export const language: Language = {
  name: 'java',
  extensions: ['.java'],
  semantics: { mappingsYield: 'entries', decoratorsWrap: false, membersAreKeys: false, typesAreEnforced: true, implicitMembers: true },
  load: async () => (await import('./front-end.ts')).loadFrontEnd(),
};
