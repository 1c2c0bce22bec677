import { globSource, globTest, MOST_LINE_LENGTH, safeRegex } from '../patterns.ts';

/** `${name#pattern}` and its kin. */
export function trimMatch(value: string, operator: string, pattern: string): string | undefined {
  if (value.length > MOST_LINE_LENGTH * 10) return undefined;
  const matches = globTest(pattern);
  const fromStart = operator.startsWith('#');
  for (let step = 0; step <= value.length; step++) {
    const length = operator.length === 2 ? value.length - step : step;
    const cut = fromStart ? length : value.length - length;
    if (matches(fromStart ? value.slice(0, cut) : value.slice(cut)))
      return fromStart ? value.slice(cut) : value.slice(0, cut);
  }
  return value;
}

/** `${name/pattern/replacement}` and its kin. */
export function replaceMatch(
  value: string,
  operator: string,
  pattern: string,
  replacement: string,
): string | undefined {
  if (value.length > MOST_LINE_LENGTH) return undefined;
  if (pattern === '' && !/[#%]/.test(operator)) return value;
  const source = `${operator === '/#' ? '^' : ''}${globSource(pattern)}${operator === '/%' ? '$' : ''}`;
  const regex = safeRegex(source, operator === '//' ? 'gs' : 's');
  return (
    regex &&
    value.replace(regex, (match, at: number) => (match === '' && operator === '//' && at > 0 ? '' : replacement))
  );
}

/** `${name^^}` and its kin. */
export function changeCase(value: string, operator: string): string {
  const end = operator.length === 2 ? value.length : 1;
  const head = value.slice(0, end);
  return (operator.startsWith('^') ? head.toUpperCase() : head.toLowerCase()) + value.slice(end);
}

/** The bounds of `${name:offset:length}` in something of this size. */
export function sliceBounds(size: number, offset: number, length: number | undefined): [number, number] {
  const start = offset < 0 ? size + offset : offset;
  if (start < 0) return [0, 0];
  if (length === undefined) return [start, size];
  return [start, length < 0 ? size + length : start + length];
}
