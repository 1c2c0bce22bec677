import { basename } from 'node:path';
import type { Effect } from '../core/effect.ts';

type Word = string | undefined;

const isOption = (word: Word): word is string => word !== undefined && /^-./.test(word);

/** `*` stands for any text. */
function wordMatches(pattern: string, word: Word): boolean {
  if (word === undefined) return pattern === '*';
  const [first = '', ...parts] = pattern.split('*');
  const last = parts.pop();
  if (last === undefined) return word === first;
  if (!word.startsWith(first)) return false;
  let position = first.length;
  for (const part of parts) {
    const found = word.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return word.length - last.length >= position && word.endsWith(last);
}

function hasOption(option: string, args: Word[]): boolean {
  const options = (args.includes('--') ? args.slice(0, args.indexOf('--')) : args).filter(isOption);
  if (options.some((given) => wordMatches(option, given) || given.startsWith(`${option}=`))) return true;
  const letters = options.filter((given) => /^-[a-z]{1,5}$/i.test(given)).join('');
  return /^-[a-z]{1,4}$/i.test(option) && option.split('').every((letter) => letters.includes(letter));
}

/** Any option may take the next word as its value, so each such word is tried both as an operand and as a value. */
function startsWithOperands(operands: string[], args: Word[]): boolean {
  let progress = new Set([0]);
  for (const [index, word] of args.entries()) {
    if (progress.has(operands.length)) break;
    if (isOption(word)) continue;
    const previous = args[index - 1];
    const mayBeValue = isOption(previous) && previous !== '--' && !previous.includes('=');
    const advanced = [...progress]
      .filter((count) => wordMatches(operands[count] ?? '', word))
      .map((count) => count + 1);
    progress = new Set(mayBeValue ? [...progress, ...advanced] : advanced);
  }
  return progress.has(operands.length);
}

/** Whether any program that starts fits a `commands` pattern: its operands in order, and its options anywhere. */
export function matchesAny(pattern: string, effects: readonly Effect[]): boolean {
  const [program = '', ...words] = pattern.split(/\s+/);
  const options = words.filter(isOption);
  const operands = words.filter((word) => !isOption(word));
  return effects.some((effect) => {
    if (effect.kind !== 'exec') return false;
    const [name, ...args] = effect.argv;
    return (
      wordMatches(basename(program), name && basename(name)) &&
      options.every((option) => hasOption(option, args)) &&
      startsWithOperands(operands, args)
    );
  });
}
