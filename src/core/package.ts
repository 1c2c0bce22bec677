import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Built files all lie in one folder. Run as source, this one is in `src/core`. */
const dist = import.meta.filename.endsWith('.ts') ? join(import.meta.dirname, '../../dist') : import.meta.dirname;

/** A built file: an entry such as `daemon.js`, a grammar, the relay. */
export const distFile = (name: string): string => join(dist, name);

let id: string | undefined;

/** The version and a hash of the built code, as they were when this process first asked. */
export const buildId = (): string => (id ??= readFileSync(distFile('build-id'), 'utf8').trim());
