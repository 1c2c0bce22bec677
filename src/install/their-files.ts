import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { hasCode, UserError } from '../core/errors.ts';
import { isSymlink, strictText, writeDurably } from '../state/files.ts';
import { isWithin } from '../workspace/paths.ts';
import { realPath } from '../workspace/project.ts';

/** The text of a file that is someone else's, with its byte order mark, so that it can be written back the same. */
export function readTheirFile(path: string): string | undefined {
  if (!fs.existsSync(path)) return undefined;
  try {
    return strictText(fs.readFileSync(path), path);
  } catch (error) {
    if (hasCode(error, 'EISDIR')) throw new UserError(`${path} is a folder.`);
    throw error;
  }
}

/** Writes atomically. The file keeps its mode and owner, and a symlink from a dotfiles folder stays one. */
export function writeTheirFile(path: string, text: string): void {
  const target = realPath(path);
  if (isSymlink(target)) throw new UserError(`${path} is a link to a file that does not exist.`);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  if (!old) {
    fs.mkdirSync(dirname(target), { recursive: true });
    return writeDurably(target, text, 0o666);
  }
  // A rename would replace even a file that was made read-only on purpose.
  fs.accessSync(target, fs.constants.W_OK);
  writeDurably(target, text, old.mode);
  fs.chmodSync(target, old.mode);
  if (process.getuid?.() === 0) fs.chownSync(target, old.uid, old.gid);
}

/** Deletes a file, and then each of `folders` that this leaves empty. */
export function deleteWithFolders(path: string, folders: string[]): void {
  fs.rmSync(path);
  for (const folder of folders) {
    if (!isSymlink(folder) && fs.readdirSync(folder).length === 0) fs.rmdirSync(folder);
  }
}

/** Removes the folders around a file that has gone, as far as they are empty and below `top`. */
export function removeEmptyFolders(path: string, top: string): void {
  for (let folder = dirname(path); folder !== top && isWithin(folder, top); folder = dirname(folder)) {
    if (!fs.existsSync(folder)) continue;
    if (isSymlink(folder) || fs.readdirSync(folder).length > 0) return;
    fs.rmdirSync(folder);
  }
}
