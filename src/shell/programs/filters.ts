import type { Call } from '../call.ts';
import type { Options } from '../options.ts';
import { unescape } from '../printf.ts';
import type { Program } from '../program.ts';
import { through } from '../text/filter.ts';
import { awkTransform, eachLine, sedTransform, type Transform } from '../text/scripts.ts';
import { asLines, concat, isKnown, linesOf, stored, unknownStream } from '../values.ts';

/** A program that prints what it makes of its files or of standard input. `values` are its options that take one. */
function filter(
  names: string,
  values = '',
  transform?: (options: Options, name: string) => Transform | undefined,
): Program {
  return {
    names: names.split(/\s+/),
    run(call) {
      const options = call.options({ values });
      call.print(through(call.input(options.operands), transform?.(options, call.name)));
    },
  };
}

function headOrTail(options: Options, name: string): Transform | undefined {
  const digits = options.given.flatMap((option) => (/^-\d$/.test(option.name) ? option.name.slice(1) : [])).join('');
  const spec = options.value('-n', '--lines') ?? (digits || '10');
  const count = Number(spec);
  if (options.has('-c', '--bytes') || options.operands.length > 1 || !count) return undefined;
  if (name === 'head') return (text) => asLines(linesOf(text).slice(0, count));
  return (text) => asLines(linesOf(text).slice(spec.startsWith('+') ? count - 1 : -Math.abs(count)));
}

function cut(options: Options): Transform {
  const fields = options.value('-f', '--fields');
  const delimiter = fields === undefined ? '' : (options.value('-d', '--delimiter') ?? '\t');
  const ranges = (fields ?? options.value('-c', '-b') ?? '').split(',').map((range) => range.split('-'));
  const isWanted = (position: number) =>
    ranges.some(([from, to = from]) => position >= Number(from) && position <= Number(to || Infinity)) !==
    options.has('--complement');
  return eachLine((line) =>
    line.includes(delimiter)
      ? line
          .split(delimiter)
          .filter((_, index) => isWanted(index + 1))
          .join(delimiter)
      : line,
  );
}

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

const characterSet = (word: string): string =>
  unescape(word)
    .replace(/\[:lower:\]|a-z/, LETTERS)
    .replace(/\[:upper:\]|A-Z/, LETTERS.toUpperCase());

function tr(call: Call): void {
  const options = call.options();
  const [from = '', to = ''] = options.operands.map(characterSet);
  const isPlain = ![from, to].some((set) => /.-.|\[:/s.test(set)) && options.given.every(({ name }) => name === '-d');
  const swap = (character: string) =>
    from.includes(character) ? (to[from.indexOf(character)] ?? to.at(-1) ?? '') : character;
  call.print(through(call.stdin, isPlain ? (text) => text.replace(/./gs, swap) : undefined));
}

function sort(call: Call): void {
  const options = call.options({ values: '-k -t -o -S -T --output --key' });
  const input = call.input(options.operands);
  const sorted = through(input, (text) => {
    const lines = (options.has('-u') ? [...new Set(linesOf(text))] : linesOf(text)).sort();
    if (options.has('-z')) return text;
    return options.given.every(({ name }) => /^-[uro]$/.test(name))
      ? asLines(options.has('-r') ? lines.reverse() : lines)
      : undefined;
  });
  const output = options.value('-o', '--output');
  if (output === undefined) call.print(sorted);
  else call.files.write(output, 'replace', { ...sorted, origins: stored(sorted.origins) });
}

async function sed(call: Call): Promise<void> {
  // BSD sed takes the backup suffix as a word of its own.
  const args = call.args.filter((arg, index) => !(call.args[index - 1] === '-i' && /^(?:\.\w+)?$/.test(arg)));
  const options = call.options({ values: '-e -f -l --expression --file', attached: '-i -I' }, args);
  const isInline = !options.has('-e', '--expression', '-f', '--file');
  const script = isInline ? (options.operands[0] ?? '') : options.values('-e', '--expression').join('\n');
  const files = options.operands.slice(isInline ? 1 : 0);
  const isQuiet = options.has('-n', '--quiet', '--silent');
  const isExtended = options.has('-E', '-r', '--regexp-extended');
  const transform = options.has('-f', '--file') ? undefined : sedTransform(script, isQuiet, isExtended);
  if (options.has('-i', '-I', '--in-place')) {
    const empties =
      /^\s*(?:1,\$\s*|\/(?:\.\*?|\^)\/)?d\s*$|^s(.)\^?\.\*\$?\1\1g?$/.test(script) ||
      (isQuiet && !script.includes('p'));
    for (const file of files) {
      // A rename across many files leaves most of them as they are.
      const text = files.length > 1 && files.length <= 1000 ? await call.files.peek(file) : undefined;
      if (text !== undefined && isKnown(text) && transform?.(text) === text) continue;
      call.files.write(file, empties && !options.value('-i', '--in-place') ? 'replace' : 'edit');
    }
    return;
  }
  const written = /(?:^|[;/\s])w (\S+)\s*$/.exec(script)?.[1];
  const output = through(call.input(files), transform);
  if (written !== undefined) call.files.write(written, 'replace', output);
  call.print(output);
}

async function awk(call: Call): Promise<void> {
  const options = call.options({ values: '-F -v -f -i --include --field-separator' });
  const program = options.has('-f') ? '' : (options.operands[0] ?? '');
  const files = options.operands.slice(options.has('-f') ? 0 : 1).filter((word) => !/^\w+=/.test(word));
  if (options.value('-i', '--include') === 'inplace') return files.forEach((file) => call.files.write(file, 'edit'));
  for (const [, command = '', more] of program.matchAll(/\bsystem\(\s*"((?:[^"\\]|\\.)*)"\s*([^)\s])?/g)) {
    const text = command.replaceAll('\\"', '"');
    const rest = /\bsystem\(\s*"[^"]*"\s*(\$\w+)\s*\)/.exec(program)?.[1];
    const fields = rest && awkTransform(`{print ${rest}}`, options.value('-F'));
    const values = more ? linesOf(await call.text(through(call.input(files), fields || undefined))) : [''];
    for (const value of values) await call.shell(text + value);
  }
  for (const [, operator, file = ''] of program.matchAll(/\bprintf?\b[^;{}>]{0,200}(>>?)\s*"([^"]+)"\s*[;}]/g)) {
    call.files.write(file, operator === '>' ? 'replace' : 'append');
  }
  if (options.has('-f') || /\bsystem\b|\| *"|\bprint[^;{}]{0,200}> *[$a-z(]/.test(program)) call.unknown();
  const transform = program === '' ? undefined : awkTransform(program, options.value('-F', '--field-separator'));
  call.print(through(call.input(files), transform));
}

