import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonText } from '../../src/install/json-text.ts';

function edited(text, edit) {
  const json = new JsonText(text);
  edit(json);
  return json.text;
}

test("an addition follows the file's indentation and line ends, and leaves a comment by its line", () => {
  expect(edited('{\r\n\t"a": 1 // one\r\n}', (json) => json.set(['b', 0], 2))).toBe(
    '{\r\n\t"a": 1, // one\r\n\t"b": [\r\n\t\t2\r\n\t]\r\n}',
  );
});

test('removing what was added gives back the same bytes', () => {
  const gap = fc.constantFrom('', ' ', '\n', '\r\n\t', ' /* a, b */ ', ' // c, "d" }\n', '\n// e\r\n  ');
  const value = fc.constantFrom('1', '"https://example.com"', '[1,2]', '{"x":{}}', '1.50');
  const member = fc.tuple(gap, value, gap);
  const documents = fc
    .tuple(fc.constantFrom('', '\uFEFF'), gap, fc.array(member, { minLength: 1, maxLength: 3 }), gap)
    .map(([mark, head, members, tail]) => {
      const body = members.map(([before, text, after], index) => `${before}"k${index}":${text}${after}`);
      return `${mark}${head}{${body.join(',')}}${tail}`;
    });
  const property = fc.property(documents, (text) => {
    const added = new JsonText(edited(text, (json) => json.set(['hooks', 'Stop', 0], { a: 1 })));
    expect(added.get(['hooks'])).toEqual({ Stop: [{ a: 1 }] });
    added.remove(['hooks']);
    expect(added.text).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test.each([
  ['[1, 2, 3]', 0, '[ 2, 3]'],
  ['[1, 2, 3]', 1, '[1, 3]'],
  ['[\n  1\n]', 0, '[]'],
  ['[\n  1, // one\n  2 // two\n]', 1, '[\n  1 // one\n   // two\n]'],
  ['[\n  // first\n  1, 2]', 0, '[\n  // first\n   2]'],
  ['[1, // one\n2]', 1, '[1 // one\n]'],
  ['[\n  1 /* a */ , /* b */\n  2\n]', 0, '[ /* a */  /* b */\n  2\n]'],
])('removal keeps every comment and neighbour of %j', (text, index, expected) => {
  expect(edited(text, (json) => json.remove([index]))).toBe(expected);
});

test('of two properties with one name, the one that counts is edited', () => {
  expect(JSON.parse(edited('{"a": [1], "a": [2]}', (json) => json.set(['a', 1], 3)))).toEqual({ a: [2, 3] });
});

test.each(['{\n"a": 1,\n}', '{\n\n"a"', '{\n\n} x'])('broken text is refused with its line: %j', (text) => {
  expect(() => new JsonText(text)).toThrow(/^line 3: /);
});
