import { closingOf, isWord, madeToken, splitArguments, type Token } from './tokens.ts';

/** Respells the code that the grammars cannot parse, or that only a compiler needs. */
export function withoutGrammarGaps(tokens: readonly Token[]): Token[] {
  const result: Token[] = [];
  const textAt = (at: number) => tokens[at]?.text ?? '';
  const closers = new Set<Token | undefined>();

  /** Gives the position to go on from, when it has dealt with the token at `at`. */
  function respell(token: Token, at: number): number | undefined {
    const next = textAt(at + 1);
    switch (token.text) {
      case '[': {
        // `[[nodiscard]]`
        let end = at;
        while (next === '[' && end < tokens.length && textAt(end) + textAt(end + 1) !== ']]') end++;
        return next === '[' ? end + 2 : undefined;
      }
      case 'asm':
      case '__asm':
      case '__asm__': {
        const close = closingOf(tokens, at + (isWord(tokens[at + 1]) ? 2 : 1));
        return close < 0 ? undefined : close + 1;
      }
      case 'operator': {
        const pair = next + textAt(at + 2);
        if (pair !== '()' && pair !== '[]') return undefined;
        result.push({ ...token, text: token.text + pair });
        return at + 3;
      }
      // `new Node*[count]`
      case '*':
        return next === '[' && result.slice(-6).some(({ text }) => text === 'new') ? at + 1 : undefined;
      // A pointer to a member is read as a plain pointer.
      case '::':
        if (next === '*') result.pop();
        return next === '*' ? at + 1 : undefined;
      case '->*':
        result.push({ ...token, text: ',' });
        return at + 1;
      case '(': {
        // `(a = b, c)`
        const isGroup = textAt(at + 2) === '=' && /^(?:[(?:,=]|&&|\|\||return)$/.test(textAt(at - 1));
        const [first, second] = isGroup ? splitArguments(tokens.slice(at + 1, closingOf(tokens, at)), 2) : [];
        if (!second) return undefined;
        result.push(token);
        closers.add(first?.at(-1));
        return undefined;
      }
      default:
        return undefined;
    }
  }

  for (let at = 0, token; (token = tokens[at]);) {
    const next = respell(token, at);
    if (next === undefined) result.push(token);
    if (closers.size > 0 && closers.delete(token)) result.push(madeToken(')', token));
    at = next ?? at + 1;
  }
  return result;
}
