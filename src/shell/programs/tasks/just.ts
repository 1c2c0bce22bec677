import type { Call } from '../../call.ts';
import { UNKNOWN } from '../../values.ts';
import { split } from './makefile.ts';
import { foldersUpFrom } from './manifests.ts';

const RECIPE = /^@?([\w-]+)([^:\n]*):(?!=)(.*)((?:\n(?:[ \t].*)?)*)/gm;
const CONSTANT = /^(?:export )?([\w-]+) *:= *(["'])([^"'\n]*)\2 *$/gm;

async function runRecipes(call: Call, folder: string, text: string, goals: string[]): Promise<void> {
  const recipes = new Map([...text.matchAll(RECIPE)].map(([, name = '', ...parts]) => [name, parts]));
  const constants = [...text.matchAll(CONSTANT)].map(([, name = '', , value = '']) => [name, value] as const);
  const visited = new Set<string>();
  const run = async (name: string, args: string[]): Promise<void> => {
    const [parameters = '', dependencies = '', body = ''] = recipes.get(name) ?? [];
    if (visited.has(name)) return;
    visited.add(name);
    const values = new Map(constants);
    for (const parameter of split(parameters)) {
      const [key = '', fallback = UNKNOWN] = parameter.replace(/^[$*+]+|["']/g, '').split('=');
      values.set(key, args.splice(0, /^[*+]/.test(parameter) ? args.length : 1).join(' ') || fallback);
    }
    for (const dependency of split(dependencies.replace(/#.*/, ''))) await run(dependency, []);
    const script = body.replace(/\{\{(.*?)\}\}/g, (_, key: string) => values.get(key.trim()) ?? UNKNOWN).trim();
    if (/^#!(?!.*sh\b)/.test(script)) return;
    for (const line of script.startsWith('#!') ? [script] : script.split(/(?<!\\)\n/)) {
      await call.shell(line.replace(/^[\s@-]+/, ''), {
        cwd: folder,
        unknownEnv: true,
        script: `${folder}/justfile#${name}`,
      });
    }
  };
  if (goals.length === 0) goals.push(...[...recipes.keys()].slice(0, 1));
  for (let goal = goals.shift(); goal !== undefined; goal = goals.shift()) await run(goal, goals);
}

export async function just(call: Call): Promise<void> {
  const options = call.options({ values: '-f --justfile', stopAtOperand: true });
  if (options.has('-n', '--dry-run', '-l', '--list', '-s', '--show', '--summary', '--dump', '--help', '--version'))
    return;
  call.unknown();
  const named = options.value('-f', '--justfile');
  for (const folder of foldersUpFrom(call, named === undefined ? '.' : `${named}/..`)) {
    for (const file of named === undefined ? ['justfile', 'Justfile', '.justfile'] : [named.split('/').at(-1)]) {
      const text = await call.files.peek(`${folder}/${file}`);
      if (text === undefined) continue;
      await runRecipes(call, folder, text.replaceAll('\r', ''), options.operands);
      call.ok = undefined;
      return;
    }
  }
}
