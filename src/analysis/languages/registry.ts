import { extname } from 'node:path/posix';
import type { Language } from './language.ts';

export const languages = Object.values(
  import.meta.glob<Language>('./*/language.ts', { eager: true, import: 'language' }),
);

const byExtension = new Map(languages.flatMap((language) => language.extensions.map((end) => [end, language])));

const claimants = languages.filter((language) => 'claims' in language);

/** `undefined` for a type of file that is not analysed. */
export const languageOf = (path: string): Language | undefined =>
  claimants.find((language) => language.claims?.(path)) ?? byExtension.get(extname(path));
