import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findPackageRoot(): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, 'package.json'))) folder = dirname(folder);
  return folder;
}

const dist = join(findPackageRoot(), 'dist');

/** A built file: an entry such as `daemon.js`, a grammar, the relay. Tests of the source get the built ones too. */
export const distFile = (name: string): string => join(dist, name);

/** The version and a hash of the built code. */
export const buildId = (): string => readFileSync(distFile('build-id'), 'utf8').trim();
