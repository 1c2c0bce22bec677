import { onTestFinished } from 'vitest';
import { openGuide } from '../../src/mcp/open-guide.ts';
import { testHome } from '../support/home.ts';

/** A project, and a function that gives the text of the guide's answers about it. */
export function guideTo(files, options = { git: false }) {
  const home = testHome(files, options);
  const guide = openGuide(home.project, home.env);
  onTestFinished(() => guide.close());
  return { ...home, close: () => guide.close(), ask: async (name, input = {}) => (await guide.ask(name, input)).text };
}

/** The `path:line` of each line that an answer is sure of. */
export function placesIn(answer) {
  let path;
  return answer
    .split(/^(?:Possibly also|Through other)/m)[0]
    .split('\n')
    .slice(1)
    .flatMap((line) => {
      if (!line.startsWith(' ')) path = line;
      const [, own = path, numbers] = /^ +(?:(\S+):)?(\d[\d,]*)/.exec(line) ?? [];
      return numbers?.split(',').map((number) => `${own}:${number}`) ?? [];
    })
    .sort();
}

/** The `path:line` of each line that ends in a comment with this word. */
export const marked = (files, word) =>
  Object.entries<string>(files)
    .flatMap(([path, text]) =>
      text
        .split('\n')
        .flatMap((line, at) => (new RegExp(`(?://|#) .*<${word}>`).test(line) ? `${path}:${at + 1}` : [])),
    )
    .sort((a, b) => (a < b ? -1 : 1));
