import { ADDRESS, HARMLESS, harmlessWithout, KIND, type Mask } from './kinds.ts';

/** One thing that matches a single character, or a piece of structure. */
const TOKEN =
  /\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*\]|\\[pP]\{[^}]*\}|\\u\w{4}|\\x\w{2}|\\.|\(\?(?:P?<\w+>|<?[=!]|[a-z-]*:|[a-z]+\))|\{\d+(?:,\d*)?\}|[^]/g;
const STRUCTURE = /^(?:\(.*|[)|^$*+?]|\{\d.*|\\[bBAZz])$/;
const LOOKAROUND = /^\(\?<?[=!]/;
const LONGEST_PATTERN = 2000;

/** Only ever compiles one atom, which takes one step to match, so a hostile pattern cannot make it slow. */
function matches(atom: string, character: string): boolean {
  if (atom.length === 1) return atom === '.' || atom === character;
  try {
    const portable = atom.replaceAll('[:alnum:]', 'a-z0-9').replaceAll(/\\p\{Al\w+\}/g, '\\w');
    return new RegExp(portable, /\\[pP]\{/.test(portable) ? 'iu' : 'i').test(character);
  } catch {
    return false;
  }
}

/** The top-level alternatives, each a list of tokens, without what is only looked ahead at. */
function alternativesOf(pattern: string): string[][] {
  const alternatives: string[][] = [[]];
  let [depth, skipBelow] = [0, Infinity];
  for (const token of pattern.slice(0, LONGEST_PATTERN).match(TOKEN) ?? []) {
    if (/^\(\?[a-z]+\)$/.test(token)) continue;
    if (token.startsWith('(')) depth++;
    if (LOOKAROUND.test(token)) skipBelow = Math.min(skipBelow, depth);
    if (token === '|' && depth === 0) alternatives.push([]);
    else if (depth < skipBelow) alternatives.at(-1)?.push(token);
    if (token === ')' && depth-- === skipBelow) skipBelow = Infinity;
  }
  return alternatives;
}

const atomsOf = (tokens: string[]): string[] => tokens.filter((token) => !STRUCTURE.test(token));

/** What the characters of a match cannot cause. */
export function harmlessInMatch(pattern: string): Mask {
  const atoms = atomsOf(alternativesOf(pattern).flat());
  return harmlessWithout((character) => atoms.some((atom) => matches(atom, character)));
}

function harmlessStart(pattern: string): Mask {
  const start = pattern.replace(/^(\^|\\A)/, '').replaceAll('\\/', '/');
  if (/^\/(\(\?!\[?[/\\]|\[\^[^\]]*\/|\w|\[[\w-]+\])/.test(start)) return ADDRESS;
  const host = /^https?\??:\/\/((?:\\.|\[[\w.\\-]+\]|[^/[\\.])+?)(?:\/|\$|\((?:\?:)?\/)/.exec(start)?.[1];
  return host !== undefined && /\\\.[a-z]+\)?$/i.test(host) ? ADDRESS : 0;
}

/** What a text cannot cause when the pattern is found in it. */
export function harmlessIfFound(pattern: string, flags: string, anchor: 'none' | 'start' | 'both'): Mask {
  // With `m`, one harmless line is enough for a match.
  if (flags.includes('m')) return KIND.nosql;
  const masks = alternativesOf(pattern).map((tokens) => {
    const inner = tokens.filter((token) => !/^[()]/.test(token));
    const hasStart = anchor !== 'none' || inner[0] === '^' || inner[0] === '\\A';
    const hasEnd = anchor === 'both' || /^(\$|\\[Zz])$/.test(inner.at(-1) ?? '');
    if (!hasStart) return KIND.nosql;
    const atoms = atomsOf(tokens);
    const isFixedChoice = atoms.every((atom) => /^(\\?[^\w.]|\\\.|\w)$/.test(atom)) && !/[*+]/.test(inner.join(''));
    if (hasEnd && isFixedChoice) return HARMLESS;
    return KIND.nosql | harmlessStart(pattern) | (hasEnd ? harmlessInMatch(tokens.join('')) : 0);
  });
  return masks.reduce((a, b) => a & b);
}

/** What a text cannot cause when the pattern is nowhere in it, or has been replaced everywhere. */
export function harmlessIfAbsent(pattern: string, replacement = ''): Mask {
  const whole = /^\((?:\?:)?([^()]*)\)[+*]?$/.exec(pattern)?.[1] ?? pattern;
  const singles = alternativesOf(whole)
    .filter(
      (tokens) => !tokens.includes('^') && !tokens.includes('$') && !tokens.some((token) => token.startsWith('{')),
    )
    .map(atomsOf)
    .flatMap((atoms) => (atoms.length === 1 ? atoms : []));
  if (singles.length === 0) return 0;
  // A replacement that repeats the character escapes it, as in doubling a quote. `<br>` for a newline removes no `<`.
  return harmlessWithout((character) => !singles.some((atom) => matches(atom, character)) || replacement === character);
}

export const escapePattern = (text: string): string => text.replaceAll(/[^\w]/g, String.raw`\$&`);

const [LONGEST_TRIED, MOST_CHOICES] = [32, 3];

/** JavaScript has no `(?i)`, so the plain letters after one, up to any `(?-i)`, are written in both cases. */
const withCases = (pattern: string): string =>
  pattern.replaceAll(/\(\?i\)(\w*)(?:\(\?-i\)|$)/g, (_, word: string) =>
    word.replaceAll(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`),
  );

/** Whether a constant is seen to match. Only what is too small and plain to be slow is tried, and in no other dialect. */
export function isFoundIn(text: string, pattern: string, ignoresCase: boolean): boolean {
  const choices = pattern.match(/[*+{|]|(?<!\()\?/g) ?? [];
  if (Math.max(text.length, pattern.length) > LONGEST_TRIED || choices.length > MOST_CHOICES) return false;
  if (/\)[*+{]|\[.*\[|&&/.test(pattern)) return false;
  try {
    // With `u`, an escape that JavaScript lacks is an error.
    return new RegExp(
      withCases(pattern)
        .replace(/^\\A/, '^')
        .replace(/(?<!\\)\\z$/i, '$'),
      ignoresCase ? 'iu' : 'u',
    ).test(text);
  } catch {
    return false;
  }
}
