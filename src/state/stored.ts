import { rmSync } from 'node:fs';
import { isRecord } from '../core/text.ts';
import { readText, writeAtomically } from './files.ts';

/** One JSON value in a file of its own, with the version of its format. */
export class Stored<T> {
  constructor(
    readonly path: string,
    private readonly version: number,
  ) {}

  /** A file that is missing, damaged or of another version reads as `undefined`. */
  read(): T | undefined {
    const text = readText(this.path);
    if (text === undefined) return undefined;
    try {
      const stored: unknown = JSON.parse(text);
      return isRecord(stored) && stored['version'] === this.version ? (stored['value'] as T) : undefined;
    } catch {
      return undefined;
    }
  }

  write(value: T): void {
    writeAtomically(this.path, JSON.stringify({ version: this.version, value }));
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
