import { statSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { InvalidArgumentError, Option } from 'commander';
import { UserError } from '../core/errors.ts';

export const formatOption = (...others: string[]): Option =>
  new Option('--format <format>', 'output format').choices(['text', 'json', ...others]).default('text');

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

export function existingFolder(path: string): string {
  if (!isFolder(path)) throw new InvalidArgumentError('There is no such folder.');
  return path;
}

/** Shows control characters, so that text from an agent or a repository cannot redraw the terminal. */
export const printable = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => String.raw`\u{${character.charCodeAt(0).toString(16)}}`,
  );

export const print = (text: string): void => console.log(printable(text));

export const warn = (text: string): void => console.error(printable(`gatehook: ${text}`));

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

/** Asks a yes-or-no question. Anything but yes is no. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) throw new UserError('there is no terminal to ask on. Pass --yes to go ahead.');
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  try {
    return /^y(es)?$/i.test((await terminal.question(`${question} [y/N] `)).trim());
  } finally {
    terminal.close();
  }
}
