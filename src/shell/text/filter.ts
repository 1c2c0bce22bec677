import { sep } from 'node:path';
import { secretKind } from '../../workspace/secret-files.ts';
import { isDefinite, isKnown, linesOf, UNKNOWN, type Origin, type Stream } from '../values.ts';
import type { Transform } from './scripts.ts';

const SAMPLE_SETTINGS = 'A_TOKEN=q7q7q7q7q7q7q7q7q7q7q7q7\nURL=a://q7:q7@q7/q7\n';

/** Whether a filter keeps only the names of `NAME=value` lines, as `cut -d= -f1` does. */
function hidesValues(transform: Transform): boolean {
  const output = transform(SAMPLE_SETTINGS) ?? '';
  return output.includes('A_TOKEN') && output.includes('URL') && !output.includes('q7');
}

const isSettings = (origin: Origin): boolean =>
  origin.kind === 'variable' ||
  (origin.kind === 'file' && secretKind(origin.read.path) !== 'key' && !origin.read.path.includes(`${sep}.ssh${sep}`));

/** Whether a filter keeps only the file names of a search's lines, as `cut -d: -f1` does. */
const hidesLines = (transform: Transform): boolean => /^file(?::1)?\n$/.test(transform('file:1:q7 q7\n') ?? '');

const isSearchResult = (origin: Origin): boolean => origin.kind === 'file' && origin.read.search?.globs !== undefined;

/**
 * What a filter prints. Without a transform it is something unknown made from the input, and so it is when the
 * input has holes. With `keepsSettings`, the holes may be the values of `NAME=value` lines.
 */
export function through(input: Stream, transform?: Transform, { keepsSettings = false } = {}): Stream {
  const isHidden = (origin: Origin) =>
    transform !== undefined &&
    (isSearchResult(origin) ? hidesLines(transform) : isSettings(origin) && hidesValues(transform));
  return {
    origins: input.origins.filter((origin) => !isHidden(origin)),
    async text(effort) {
      const text = await input.text(effort);
      // A fresh name, such as a tarball's, stays one when a filter lets the whole text through.
      if (isDefinite(text) && !isKnown(text) && transform?.(text) === text) return text;
      const isClear = isKnown(text) || (keepsSettings && linesOf(text).every((line) => /^[\w ]+=/.test(line)));
      return (isClear ? transform?.(text) : undefined) ?? UNKNOWN;
    },
  };
}
