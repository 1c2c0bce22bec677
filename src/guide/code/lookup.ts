import { distance } from 'fastest-levenshtein';
import { isTestOrSample } from '../../analysis/index/paths.ts';
import { UserError } from '../../core/errors.ts';
import { type CodeSymbol, fullName } from './code-file.ts';
import type { CodeIndex } from './code-index.ts';
import { isCallable, TOP } from './outline.ts';

const MOST_EDITS = 2;
const MOST_GUESSES = 4;
const MOST_SIGNATURE_LINES = 30;
const MOST_SIGNATURE_CHARACTERS = 200;

export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most)}…` : text;

export const placeOf = ({ file, line }: CodeSymbol): string => `${file.path}:${line}`;

/** The declaration on one line, as far as its brackets are open. */
export function signatureOf(
  index: CodeIndex,
  { file, line, last }: CodeSymbol,
  most = MOST_SIGNATURE_CHARACTERS,
): string {
  const lines = index.lines(file.path).slice(line - 1, Math.min(last, line - 1 + MOST_SIGNATURE_LINES));
  const count = (text: string, marks: RegExp) => text.match(marks)?.length ?? 0;
  let signature = '';
  for (const text of lines) {
    signature += ` ${text.trim()}`;
    if (count(signature, /\(|<(?=\s*$)|< /g) <= count(signature, /\)| >/g)) break;
  }
  const tidy = signature.trim().replace(/^(?:export |default |declare )+|\s*(?:=> *)?[{:;]$/g, '');
  return shortened(tidy.replace(/\( /g, '(').replace(/,? \)/g, ')'), most);
}

/** Whether it is a declaration that a person would point to. */
export const isListed = ({ name, isAlias, isAddition }: CodeSymbol): boolean => name !== '' && !isAlias && !isAddition;

/** Code that is shipped comes before tests, and what others can reach before what a function keeps to itself. */
export function prominence(symbol: Pick<CodeSymbol, 'file'> & Partial<CodeSymbol>): number {
  const owner = symbol.file.symbols[symbol.owner ?? TOP];
  const isHidden =
    owner !== undefined &&
    (!owner.name ||
      symbol.kind === 'field' ||
      symbol.kind === 'constructor' ||
      (isCallable(owner) && !symbol.isMember));
  return Number(!isTestOrSample(symbol.file.path)) * 4 + Number(!isHidden);
}

/** `name`, `Class.name`, `path:name` or `path:line`, where the path may be just its end. The most prominent matches. */
export function findSymbols(index: CodeIndex, wanted: string): CodeSymbol[] {
  const [, where, what = ''] = /^(?:(.*?[^:]):(?!:))?(.*?)(?:\(\))?$/s.exec(wanted.trim()) ?? [];
  const tail = where?.replace(/^\.\//, '');
  const exact = index.paths.filter((path) => path === tail);
  const paths =
    tail === undefined
      ? index.paths
      : exact.length > 0
        ? exact
        : index.paths.filter((path) => path.endsWith(`/${tail}`));
  if (tail !== undefined && paths.length === 0) throw new UserError(`the project has no source file "${where}".`);

  if (tail !== undefined && /^\d+$/.test(what)) {
    return paths.flatMap((path) => {
      const file = index.file(path);
      return (
        file?.symbols.find((each) => isListed(each) && each.line === Number(what)) ?? file?.symbolAt(Number(what)) ?? []
      );
    });
  }
  const dotted = what.replaceAll('::', '.');
  const name = dotted.split('.').at(-1);
  if (!name) return [];
  const namesakes = index
    .mentioning(name, tail === undefined ? undefined : paths)
    .flatMap((file) => file.byName.get(name) ?? []);
  const withModule = (symbol: CodeSymbol) =>
    `/${symbol.file.path.replace(/(\/(index|__init__))?\.\w+$/, '')}/${fullName(symbol)}`.replaceAll('/', '.');
  const matches = namesakes.filter((symbol) => isListed(symbol) && withModule(symbol).endsWith(`.${dotted}`));
  const best = matches.reduce((most, symbol) => Math.max(most, prominence(symbol)), 0);
  return matches.filter((symbol) => prominence(symbol) === best);
}

/** A sentence that names a symbol which is spelled nearly so, or nothing. Candidates are words that start alike. */
export function suggestionFor(index: CodeIndex, wanted: string): string {
  const [, before = '', name] = /^(.*?)(\w{4,100})$/.exec(wanted.slice(0, 300)) ?? [];
  if (name === undefined) return '';
  const pattern = new RegExp(String.raw`\b${name.slice(0, 3)}\w*`, 'gi');
  const words = new Set(index.paths.flatMap((path) => index.text(path).match(pattern) ?? []));
  const nearest = [...words]
    .map((word) => ({ word, edits: distance(word.toLowerCase(), name.toLowerCase()) }))
    .filter(({ edits }) => edits <= MOST_EDITS)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MOST_GUESSES)
    .find(({ word }) => findSymbols(index, before + word).length > 0);
  return nearest ? ` Did you mean "${before}${nearest.word}"?` : '';
}
