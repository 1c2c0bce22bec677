const BITS = 5;
const LETTER = (1 << BITS) - 1;
const WINDOW = (1 << (3 * BITS)) - 1;

/** Keeps five bits of each of the last three characters, which is the same for a letter in either case. */
const slide = (window: number, code: number) => ((window << BITS) | (code & LETTER)) & WINDOW;

function standsAt(text: string, keyword: string, at: number): boolean {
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
    const window = [0, 1, 2].reduce((sum, index) => slide(sum, keyword.charCodeAt(index)), 0);
    const place = (this.table[window] ||= this.groups.push([]));
    this.groups[place - 1]?.push({ keyword, owner });
  }

  /** Calls `visit` for each keyword in `text`, in any case, from left to right. */
  search(text: string, visit: (owner: Owner, at: number) => void): void {
    const { table, groups } = this;
    let window = 0;
    for (let index = 0; index < text.length; index++) {
      window = slide(window, text.charCodeAt(index));
      const place = table[window];
      if (!place) continue;
      for (const { keyword, owner } of groups[place - 1] ?? []) {
        if (standsAt(text, keyword, index - 2)) visit(owner, index - 2);
      }
    }
  }
}
