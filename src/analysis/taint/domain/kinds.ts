import { SINK_KINDS, type SinkKind } from '../../models/model.ts';

/** What is known to be harmless about a value: one bit for each kind of sink, then bits for partial knowledge. */
export type Mask = number;

export const KIND = Object.fromEntries(SINK_KINDS.map((kind, position) => [kind, 1 << position])) as Record<
  SinkKind,
  Mask
>;

const partial = (position: number): Mask => 1 << (SINK_KINDS.length + position);

/** Safe between single quotes in a query or a command. */
export const NO_QUOTE = partial(0);
/** With `NO_DOUBLE_SLASH`, it is a path on the same site. */
export const LEADING_SLASH = partial(1);
export const NO_DOUBLE_SLASH = partial(2);

/** Safe in the text of HTML, but in an attribute only with the quote that is around it gone too. */
export const NO_ANGLE = partial(3);
export const NO_DOUBLE_QUOTE = partial(4);

export const NO_BACKTICK = partial(5);

export const EVERYTHING: Mask = partial(6) - 1;
/** A number, a boolean or an id: it still derives from untrusted data, but cannot inject anything. */
export const HARMLESS: Mask = EVERYTHING & ~KIND.sensitive;
export const ADDRESS: Mask = KIND.ssrf | KIND.redirect;

export const maskOf = (kinds: readonly SinkKind[] | undefined, otherwise: Mask = HARMLESS): Mask =>
  kinds ? kinds.reduce((mask, kind) => mask | KIND[kind], 0) : otherwise;

export const completed = (mask: Mask): Mask => (mask & LEADING_SLASH && mask & NO_DOUBLE_SLASH ? mask | ADDRESS : mask);

/** The kinds that a text cannot cause, given which characters it may hold. */
export function harmlessWithout(mayHold: (character: string) => boolean): Mask {
  const lacks = (characters: string) => !characters.split('').some(mayHold);
  const tests: [boolean, Mask][] = [
    [lacks("'"), NO_QUOTE],
    [lacks(`'";(`), KIND.sql | KIND.xpath],
    [lacks(';|&$`'), KIND.command],
    [lacks('/') || lacks('.'), KIND.path],
    [lacks('"'), NO_DOUBLE_QUOTE],
    [lacks('`'), NO_BACKTICK],
    [lacks('<'), NO_ANGLE | KIND.xss | KIND.xxe | KIND.trust],
    [lacks('.:') || lacks('/:@'), KIND.redirect],
    [lacks('.:'), KIND.ssrf],
    [lacks('(`=') || lacks('aex['), KIND.code],
    [lacks('{<'), KIND.template],
    [lacks('()*'), KIND.ldap],
    [lacks('aex') || lacks('{(:+='), KIND.deserialization],
    [lacks('%'), KIND.format],
  ];
  return tests.reduce((mask, [holds, kinds]) => (holds ? mask | kinds : mask), KIND.nosql);
}

/** Stands for a stretch of text that is not known. */
export const GAP = '\0';

/** The kinds that cannot be caused by whatever follows `before` in a URL, because that fixes the host. */
export function harmlessAfter(written: string): Mask {
  // A view's name may say what is to be done with the address after it.
  const before = written.replace(/^(redirect|forward):/, '');
  const start = /^(?:[^/?#]*:)?\/\//.exec(before);
  if (start) return /[/?#]/.test(before.slice(start[0].length)) ? ADDRESS : 0;
  if (before === '/') return KIND.ssrf;
  return before === '' || /^https?:?$/i.test(before) ? 0 : ADDRESS;
}
