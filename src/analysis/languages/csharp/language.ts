import type { Language } from '../language.ts';
import { definedWords } from './words.ts';

export const language: Language = {
  name: 'csharp',
  extensions: ['.cs'],
  semantics: {
    mappingsYield: 'entries',
    decoratorsWrap: false,
    membersAreKeys: false,
    typesAreEnforced: true,
    implicitMembers: true,
    extensionMethods: true,
    overloadsOperators: true,
  },
  definedWords,
  // A form's controls are declared there.
  readsGenerated: (path) => /\.(?:aspx|ascx|master)\.designer\.cs$/i.test(path),
  load: async () => (await import('./front-end.ts')).loadFrontEnd(),
};
