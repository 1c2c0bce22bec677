import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { RULE_FOR_KIND } from '../../../src/analysis/taint/taint.rules.ts';
import { analyzeFiles } from '../support.ts';

// In `cases/*.txt`, `=== title` starts a project and `--- path` a file. A line that a flow must end on closes with
// `//! KIND`. Any other flow fails the test, so each project is its own sound twin.
const folder = new URL('cases/', import.meta.url);

function sections(text, mark) {
  const [, ...parts] = text.split(new RegExp(`^${mark} (.*)\n`, 'm'));
  return parts.flatMap((part, position) => (position % 2 === 0 ? [[part, parts[position + 1]]] : []));
}

describe.each(readdirSync(folder))('%s', (name) => {
  test.each(sections(readFileSync(new URL(name, folder), 'utf8'), '==='))('%s', async (_title, project) => {
    const files = sections(project, '---');
    const expected = files.flatMap(([path, text]) =>
      text.split('\n').flatMap((line, position) => {
        const kind = /\/\/! (\w+)$/.exec(line)?.[1];
        return kind ? `${path}:${position + 1} ${RULE_FOR_KIND[kind].id} ${line.trim()}` : [];
      }),
    );
    const contents = Object.fromEntries(files);
    const { findings, notVerified } = await analyzeFiles(contents);
    const taintRules = Object.values(RULE_FOR_KIND).map(({ id }) => id);
    const found = findings
      .filter(({ rule }) => taintRules.includes(rule))
      .map(({ path, line, rule }) => `${path}:${line} ${rule} ${contents[path].split('\n')[line - 1].trim()}`);
    expect(notVerified).toEqual([]);
    expect([...new Set(found)].sort()).toEqual(expected.sort());
  });
});
