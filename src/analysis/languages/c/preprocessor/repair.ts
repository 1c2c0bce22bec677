import { withoutGrammarGaps } from './grammar-gaps.ts';
import { Nesting } from './nesting.ts';
import { closingOf, isWord, madeToken, splitArguments, type Token } from './tokens.ts';

/** How macros are spelled: `API`, `Py_BEGIN_THREADS`, `__weak`. */
const MACRO = /^(?:(?:[A-Z][a-z]+_)?[A-Z][A-Z\d_]+|__[A-Za-z]\w*)$/;
const TYPE_WORD =
  /^(?:void|char|short|int|long|float|double|signed|unsigned|bool|struct|union|enum|class|static|extern|inline|virtual|explicit|typedef|template|namespace|constexpr)$/;
const QUALIFIER =
  /^(?:const|volatile|static|extern|inline|virtual|explicit|typedef|struct|union|enum|class|constexpr|mutable|friend|register|signed|unsigned|typename|operator|return|else|new|goto|using|namespace|public|private|protected|throw|delete|case|do)$/;
const STATEMENT_WORD = /^(?:if|for|while|do|switch|return|break|continue|goto|catch|sizeof)$/;
const ITERATES = /for_?each|FOR_?EACH|_ITER$/;
const TAKES_TYPES = /^(?:container_of|\w+_entry|g_new0?|g_renew)$/;
const FORMAT = /^(?:PRI|SCN)[a-zX]/;
const MAY_BE_MACRO = new RegExp([MACRO, FORMAT, ITERATES, TAKES_TYPES].map(({ source }) => source).join('|'));

const isName = (token: Token | undefined) => isWord(token) && !QUALIFIER.test(token?.text ?? '');

/** An argument that only a macro could take: a type, an operator or nothing. */
function isNoExpression(argument: readonly Token[]): boolean {
  const [first, last] = [argument[0]?.text ?? '', argument.at(-1)?.text ?? '*'];
  return /^(?:[*<>]|[<>=!]=)$/.test(last) || first === 'const' || (TYPE_WORD.test(first) && last !== ')');
}

/** Rewrites the uses of macros whose headers are not in the project, judging by their place, so that the code parses. */
class Repair {
  readonly result: Token[] = [];
  private readonly nesting = new Nesting(this.result);

  constructor(private readonly tokens: readonly Token[]) {
    for (let at = 0; at < tokens.length;) {
      const next = this.mend(at);
      const token = tokens[at];
      if (next === undefined && token) this.result.push(token);
      at = next ?? at + 1;
    }
  }

  private textAt(at: number): string {
    return this.tokens[at]?.text ?? '';
  }

  /** Gives the position to go on from, when it has dealt with the token at `at`. */
  private mend(at: number): number | undefined {
    const token = this.tokens[at];
    if (!token || !MAY_BE_MACRO.test(token.text)) return undefined;
    // `RESULT (*callback)(void)`
    if (this.textAt(at + 1) + this.textAt(at + 2) + this.textAt(at + 4) + this.textAt(at + 5) === '(*)(')
      return undefined;
    const isFormat = FORMAT.test(token.text);
    if (
      (isFormat || MACRO.test(token.text)) &&
      this.result.at(-1)?.text.endsWith('"') &&
      this.result.at(-2)?.text !== 'extern'
    ) {
      // A piece of a text, such as `PRIu64`.
      this.result.push({ ...token, text: isFormat ? '"d"' : '""' });
      return Math.max(at, closingOf(this.tokens, at + 1)) + 1;
    }
    const after = Math.max(at, closingOf(this.tokens, at + 1)) + 1;
    if (this.nesting.isInFunction && this.nesting.place !== 'type') return this.inFunction(token, at, after);
    return MACRO.test(token.text) ? this.inDeclaration(token, at, after) : undefined;
  }

  private write(at: Token, ...words: string[]): void {
    for (const word of words) this.result.push(madeToken(word, at));
  }

