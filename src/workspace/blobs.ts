import { createHash } from 'node:crypto';

export type Hash = 'sha1' | 'sha256';

/** The id under which git stores this content. */
export const blobId = (content: Buffer, hash: Hash): string =>
  createHash(hash).update(`blob ${content.length}\0`).update(content).digest('hex');

/** With `core.autocrlf`, git stores LF where the disk has CRLF. */
export const withUnixLineEnds = (content: Buffer): Buffer =>
  Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');

/** The contents in the output of `git cat-file --batch`, in order. `undefined` for an object that is missing. */
export function splitBatch(output: Buffer): (Buffer | undefined)[] {
  const contents: (Buffer | undefined)[] = [];
  for (let position = 0, end; (end = output.indexOf('\n', position)) >= 0;) {
    const size = Number(/^\w+ \w+ (\d+)$/.exec(output.toString('latin1', position, end))?.[1]);
    const content = Number.isNaN(size) ? undefined : output.subarray(end + 1, end + 1 + size);
    contents.push(content);
    position = end + 1 + (content ? size + 1 : 0);
  }
  return contents;
}
