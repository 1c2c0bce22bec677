import type { Span } from '../../../ir/nodes.ts';
import type { Token } from './tokens.ts';

/** The text that the parser gets, and the way back from places in it to places in the file. */
export class Expansion {
  readonly text: string;
  private readonly tokenAt: Int32Array;

  constructor(private readonly tokens: readonly Token[]) {
    this.text = tokens.map(({ text }) => text).join(' ');
    this.tokenAt = new Int32Array(this.text.length + 1);
    let offset = 0;
    for (let position = 0, token; (token = tokens[position]); position++) {
      for (const end = offset + token.text.length; offset <= end; offset++) this.tokenAt[offset] = position;
    }
  }

  firstToken({ start }: Span): Token | undefined {
    return this.tokens[this.tokenAt[start] ?? 0];
  }

  spanOf(node: Span): Span {
    const first = this.firstToken(node);
    const last = this.tokens[this.tokenAt[Math.max(node.start, node.end - 1)] ?? 0];
    if (!first || !last) return { start: 0, end: 0 };
    return { start: Math.min(first.start, last.start), end: Math.max(first.end, last.end) };
  }

  /** Where macros with parameters are used. */
  macroUses(): Span[] {
    const uses: Span[] = [];
    for (const { made, start, end } of this.tokens) {
      const last = uses.at(-1);
      if (made && !(last && last.start <= start && end <= last.end)) uses.push({ start, end });
    }
    return uses;
  }

  textOf(node: Span | undefined): string {
    return node ? this.text.slice(node.start, node.end) : '';
  }
}
