// Shannon entropy cannot tell `getUserAccountById` from a token of the same length. This weighs each pair of
// neighbouring characters instead, by how much likelier it is in a generated value than in words and names.

/** For each letter from a to z, the letters that often follow it in English and in identifiers. */
const FOLLOWERS = (
  'bcdfgiklmnprstuvwxy aeijlorsuy acehiklortuy abdeilorsuy abcdefgilmnpqrstvwxy aefilortuy aeghilnorsu aeiortu ' +
  'abcdefglmnoprstvxz aeosu aeis adeilostuy abeilmopsuy acdefgiklnopstuvy abcdfgiklmnoprstuvw adehiloprstuy lu ' +
  'acdegiklmnorstuvy acehiklopqstuwy acehiloprstuy abcdegilmnprst aeio aehinors aceipt elmnops aeio'
)
  .split(' ')
  .map((letters) => letters.split('').reduce((bits, letter) => bits | (1 << (letter.charCodeAt(0) - 97)), 0));

const WEIGHT = { usualPair: -1.2, oddPair: 2.4, capital: 0.9, letterAndDigit: 1.5, digits: 0.2, symbol: 1 };

/** The score from which a value counts as generated. */
const RANDOM = 5;

type Kind = 'lower' | 'upper' | 'digit' | 'joiner' | 'symbol';

function kindOf(code: number): Kind {
  if (code >= 97 && code <= 122) return 'lower';
  if (code >= 65 && code <= 90) return 'upper';
  if (code >= 48 && code <= 57) return 'digit';
  return code > 126 || ' -_./:,='.includes(String.fromCharCode(code)) ? 'joiner' : 'symbol';
}

function weigh(first: number, second: number): number {
  const [from, to] = [kindOf(first), kindOf(second)];
  if (from === 'joiner' || to === 'joiner' || from === 'symbol' || first === second) return 0;
  if (to === 'symbol') return WEIGHT.symbol;
  if (from === 'digit' || to === 'digit') return from === to ? WEIGHT.digits : WEIGHT.letterAndDigit;
  if (from === 'lower' && to === 'upper') return WEIGHT.capital;
  const isUsual = ((FOLLOWERS[(first | 32) - 97] ?? 0) >> ((second | 32) - 97)) & 1;
  return isUsual ? WEIGHT.usualPair : WEIGHT.oddPair;
}

/** Above zero for most generated values, and below it for most words. */
export function randomness(value: string): number {
  let score = 0;
  for (let index = 1; index < value.length; index++) {
    score += weigh(value.charCodeAt(index - 1), value.charCodeAt(index));
  }
  return score;
}

/** Whether any stretch of `text` scores as random. When none does, the text holds no random value. */
export function hasRandomStretch(text: string): boolean {
  let score = 0;
  for (let index = 1; index < text.length && score < RANDOM; index++) {
    const code = text.charCodeAt(index);
    score = code <= 32 ? 0 : Math.max(0, score + weigh(text.charCodeAt(index - 1), code));
  }
  return score >= RANDOM;
}

/** Words that people put where a secret would go. A long token may spell one by chance. */
const STAND_IN =
  /example|sample|placehold|changeme|change[_-]me|redacted|dummy|insert[_-]|replace|(?<![a-z])(?:your|fake|mock|todo)(?![a-z])|notreal|not[_-]a[_-]|foobar|deadbeef|xxxxx|\*\*\*|\.\.\.|…/i;

/** The share of characters that repeat, or count on from, the one or two before them: `aaaa`, `abcd`, `a1b2c3`. */
function patterned(value: string): number {
  const folded = value.toLowerCase();
  const follows = (index: number, gap: number) => {
    const step = folded.charCodeAt(index) - folded.charCodeAt(index - gap);
    return step === 0 || step === 1;
  };
  let count = 0;
  for (let index = 1; index < folded.length; index++) {
    if ([1, 2, 3].some((gap) => follows(index, gap) && (follows(index - 1, gap) || follows(index + 1, gap)))) count++;
  }
  return count / folded.length;
}

/** Whether someone typed this to stand in for a secret. */
export function isPlaceholder(value: string): boolean {
  const head = value.slice(0, 256);
  if (head.length < 200 && STAND_IN.test(head)) return true;
  const period = (head + head).indexOf(head, 1);
  return period < head.length || new Set(head).size < Math.min(6, head.length / 2) || patterned(head) > 0.55;
}

export const isRandom = (value: string): boolean => randomness(value) >= RANDOM && !isPlaceholder(value);

/** People write runs of one kind of character, as in `Winter2031!`. A generator changes kind at most steps. */
export function isJumbled(value: string): boolean {
  if (value.length < 12 || value.length > 128 || !/[a-z]/.test(value) || !/[A-Z]/.test(value)) return false;
  if (/p[a@4]ss|s[e3]cr[e3]t|t[e3]st|t[o0]ken|admin/i.test(value) || isPlaceholder(value)) return false;
  const runs = value.match(/[A-Z]?[a-z]{3,}|[a-z]+|[A-Z]+|\d+|[^A-Za-z\d]+/g)?.length ?? 0;
  return runs >= value.length * 0.35 && randomness(value) + runs >= 9;
}
