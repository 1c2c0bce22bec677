import { statSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { InvalidArgumentError, Option } from 'commander';
import { UserError } from '../core/errors.ts';
import { redactAll, type Rewrite } from '../core/strings.ts';
import { redactorFor } from '../secrets/redact.ts';
import { findProject } from '../workspace/project.ts';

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

function currentRoot(): string | undefined {
  try {
    return findProject(process.cwd()).root;
  } catch {
    // The folder is gone or closed, which may be the very error to print.
    return undefined;
  }
}

let redactor: Rewrite | undefined;

/** All that a command prints passes through here, since any message may quote a policy, a path or an argument. */
const redact: Rewrite = (text) => (redactor ??= redactorFor({ root: currentRoot(), env: process.env }))(text);

export const print = (text: string): void => console.log(printable(redact(text)));

/** Only for a token that gatehook has just made, and that the person is here to get. */
export const printUnredacted = (text: string): void => console.log(printable(text));

export const printError = (text: string): void => console.error(printable(redact(text)));

export const warn = (text: string): void => printError(`gatehook: ${text}`);

export const printJson = (value: unknown, indent = 2): void =>
  console.log(JSON.stringify(redactAll(value, redact), null, indent));

/** Asks a yes-or-no question. Anything but yes is no, and so is the end of the input. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) throw new UserError('there is no terminal to ask on. Pass --yes to go ahead.');
  if (process.stdin.readableEnded) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Left to readline, Ctrl-C would only close this question, and the command would go on to the next.
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  const answer = await new Promise<string | undefined>((resolve) => {
    terminal.once('close', () => resolve(undefined)).question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  if (answer === undefined) print('');
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}
