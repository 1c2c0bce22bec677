import type { Location } from '../../core/finding.ts';
import type { FileIR, Span } from './nodes.ts';

type Source = Pick<FileIR, 'path' | 'text'>;

const lineStarts = new WeakMap<Source, number[]>();

function startsOf(file: Source): number[] {
  let starts = lineStarts.get(file);
  if (!starts) {
    starts = [0];
    for (const { index, 0: ending } of file.text.matchAll(/\r\n?|\n/g)) starts.push(index + ending.length);
    lineStarts.set(file, starts);
  }
  return starts;
}

export function locate(file: Source, offset: number): Location {
  const starts = startsOf(file);
  let low = 0;
  for (let high = starts.length - 1; low < high;) {
    const middle = (low + high + 1) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle - 1;
  }
  return { path: file.path, line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
}

export const textOf = (file: Source, span: Span): string => file.text.slice(span.start, span.end);
