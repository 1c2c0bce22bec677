import { plural } from '../../core/text.ts';
import { type CodeSymbol, fullName, ownerOf } from '../code/code-file.ts';
import type { Linker } from '../code/linker.ts';
import { findSymbols, isListed, placeOf, shortened, signatureOf, suggestionFor } from '../code/lookup.ts';
import {
  callsFrom,
  callsTo,
  narrowed,
  type Reference,
  type References,
  referencesTo,
  subtypesOf,
  supertypesOf,
} from '../code/navigation.ts';
import { addTo, isType } from '../code/outline.ts';
import { type Entry, entry, paged } from '../pages.ts';
import { type Question, underFilter } from '../question.ts';
import type { Input } from '../tools.ts';

/** With more matches than this, the answer is a list to choose from. */
const MOST_ANSWERED = 3;
const SOURCE_LINES_ON_A_PAGE = 200;
const MOST_SOURCE_LINE = 400;
const MOST_QUOTED = 110;
const MOST_COMMENT_LINES = 30;
const MOST_LINE_NUMBERS = 12;
const MOST_CALL_LINES = 500;
/** A tree of calls is cut off here. */
const MOST_CALLS = 5000;

const RELATED = 'Through a member that it overrides or that overrides it:';

const titleOf = (symbol: CodeSymbol) => `${symbol.kind} ${fullName(symbol)} ${placeOf(symbol)}`;

function lineNumbers(lines: number[], most = MOST_LINE_NUMBERS): string {
  const distinct = [...new Set(lines)];
  const rest = distinct.length - most;
  return distinct.slice(0, most).join(',') + (rest > 0 ? ` +${rest} more` : '');
}

/** Keeps one of the symbols that have the same uses: overloads, and a method with its overrides. */
function oneOfEachFamily(linker: Linker, symbols: CodeSymbol[]): CodeSymbol[] {
  const seen = new Set<CodeSymbol>();
  const families = symbols.map((symbol) => ({ symbol, family: linker.withOverridden(symbol) }));
  return families
    .sort((a, b) => a.family.length - b.family.length)
    .flatMap(({ symbol, family }) => {
      const isNew = !family.some((each) => seen.has(each));
      for (const each of family) seen.add(each);
      return isNew ? symbol : [];
    });
}

function about(
  { symbol: wanted, page }: { symbol: string; page?: number },
  linker: Linker,
  answer: (symbol: CodeSymbol) => Entry[],
  { byFamily = true, size }: { byFamily?: boolean; size?: number } = {},
): string {
  const matches = findSymbols(linker.index, wanted);
  const symbols = byFamily ? oneOfEachFamily(linker, matches) : matches;
  if (symbols.length === 0)
    return `The project defines no "${shortened(wanted, 200)}".${suggestionFor(linker.index, wanted) || ' `search` finds parts of names.'}`;
  if (symbols.length <= MOST_ANSWERED) return paged(symbols.flatMap(answer), page, size);
  const heading = `${symbols.length} symbols match. Ask again with one's name or path:line.`;
  return paged(
    symbols.map((symbol) => entry(titleOf(symbol), heading)),
    page,
  );
}