function jq(call: Call): void {
  const args = call.args.filter(
    (_, index) => ![1, 2].some((back) => /^--(?:arg|argjson|slurpfile|rawfile)$/.test(call.args[index - back] ?? '')),
  );
  const options = call.options({ values: '--indent -L -o -p' }, args);
  const [query = '', ...files] = options.operands.filter((word, index) => index > 0 || !/^(?:e|eval)$/.test(word));
  if (call.name === 'yq' && options.has('-i', '--inplace'))
    return files.forEach((file) => call.files.write(file, 'edit'));
  const input = options.has('-n', '--null-input') ? unknownStream() : call.input(files);
  if (/(?:^|\|)\s*(?:keys|length)\s*$/.test(query)) return;
  const path = /^(?:\.\w+)+$/.test(query) && options.has('-r') ? query.split('.').slice(1) : undefined;
  const pick: Transform = (text) => {
    try {
      const value = path?.reduce<unknown>((parent, key) => Reflect.get(Object(parent), key), JSON.parse(text));
      return typeof value === 'string' ? `${value}\n` : undefined;
    } catch {
      return undefined;
    }
  };
  call.print(
    concat([through(input, pick), call.simulation.holes.stream(call.args.filter((arg) => !isKnown(arg)).join(''))]),
  );
}

function diff(call: Call): void {
  const options = call.options({ values: '-x -X -U -C -I -W --exclude --label' });
  const search = { globs: options.values('-x', '--exclude').map((pattern) => `!${pattern}`) };
  const inputs = options.operands.map((word) =>
    word === '-' ? call.stdin : call.files.read(word, call.files.type(word) === 'folder' ? search : undefined),
  );
  if (!options.has('-q', '--brief')) call.print(through(concat(inputs)));
}

function tee(call: Call): void {
  const options = call.options();
  const input = call.name === 'sponge' ? { ...call.stdin, origins: stored(call.stdin.origins) } : call.stdin;
  for (const file of options.operands)
    call.files.write(file, options.has('-a', '--append') ? 'append' : 'replace', input);
  if (call.name === 'tee') call.print(input);
}

export const programs: Program[] = [
  {
    names: ['cat'],
    run(call) {
      const options = call.options();
      const input = call.input(options.operands);
      call.print(options.given.length === 0 ? input : through(input));
    },
  },
  filter('head tail', '-n -c --lines --bytes', headOrTail),
  filter('cut', '-d -f -c -b --delimiter --fields', cut),
  filter('uniq', '-f -s -w', ({ given }) =>
    given.length > 0
      ? undefined
      : (text) => asLines(linesOf(text).filter((line, index, all) => line !== all[index - 1])),
  ),
  filter('tac', '-s', () => (text) => asLines(linesOf(text).reverse())),
  filter('rev', '', () => eachLine((line) => line.split('').reverse().join(''))),
  filter('base64', '-w -b --wrap', (options) =>
    options.has('-d', '-D', '--decode')
      ? (text) => Buffer.from(text, 'base64').toString()
      : (text) => `${Buffer.from(text).toString('base64')}\n`,
  ),
  filter('less more pv', '', () => (text) => text),
  filter('nl fold fmt pr expand unexpand column strings od hexdump hd xxd base32 shuf', '-w -n -l -N -j'),
  filter('paste join comm sdiff look iconv bat batcat zcat gzcat bzcat xzcat zstdcat envsubst', '-d -t -f'),
  { names: ['tr'], run: tr },
  { names: ['sort'], run: sort },
  { names: ['sed', 'gsed'], run: sed },
  { names: ['awk', 'gawk', 'mawk', 'nawk'], run: awk },
  { names: ['jq', 'yq'], run: jq },
  { names: ['diff', 'colordiff'], run: diff },
  { names: ['tee', 'sponge'], run: tee },
];
