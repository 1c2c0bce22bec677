import { dirname, relative, sep } from 'node:path';

/** Whether `path` is `folder` or lies under it. Both are absolute and normal. */
export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep));

/** `path` from `folder`, with forward slashes. */
export const slashed = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/');

/** `path` and each folder above it. */
export function* lineage(path: string): Generator<string> {
  for (let current = path; ; current = dirname(current)) {
    yield current;
    if (current === dirname(current)) return;
  }
}
