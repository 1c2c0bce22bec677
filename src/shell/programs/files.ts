import { basename, dirname } from 'node:path';
import type { PermissionsEffect } from '../../core/effect.ts';
import type { Call } from '../call.ts';
import type { Options, OptionSpec } from '../options.ts';
import { hasWildcard } from '../patterns.ts';
import type { Program } from '../program.ts';
import { through } from '../text/filter.ts';
import { asLines, EFFORT, isDefinite, UNKNOWN, unknownStream } from '../values.ts';

/** A GNU tool, which does nothing when asked for help. */
function tool(names: string, spec: OptionSpec, run: (call: Call, options: Options) => void): Program {
  return {
    names: names.split(' '),
    run(call) {
      const options = call.options({ ...spec, abbreviates: true });
      if (!options.has('--help', '--version')) run(call, options);
    },
  };
}

/** Each source of `cp`, `mv` or `ln`, and the exact path at which it ends up. */
function transfers({ files }: Call, options: Options): [from: string, to: string][] {
  const folder = options.value('-t', '--target-directory');
  const target = folder ?? options.operands.at(-1) ?? '';
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const isFolder =
    folder !== undefined || sources.length > 1 || target.endsWith('/') || files.type(target) === 'folder';
  const into = isFolder && !options.has('-T', '--no-target-directory');
  return sources.map((source) => [source, into ? `${target}/${basename(source)}` : target]);
}

/** Whether a copy or a move goes ahead and costs whatever is at `to`. */
const clobbers = ({ files }: Call, options: Options, to: string): boolean =>
  !(
    options.has('-n', '--no-clobber', '-b', '--backup') ||
    options.value('--update') === 'none' ||
    (options.has('-i') && !options.has('-f'))
  ) || files.type(to) !== 'file';

function cp(call: Call, options: Options): void {
  if (call.name === 'install' && options.has('-d'))
    return options.operands.forEach((path) => call.files.makeFolder(path));
  const recursive = options.has('-r', '-R', '-a', '--recursive', '--archive');
  for (const [from, to] of transfers(call, options)) {
    const keep = (_: string, target: string) => clobbers(call, options, target);
    if (keep(from, to) && (recursive || call.files.type(from) !== 'folder')) call.files.copy(from, to, keep);
  }
}

function ln(call: Call, options: Options): void {
  const [only = '', last = '.'] = options.operands;
  const replacesLink = options.has('-n', '-h') && call.files.type(last, false) === 'link';
  const links =
    options.operands.length === 1 ? [[only, basename(only)]] : replacesLink ? [[only, last]] : transfers(call, options);
  for (const [target = '', path = ''] of links) {
    if (call.files.type(path, false) !== 'missing' && (!options.has('-f', '--force') || options.has('-b'))) continue;
    if (options.has('-s', '--symbolic')) call.files.link(path, target);
    else call.files.copy(target, path);
  }
}

function modeChange(mode: string, recursive: boolean): PermissionsEffect['change'] {
  if (/^[0-7]{1,4}$/.test(mode)) {
    const bits = parseInt(mode, 8);
    const needed = recursive ? 0o500 : 0o400;
    return bits & 0o002 || (bits & needed) !== needed ? 'reckless' : bits & 0o004 ? 'shares' : 'plain';
  }
  if (/(?:^|,)(?:[ug]*[ao][ugo]*[+=][rxX]*w|(?:[go]*[ua][go]*)?-w?[rx])/.test(mode)) return 'reckless';
  return /(?:^|,)(?:[ug]*[ao][ugo]*)?[+=]w?r/.test(mode) ? 'shares' : 'plain';
}

function changePermissions(call: Call): void {
  const isFlag = (arg: string) => /^-(?:-|[RvfchHLP]+$)/.test(arg);
  const recursive = call.args.some((arg) => /^(?:-\w*R\w*|--recursive)$/.test(arg));
  const operands = call.args.filter((arg) => !isFlag(arg));
  const mode = call.args.some((arg) => arg.startsWith('--reference')) ? '' : (operands.shift() ?? '');
  const change = call.name === 'chmod' ? modeChange(mode, recursive) : 'plain';
  for (const path of operands) call.files.changePermissions(path, { recursive, change });
}

function dd(call: Call): void {
  const setting = (name: string) => call.args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const [from, to] = [setting('if'), setting('of')];
  const content = through(call.input(from === undefined ? [] : [from]));
  if (to === undefined) call.print(content);
  else
    call.files.write(
      to,
      setting('oflag') === 'append' && setting('conv') === 'notrunc' ? 'append' : 'replace',
      content,
    );
}

