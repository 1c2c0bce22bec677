import { LimitError } from '../simulation.ts';
import type { Language, Token } from './tokens.ts';

const END: Token = { kind: 'end', text: '', spaced: true, indent: -1 };
const MOST_NESTING = 300;

/** A position among a program's tokens. */
export class Cursor {
  position = 0;

  constructor(
    private readonly tokens: readonly Token[],
    readonly language: Language,
    protected depth = 0,
  ) {}

  /** Perl and Ruby call functions without brackets, and put conditions after statements. */
  get isTerse(): boolean {
    return this.language === 'perl' || this.language === 'ruby';
  }

  get isDone(): boolean {
    return this.position >= this.tokens.length;
  }

  /** Whether a line break here ends the statement. */
  get atLineStart(): boolean {
    return this.peek().indent !== undefined;
  }

  peek(ahead = 0): Token {
    return this.tokens[this.position + ahead] ?? END;
  }

  next(): Token {
    return this.tokens[this.position++] ?? END;
  }

  /** The text of a token that is a name or a symbol, and so may be a keyword. */
  word(ahead = 0): string {
    const { kind, text } = this.peek(ahead);
    return kind === 'name' || kind === 'symbol' ? text : '';
  }

  at(...words: string[]): boolean {
    return words.includes(this.word());
  }

  accept(...words: string[]): boolean {
    const found = this.at(...words);
    if (found) this.position++;
    return found;
  }

  /** Passes the bracket here and all that it encloses. */
  skipBrackets(): void {
    let open = 0;
    do {
      open += this.at('(', '[', '{') ? 1 : this.at(')', ']', '}') ? -1 : 0;
      this.position++;
    } while (open > 0 && !this.isDone);
  }

  nested<T>(parse: () => T): T {
    if (++this.depth > MOST_NESTING) throw new LimitError(`its ${this.language} code nests too deeply`);
    const result = parse();
    this.depth--;
    return result;
  }
}
