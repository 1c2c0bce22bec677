// Every credential in these tests is made here, when they run.
import { createHash, createHmac } from 'node:crypto';
import { crc32 } from 'node:zlib';

export const BASE_62 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
export const HEX = BASE_62.slice(0, 16).toLowerCase();

const bytes = (seed, length) => createHash('shake256', { outputLength: length }).update(String(seed)).digest();

export const madeUp = (seed, length, alphabet = BASE_62) =>
  Array.from(bytes(seed, length), (byte) => alphabet[byte % alphabet.length]).join('');

export function githubToken(seed = 'github') {
  const body = madeUp(seed, 30);
  const sum = crc32(body);
  return `ghp_${body}${[5, 4, 3, 2, 1, 0].map((power) => BASE_62[Math.floor(sum / 62 ** power) % 62]).join('')}`;
}

export function jwt(claims, key = madeUp('jwt', 32)) {
  const signed = [{ alg: 'HS256', typ: 'JWT' }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
  return `${signed}.${createHmac('sha256', key).update(signed).digest('base64url')}`;
}

export const pem = (body, kind = 'PRIVATE KEY') => `-----BEGIN ${kind}-----\n${body}\n-----END ${kind}-----\n`;

/** A string that matches one of the formats' patterns, with each character drawn evenly. */
export function matching(pattern, seed) {
  let draws = 0;
  const pick = (count) => bytes(`${seed} ${draws++}`, 4).readUInt32LE() % count;
  const ascii = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
  const piece = /(\(\?[:!][^)]*\)|\[[^\]]+\]|\\.|.)(?:\{(\d+)(,?)(\d*)\}|(\?))?/g;
  const expand = (source) =>
    source.replace(piece, (_, atom, least = '1', comma, most, optional) => {
      if (atom.startsWith('(?!')) return '';
      const spread = comma ? Math.min(Number(most) - Number(least), 60) : 0;
      const count = optional ? pick(2) : Number(least) + pick(spread + 1);
      if (atom.startsWith('[')) {
        const members = new RegExp(atom);
        return madeUp(`${seed} ${draws++}`, count, ascii.filter((character) => members.test(character)).join(''));
      }
      if (!atom.startsWith('(')) return atom.at(-1).repeat(count);
      const choices = atom.slice(3, -1).split('|');
      return Array.from({ length: count }, () => expand(choices[pick(choices.length)])).join('');
    });
  return expand(pattern.replaceAll(']*', ']{0,60}'));
}

export function tokenOf({ mark, rest, lead = '' }, seed) {
  const marks = mark.split(' ');
  return matching(lead, `lead ${mark} ${seed}`) + marks[seed % marks.length] + matching(rest, `${mark} ${seed}`);
}
