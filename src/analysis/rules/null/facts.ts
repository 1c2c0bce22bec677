import type { Span } from '../../ir/nodes.ts';

/** What is known about whether a value is null. Nothing is known of a value that has no fact. */
export interface Fact {
  /** `falsy` failed a truth test, so it may as well be empty or zero. */
  kind: 'null' | 'maybe' | 'falsy' | 'present' | 'unknown';
  /** Completes "it may be null, as …". */
  reason?: string;
  gives?: 'null' | 'undefined';
  /** The call that gave it, so that one cause is reported once. */
  source?: Span;
  /** It is a promise of such a value. */
  pending?: boolean;
  /** A branch on one of these variables may be the one that rules the null out. `*` is any variable. */
  related?: ReadonlySet<string>;
  /** By field or position. */
  parts?: Record<string, Fact>;
  /** It is still what the caller passed at this position. */
  parameter?: number;
  /** It is null only when the parameter at this position is. */
  follows?: number;
}

/** By place. `undefined` is code that cannot be reached. */
export type State = Map<string, Fact> | undefined;

export const PRESENT: Fact = { kind: 'present' };
export const ANY_VARIABLE: ReadonlySet<string> = new Set('*');

export const isDoubtful = (fact: Fact | undefined): fact is Fact & { kind: 'null' | 'maybe' } =>
  fact?.kind === 'null' || fact?.kind === 'maybe';

export const rootOf = (place: string): string => /^[^.[(]+/.exec(place)?.[0] ?? place;

function mergeParts(a: Fact | undefined, b: Fact | undefined): Fact['parts'] {
  const keys = Object.keys({ ...a?.parts, ...b?.parts });
  const entries = keys.flatMap((key) => {
    const part = either(partOf(a, key), partOf(b, key));
    return part ? [[key, part] as const] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export const partOf = (fact: Fact | undefined, key: string): Fact | undefined =>
  fact?.parts && Object.hasOwn(fact.parts, key) ? fact.parts[key] : undefined;

/** The fact about a value that is one or the other. `related` names what decided which. */
export function either(a: Fact | undefined, b: Fact | undefined, related?: () => Iterable<string>): Fact | undefined {
  if (a === b) return a;
  const parts = mergeParts(a, b);
  const parameter = a?.parameter === b?.parameter ? a?.parameter : undefined;
  const [first, second] = [a, b].filter(isDoubtful);
  if (!first) {
    const kind = a && a.kind === b?.kind ? a.kind : 'unknown';
    return kind !== 'unknown' || parts || parameter !== undefined ? { kind, parts, parameter } : undefined;
  }
  const names = new Set([...(first.related ?? []), ...(second?.related ?? []), ...(related?.() ?? [])]);
  return {
    ...first,
    kind: first.kind === 'null' && second?.kind === 'null' ? 'null' : 'maybe',
    gives: !second || second.gives === first.gives ? first.gives : undefined,
    related: names,
    parts,
    parameter,
  };
}

export function join(a: State, b: State, related?: () => Iterable<string>): State {
  if (!a || !b) return a ?? b;
  const joined = new Map<string, Fact>();
  const add = (place: string) => {
    const fact = either(a.get(place), b.get(place), related);
    if (fact) joined.set(place, fact);
  };
  for (const place of a.keys()) add(place);
  for (const place of b.keys()) if (!a.has(place)) add(place);
  return joined;
}

export const copy = (state: State): State => state && new Map(state);

/** Drops what is known of a place, and of all that is reached through it or looked up by it. */
export function forget(state: State, place: string): void {
  for (const known of state?.keys() ?? []) {
    const isBelow = known.startsWith(place) && /^(?:$|[.[(])/.test(known.slice(place.length));
    if (isBelow || known.includes(`[${place}]`) || known.includes(`(${place})`)) state?.delete(known);
  }
}
