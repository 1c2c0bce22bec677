import { dataLanguage } from '../data-files.ts';

/** `Dockerfile.dev` is one, and `dockerfile.go` is not. */
const NAME =
  /(?:^|\/)(?:(?:Docker|Container)file(?:\.(?!(?:md|txt|j2|in|tm?pl|template|dockerignore|[jt]s|py|go|java|cs)$)[\w-]+)?|[^/]+\.[dD]ockerfile)$/;

export const language = dataLanguage({
  name: 'dockerfile',
  extensions: [],
  claims: (path) => path.includes('erfile') && NAME.test(path),
  load: async () => (await import('./front-end.ts')).frontEnd,
});
