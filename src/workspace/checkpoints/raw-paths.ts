/**
 * A file's name need not be valid UTF-8. Checkpoints therefore hold each path as its bytes, one to a character,
 * relative to a root and with forward slashes. The root itself is ''.
 */
import { lstatSync, readdirSync, type Dirent, type Stats } from 'node:fs';
import { hasCode } from '../../core/errors.ts';

export const toRaw = (text: string): string => Buffer.from(text).toString('latin1');
export const toText = (raw: string): string => Buffer.from(raw, 'latin1').toString();

export function onDisk(root: string, path: string): string | Buffer {
  if (path === '') return root;
  const folder = root.endsWith('/') ? root : `${root}/`;
  return /[\x80-\xff]/.test(path) ? Buffer.concat([Buffer.from(folder), Buffer.from(path, 'latin1')]) : folder + path;
}

export const childOf = (folder: string, name: string): string => (folder === '' ? name : `${folder}/${name}`);
export const parentOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const isUnder = (path: string, folder: string): boolean =>
  folder === '' || path === folder || path.startsWith(`${folder}/`);

/** `path` and each folder above it, up to the root. */
export function* upFrom(path: string): Generator<string> {
  for (let current = path; current !== ''; current = parentOf(current)) yield current;
  yield '';
}

export const joinRaw = (paths: readonly string[]): Buffer =>
  Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1');

export const splitRaw = (output: Buffer): string[] => output.toString('latin1').split('\0').slice(0, -1);

/** Does not follow a final symlink. */
export function statOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}

/** `undefined` for a folder that we may not read. */
export function list(root: string, path: string): Dirent[] | undefined {
  try {
    return readdirSync(onDisk(root, path), { withFileTypes: true, encoding: 'latin1' });
  } catch (error) {
    if (hasCode(error, 'EACCES', 'EPERM')) return undefined;
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw error;
  }
}