export function source(input: Input<'source'>, linker: Linker): string {
  const { index } = linker;
  const answer = (symbol: CodeSymbol): Entry[] => {
    const { file, last } = symbol;
    const lines = index.lines(file.path);
    let { first } = symbol;
    const isComment = (text = '') => /^\s*(?:\/\/|\/?\*|#(?![a-z]))/.test(text);
    while (symbol.first - first < MOST_COMMENT_LINES && isComment(lines[first - 2])) first--;
    const members = file.symbols.filter((member) => member.isMember && ownerOf(member) === symbol && isListed(member));
    if (isType(symbol) && last - first >= SOURCE_LINES_ON_A_PAGE) {
      const heading = `${file.path}:${first}-${last} ${signatureOf(index, symbol)}, by its members:`;
      return members
        .sort((a, b) => a.line - b.line)
        .map((member) => entry(`${member.line} ${signatureOf(index, member)}`, heading));
    }
    return lines
      .slice(first - 1, last)
      .map((text) => entry(shortened(text, MOST_SOURCE_LINE), `${file.path}:${first}-${last}`));
  };
  return about(input, linker, answer, { byFamily: false, size: SOURCE_LINES_ON_A_PAGE });
}

/** What may not be the symbol's at all, on one line for each file. */
function footnotes({ siblings, possible }: References, heading: string): Entry[] {
  const list = (some: Reference[], label: string, most?: number) => {
    const byFile = new Map<string, number[]>();
    for (const { file, line } of some) addTo(byFile, file.path, line);
    return [...byFile].map(([path, lines]) => entry(` ${path}:${lineNumbers(lines, most)}`, heading, label));
  };
  return [
    ...list(siblings, 'Through other overrides of the same member, which never reach this one:', MOST_CALL_LINES),
    ...list(possible, 'Possibly also, on values of unknown type:'),
  ];
}

export function references(input: Input<'references'>, linker: Linker, question: Question): string {
  const isWanted = underFilter(question, input.under);
  return about(input, linker, (symbol) => {
    const uses = narrowed(referencesTo(linker, symbol), ({ file }) => isWanted(file.path));
    const { found, related } = uses;
    const [direct = [], indirect = []] = [found, related].map((all) =>
      all.filter(({ file, line }, at) => file !== all[at - 1]?.file || line !== all[at - 1]?.line),
    );
    const [count, files] = [
      direct.length + indirect.length,
      new Set([...found, ...related].map(({ file }) => file)).size,
    ];
    const heading = `${titleOf(symbol)}: ${count > 0 ? `${plural(count, 'use')} in ${plural(files, 'file')}` : 'no uses found'}`;
    const quoted = (lines: Reference[], ...headings: string[]) =>
      lines.map(({ file, line }) => ({
        headings: [...headings, file.path],
        text: () => ` ${line} ${quote(linker.index.lines(file.path)[line - 1] ?? '', symbol.name)}`,
      }));
    const entries = [...quoted(direct, heading), ...quoted(indirect, heading, RELATED), ...footnotes(uses, heading)];
    return entries.length > 0 ? entries : [entry(heading)];
  });
}

/** A line of code, or the part of it around a word. */
export function quote(line: string, word: string): string {
  const text = line.trim();
  const from =
    text.length > MOST_QUOTED ? Math.max(0, text.toLowerCase().indexOf(word.toLowerCase()) - MOST_QUOTED / 2) : 0;
  return (from > 0 ? '…' : '') + shortened(text.slice(from), MOST_QUOTED);
}

interface Branch {
  text: string;
  /** What to follow from here. */
  symbol?: CodeSymbol;
}

/** Depth first, with each symbol followed once, where it is nearest to the root. */
function tree(root: CodeSymbol, depth: number, branchesOf: (symbol: CodeSymbol) => Branch[]): string[] {
  const children = new Map<CodeSymbol | Branch, Branch[]>();
  const seen = new Set([root]);
  let count = 0;
  let level: [CodeSymbol | Branch, CodeSymbol][] = [[root, root]];
  for (let steps = 0; steps < depth && level.length > 0; steps++) {
    level = level.flatMap(([node, symbol]) => {
      const branches = count > MOST_CALLS ? [{ text: '(cut off)' }] : branchesOf(symbol);
      count += branches.length;
      children.set(node, branches);
      return branches.flatMap((branch): [Branch, CodeSymbol][] =>
        branch.symbol && !seen.has(branch.symbol) && seen.add(branch.symbol) ? [[branch, branch.symbol]] : [],
      );
    });
  }
  const draw = (node: CodeSymbol | Branch, indent: string): string[] =>
    (children.get(node) ?? []).flatMap((branch) => [indent + branch.text, ...draw(branch, `${indent}  `)]);
  return draw(root, ' ');
}

function byCaller(calls: Reference[]): Branch[] {
  const groups = new Map<unknown, Reference[]>();
  for (const call of calls) addTo(groups, call.within ?? call.file, call);
  return [...groups.values()].map((group) => {
    const { file, within } = group[0] as Reference;
    const place = `${file.path}:${lineNumbers(
      group.map(({ line }) => line),
      MOST_CALL_LINES,
    )}`;
    return { text: within ? `${place} ${fullName(within)}` : place, symbol: within };
  });
}

export function callers(input: Input<'callers'>, linker: Linker, question: Question): string {
  const isWanted = underFilter(question, input.under);
  const callsOf = (symbol: CodeSymbol) => narrowed(callsTo(linker, symbol), ({ file }) => isWanted(file.path));
  const further = (symbol: CodeSymbol) => {
    const { found, related } = callsOf(symbol);
    return byCaller([...found, ...related]);
  };
  return about(input, linker, (root) => {
    const all = callsOf(root);
    const heading = `${titleOf(root)} is called from:`;
    const from = (calls: Reference[], ...headings: string[]) =>
      tree(root, input.depth ?? 1, (symbol) => (symbol === root ? byCaller(calls) : further(symbol))).map((line) =>
        entry(line, ...headings),
      );
    const entries = [...from(all.found, heading), ...from(all.related, heading, RELATED), ...footnotes(all, heading)];
    return entries.length > 0
      ? entries
      : [entry(' No calls found. `references` also finds where it is passed on.', heading)];
  });
}

export function callees(input: Input<'callees'>, linker: Linker): string {
  const answer = (root: CodeSymbol) => {
    const lines = tree(root, input.depth ?? 1, (caller) =>
      [...callsFrom(linker, caller)].map(([symbol, at]) => ({
        text: `${fullName(symbol)} ${placeOf(symbol)} (at ${lineNumbers(at)})`,
        symbol,
      })),
    );
    const none = " None of the project's code, as far as types are known.";
    return (lines.length > 0 ? lines : [none]).map((line) => entry(line, `${titleOf(root)} calls:`));
  };
  return about(input, linker, answer, { byFamily: false });
}

const typeBranch = (symbol: CodeSymbol): Branch => ({ text: `${fullName(symbol)} ${placeOf(symbol)}`, symbol });

export function hierarchy(input: Input<'hierarchy'>, linker: Linker): string {
  return about(input, linker, (symbol) => {
    const type = isType(symbol) || symbol.bases ? symbol : symbol.isMember ? ownerOf(symbol) : undefined;
    const heading = `${placeOf(symbol)} ${signatureOf(linker.index, symbol)}`;
    if (!type) return [entry(' It is neither a type nor a member of one.', heading)];
    const part = (label: string, lines: string[]) => lines.map((line) => entry(line, heading, label));
    const descendants: CodeSymbol[] = [];
    const below = tree(type, Infinity, (each) => {
      const subtypes = subtypesOf(linker, each);
      descendants.push(...subtypes);
      return subtypes.map(typeBranch);
    });
    const declarations = (types: CodeSymbol[]) =>
      [...new Set(types)].flatMap((each) =>
        linker.ownMembers(each, symbol.name).map((member) => ` ${typeBranch(member).text}`),
      );
    const entries =
      type === symbol
        ? [
            ...part(
              'Ancestors:',
              tree(type, Infinity, (each) => supertypesOf(linker, each).map(typeBranch)),
            ),
            ...part('Descendants:', below),
          ]
        : [
            ...part(
              'Overrides:',
              declarations([...linker.lineage(type).slice(1), ...linker.interfacesOf(type, symbol.name)]),
            ),
            ...part('Overridden by:', declarations(descendants)),
          ];
    return entries.length > 0 ? entries : [entry(' It has no relatives in the project.', heading)];
  });
}
