import type { Span } from '../../../ir/nodes.ts';

/** One that a macro's body gave has the span of the macro's use. */
export interface Token extends Span {
  text: string;
  /** It is the first on its line. */
  leads: boolean;
  /** A macro with parameters wrote it, or the preprocessor did. */
  made: boolean;
  /** It is in an `#if` branch that a plain Linux build leaves out. */
  aside: boolean;
  /** Of a directive, whose `text` is `#` and its name: the rest of its line. */
  operands: Token[] | undefined;
}

const TOKEN = new RegExp(
  [
    /(\r\n?|\n)[ \t]*/,
    /([ \t\f\v\uFEFF]+|\\[ \t]*\r?\n|\/\*[^]*?(?:\*\/|$)|\/\/(?:\\\r?\n|[^\r\n])*)/,
    /(?:u8|[uUL])?R"(?<end>[^\s()\\]{0,16})\([^]*?\)\k<end>"/,
    /(?:u8|[uUL])?(?:"(?:[^"\\\r\n]|\\\r?[^])*"(?:sv?\b)?|'(?:[^'\\\r\n]|\\.)+')/,
    /[A-Za-z_$\u00A1-\uFEFE][\w$\u00A1-\uFEFE]*/,
    /\.?\d(?:[eEpP][+-]|[\w.]|'\w)*/,
    /\.\.\.|<=>|->\*?|\+\+|--|&&|\|\||##|::|<<=?|>>=?|[-+*/%&|^!=<>]=|[^]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export const isWord = (token: Token | undefined): boolean =>
  token !== undefined && /^[A-Za-z_$][\w$]*$/.test(token.text);

export const madeToken = (text: string, { start, end, aside }: Token): Token => ({
  text,
  start,
  end,
  leads: false,
  made: true,
  aside,
  operands: undefined,
});

/** Without comments. Each directive is one token. */
export function tokenize(source: string, leadsAtStart = true): Token[] {
  const tokens: Token[] = [];
  let leads = leadsAtStart;
  let directive: Token | undefined;
  TOKEN.lastIndex = 0;
  for (let match; (match = TOKEN.exec(source));) {
    if (match[2] !== undefined) continue;
    if (match[1] !== undefined) {
      leads = true;
      directive = undefined;
      continue;
    }
    const [text, start, end] = [match[0], match.index, TOKEN.lastIndex];
    const token: Token = { text, start, end, leads, made: false, aside: false, operands: undefined };
    if (directive) {
      directive.end = end;
      if (directive.text === '#') directive.text += text;
      else directive.operands?.push(token);
    } else {
      if (leads && text === '#') (directive = token).operands = [];
      tokens.push(token);
    }
    leads = false;
  }
  return tokens;
}

/** The position of the `)` that closes the `(` at `open`, or -1. */
export function closingOf(tokens: readonly Token[], open: number): number {
  if (tokens[open]?.text !== '(') return -1;
  for (let [at, depth] = [open, 0]; at < tokens.length; at++) {
    const text = tokens[at]?.text;
    if (text === '(') depth++;
    else if (text === ')' && --depth === 0) return at;
  }
  return -1;
}

/** Splits at the commas that are outside any parentheses, into at most `most` parts. */
export function splitArguments(tokens: readonly Token[], most = Infinity): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.text === '(') depth++;
    else if (token.text === ')') depth--;
    if (token.text === ',' && depth === 0 && parts.length < most) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}
