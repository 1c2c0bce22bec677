import { INNER_SINGLE_QUOTE } from './detectors/quoted.ts';

/** A longer value is a key, which is found by its own marks. */
const LONGEST = 512;
/** What three rounds of escaping make of one backslash. */
const GROWTH = 8;

const OTHER_SPELLINGS: Record<string, string> = {
  '"': '""|&quot;',
  "'": `${INNER_SINGLE_QUOTE}|&apos;|&#0?39;|&#x27;`,
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  $: String.raw`\$\$`,
};

/** A symbol with the backslashes before it. They are counted as one run, so the matcher has one way to read them. */
function spellingsOf(run: string): string {
  const symbol = run.replace(/^\\+/, '');
  const count = run.length - symbol.length;
  if (symbol === '') return String.raw`\\{${count},${GROWTH * count}}`;
  const code = symbol.charCodeAt(0).toString(16).padStart(4, '0');
  const plain = [OTHER_SPELLINGS[symbol], `\\u${code}`, String.raw`(?<=\\)u(?:${code}|${code.toUpperCase()})`];
  return String.raw`\\{${count},${GROWTH * (count + 1) - 1}}(?:${plain.filter(Boolean).join('|')})`;
}

/** The places where `value` stands with some of its symbols escaped, as in JSON, source code, a shell or XML. */
export function escapedIn(text: string, value: string): RegExpExecArray[] {
  if (value.length > LONGEST || !/[^\w.%-]/.test(value)) return [];
  // No escaping changes these parts, and most texts lack the first.
  if (!value.split(/\W+/).every((part) => text.includes(part))) return [];
  const pattern = new RegExp(value.replace(/\\*[^\w\\]|\\+/g, spellingsOf), 'g');
  return [...text.matchAll(pattern)].filter(([spelled]) => spelled !== value);
}
