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
  /^[ \t\ufeff]*(?:export[ \t]+)?([^\s#=:]+)(?:[ \t]*=|:(?=[ \t]))[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^\n#]*))/gm;

/** The variables of an env file, as dotenv reads it. Node's own parser trips on tabs, lone CRs and `NAME: value`. */
export const variablesIn = (text: string): [name: string, value: string][] =>
  Array.from(
    text.replace(/\r\n?/g, '\n').matchAll(VARIABLE),
    ([, name = '', double, single, backticked, bare = '']) => [
      name,
      double?.replaceAll('\\n', '\n') ?? single ?? backticked ?? bare.trim(),
    ],
  );
