import { basename, dirname, join } from 'node:path/posix';
import type { ProjectFiles, Resolution, Resolver } from '../language.ts';
import { language } from './language.ts';

const isCode = (path: string) => language.extensions.some((end) => path.endsWith(end));

function sharedFolders(a: string, b: string): number {
  const [first, second] = [a.split('/'), b.split('/')];
  return first.slice(0, -1).findIndex((folder, position) => folder !== second[position]) + 1 || first.length;
}

/**
 * A specifier is `name.h` or `<name.h>` as an `#include` has it, or `/path` for a file that is already known. With no
 * build to give the include path, any folder may be on it, and the nearest wins.
 */
export function createResolver(files: ProjectFiles): Resolver {
  const byName = new Map<string, string[]>();
  for (const path of files.paths) {
    const namesakes = byName.get(basename(path));
    if (namesakes) namesakes.push(path);
    else byName.set(basename(path), [path]);
  }
  const found = (path: string): Resolution => (isCode(path) ? { kind: 'file', path } : { kind: 'opaque' });
  return {
    resolve(specifier, importer) {
      if (specifier.startsWith('/'))
        return files.has(specifier.slice(1)) ? found(specifier.slice(1)) : { kind: 'opaque' };
      const isAngled = specifier.startsWith('<');
      const name = (isAngled ? specifier.slice(1, -1) : specifier).replaceAll('\\', '/');
      const beside = join(dirname(importer), name);
      if (!isAngled && files.has(beside)) return found(beside);
      const tail = `/${name.replace(/^(\.\.?\/)+/, '')}`;
      // `<time.h>` is the system's, even where the project has a `util/time.h`.
      const isOnPath = (path: string) =>
        `/${path}`.endsWith(tail) && (!isAngled || /^$|\/(include|inc|src)$/.test(`/${path}`.slice(0, -tail.length)));
      const [nearest] = (byName.get(basename(name)) ?? [])
        .filter((path) => path !== importer && isOnPath(path))
        .sort((a, b) => sharedFolders(importer, b) - sharedFolders(importer, a) || a.length - b.length);
      // One that is not there may be a library's or the build's, so none is ever `missing`.
      return nearest === undefined ? { kind: 'library', name } : found(nearest);
    },
  };
}
