import { dataLanguage } from '../data-files.ts';

/** Lock files, translations, API descriptions and gatehook's own policy hold no infrastructure. */
const OTHER =
  /(?:^|\/)(?:[\w.-]*lock|gatehook|openapi[\w.-]*|swagger[\w.-]*)\.ya?ml$|(?:^|\/)(?:locales?|i18n|translations|cassettes)\//;

export const language = dataLanguage({
  name: 'yaml',
  extensions: [],
  claims: (path) => (path.endsWith('.yaml') || path.endsWith('.yml')) && !OTHER.test(path),
  load: async () => (await import('./front-end.ts')).frontEnd,
});
