import { readdirSync, readFileSync } from 'node:fs';
import { describe } from 'vitest';
import { programsIn } from './twins.ts';

// Small applications, model-written. In `apps/*.txt`, `=== CWE title` starts a twin.
const folder = new URL('apps/', import.meta.url);

describe.each(readdirSync(folder))('%s', (name) => {
  const [, ...parts] = readFileSync(new URL(name, folder), 'utf8').split(/^=== (\d+) (.*)\n/m);
  for (let at = 0; at < parts.length; at += 3) programsIn('').twin(Number(parts[at]), parts[at + 1], parts[at + 2]);
});
