import { basename } from 'node:path';
import { shellQuote } from '../../core/text.ts';
import type { Call } from '../call.ts';
import { unescape } from '../printf.ts';
import type { Program } from '../program.ts';
import { anyOf, EFFORT, EMPTY, linesOf, UNKNOWN } from '../values.ts';

const MAY_DESTROY = /^(?:g?rm|unlink|shred|truncate|rimraf|trash|mv|cp|git|sudo|env|\w*sh)$/;
const MOST_RUNS = 500;

/** How many files it is worth looking at to learn which ones a command is handed. */
export const effortFor = ([program = 'echo']: readonly string[]): number =>
  MAY_DESTROY.test(basename(program)) ? EFFORT.thorough : EFFORT.glance;

const wordsOf = (text: string): string[] =>
  (text.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, '$1$2$3'),
  );

/** The first few hundred items, and one that stands for the rest. */
export const bounded = (items: string[]): string[] =>
  items.length > MOST_RUNS ? [...items.slice(0, MOST_RUNS), anyOf(items.slice(MOST_RUNS))] : items;

async function xargs(call: Call): Promise<void> {
  const options = call.options({
    values: '-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs',
    attached: '-i -e -l',
    stopAtOperand: true,
  });
  const command = options.operands.length > 0 ? options.operands : ['echo'];
  const text = await call.text(call.input(options.values('-a', '--arg-file')), effortFor(command));
  const marker = options.value('-I', '-J', '-i', '--replace') || (options.has('-i', '--replace') ? '{}' : undefined);
  const delimiter = options.has('-0', '--null') ? '\0' : unescape(options.value('-d', '--delimiter') ?? '');
  const items = delimiter
    ? text.split(delimiter).filter(Boolean)
    : marker
      ? linesOf(text).map((line) => wordsOf(line).join(' '))
      : wordsOf(text);
  const run = (argv: string[]) => call.exec(argv, { stdin: EMPTY });
  if (marker) {
    for (const item of bounded(items)) await run(command.map((word) => word.split(marker).join(item)));
    return;
  }
  const wanted = Number(options.value('-n', '--max-args', '-L')) || Infinity;
  const size = items.length / wanted > MOST_RUNS ? Infinity : wanted;
  if (items.length === 0 && !options.has('-r', '--no-run-if-empty')) await run(command);
  for (let start = 0; start < items.length; start += size) await run([...command, ...items.slice(start, start + size)]);
}

async function parallel(call: Call): Promise<void> {
  const { operands, given } = call.options({ values: '-j -P -n -N -S --jobs', stopAtOperand: true });
  if (given.some(({ name }) => name === '--dry-run')) return;
  const at = operands.indexOf(':::');
  const command = at < 0 ? operands : operands.slice(0, at);
  const items = at < 0 ? (await call.text(call.stdin, effortFor(command))).split(/[\n\0]/) : operands.slice(at + 1);
  const template = command.join(' ').replace(/\{[./#%\d]+\}/g, UNKNOWN);
  for (const item of bounded(items.filter((each) => each !== '' && each !== ':::'))) {
    const text = template.includes('{}')
      ? template.split('{}').join(shellQuote(item))
      : `${template} ${shellQuote(item)}`;
    await call.shell(template === '' ? item : text, { stdin: EMPTY });
  }
}

export const programs: Program[] = [
  { names: ['xargs', 'gxargs'], run: xargs },
  { names: ['parallel'], run: parallel },
];
