import picomatch from 'picomatch';

type Matcher = (path: string) => boolean;

/** A policy's lists outlive an event, and compiling one costs more than most judgements. */
const compiled = new WeakMap<readonly string[], Matcher>();

/**
 * A test for paths relative to the project. As in `.gitignore`, a pattern without a slash matches at any depth, and
 * one that matches a folder covers what is in it.
 */
export function globMatcher(patterns: readonly string[]): Matcher {
  if (patterns.length === 0) return () => false;
  const matcher = compiled.get(patterns) ?? compile(patterns);
  compiled.set(patterns, matcher);
  return matcher;
}

function compile(patterns: readonly string[]): Matcher {
  const anchored = patterns.map((pattern) => {
    const trimmed = pattern.replace(/\/$/, '');
    return trimmed.includes('/') || trimmed === '**' ? trimmed.replace(/^\.?\//, '') : `**/${trimmed}`;
  });
  const matches = picomatch(
    anchored.flatMap((pattern) => (pattern.endsWith('*') ? pattern : [pattern, `${pattern}/**`])),
    { dot: true, nonegate: true },
  );
  return (path) => matches(path);
}
