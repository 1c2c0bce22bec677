import type { Search } from '../../core/effect.ts';
import { escapeRegex } from '../../core/text.ts';
import type { Call } from '../call.ts';
import type { Options } from '../options.ts';
import { regexSource, safeRegex } from '../patterns.ts';
import { concat, isKnown, UNKNOWN, type Origin, type Stream } from '../values.ts';
import { through } from './filter.ts';
import { eachLine, type Transform } from './scripts.ts';

export const GREP_VALUES =
  '-e -f -m -A -B -C -d -D --regexp --file --max-count --include --exclude --exclude-dir --context --after-context --before-context';

const CONTEXT = ['-A', '-B', '-C', '--context', '--after-context', '--before-context', '--passthru', '-z'];

/** ripgrep's names for file types, where the ending does not start with the name. */
const TYPE_ENDINGS: Record<string, string> = {
  python: 'py',
  rust: 'rs',
  ruby: 'rb',
  typescript: 'ts*',
  markdown: 'md',
  yaml: 'y*ml',
  csharp: 'cs',
  kotlin: 'kt*',
};

/** How one of the grep family differs from the others. */
export interface Searcher extends Pick<Search, 'skipsHidden' | 'skipsIgnored'> {
  extended: boolean;
  recursive: boolean;
}

function patternSource(patterns: readonly string[], options: Options, extended: boolean): string | undefined {
  if (options.has('-f', '--file') || !patterns.every(isKnown)) return undefined;
  const isExtended = extended || options.has('-E', '-P', '--extended-regexp', '--perl-regexp');
  const source = patterns
    .flatMap((pattern) => pattern.split('\n'))
    .map((pattern) => (options.has('-F', '--fixed-strings') ? escapeRegex(pattern) : regexSource(pattern, isExtended)))
    .join('|');
  if (options.has('-x', '--line-regexp')) return `^(?:${source})$`;
  return options.has('-w', '--word-regexp') ? String.raw`\b(?:${source})\b` : source;
}

function lineFilter({ pattern, ignoreCase, invert, context }: Search, options: Options): Transform | undefined {
  const regex = pattern === undefined || /\\K/.test(pattern) ? undefined : safeRegex(pattern, ignoreCase ? 'gi' : 'g');
  if (!regex || context) return undefined;
  if (options.has('-o', '--only-matching')) return eachLine((line) => line.match(regex) ?? []);
  const number = (count: number) => (options.has('-n') ? `${count}:` : '');
  return eachLine((line, count) => (line.search(regex) >= 0 === !invert ? number(count) + line : []));
}

/** What came down a pipe is shown only as far as it matches. */
function narrowed(input: Stream, search: Search): Stream {
  const narrow = (origin: Origin): Origin => {
    if (origin.kind === 'file' && !origin.stored) origin.read.search ??= search;
    return origin.kind === 'variable' ? { search, ...origin } : origin;
  };
  return { ...input, origins: input.origins.map(narrow) };
}

/** grep, ripgrep, `git grep` and the like. */
export function runSearch(call: Call, options: Options, { extended, recursive, ...skips }: Searcher): void {
  const isInline = !options.has('-e', '--regexp', '-f', '--file');
  const patterns = isInline ? options.operands.slice(0, 1) : options.values('-e', '--regexp');
  const named = options.operands.slice(isInline ? 1 : 0);
  const paths = named.length === 0 && recursive ? ['.'] : named;
  const lines: Search = {
    pattern: patternSource(patterns, options, extended),
    ignoreCase: options.has('-i', '--ignore-case', '-S', '--smart-case'),
    invert: options.has('-v', '--invert-match'),
    onlyMatching: options.has('-o', '--only-matching'),
    context: options.has(...CONTEXT) || options.given.some(({ name }) => /^-\d$/.test(name)),
  };
  const globs = [
    ...options.values('--include', '-g', '--glob', '--iglob'),
    ...options.values('-t', '--type').map((type) => `*.${TYPE_ENDINGS[type] ?? `${type}*`}`),
    ...options.values('--exclude', '--exclude-dir').map((pattern) => `!${pattern}`),
  ];
  const read = (path: string) => {
    if (path === '-') return narrowed(call.stdin, lines);
    if (call.files.type(path) !== 'folder') return call.files.read(path, lines);
    return recursive ? call.files.read(path, { ...lines, globs, ...skips }) : [];
  };
  const input = concat((paths.length === 0 ? ['-'] : paths).flatMap(read));
  if (options.has('-l', '--files-with-matches', '--files-without-match', '--name-only')) {
    const end = options.has('-Z', '-0', '--null') ? '\0' : '\n';
    call.print(paths.map((path) => (call.files.type(path) === 'folder' ? `${path}/${UNKNOWN}` : path) + end).join(''));
  } else if (!options.has('-q', '--quiet', '--silent', '-c', '--count') && !(options.has('-L') && !skips.skipsHidden)) {
    const filter = paths.length <= 1 ? lineFilter(lines, options) : undefined;
    call.print(through(input, filter, { keepsSettings: lines.invert }));
  }
}
