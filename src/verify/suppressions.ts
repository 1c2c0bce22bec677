export const SUPPRESSION_FORM = 'gatehook-ignore RULE: reason';

/** The marker opens a comment, in any of the languages' spellings. */
const MARKER = /(?:\/\/|\/\*|#|<!--|--)[\s*]{0,9}gatehook-ignore\b(.*)/;
const COMMENT_LINE = /^\s*(?:\/\/|\{?\/\*|#|<!--|--\s)/;
const COMMENT_END = /\*\/.*|-->.*/;

/** How many lines of comments above a finding may hold its suppression. */
const MOST_LINES_ABOVE = 5;

/**
 * The reason that a comment gives for accepting `rule` at a line, counted from 1. The comment is on that line, or
 * among the lines of comments just above it. Empty when it gives none, and `undefined` when there is no such comment.
 */
export function suppressionAt(lines: readonly string[], line: number, rule: string): string | undefined {
  for (let number = line; number >= Math.max(1, line - MOST_LINES_ABOVE); number--) {
    const text = lines[number - 1] ?? '';
    if (number < line && !COMMENT_LINE.test(text)) break;
    const [rules, ...reason] = MARKER.exec(text)?.[1]?.replace(COMMENT_END, '').split(':') ?? [];
    if (!rules?.split(/[\s,]+/).includes(rule)) continue;
    return /[\p{L}\p{N}]/u.test(reason.join('')) ? reason.join(':').trim() : '';
  }
  return undefined;
}
