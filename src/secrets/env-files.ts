import { basename } from 'node:path';
import { parseEnv } from 'node:util';
import { secretKind } from '../workspace/secret-files.ts';

/** `values`: where a project keeps its secrets. `template`: the copy that is committed to show their names. */
export function envFileKind(path: string): 'values' | 'template' | undefined {
  const name = basename(path);
  if (!/env|vars/i.test(name)) return undefined;
  if (name === '.envrc' || secretKind(name) === 'env') return 'values';
  return /^\.env\b|\.env(?:\.|$)/.test(name) ? 'template' : undefined;
}

/** The variables of an env file. Node's parser drops a lone CR, and takes indents and stray lines into the next name. */
export function variablesIn(text: string): [name: string, value: string][] {
  return Object.entries(parseEnv(text.replace(/\r\n?/g, '\n'))).flatMap(([written, value = '']) => {
    const name = written
      .slice(written.lastIndexOf('\n') + 1)
      .trim()
      .replace(/^export\s+/, '');
    return name.startsWith('#') ? [] : [[name, value]];
  });
}
