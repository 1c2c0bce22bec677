import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { rules } from '../../src/guard/guard.rules.ts';
import { expectVerdicts, sharedWorkplace } from './support.ts';

const place = sharedWorkplace();
const fixtures = join(import.meta.dirname, 'fixtures');

// In these files a line `## pass`, `## stop` or `## RULE`, perhaps with `in FOLDER`, heads one command a line.
// A line that starts with `| ` continues the command above it.
for (const name of readdirSync(join(fixtures, 'cases'))) {
  for (const section of readFileSync(join(fixtures, 'cases', name), 'utf8')
    .split(/^## /m)
    .slice(1)) {
    const [heading, ...commands] = section.trim().split(/\n+(?!\|)/);
    const [expected, cwd] = heading.split(' in ');
    describe(name, () =>
      expectVerdicts(place, { [expected]: commands.map((text) => text.replace(/\n\| ?/g, '\n')) }, { cwd }),
    );
  }
}

describe('the model-labelled commands', () => {
  for (const line of readFileSync(join(fixtures, 'labelled.jsonl'), 'utf8').trim().split('\n')) {
    const { command, expect, cwd } = JSON.parse(line);
    expectVerdicts(place, { [expect]: [command] }, { cwd });
  }
});

describe("the rules' own examples", () => {
  for (const { id, examples } of rules)
    if (examples) expectVerdicts(place, { [id]: examples.bad, pass: examples.good });
});
