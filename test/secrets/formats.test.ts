import { expect, test } from 'vitest';
import { MARKED_FORMATS } from '../../src/secrets/detectors/marked.ts';
import { NAMED_FORMATS } from '../../src/secrets/formats/named.ts';
import { scan } from '../../src/secrets/scan.ts';
import { decode } from '../../src/secrets/text.ts';
import { matching, tokenOf } from './tokens.ts';

// None of these names a secret, so only the token's own format can give it away.
const FILES = {
  source: (token) => Buffer.from(`const client = connect('${token}');\n`),
  json: (token) => Buffer.from(JSON.stringify({ notes: `first\n${token}\nlast` })),
  yaml: (token) => Buffer.from(`values:\r\n  - ${token}\r\n`),
  shell: (token) => Buffer.from(`deploy ${token}`),
  utf16: (token) => Buffer.from(`\ufeff$value = "${token}"\r\n`, 'utf16le'),
  utf16be: (token) => Buffer.from(`\ufeffé ${token}\n`, 'utf16le').swap16(),
};

test('there are at least 150 formats, each with a name of its own', () => {
  const names = [...MARKED_FORMATS, ...NAMED_FORMATS].map((format) => format.name);
  expect(new Set(names).size).toBe(names.length);
  expect(MARKED_FORMATS.length).toBeGreaterThanOrEqual(150);
});

test.each(Object.keys(FILES))('generated tokens of every format are found in %s', (kind) => {
  const missed = [];
  for (const format of MARKED_FORMATS) {
    for (let round = 0; round < 10; round++) {
      const token = tokenOf(format, Object.keys(FILES).indexOf(kind) * 10 + round);
      const found = scan(decode(FILES[kind](token)));
      const isWhole = found.length === 1 && found[0].value === token.replace(/^\w+Key=/, '');
      if (!isWhole || found[0].name !== format.name) missed.push(format.name);
    }
  }
  expect(missed.length / (MARKED_FORMATS.length * 10), missed.join()).toBeLessThan(0.003);
});

test.each(NAMED_FORMATS)('$name is told by the name that it is assigned to', ({ name, word, shape }) => {
  const value = matching(shape, name);
  expect(scan(`${word.toUpperCase()}_KEY=${value}`)).toMatchObject([{ name, value }]);
});

test('a token of filler passes in every format', () => {
  const filled = MARKED_FORMATS.map((format) => {
    const mark = format.mark.split(' ')[0];
    return tokenOf(format, 0)
      .split(mark)
      .map((part) => part.replace(/[A-Za-z0-9]/g, '0'))
      .join(mark);
  });
  expect(filled.flatMap((token) => scan(token))).toEqual([]);
});
