import { expect, test } from 'vitest';
import { analyzeFiles } from './support.ts';

/** `--- PATH` starts a file. What comes before the first is in `firstPath`. */
function filesIn(source: string, firstPath: string): Record<string, string> {
  const [first, ...rest] = source.split(/^--- (\S+)\n/m);
  const files = first.trim() ? { [firstPath]: first } : {};
  for (let at = 0; at < rest.length; at += 2) files[rest[at]] = rest[at + 1];
  return files;
}

const variant = (source: string, choice: '$1' | '$2') => source.replaceAll(/«([^¦]*)¦([^»]*)»/g, choice);

async function findingsIn(files: Record<string, string>) {
  const plain = Object.entries(files).map(([path, text]) => [path, text.replaceAll(' ◀', '')]);
  const { findings, notVerified } = await analyzeFiles(Object.fromEntries(plain));
  expect(notVerified).toEqual([]);
  return findings.map(({ path, line, cwe }) => `${path}:${line} CWE-${cwe}`);
}

/**
 * Tests of small programs. In a twin, `«flawed¦sound»` gives the two versions, and `◀` marks the lines at which the
 * flawed one must be reported. The sound one must have no finding at all.
 */
export function programsIn(firstPath: string) {
  return {
    twin: (cwe: number, name: string, source: string) => {
      test(name, async () => {
        const flawed = filesIn(variant(source, '$1'), firstPath);
        const marked = Object.entries(flawed).flatMap(([path, text]) =>
          text.split('\n').flatMap((line, at) => (line.includes('◀') ? `${path}:${at + 1} CWE-${cwe}` : [])),
        );
        expect(marked).not.toEqual([]);
        expect.soft((await findingsIn(flawed)).toSorted(), 'flawed').toEqual(marked.toSorted());
        expect(await findingsIn(filesIn(variant(source, '$2'), firstPath)), 'sound').toEqual([]);
      });
    },
    sound: (name: string, source: string) => {
      test(name, async () => expect(await findingsIn(filesIn(source, firstPath))).toEqual([]));
    },
  };
}
