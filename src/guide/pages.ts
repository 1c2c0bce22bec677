import { UserError } from '../core/errors.ts';

/** A line of an answer. Its text is worked out only if it is on the page that was asked for. */
export interface Entry {
  /** Outermost first. Each is printed when it differs from the last entry's, and again at the top of a page. */
  headings: string[];
  text: () => string;
}

export const entry = (text: string, ...headings: string[]): Entry => ({ headings, text: () => text });

const ENTRIES_ON_A_PAGE = 50;

export function paged(entries: readonly Entry[], page = 1, size = ENTRIES_ON_A_PAGE): string {
  const pages = Math.max(1, Math.ceil(entries.length / size));
  if (page > pages) throw new UserError(`there is no page ${page}: the last is ${pages}.`);
  const lines: string[] = [];
  let last: string[] = [];
  for (const { headings, text } of entries.slice((page - 1) * size, page * size)) {
    const same = headings.findIndex((heading, level) => heading !== last[level]);
    lines.push(...(same < 0 ? [] : headings.slice(same)), text());
    last = headings;
  }
  if (pages > 1) lines.push(`[page ${page} of ${pages}]`);
  return lines.join('\n');
}
