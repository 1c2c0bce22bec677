export type Language = 'python' | 'javascript' | 'perl' | 'ruby';

/** A stretch of a string: plain text, or the source of an expression to put there. */
export type Piece = string | { code: string };

export interface Token {
  /** A `command` is a string in backticks, `words` a `qw()` or `%w[]` list, and `input` Perl's `<HANDLE>`. */
  kind: 'name' | 'number' | 'string' | 'command' | 'words' | 'regex' | 'substitution' | 'input' | 'symbol' | 'end';
  text: string;
  pieces?: Piece[];
  flags?: string;
  spaced: boolean;
  /** Its column, if it starts a line at which a statement may start. */
  indent?: number;
}

type Lexeme = Omit<Token, 'spaced' | 'indent'>;

const NAMES: Record<Language, RegExp> = {
  python: /[\p{L}_\u{100000}-\u{10fffd}][\p{L}\w\u{100000}-\u{10fffd}]*/uy,
  javascript: /[\p{L}_$#\u{100000}-\u{10fffd}][\p{L}\w$\u{100000}-\u{10fffd}]*/uy,
  perl: /(?:[$@]#?\$*|[%&](?=[A-Za-z_]))?\w+(?:::\w+)*|\$[^\s\w{]/y,
  ruby: /[$@]*[A-Za-z_]\w*(?:[?!](?!=))?|\$[^\sA-Za-z]/y,
};
const BLANKS: Record<Language, RegExp> = {
  python: /(?:[^\S\n]|\\\r?\n|#.*)+/y,
  javascript: /[^\S\n]+|\/\/.*|^#!.*|\/\*[^]*?(?:\*\/|$)/y,
  perl: /[^\S\n]+|#.*|(?<=\n)=[a-z][^]*?(?:\n=cut|$)|(?<=\n)__(?:END|DATA)__[^]*/y,
  ruby: /[^\S\n]+|\\\r?\n|#.*|(?<=\n)=begin[^]*?(?:\n=end|$)|(?<=\n)__END__[^]*/y,
};
const INTERPOLATIONS: Record<Language, RegExp> = {
  python: /\{/y,
  javascript: /\$\{/y,
  perl: /\$\{\w+\}|[$@][A-Za-z_]\w*(?:::\w+)*(?:(?:->)?(?:\{['"$]?\w+['"]?\}|\[-?\$?\w+\]))*|\$[\d.!&]/y,
  ruby: /#\{/y,
};
const NUMBER = /0[xob][\da-f_]+|\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?/iy;
const SYMBOL =
  /\.\.\.?|[=!]==?|[=!]~|=>|->|<=>|[<>]=|::|:=|[?&]\.(?!\d)|(?:\*\*|\/\/|&&|\|\||\?\?|<<|>>|[-+*/%.|&^])=?|[^]/y;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', 0: '\0', '\n': '' };
const BEFORE_OPERAND = /^(?:return|typeof|case|in|of|if|unless|and|or|not|when|while)$/;

class Lexer {
  readonly tokens: Token[] = [];
  private index = 0;
  /** Where the line after the heredocs of this line starts. */
  private resume: number | undefined;

  constructor(
    private readonly source: string,
    private readonly language: Language,
  ) {}

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.index;
    const match = pattern.exec(this.source) ?? undefined;
    if (match) this.index = pattern.lastIndex;
    return match;
  }

  run(): void {
    let [depth, lineStart, spaced, isFirst] = [0, 0, false, true];
    while (this.index < this.source.length) {
      if (this.take(BLANKS[this.language])) spaced = true;
      else if (this.take(/\n/y)) {
        this.index = lineStart = this.resume ?? this.index;
        this.resume = undefined;
        spaced = true;
        isFirst = this.language === 'python' ? depth <= 0 : this.language !== 'perl';
      } else {
        const indent = isFirst ? this.index - lineStart : undefined;
        const lexeme = this.literal(spaced) ?? this.plain();
        if (lexeme.kind === 'symbol') depth += '([{'.includes(lexeme.text) ? 1 : ')]}'.includes(lexeme.text) ? -1 : 0;
        this.tokens.push({ ...lexeme, spaced, indent });
        spaced = isFirst = false;
      }
    }
  }

  private plain(): Lexeme {
    const number = this.take(NUMBER)?.[0];
    if (number !== undefined) return { kind: 'number', text: number.replaceAll('_', '') };
    const name = this.take(NAMES[this.language])?.[0];
    if (name === undefined) return { kind: 'symbol', text: this.take(SYMBOL)?.[0] ?? '' };
    // Perl's `$x`, `@x` and `%x` are taken for one variable.
    return {
      kind: 'name',
      text: this.language === 'perl' ? name.replace(/^[$@%]#?\$*(?=\w)/, '$').replace(/^&/, '') : name,
    };
  }

  /** Whether a `/` or a `%` here starts a literal, and does not divide. */
  private expectsOperand(spaced: boolean): boolean {
    const previous = this.tokens.at(-1);
    if (!previous) return true;
    if (previous.kind === 'symbol') return !')]}'.includes(previous.text);
    if (previous.kind !== 'name' || previous.text.startsWith('$')) return false;
    if (this.language === 'ruby' && spaced && /\S/.test(this.source[this.index + 1] ?? '')) return true;
    return this.language === 'perl' || BEFORE_OPERAND.test(previous.text);
  }

  /** The raw text up to the closing mark, which it passes. */
  private until(open: string, interpolates = false): string {
    const close = CLOSERS[open] ?? open;
    const start = this.index;
    for (let depth = 1, inCode = 0; this.index < this.source.length; this.index++) {
      const char = this.source[this.index];
      if (char === '\\') this.index++;
      else if (
        interpolates &&
        char === '{' &&
        (inCode > 0 || this.source[this.index - 1] === (this.language === 'ruby' ? '#' : '$'))
      )
        inCode++;
      else if (inCode > 0) inCode -= char === '}' ? 1 : 0;
      else if (this.source.startsWith(close, this.index) && --depth === 0) break;
      else if (open !== close && char === open) depth++;
    }
    this.index += close.length;
    return this.source.slice(start, this.index - close.length);
  }

  private pieces(raw: string, interpolates: boolean, isRaw = false): Piece[] {
    const inner = new Lexer(raw, this.language);
    const pieces: Piece[] = [];
    const onlyQuotes = !interpolates && (this.language === 'perl' || this.language === 'ruby');
    while (inner.index < raw.length) {
      const doubled = interpolates && this.language === 'python' && inner.take(/\{\{|\}\}/y);
      const start = !doubled && interpolates && inner.take(INTERPOLATIONS[this.language])?.[0];
      const escape =
        doubled || start || isRaw
          ? undefined
          : inner.take(onlyQuotes ? /\\([\\'])/y : /\\(x[\da-f]{2}|u[\da-f]{4}|[^])/iy)?.[1];
      if (doubled) pieces.push(doubled[0].slice(1));
      else if (start)
        pieces.push({ code: start.endsWith('{') ? inner.until('{') : start.replace(/^\$\{(\w+)\}/, '$$$1') });
      else if (escape === undefined) pieces.push(inner.take(/[^][^\\{}$@#]*/y)?.[0] ?? '');
      else if (escape.length > 1) pieces.push(String.fromCharCode(parseInt(escape.slice(1), 16)));
      else
        pieces.push(
          ESCAPES[escape] ?? (this.language === 'python' && !`\\'"`.includes(escape) ? `\\${escape}` : escape),
        );
    }
    return pieces;
  }

  private quoted(open: string, interpolates: boolean, kind: Token['kind'] = 'string'): Lexeme {
    const text = this.until(open, interpolates && this.language !== 'perl');
    return { kind, text, pieces: this.pieces(text, interpolates) };
  }

  private regex(text: string, kind: Token['kind'] = 'regex'): Lexeme {
    return { kind, text, flags: this.take(/[a-z]*/y)?.[0] };
  }

  private heredoc(): Lexeme | undefined {
    const [, quote, tag] = this.take(/<<[~-]?(["']?)([A-Z_][A-Z_\d]*)\1/y) ?? [];
    if (tag === undefined) return undefined;
    const start = this.resume ?? (this.source.indexOf('\n', this.index) + 1 || this.source.length);
    const end = new RegExp(`^[ \\t]*${tag}\\r?$\\n?`, 'gm');
    end.lastIndex = start;
    const match = end.exec(this.source);
    this.resume = match ? end.lastIndex : this.source.length;
    const text = this.source.slice(start, match?.index);
    return { kind: 'string', text, pieces: this.pieces(text, quote !== "'") };
  }

  /** Perl's `q()` family and Ruby's `%q()` family. */
  private delimited(kind: string, open: string): Lexeme {
    if (/^(?:qw|[wWi])$/.test(kind)) return { kind: 'words', text: this.until(open) };
    if (/^(?:m|q?r)$/.test(kind)) return this.regex(this.until(open));
    if (!/^(?:s|tr|y)$/.test(kind)) return this.quoted(open, kind !== 'q', kind.endsWith('x') ? 'command' : 'string');
    const pattern = this.until(open);
    const replacement = this.until(open in CLOSERS ? (this.take(/\s*([^])/y)?.[1] ?? open) : open);
    return { ...this.regex(pattern, 'substitution'), pieces: [replacement] };
  }

  private literal(spaced: boolean): Lexeme | undefined {
    const { language } = this;
    if (language === 'python') {
      const [, prefix = '', quote] = this.take(/([rbfu]{0,2})("""|'''|"|')/iy) ?? [];
      if (quote === undefined) return undefined;
      const text = this.until(quote);
      return { kind: 'string', text, pieces: this.pieces(text, /f/i.test(prefix), /r/i.test(prefix)) };
    }
    const quote = this.take(/["'`]/y)?.[0];
    if (quote && language === 'javascript') return this.quoted(quote, quote === '`');
    if (quote) return this.quoted(quote, quote !== "'", quote === '`' ? 'command' : 'string');
    const isOperand = this.expectsOperand(spaced);
    const pattern = isOperand && this.take(/\/((?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){0,2000})\//y);
    if (pattern) return this.regex(pattern[1] ?? '');
    if (language === 'javascript') return undefined;
    const family =
      language === 'perl'
        ? /(?<!->|-)(q[qwxr]?|[msy]|tr)(?:\s*([({[/])|([^\w\s,;=)}\]]))/y
        : /%([qQwWixr]?)([({[<|!/])/y;
    const opening = (language === 'perl' || isOperand) && this.take(family);
    if (opening) return this.delimited(opening[1] ?? '', opening[2] ?? opening[3] ?? '');
    const handle = language === 'perl' && isOperand && this.take(/<([^\s<>=]*)>/y);
    if (handle) return { kind: 'input', text: handle[1] ?? '' };
    const symbol = language === 'ruby' && this.take(/(?<![\w:"']):([A-Za-z_]\w*[?!]?)/y)?.[1];
    return symbol ? { kind: 'string', text: symbol, pieces: [symbol] } : this.heredoc();
  }
}

export function tokenize(source: string, language: Language): Token[] {
  const lexer = new Lexer(source.replace(/^\uFEFF/, ''), language);
  lexer.run();
  return lexer.tokens;
}
