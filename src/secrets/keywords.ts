const BITS = 5;
const LETTER = (1 << BITS) - 1;
const WINDOW = (1 << (3 * BITS)) - 1;

/** Keeps five bits of each of the last three characters, which is the same for a letter in either case. */
const slide = (window: number, code: number) => ((window << BITS) | (code & LETTER)) & WINDOW;

const windowAt = (text: string, at: number) =>
  slide(slide(slide(0, text.charCodeAt(at)), text.charCodeAt(at + 1)), text.charCodeAt(at + 2));

/** The scan's hot loop. It is a function of its own so that it is optimised early, and stays so. */
function nextCandidate(table: Uint16Array, text: string, from: number): number {
  const { length } = text;
  if (from + 2 >= length) return -1;
  let window = slide(slide(0, text.charCodeAt(from)), text.charCodeAt(from + 1));
  for (let index = from + 2; index < length; index++) {
    window = slide(window, text.charCodeAt(index));
    if (table[window] !== 0) return index - 2;
  }
  return -1;
}

function standsAt(text: string, keyword: string, at: number): boolean {
  if (at + keyword.length > text.length) return false;
  for (let index = 0; index < keyword.length; index++) {
    if ((text.charCodeAt(at + index) | 32) !== (keyword.charCodeAt(index) | 32)) return false;
  }
  return true;
}

/**
 * Finds hundreds of keywords in one pass, with one table look-up for each character. Unlike an automaton or one large
 * regular expression it takes next to no time to build, which a hook that starts afresh depends on.
 */
export class KeywordIndex<Owner> {
  /** By the first three characters of a keyword: its place in `groups`, counted from 1. */
  private readonly table = new Uint16Array(WINDOW + 1);
  private readonly groups: { keyword: string; owner: Owner }[][] = [];

  add(keyword: string, owner: Owner): void {
    const place = (this.table[windowAt(keyword, 0)] ||= this.groups.push([]));
    this.groups[place - 1]?.push({ keyword, owner });
  }

  /** Calls `visit` for each keyword in `text`, in any case, from left to right. */
  search(text: string, visit: (owner: Owner, at: number) => void): void {
    for (let at = nextCandidate(this.table, text, 0); at >= 0; at = nextCandidate(this.table, text, at + 1)) {
      for (const { keyword, owner } of this.groups[(this.table[windowAt(text, at)] ?? 0) - 1] ?? []) {
        if (standsAt(text, keyword, at)) visit(owner, at);
      }
    }
  }
}