  private inFunction(token: Token, at: number, after: number): number | undefined {
    const next = this.tokens[after];
    const startsStatement = this.nesting.isAtStart || /^(?:\)|else)$/.test(this.result.at(-1)?.text ?? '');
    const goesOn = startsStatement && this.nesting.place === 'function' && (isWord(next) || next?.text === '{');
    const lacksEnd = startsStatement && next?.text === '}' && this.nesting.place === 'function';
    if (after === at + 1) {
      const standsAlone = lacksEnd || (goesOn && next?.leads && token.leads);
      return standsAlone || (goesOn && this.isAnnotation(after)) ? after : undefined;
    }
    const isLoop = goesOn && (next?.text === '{' || ITERATES.test(token.text));
    const isType = goesOn && !isLoop && !next?.leads && !STATEMENT_WORD.test(next?.text ?? '');
    if (isLoop) this.write(token, 'while', '(');
    this.result.push(token);
    if (isType) return after;
    const parts = splitArguments(this.tokens.slice(at + 2, after - 1));
    if (!goesOn && !lacksEnd && (after === at + 3 || !parts.some(isNoExpression))) return at + 1;
    const kept = parts.filter((part) => !isNoExpression(part));
    const close = this.tokens[after - 1] ?? token;
    this.write(token, '(');
    for (const [position, part] of kept.entries())
      this.result.push(...(position ? [madeToken(',', token)] : []), ...part);
    this.write(close, ')', ...(isLoop ? [')'] : goesOn || lacksEnd ? [';'] : []));
    return after;
  }

  /** Whether a whole type and a name follow, so that what is before them is not the type. */
  private isAnnotation(after: number): boolean {
    if (TYPE_WORD.test(this.textAt(after))) return true;
    const type = this.textAt(after) === 'const' ? after + 1 : after;
    const isTrailer = MACRO.test(this.textAt(type + 1)) && /^[;=,]$/.test(this.textAt(type + 2));
    const isNameNext =
      isName(this.tokens[type + 1]) &&
      !isTrailer &&
      !(MACRO.test(this.textAt(type + 1)) && this.textAt(type + 2) === '(');
    return isName(this.tokens[type]) && (isNameNext || /^[*&]$/.test(this.textAt(type + 1)));
  }

  private inDeclaration(token: Token, at: number, after: number): number | undefined {
    const [last, beforeLast] = [this.result.at(-1), this.result.at(-2)];
    const [previous, next, isCall] = [last?.text ?? '', this.textAt(after), after > at + 1];
    const { place, isAtStart } = this.nesting;
    if (/^(?:class|struct)$/.test(previous)) {
      return isName(this.tokens[after]) && /^(?:[{:]|final)$/.test(this.textAt(after + 1)) ? after : undefined;
    }
    // `int size() const LOCKS(mutex);` and `int count GUARDED_BY(mutex);`
    const followsDeclarator =
      (place !== 'list' && (previous === ')' || previous === ']' || (beforeLast?.text === ')' && isWord(last)))) ||
      (isName(last) && (isName(beforeLast) || /^[*>&]$/.test(beforeLast?.text ?? '')) && !TYPE_WORD.test(previous));
    if (followsDeclarator && (/^(?:[;{=,:)]|const|override)$/.test(next) || MACRO.test(next)) && !this.isInitialiser())
      return after;
    if (!isCall) {
      // `int API open(void)` and `void (API *callback)(void)`
      const isConvention = (isName(last) || previous === '*') && isName(this.tokens[after]) && !MACRO.test(next);
      const isPointerConvention =
        previous === '(' && next === '*' && this.textAt(after + 2) + this.textAt(after + 3) === ')(';
      const standsAlone =
        isAtStart &&
        (next === '' ||
          next === '}' ||
          (this.tokens[after]?.leads && /BEGIN|END|START/.test(token.text)) ||
          /^(?:public|private|protected|using)$/.test(next));
      const mayLead = isAtStart || /^(?:static|extern|inline|virtual|>|[(,]|"C")$/.test(previous);
      return isConvention || isPointerConvention || standsAlone || (mayLead && this.isAnnotation(after))
        ? after
        : undefined;
    }
    if (place === 'list' || !(isAtStart || /^(?:static|extern|typedef)$/.test(previous))) return undefined;
    if (next === '->' || next === '.') {
      // `BENCHMARK(name)->Arg(1);`
      let end = after;
      while (end < this.tokens.length && this.textAt(end) !== ';') end = Math.max(end, closingOf(this.tokens, end)) + 1;
      return end + 1;
    }
    const arguments_ = this.tokens.slice(at + 2, after - 1);
    if (next === '{' && place === 'file') {
      // `TEST(suite, name) {`
      const name = [token, ...arguments_.filter(isWord)].map(({ text }) => text).join('_');
      this.result.push(madeToken('void', token), { ...token, text: name });
      this.write(token, '(', ')');
      return after;
    }
    // A constructor's name may be all capitals too.
    if (place === 'type' && /^(?:[;{:=]|noexcept)$/.test(next) && !token.text.includes('_')) return undefined;
    const isType =
      !this.tokens[after]?.leads && (next === '*' || (isName(this.tokens[after]) && !this.isAnnotation(after)));
    if (isType) this.result.push(token);
    else if (!isAtStart) this.write(token, 'int', token.text);
    return isAtStart && next === ';' ? after + 1 : after;
  }

  /** After `=`, a `)` ends a cast. */
  private isInitialiser(): boolean {
    const start = this.result.findLastIndex(({ text }) => text === ';' || text === '{' || text === '}');
    let depth = 0;
    return this.result.slice(start + 1).some(({ text }) => {
      depth += Number(text === '(') - Number(text === ')');
      return text === '=' && depth === 0;
    });
  }
}

export const repaired = (tokens: readonly Token[]): Token[] => new Repair(withoutGrammarGaps(tokens)).result;
