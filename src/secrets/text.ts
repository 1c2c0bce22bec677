import { readFileSync, statSync } from 'node:fs';
import { hasCode } from '../core/errors.ts';

/** The largest file that is scanned. */
export const MOST_SCANNED_BYTES = 32 * 1024 * 1024;

/** Windows PowerShell's `>` writes UTF-16, which shows in the byte order mark, or in the zero half of plain letters. */
export function encodingOf([first, second, third, fourth]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first && third && second === 0 && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (second && fourth && first === 0 && third === 0)) return 'utf-16be';
  return 'utf-8';
}

export const decode = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** As git tells it. */
export const isBinary = (text: string): boolean => text.slice(0, 8000).includes('\0');

/** Empty for anything but a readable, regular file within the limit. Reading a pipe would block. */
export function readScannable(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MOST_SCANNED_BYTES ? decode(readFileSync(path)) : '';
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EACCES', 'EPERM', 'ELOOP', 'ENAMETOOLONG')) return '';
    throw error;
  }
}

/** Gives the line and column, counted from 1, of offsets that are asked for in rising order. */
export function locator(text: string): (offset: number) => { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  let lineEnd = text.indexOf('\n');
  return (offset) => {
    while (lineEnd >= 0 && lineEnd < offset) {
      line++;
      lineStart = lineEnd + 1;
      lineEnd = text.indexOf('\n', lineStart);
    }
    return { line, column: offset - lineStart + 1 };
  };
}
