import { escapeRegex } from '../core/text.ts';

const CLASSES: Record<string, string> = {
  alpha: 'A-Za-z',
  digit: '0-9',
  alnum: 'A-Za-z0-9',
  upper: 'A-Z',
  lower: 'a-z',
  space: String.raw`\s`,
  blank: String.raw` \t`,
  xdigit: '0-9A-Fa-f',
  punct: '!-/:-@[-`{-~',
  print: ' -~',
  graph: '!-~',
};

export const escapeGlob = (text: string): string => text.replace(/[\\*?[\]()|]/g, String.raw`\$&`);

export const unescapeGlob = (pattern: string): string => pattern.replace(/\\(.)/gs, '$1');

export const hasWildcard = (pattern: string): boolean => /[*?]|\[.+\]|[+@!]\(/s.test(pattern.replace(/\\./gs, '_'));

const BRACKET = String.raw`\[[!^]?\]?(?:\[:\w+:\]|[^\]]){0,200}\]`;
const GLOB_TOKEN = new RegExp(String.raw`\\.|[?*+@!]\([^()]*\)|\*+|${BRACKET}|.`, 'gs');
const REGEX_TOKEN = new RegExp(String.raw`\\.|${BRACKET}|.`, 'gs');

const bracketSource = (bracket: string): string =>
  bracket.replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? '').replace(/^(\[\^?)\]/, String.raw`$1\]`);

function tokenSource(token: string, rest: () => string): string {
  if (token.startsWith('\\')) return escapeRegex(token.at(-1) ?? '');
  if (token[1] === '(') {
    const choices = `(?:${token.slice(2, -1).split('|').map(globSource).join('|')})`;
    if (token.startsWith('!')) return `(?!${choices}${rest()}$).*`;
    return token.startsWith('@') ? choices : choices + token[0];
  }
  if (token.startsWith('*')) return '.*';
  if (token === '?') return '.';
  return token.length > 2 ? bracketSource(token.replace(/^\[!/, '[^')) : escapeRegex(token);
}

const tokensSource = (tokens: readonly string[]): string =>
  tokens.reduceRight((rest, token) => tokenSource(token, () => rest) + rest, '');

/** A shell pattern as the source of a regular expression, in which a star matches slashes too. */
export const globSource = (pattern: string): string => tokensSource(pattern.match(GLOB_TOKEN) ?? []);

function compile(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** A test for a whole name against a shell pattern. Stars do not backtrack, however many there are. */
export function globTest(pattern: string, ignoreCase = false): (name: string) => boolean {
  const flags = ignoreCase ? 'is' : 's';
  const tokens = pattern.match(GLOB_TOKEN) ?? [];
  const stretches: string[][] = [[]];
  for (const token of tokens) {
    if (/^\*+$/.test(token)) stretches.push([]);
    else stretches.at(-1)?.push(token);
  }
  const committed = stretches.map(tokensSource).map((source, index) => {
    if (index === 0) return source;
    return index === stretches.length - 1 ? `.*${source}` : `(?=(.*?${source}))(?:\\${index})`;
  });
  const extended = tokens.some((token) => token.length > 2 && token[1] === '(' && !token.startsWith('['));
  const regex = extended ? safeRegex(`^${tokensSource(tokens)}$`, flags) : compile(`^${committed.join('')}$`, flags);
  return (name) => regex?.test(name) ?? extended;
}

/** A POSIX regular expression, basic or extended, as the source of a JavaScript one. */
export function regexSource(pattern: string, extended: boolean): string {
  const translate = (token: string, index: number) => {
    if (token === String.raw`\<` || token === String.raw`\>`) return String.raw`\b`;
    if (token.length > 2) return bracketSource(token);
    if (token === '*' && index === 0) return String.raw`\*`;
    if (extended || !/^\\?[(){}|+?]$/.test(token)) return token;
    return token.startsWith('\\') ? token.slice(1) : `\\${token}`;
  };
  return (pattern.match(REGEX_TOKEN) ?? []).map(translate).join('');
}

/** The longest line that a command's own regular expression is run on. */
export const MOST_LINE_LENGTH = 400;

/** Compiles a regular expression from a command, unless it could backtrack for long on a line of ordinary length. */
export function safeRegex(source: string, flags = ''): RegExp | undefined {
  const shape = source.replace(/\\.|\[[^\]]*\]/gs, '_');
  const repeats = Math.max(
    ...shape.split(shape.includes('(') ? '\0' : '|').map((each) => each.split(/[*+{]/).length - 1),
  );
  const repeatsGroup = /\)[*+{]/.test(shape) && /[*+{|?].*\)[*+{]/s.test(shape.replaceAll('(?:', '('));
  return source.length > 2000 ||
    repeats > (source.startsWith('^') ? 3 : 2) ||
    shape.replaceAll('(?', '').split('?').length > 6 ||
    repeatsGroup
    ? undefined
    : compile(source, flags);
}
