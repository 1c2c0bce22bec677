import { matchAt } from '../secret.ts';

/** A shell's two ways, and the doubling of SQL and YAML. */
export const INNER_SINGLE_QUOTE = String.raw`'\\''|'"'"'|''`;

/** By its quote: a literal with no space in it, up to the quote that closes it. */
const LITERALS: Record<string, RegExp> = {
  '"': /(?:[^\s"\\]|\\\S|""(?=\w)){1,256}(?=")/y,
  "'": new RegExp(String.raw`(?:[^\s'\\]|\\\S|(?:${INNER_SINGLE_QUOTE})(?=[^\s',)])){1,256}(?=')`, 'y'),
  '`': /(?:[^\s`\\]|\\\S){1,256}(?=`)/y,
  '\\"': /(?:[^\s"\\]|\\\\\\["\\]){1,256}(?=\\")/y,
};

/** The other quote closes a string here, and code follows. */
const JOINED = /^["'`][+.,%)]|[+.,(]["'`]$/;

/** The whole of a quoted value, with any other or escaped quote in it, and without a final line break. */
export function quotedAt(text: string, start: number, quote: string): string | undefined {
  const pattern = LITERALS[quote];
  const [value] = (pattern && matchAt(pattern, text, start)) || [];
  return value === undefined || JOINED.test(value) ? undefined : value.replace(/(?:\\r)?\\n$/, '');
}
