/**
 * The IR leaves out what analysis has no need of: type arguments, function types, overloads, lists of exports. The names
 * in those places are found here, as the words of the source that nothing else has accounted for.
 */
import type { Language } from '../../analysis/languages/language.ts';
import { lookUp, type Scope } from './draft.ts';
import type { Extractor } from './extract.ts';
import type { TermId } from './outline.ts';

const WORD = String.raw`(?<word>[\p{ID_Start}_$][\p{ID_Continue}$]*)|\d\w*`;
const QUOTED = String.raw`"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'`;
const HASH_TOKENS = new RegExp(String.raw`#.*|"""[^]*?"""|'''[^]*?'''|${QUOTED}|${WORD}|\S`, 'gu');
const SLASH_TOKENS = new RegExp(String.raw`//.*|/\*[^]*?\*/|${QUOTED}|${WORD}|\S`, 'gu');

/** A key, a parameter, a keyword argument, or what is being declared. */
const INTRODUCES = /\??:(?!:)|=(?!=)|\(/y;
const BEFORE_A_KEY = new Set(['{', '(', ',', ';', '[', '\n', 'readonly', 'def', 'function']);

export function noteLeftovers(extractor: Extractor, language: Language): void {
  const { draft } = extractor;
  const { text } = draft.file;
  const tokens = language.name === 'python' ? HASH_TOKENS : SLASH_TOKENS;
  const waiting = draft.scopes.toSorted(
    (a, b) => b.span.start - a.span.start || a.span.end - b.span.end || Number(!a.parent) - Number(!b.parent),
  );
  const hasMacros = language.semantics.linksByName === true;
  const open: Scope[] = [];
  let previous = { token: '', end: 0 };
  /** What the words before a dot stand for. */
  let path: TermId | undefined;

  tokens.lastIndex = 0;
  for (let match; (match = tokens.exec(text)); previous = { token: match[0], end: tokens.lastIndex }) {
    const { index: start, 0: token } = match;
    // Regular expressions and the text of templates can only be told by a parser.
    const literalEnd = draft.literals.get(start) ?? draft.literals.get(token === '`' || token === '}' ? start + 1 : -1);
    if (literalEnd !== undefined && literalEnd > start) tokens.lastIndex = literalEnd;
    const object = previous.token === '.' ? path : undefined;
    if (token !== '.') path = undefined;
    if (!match.groups?.['word'] || literalEnd !== undefined || draft.claimed.has(start)) continue;

    while ((waiting.at(-1)?.span.start ?? Infinity) <= start) open.push(...waiting.splice(-1));
    while (open.length > 1 && (open.at(-1)?.span.end ?? 0) <= start) open.pop();
    const scope = open.at(-1);
    INTRODUCES.lastIndex = tokens.lastIndex;
    const before = text.slice(previous.end, start).includes('\n') ? '\n' : previous.token;
    // What a macro expands to is in the IR, and its own name is not.
    const isMacroCall =
      hasMacros && scope?.parent !== undefined && text[tokens.lastIndex] === '(' && previous.token !== '>';
    if (!scope || (!isMacroCall && BEFORE_A_KEY.has(before) && INTRODUCES.test(text))) continue;

    const at = { start, end: tokens.lastIndex };
    if (previous.token === '.') {
      if (object !== undefined) draft.use(token, at, (path = draft.term('member', object, token)), 'read', scope);
      continue;
    }
    const variable = lookUp(scope, token);
    // Among words that the file does not declare, only one that looks like a type is worth keeping.
    if (!variable && !isMacroCall && !(hasMacros ? /^[A-Z]|_/ : /^[A-Z]/).test(token)) continue;
    path = variable?.term ?? extractor.undeclared(token, scope);
    draft.use(token, at, path, isMacroCall ? 'call' : 'read', scope, variable);
  }
}
