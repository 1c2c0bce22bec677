import { dataLanguage } from '../data-files.ts';

export const language = dataLanguage({
  name: 'terraform',
  extensions: ['.tf'],
  load: async () => (await import('./front-end.ts')).loadFrontEnd(),
});
