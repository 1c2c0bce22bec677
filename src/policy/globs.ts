import picomatch from 'picomatch';

/**
 * A test for paths relative to the project. As in `.gitignore`, a pattern without a slash matches at any depth, and
 * one that matches a folder covers what is in it.
 */
export function globMatcher(patterns: readonly string[]): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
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
