import { changeFolder, type Call } from '../../call.ts';
import { Makefile } from './makefile.ts';

const MOST_TARGETS = 100;

export async function make(call: Call): Promise<void> {
  const options = call.options({ values: '-C --directory -f --file --makefile -I -o -W', attached: '-j -l -O' });
  if (options.has('-n', '--dry-run', '--just-print', '--recon', '-q', '--question', '-h', '--help', '-v', '--version'))
    return;
  call.unknown();
  const folder = options.values('-C', '--directory').reduce(changeFolder, call.state.cwd);
  const settings = options.operands.filter((word) => word.includes('='));
  const overrides = new Map(
    settings.map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]),
  );
  const makefile = new Makefile(call, folder, overrides);
  const named = options.value('-f', '--file', '--makefile');
  for (const file of named === undefined ? ['GNUmakefile', 'makefile', 'Makefile'] : [named]) {
    if (await makefile.read(file)) break;
  }

  const exported = [...makefile.exported, ...overrides.keys()];
  const env = Object.fromEntries(exported.map((name) => [name, makefile.expand(`$(${name})`)]));
  const phony = makefile.targets.get('.PHONY')?.prerequisites ?? [];
  const visited = new Set<string>();
  const build = async (name: string): Promise<void> => {
    const target = makefile.targets.get(name);
    if (!target || visited.has(name) || visited.size >= MOST_TARGETS) return;
    visited.add(name);
    for (const prerequisite of target.prerequisites) await build(prerequisite);
    // A rule for a file that is there either does nothing or makes that file anew.
    if (!phony.includes(name) && call.files.type(`${folder}/${name}`) === 'file') return;
    const automatic = { '@': name, '<': target.prerequisites[0] ?? '', '^': target.prerequisites.join(' ') };
    const lines = target.recipe.map((line) => makefile.expand(line, automatic).replace(/^[\s@+-]+/gm, ''));
    for (const text of makefile.targets.has('.ONESHELL') ? [lines.join('\n')] : lines) {
      await call.shell(text, { cwd: folder, env, script: `${folder}/Makefile#${name}` });
    }
  };
  const goals = options.operands.filter((word) => !word.includes('=') && !/^\d+$/.test(word));
  for (const goal of goals.length > 0 ? goals : [makefile.defaultGoal ?? '']) await build(goal);
  call.ok = undefined;
}
