import { isAbsolute } from 'node:path';
import type { Call } from '../call.ts';
import { Git } from '../git/repository.ts';
import type { Program } from '../program.ts';
import { through } from '../text/filter.ts';
import { concat, type Stream } from '../values.ts';

function pack(call: Call, members: readonly string[], excluded: readonly string[]): Stream {
  const search = { globs: excluded.map((pattern) => `!${pattern}`) };
  return through(
    concat(members.map((path) => call.files.read(path, call.files.type(path) === 'folder' ? search : undefined))),
  );
}

/** An archive keeps what is packed into it, so the originals may go. */
function store(
  call: Call,
  archive: string,
  content: Stream,
  members: readonly string[],
  mode: 'replace' | 'append',
): void {
  if (archive === '-') return call.print(content);
  call.files.write(archive, mode, content);
  const to = call.files.resolve(archive);
  for (const member of members) {
    const from = call.files.resolve(member);
    if (from !== undefined && to !== undefined) call.simulation.emit({ kind: 'copy', from, to, packed: true });
  }
}

/** `git archive REVISION | tar -x` in the working tree puts committed files over changed ones. */
async function unpackCommit(call: Call): Promise<void> {
  const source = call.stdin.origins.filter((origin) => origin.kind === 'output').find(({ argv }) => argv[0] === 'git');
  const options = call.options({ values: '--format --prefix --remote' }, source?.argv.slice(1) ?? []);
  if (options.operands[0] !== 'archive' || options.has('--prefix', '--remote')) return;
  await new Git(call, new Map()).discard(options.operands.slice(2), ({ kind }) => kind === 'tracked');
}

async function tar(call: Call): Promise<void> {
  const [first = '', ...rest] = call.args;
  // In the old form, `tar cfz FILE`, each letter that takes a value takes the next word.
  const args = first.startsWith('-')
    ? call.args
    : [
        ...first.split('').flatMap((letter) => [`-${letter}`, ...(/[fC]/.test(letter) ? rest.splice(0, 1) : [])]),
        ...rest,
      ];
  const options = call.options(
    { values: '-f -C -T -X -I --file --directory --exclude --strip-components --transform' },
    args,
  );
  const archive = options.value('-f', '--file') ?? '-';
  const folder = options.value('-C', '--directory') ?? '.';
  const members = options.operands.map((path) => (isAbsolute(path) ? path : `${folder}/${path}`));
  if (options.has('-c', '--create', '-r', '-u')) {
    const excluded = options.values('--exclude');
    store(
      call,
      archive,
      pack(call, members, excluded),
      excluded.length > 0 ? [] : members,
      options.has('-r', '-u') ? 'append' : 'replace',
    );
    if (options.has('--remove-files')) for (const path of members) call.files.remove(path, { recursive: true });
  } else if (options.has('-O', '--to-stdout')) call.print(through(call.input([archive])));
  else if (options.has('-x', '--extract')) {
    if (!options.has('-k', '--keep-old-files', '--skip-old-files')) {
      for (const path of members) call.files.write(path, 'replace');
      if (archive === '-' && folder === '.' && members.length === 0) await unpackCommit(call);
    }
    call.files.makeFolder(folder, true);
    call.unknown();
  }
}

function zip(call: Call): void {
  const at = call.args.findIndex((arg) => arg === '-x' || arg === '--exclude');
  const options = call.options({ values: '-P' }, at < 0 ? call.args : call.args.slice(0, at));
  const [archive = '-', ...members] = options.operands;
  store(call, archive, pack(call, members, at < 0 ? [] : call.args.slice(at + 1)), at < 0 ? members : [], 'append');
  if (options.has('-m', '--move')) for (const path of members) call.files.remove(path, { recursive: true });
}

function compress(call: Call): void {
  const options = call.options({ values: '-S -T -o' });
  if (options.has('-l', '-t', '--list', '--test')) return;
  if (options.operands.length === 0 || options.has('-c', '--stdout')) call.print(through(call.input(options.operands)));
  else call.unknown();
}

export const programs: Program[] = [
  { names: ['tar', 'gtar', 'bsdtar'], run: tar },
  { names: ['zip'], run: zip },
  { names: ['gzip', 'gunzip', 'bzip2', 'bunzip2', 'xz', 'unxz', 'zstd'], run: compress },
  {
    names: ['unzip'],
    run(call) {
      const options = call.options({ values: '-d -P' });
      if (options.has('-l', '-t', '-p', '-v', '-Z')) return;
      call.files.makeFolder(options.value('-d') ?? '.', true);
      call.unknown();
    },
  },
];
