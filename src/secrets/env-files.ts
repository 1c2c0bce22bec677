import { basename } from 'node:path';
import { secretKind } from '../workspace/secret-files.ts';

/** `values`: where a project keeps its secrets. `template`: the copy that is committed to show their names. */
export function envFileKind(path: string): 'values' | 'template' | undefined {
  const name = basename(path);
  if (!/env|vars/i.test(name)) return undefined;
  if (name === '.envrc' || secretKind(name) === 'env') return 'values';
  return /^\.env\b|\.env(?:\.|$)/.test(name) ? 'template' : undefined;
}

const VARIABLE =
  /^[ \t\ufeff]*(?:export[ \t]+)?([^\s#=:]+)(?:[ \t]*=|:(?=[ \t]))[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^\n#]*)((?<=\S)#\S+)?)/gm;

type Variable = [name: string, value: string];

/** `tail` is what dotenv takes for a comment, though no space parts it from the value. */
const settingsIn = (text: string) =>
  Array.from(
    text.replace(/\r\n?/g, '\n').matchAll(VARIABLE),
    ([, name = '', double, single, backticked, bare = '', tail]) => ({
      name,
      value: double?.replaceAll('\\n', '\n') ?? single ?? backticked ?? bare.trim(),
      tail,
    }),
  );

/** The variables of an env file, as dotenv reads it. Node's own parser trips on tabs, lone CRs and `NAME: value`. */
export const variablesIn = (text: string): Variable[] => settingsIn(text).map(({ name, value }) => [name, value]);

/** Each value that a variable may have. dotenv cuts `a#b` at the `#`, and shells and Compose keep it whole. */
export const readingsIn = (text: string): Variable[] =>
  settingsIn(text).flatMap(({ name, value, tail }) =>
    (tail ? [value, value + tail] : [value]).map((reading): Variable => [name, reading]),
  );
