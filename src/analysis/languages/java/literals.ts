const ESCAPE = /\\(?:u+[\da-fA-F]{4}|[0-3]?[0-7]{1,2}|[^])/g;
const LETTERS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', s: ' ', t: '\t', '\n': '' };

function decodeEscape(escape: string): string {
  const mark = escape.charAt(1);
  if (mark === 'u') return String.fromCharCode(Number.parseInt(escape.slice(-4), 16));
  return /\d/.test(mark) ? String.fromCharCode(Number.parseInt(escape.slice(1), 8)) : (LETTERS[mark] ?? mark);
}

function withoutIndentation(block: string): string {
  const lines = block.split(/\r\n?|\n/).slice(1);
  const counted = lines.filter((line, position) => line.trim() !== '' || position === lines.length - 1);
  const indent = counted.reduce((least, line) => Math.min(least, line.search(/\S|$/)), Infinity);
  return lines.map((line) => line.slice(indent).trimEnd()).join('\n');
}

/** The value of a string, a text block or a character, which is a text of one. */
export function textValue(written: string): string {
  const text = written.startsWith('"""') ? withoutIndentation(written.slice(3, -3)) : written.slice(1, -1);
  return text.includes('\\') ? text.replace(ESCAPE, decodeEscape) : text;
}

/** `NaN` for one that a JavaScript number does not hold exactly, or whose sign depends on its width. */
export function numberValue(written: string): number {
  const digits = written.replaceAll('_', '');
  if (!/^0(?:[xb]|\d+l?$)/i.test(digits)) {
    const value = Number(digits.replace(/[lfd]$/i, ''));
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : NaN;
  }
  const value = Number(digits.replace(/l$/i, '').replace(/^0(?=\d)/, '0o'));
  return value < 2 ** 31 ? value : NaN;
}
