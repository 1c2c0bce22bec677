import type { Call, Expression } from '../ir/nodes.ts';
import type { Meanings } from '../rule.ts';
import type { Names } from './knowledge.ts';

interface Matcher {
  library: RegExp;
  /** For the patterns that hold for any owner. */
  written?: RegExp;
}

/** Keyed by the patterns in `libraries/`, so it is as bounded as they are. */
const matchers = new Map<Names, Matcher>();

const SPECIAL: Record<string, string> = { '{': '(?:', '}': ')', ',': '|', '*': '.*' };

function alternativesOf(patterns: readonly string[]): string {
  const sources = patterns.map((pattern) => pattern.replaceAll(/[^\w]/g, (mark) => SPECIAL[mark] ?? `\\${mark}`));
  return `(?:${sources.join('|') || '(?!)'})`;
}

function matcherOf(names: Names): Matcher {
  let matcher = matchers.get(names);
  if (!matcher) {
    const patterns = [names].flat();
    const endings = patterns.flatMap((pattern) => (pattern.startsWith('*') ? pattern.slice(1) : []));
    matcher = {
      library: new RegExp(`^${alternativesOf(patterns)}$`),
      written: endings.length > 0 ? new RegExp(`${alternativesOf(endings)}$`) : undefined,
    };
    matchers.set(names, matcher);
  }
  return matcher;
}

/** Only the end of a long chain is spelled out. */
const MOST_LINKS = 12;

/** An expression in the notation of library names: `Order.objects.filter().first`. */
function writtenName(node: Expression, links = MOST_LINKS): string {
  if (links === 0) return '?';
  switch (node.kind) {
    case 'name':
      return node.name;
    case 'member':
      return `${writtenName(node.object, links - 1)}.${node.name}`;
    case 'index':
      return `${writtenName(node.object, links - 1)}.${node.index.kind === 'literal' ? node.index.value : '?'}`;
    case 'call':
      return `${writtenName(node.callee, links - 1)}()`;
    case 'await':
    case 'cast':
      return writtenName(node.value, links);
    default:
      return '?';
  }
}

const isWritten = (node: Expression, names: Names): boolean =>
  matcherOf(names).written?.test(`.${writtenName(node)}`) ?? false;

export const matches = (name: string, names: Names): boolean => matcherOf(names).library.test(name);

const hasLibraryName = (meanings: Meanings, node: Expression, names: Names): boolean =>
  meanings.namesOf(node).some((name) => matches(name, names));

export const isNamed = (meanings: Meanings, node: Expression, names: Names | undefined): boolean =>
  names !== undefined && (hasLibraryName(meanings, node, names) || isWritten(node, names));

export const isCallTo = (meanings: Meanings, call: Call, names: Names | undefined): boolean =>
  isNamed(meanings, call.callee, names) && meanings.calleesOf(call).length === 0;
