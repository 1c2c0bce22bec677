/** The value of a number as C writes it, with any suffix. */
export function numberOf(written: string): number {
  const digits = written.replaceAll(/['\s]/g, '').toLowerCase();
  if (digits.startsWith('-')) return -numberOf(digits.slice(1));
  if (/^0[xb]/.test(digits)) return Number(digits.replace(/[ulz]+$/, ''));
  return /^0[0-7]+[ulz]*$/.test(digits) ? parseInt(digits, 8) : parseFloat(digits);
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', a: '\x07', b: '\b', f: '\f', v: '\v', e: '\x1b' };

/** The value of a string or character literal, with any prefix. */
export function textOfLiteral(written: string): string {
  const raw = /^\w*R"([^(]*)\(([^]*)\)\1"$/.exec(written);
  if (raw) return raw[2] ?? '';
  const inner = written.slice(written.search(/["']/) + 1, written.search(/["']\w*$/));
  return inner.replaceAll(
    /\\(?:([0-7]{1,3})|x([\da-fA-F]+)|\r?\n|(.))/g,
    (_, octal?: string, hex?: string, letter = '') =>
      (octal ?? hex) ? String.fromCharCode(parseInt(octal ?? hex ?? '', octal ? 8 : 16)) : (ESCAPES[letter] ?? letter),
  );
}

const isSmall = (value: number) => Number.isInteger(value) && Math.abs(value) < 2 ** 31;

/** An operator on whole numbers. `undefined` where the answer depends on their types. */
export function calculate(operator: string, a: number, b: number): number | undefined {
  if (!Number.isSafeInteger(a) || !Number.isSafeInteger(b)) return undefined;
  const areSmall = isSmall(a) && isSmall(b);
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return b === 0 ? undefined : Math.trunc(a / b);
    case '%':
      return b === 0 ? undefined : a % b;
    case '<<':
      return a * 2 ** b;
    case '>>':
      return Math.floor(a / 2 ** b);
    case '&':
      return areSmall ? a & b : undefined;
    case '|':
      return areSmall ? a | b : undefined;
    case '^':
      return areSmall ? a ^ b : undefined;
    default:
      return undefined;
  }
}
