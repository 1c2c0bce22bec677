import { business } from '../formats/business.ts';
import { cloud } from '../formats/cloud.ts';
import { development } from '../formats/development.ts';
import type { MarkedFormat } from '../formats/format.ts';
import { models } from '../formats/models.ts';
import { isPlaceholder, isRandom, randomness } from '../randomness.ts';
import { type Detector, matchAt, type Secret, secretAt } from '../secret.ts';
import { isPlainlyToken } from './assignments.ts';

export const MARKED_FORMATS: MarkedFormat[] = [...development, ...cloud, ...models, ...business];

/** `\n` in a string, `%20` in a URL, a terminal's colour. */
const ESCAPE = String.raw`\\[nrt]|\\u00\w\w|%[0-9A-F]{2}|\[[\d;]{0,8}[mK]`;
/** `-p`, or the last of several, as in `-sSLu`. */
const SHORT_OPTIONS = String.raw`(?:(?<![\w-])|${ESCAPE})-[A-Za-z0-9]{1,8}`;

/** A token starts a word, follows an escape, or is joined to the option that takes it. */
export const TOKEN_START = `(?:(?<![A-Za-z0-9])|(?<=${ESCAPE}|${SHORT_OPTIONS}))`;

const BASE_62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

function hasValidChecksum(body: string): boolean {
  const stated = body
    .slice(-6)
    .split('')
    .reduce((sum, digit) => sum * 62 + BASE_62.indexOf(digit), 0);
  return process.getBuiltinModule('node:zlib').crc32(body.slice(0, -6)) === stated;
}

/** Keys that vendors print in their manuals or build into emulators, by the start of their body. */
const PUBLISHED = /^(?:4eC39HqLyj|BQokikJOvB|26PHem9AhJ|Eby8vdM02x|C2y6yDjf5\/)/;

/** A name that happens to start with a mark reads as words, and scores well below any generated body. */
const readsAsWords = (body: string) => randomness(body) < -0.3 * body.length;

const TELLING_PREFIX = /^(?!key-|api-|secret_|access-)[a-z][\w-]{2,}[_-]$/;
const LOOSE_BODY = new RegExp(String.raw`${TOKEN_START}[\w-]{24,512}(?![\w-])`, 'y');

/** Providers change the length and layout of their tokens, and keep the prefix. */
function nearMiss(name: string, prefix: string, text: string, at: number): Secret | number | undefined {
  const [value] = (TELLING_PREFIX.test(prefix) && matchAt(LOOSE_BODY, text, at)) || [];
  if (!value) return undefined;
  const body = value.slice(prefix.length);
  const isToken = /[A-Za-z0-9]{20}/.test(body) && isPlainlyToken(body) && isRandom(body);
  return isToken ? { ...secretAt(at, value, name, 'format'), madeUp: true } : at + value.length;
}

function detectorOf({ name, rest, lead, checksum }: MarkedFormat, keyword: string): Detector {
  let pattern: RegExp | undefined;
  return {
    keywords: [keyword],
    detect(text, at) {
      if (!text.startsWith(keyword, at)) return undefined;
      pattern ??= new RegExp(`(?<=${TOKEN_START}(${lead ?? ''})).{${keyword.length}}(${rest})(?![A-Za-z0-9])`, 'y');
      const match = matchAt(pattern, text, at);
      if (!match) return lead === undefined ? nearMiss(name, keyword, text, at) : undefined;
      const [whole, before = '', after = ''] = match;
      const body = before + after;
      const isProven = checksum && hasValidChecksum(body);
      if (!isProven && (isPlaceholder(body) || readsAsWords(body) || PUBLISHED.test(body))) return at + whole.length;
      // A mark such as `AccountKey=` names the secret and is no part of it.
      if (keyword.endsWith('=')) return secretAt(at + keyword.length, after, name, 'format');
      return { ...secretAt(at - before.length, before + whole, name, 'format'), madeUp: checksum && !isProven };
    },
  };
}

export const markedTokens: Detector[] = MARKED_FORMATS.flatMap((format) =>
  format.mark.split(' ').map((keyword) => detectorOf(format, keyword)),
);
