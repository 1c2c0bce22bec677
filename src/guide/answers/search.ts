import { UserError } from '../../core/errors.ts';
import { plural } from '../../core/text.ts';
import { type CodeFile, type CodeSymbol, fullName, ownerOf } from '../code/code-file.ts';
import type { CodeIndex } from '../code/code-index.ts';
import type { Linker } from '../code/linker.ts';
import { isListed, prominence, signatureOf } from '../code/lookup.ts';
import { addTo } from '../code/outline.ts';
import { type Entry, paged } from '../pages.ts';
import { type Question, underFilter } from '../question.ts';
import type { Input } from '../tools.ts';
import { quote } from './symbols.ts';

const MOST_WORDS = 10;
const RESULTS_ON_A_PAGE = 25;

interface Hit extends Entry {
  score: number;
}

function inSignatures(index: CodeIndex, file: CodeFile, words: string[]): Hit[] {
  return file.symbols.flatMap((symbol) => {
    if (!isListed(symbol)) return [];
    const [name, signature] = [symbol.name.toLowerCase(), signatureOf(index, symbol, Infinity).toLowerCase()];
    const whole = `${fullName(symbol).toLowerCase()} ${signature}`;
    // A class's name alone would bring up every one of its members.
    const isOwn = (word: string) => signature.includes(word) || (word.includes('.') && whole.includes(word));
    if (!words.every((word) => whole.includes(word)) || !words.some(isOwn)) return [];
    const closeness =
      name === words.join('')
        ? 3
        : words.every((word) => name.includes(word))
          ? 2
          : Number(words.some((word) => name.includes(word)));
    const owner = ownerOf(symbol);
    const text = () => ` ${symbol.line} ${owner?.name ? `${fullName(owner)}: ` : ''}${signatureOf(index, symbol)}`;
    return { headings: [file.path], text, score: closeness * 2 + prominence(symbol) };
  });
}

function inBodies(index: CodeIndex, file: CodeFile, words: string[]): Hit[] {
  const lines = index.lines(file.path);
  const bySymbol = new Map<CodeSymbol | undefined, { line: number; found: string[] }[]>();
  for (const [at, text] of lines.entries()) {
    const lower = text.toLowerCase();
    const found = words.filter((word) => lower.includes(word));
    if (found.length > 0) addTo(bySymbol, file.symbolAt(at + 1), { line: at + 1, found });
  }
  return [...bySymbol].flatMap(([symbol, matches]) => {
    if (new Set(matches.flatMap(({ found }) => found)).size < words.length) return [];
    const { line, found } = matches.reduce((best, next) => (next.found.length > best.found.length ? next : best));
    const more = matches.length > 1 ? ` (+${plural(matches.length - 1, 'line')})` : '';
    const text = () =>
      ` ${line} ${symbol ? `${fullName(symbol)}: ` : ''}${quote(lines[line - 1] ?? '', found[0] ?? '')}${more}`;
    return {
      headings: [file.path],
      text,
      score: (found.length === words.length ? 4 : 0) + prominence(symbol ?? { file }),
    };
  });
}

export function search(input: Input<'search'>, { index }: Linker, question: Question): string {
  const words = [...new Set(input.query.toLowerCase().split(/\s+/).filter(Boolean))];
  if (words.length === 0 || words.length > MOST_WORDS)
    throw new UserError(`give 1 to ${MOST_WORDS} words to search for.`);
  const parts = words.flatMap((word) => word.match(/[\p{L}\p{N}_]+/gu) ?? []).map((part) => new RegExp(part, 'i'));
  const hits = index.paths
    .filter(underFilter(question, input.under))
    .filter((path) => parts.every((part) => part.test(index.text(path))))
    .flatMap((path) => index.file(path) ?? [])
    .flatMap((file) => (input.in === 'body' ? inBodies : inSignatures)(index, file, words));
  if (hits.length === 0) return `No ${input.in ?? 'signature'} holds all of those words.`;
  return paged(
    hits.sort((a, b) => b.score - a.score),
    input.page,
    RESULTS_ON_A_PAGE,
  );
}
