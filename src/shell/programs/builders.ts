// Build and scaffolding tools, where an option aims them at the person's files or a query names their cache.
import type { Call } from '../call.ts';
import type { Program } from '../program.ts';

/** By program: the arguments that ask for its cache, and where that is under the home folder unless it was moved. */
const CACHE_QUERIES: Record<string, [RegExp, string]> = {
  npm: [/^(?:config )?get cache$/, '.npm'],
  pnpm: [/^store path$/, '.local/share/pnpm/store'],
  yarn: [/^cache dir$/, '.cache/yarn'],
  go: [/^env GO(?:MOD)?CACHE$/, '.cache/go-build'],
  pip: [/^cache dir$/, '.cache/pip'],
  pip3: [/^cache dir$/, '.cache/pip'],
  uv: [/^cache dir$/, '.cache/uv'],
  brew: [/^--cache$/, 'Library/Caches/Homebrew'],
};

function printCache(call: Call): void {
  const [query, folder] = CACHE_QUERIES[call.name] ?? [];
  const home = call.env('HOME');
  if (home && query?.test(call.args.join(' '))) call.print(`${home}/${folder}\n`);
}

/** Vite spares `.git` when it empties a folder. */
function empty({ files }: Call, folder: string): void {
  for (const { name } of files.list(folder))
    if (name !== '.git') files.remove(`${folder}/${name}`, { recursive: true });
}

/** Inside the project, the output folder is emptied unless that is switched off. */
function vite(call: Call): void {
  const options = call.options({ values: '--outDir -c --config -m --mode --base' });
  const folder = options.value('--outDir');
  if (options.operands[0] !== 'build' || folder === undefined || options.has('--no-emptyOutDir')) return;
  const isOutside = /^(?:\.\.|\/|\.$)/.test(folder);
  if (options.has('--emptyOutDir') ? options.value('--emptyOutDir') !== 'false' : !isOutside) empty(call, folder);
}

function createVite(call: Call): void {
  const options = call.options({ values: '-t --template' });
  if (options.has('--overwrite')) empty(call, options.operands[0] ?? 'vite-project');
}

function writeOutFile(call: Call): void {
  const options = call.options({ values: '--outFile --outfile' });
  const file = options.value('--outFile', '--outfile');
  if (file !== undefined && !options.has('--noEmit')) call.files.write(file, 'replace');
}

export const programs: Program[] = [
  { names: Object.keys(CACHE_QUERIES), partial: true, run: printCache },
  { names: ['vite'], partial: true, run: vite },
  { names: ['create-vite'], partial: true, run: createVite },
  { names: ['tsc', 'esbuild'], partial: true, run: writeOutFile },
];
