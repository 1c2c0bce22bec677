import { posix } from 'node:path';
import type { Program, ProgramQuery } from './program.ts';

const ENTRY = /^[ \t]*([^#!\s=:][^\s=:]*)[ \t]*[=:]?[ \t]*(.*?)[ \t]*$/gm;
const SECRET_KEY = /pass|pwd|secret|token|credential|key$|url$|uri$/i;
/** What names an algorithm, a mode or a flag. Anything else may be a secret, which the index must not hold. */
const PLAIN_VALUE = /^[\w./-]{0,32}$/;

/** `null` stands for a value that is not kept. */
type Settings = [key: string, value: string | null][];

const entriesQuery: ProgramQuery<Settings> = {
  id: 'settings',
  compute: (program, path) =>
    [...program.sources.get(path).text.matchAll(ENTRY)].map(([, key = '', value = '']) => [
      key,
      PLAIN_VALUE.test(value) && !SECRET_KEY.test(key) ? value : null,
    ]),
};

const filesQuery: ProgramQuery<string[]> = {
  id: 'settings-files',
  volatile: true,
  compute: ({ sources }, _path, name) =>
    sources.paths.filter((path) => path.endsWith(name) && `/${path}`.endsWith(`/${name}`)),
};

/** The entries of the one `.properties` file whose path ends with `name`. Of several, the one nearest to `reader`. */
export function settingsIn(program: Program, name: string, reader: string): Settings | undefined {
  if (!name.endsWith('.properties')) return undefined;
  const files = program.queries.get(filesQuery, '', name.replace(/^(classpath:)?\.?\/?/, ''));
  const distance = (path: string) => posix.relative(`/${reader}`, `/${path}`).lastIndexOf('../');
  const [nearest] = files.toSorted((a, b) => distance(a) - distance(b));
  return nearest === undefined ? undefined : program.queries.get(entriesQuery, nearest);
}

export const settingsQueries = [entriesQuery, filesQuery];
