import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Selection } from '../../src/analysis/selection.ts';

const path = fc
  .array(fc.constantFrom('a', 'a.b', 'a-b', 'a0', 'ab', 'é'), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join('/'));

test('a search finds the named files and what is in the named folders', () => {
  const property = fc.property(fc.array(path, { maxLength: 3 }), fc.uniqueArray(path), (named, files) => {
    // Nothing is both a file and a folder.
    const sorted = files.filter((file) => !files.some((other) => other.startsWith(`${file}/`))).sort();
    const expected = sorted.filter((file) => named.some((name) => file === name || file.startsWith(`${name}/`)));
    const selection = new Selection(named);
    expect(selection.among(sorted)).toEqual(expected);
    expect(selection.meets(sorted)).toBe(expected.length > 0);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
