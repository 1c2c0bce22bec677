import { rmSync } from 'node:fs';
import { digest, isRecord } from '../core/text.ts';
import { readText, writeAtomically } from './files.ts';

/** One JSON value in a file of its own, with the version of its format and a checksum. */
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
      if (!isRecord(stored) || stored['version'] !== this.version) return undefined;
      return stored['sum'] === digest(JSON.stringify(stored['value']))
        ? this.revive(stored['value'] as T, text)
        : undefined;
    } catch {
      return undefined;
    }
  }

  /** `text` is the file's, which is quicker to search than the value. */
  protected revive(value: T, _text: string): T {
    return value;
  }

  write(value: T): void {
    const json = JSON.stringify(value);
    writeAtomically(this.path, `{"version":${this.version},"sum":"${digest(json)}","value":${json}}`);
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
