import { basename } from 'node:path';

const ENV_FILE = /^\.env(?:rc)?(?:[.-].+)?$|\.env$|^\.dev\.vars(?:\..+)?$|^\.flaskenv$/;
const TEMPLATE = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:[._-]|$)/i;

/** `values`: where a project keeps its secrets. `template`: the copy that is committed to show their names. */
export function envFileKind(path: string): 'values' | 'template' | undefined {
  const name = basename(path);
  if (!ENV_FILE.test(name) || /\.(?:[cm]?[jt]s|md)$/.test(name)) return undefined;
  return TEMPLATE.test(name) ? 'template' : 'values';
}
