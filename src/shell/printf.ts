import { shellQuote } from '../core/text.ts';
import { isKnown, UNKNOWN } from './values.ts';

const ESCAPES: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  v: '\v',
  '\\': '\\',
};

/** Backslash escapes, as in `echo -e` and `printf`. */
export const unescape = (text: string): string =>
  text.replace(/\\(x[\da-fA-F]{1,2}|0[0-7]{0,3}|[0-7]{1,3}|.)/gs, (whole, code: string) => {
    if (/^x./.test(code)) return String.fromCharCode(parseInt(code.slice(1), 16));
    return /^[0-7]/.test(code) ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? whole);
  });

const MOST_WIDTH = 1000;

function formatValue(
  flags: string,
  width: number,
  precision: string | undefined,
  letter: string,
  value: string,
): string {
  if (!isKnown(value)) return value;
  if (letter === 'b') return unescape(value);
  if (letter === 'q') return shellQuote(value);
  const isInteger = /[di]/.test(letter) && /^\d*$/.test(value) && precision === undefined;
  if ((letter !== 's' && !isInteger) || width > MOST_WIDTH) return UNKNOWN;
  const text = isInteger
    ? String(Number(value))
    : value.slice(0, precision === undefined ? undefined : Number(precision));
  return flags.includes('-') ? text.padEnd(width) : text.padStart(width, isInteger && flags.includes('0') ? '0' : ' ');
}

/** What `printf` prints. The format is used again while values are left. */
export function formatPrintf(format: string, values: readonly string[]): string {
  const template = unescape(format);
  let used = 0;
  let output = '';
  do {
    output += template.replace(
      /%%|%([-+ #0]{0,5})(\d*)(?:\.(\d*))?(.)/g,
      (whole, flags: string, width: string, precision: string | undefined, letter: string) =>
        whole === '%%' ? '%' : formatValue(flags, Number(width), precision, letter, values[used++] ?? ''),
    );
    if (output.length > 1 << 24) return UNKNOWN;
  } while (used > 0 && used < values.length);
  return output;
}
