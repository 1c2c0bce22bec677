import { basename } from 'node:path';
import { secretKind } from '../workspace/secret-files.ts';

/** `values`: where a project keeps its secrets. `template`: the copy that is committed to show their names. */
export function envFileKind(path: string): 'values' | 'template' | undefined {
  const name = basename(path);
  if (!/env|vars/i.test(name)) return undefined;
  if (name === '.envrc' || secretKind(name) === 'env') return 'values';
  return /^\.env\b|\.env(?:\.|$)/.test(name) ? 'template' : undefined;
}
