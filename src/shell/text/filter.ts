import { sep } from 'node:path';
import { secretKind } from '../../workspace/secret-files.ts';
import { filtered, type Origin, type Stream } from '../values.ts';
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

/** What a filter prints. Without a transform, it is something unknown made from the input. */
export function through(input: Stream, transform?: Transform): Stream {
  const origins =
    transform && hidesValues(transform) ? input.origins.filter((origin) => !isSettings(origin)) : input.origins;
  return filtered({ origins, text: (effort) => input.text(effort) }, (text) => transform?.(text));
}