function ls(call: Call): void {
  const options = call.options({ values: '-I -w --ignore' });
  const { files } = call;
  const isPlain = options.given.every(({ name }) => /^-[1aAdtrS]$/.test(name));
  const paths = options.operands.length > 0 ? options.operands : ['.'];
  const names = (path: string) => {
    const type = files.type(path);
    if (type === 'unknown') return `${path}/${UNKNOWN}`;
    if (type !== 'folder' || options.has('-d')) return type === 'missing' ? [] : path;
    return files.list(path).flatMap(({ name }) => (options.has('-a', '-A') || !name.startsWith('.') ? name : []));
  };
  const text = () => {
    const listed = paths.flatMap(names);
    if (!options.has('-t', '-S', '-r') || listed.length < 2) return asLines(listed);
    // The order is not worked out, so each line could be any of them.
    const folder = dirname(listed[0] ?? '');
    return listed.every((path) => dirname(path) === folder) ? `${folder}/${UNKNOWN}\n` : UNKNOWN;
  };
  if (isPlain)
    call.print({ origins: [], text: (effort = EFFORT.usual) => Promise.resolve(effort > 0 ? text() : UNKNOWN) });
}

/** npm's deleting tools expand patterns by themselves. */
function removeGlobs(call: Call, options: Options): void {
  if (options.has('--dry-run')) return;
  for (const word of options.operands.filter((each) => !each.startsWith('!'))) {
    const paths = hasWildcard(word) ? (call.files.glob(word, { globstar: true }) ?? [UNKNOWN]) : [word];
    for (const path of paths) call.files.remove(path, { recursive: true });
  }
}

/** `patch` and `git apply` edit the files that the patch names. */
export async function applyPatch(call: Call, patchFiles: readonly string[]): Promise<void> {
  const text = await call.text(call.input(patchFiles));
  for (const [, from = '', to = ''] of text.matchAll(/^--- (?:a\/)?([^\t\n]+).*\n\+\+\+ (?:b\/)?([^\t\n]+)/gm)) {
    if (to === '/dev/null') call.files.remove(from);
    else call.files.write(to, 'edit');
  }
  call.simulation.emit({ kind: 'change', program: call.name, edits: true });
}

const TRANSFER = { values: '-t -S --target-directory --suffix' };

export const programs: Program[] = [
  tool('rm grm srm', {}, (call, options) => {
    const recursive = options.has('-r', '-R', '--recursive');
    // rm refuses `.` and `..`, but whoever typed them meant the folder.
    for (const path of options.operands) call.files.remove(path, { recursive });
  }),
  tool('unlink', {}, (call, { operands }) => operands.forEach((path) => call.files.remove(path))),
  tool('rimraf del-cli premove trash trash-put trash-cli', {}, removeGlobs),
  tool('rmdir', {}, (call) => call.simulation.emit({ kind: 'change', program: 'rmdir' })),
  tool('shred wipe', { values: '-n -s --iterations --size' }, (call, options) => {
    for (const path of options.operands) {
      call.files.write(path, 'replace');
      if (options.has('-u', '--remove', '-r')) call.files.remove(path, { recursive: options.has('-r') });
    }
  }),
  tool('truncate', { values: '-s -r --size --reference' }, (call, options) => {
    const grows = /^[+>]/.test(options.value('-s', '--size') ?? '');
    for (const path of options.operands) call.files.write(path, grows ? 'append' : 'replace');
  }),
  tool('touch', { values: '-d -r -t --date --reference' }, (call, { operands }) => {
    for (const path of operands) if (call.files.type(path) === 'missing') call.files.write(path, 'append', '');
  }),
  tool('mkdir mkfifo', { values: '-m --mode' }, (call, options) => {
    for (const path of options.operands) call.files.makeFolder(path);
    if (options.has('-p', '--parents') && options.operands.every(isDefinite)) call.ok = true;
  }),
  tool('cp gcp', TRANSFER, cp),
  tool('install', { values: `${TRANSFER.values} -m -o -g --mode --owner --group` }, cp),
  tool('mv gmv', TRANSFER, (call, options) => {
    for (const [from, to] of transfers(call, options)) if (clobbers(call, options, to)) call.files.move(from, to);
  }),
  tool('ln', TRANSFER, ln),
  tool('dos2unix unix2dos', {}, (call, { operands }) => operands.forEach((path) => call.files.write(path, 'edit'))),
  tool('vi vim nvim ex ed nano emacs', { values: '-c -u -S' }, (call, { operands }) => {
    for (const path of operands) if (!path.startsWith('+')) call.files.write(path, 'edit');
    call.print(unknownStream());
  }),
  { names: ['chmod', 'chown', 'chgrp'], run: changePermissions },
  { names: ['dd'], run: dd },
  { names: ['ls'], run: ls },
  {
    names: ['patch'],
    async run(call) {
      const options = call.options({ values: '-i -p -d -o --input' });
      if (options.has('--dry-run')) return;
      for (const file of options.operands.slice(0, 1)) call.files.write(file, 'edit');
      await applyPatch(call, [...options.values('-i', '--input'), ...options.operands.slice(1)]);
    },
  },
];
