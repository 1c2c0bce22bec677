import { completed, KIND, type Mask } from './kinds.ts';

export interface Site {
  path: string;
  offset: number;
}

/** One call on the way from an entry point. */
export interface CallStep extends Site {
  callee: string;
  caller: CallStep | undefined;
}

/** What a schema guarantees about a value and its parts. */
export interface Shape {
  cleared: Mask;
  fields?: Record<string, Shape>;
  /** For elements, and for fields that are not listed. */
  rest?: Shape;
}

/** Untrusted data, as it stands after one step of its way. */
export interface Taint {
  /** The same for the same data, however often it is read, so that a check on one read holds for the next. */
  id: string;
  parent: Taint | undefined;
  /** Set on a source, and on steps that a trace should show. */
  site: (Site & { end: number }) | undefined;
  calls: CallStep | undefined;
  cleared: Mask;
  /** What its source can never cause, however it is decoded. */
  inert: Mask;
  /** The kinds for which a check of this is also a check of its parent. */
  vouches: Mask;
  /** Checks of what came before it no longer count. */
  decoded: boolean;
  /** `container` is an object of untrusted values; `path` has no `..` left to resolve; `type` is a `typeof`. */
  form: 'container' | 'path' | 'type' | undefined;
  shape: Shape | undefined;
}

/** What has been checked on the way to a point in the code, by the id of a taint. */
export type Checks = ReadonlyMap<string, Mask>;

export const NO_CHECKS: Checks = new Map();

export function derive(parent: Taint, step: string, changes?: Partial<Taint>): Taint {
  return {
    id: parent.id + step,
    parent,
    site: undefined,
    calls: undefined,
    cleared: parent.cleared,
    inert: parent.inert,
    vouches: 0,
    decoded: false,
    form: undefined,
    shape: undefined,
    ...changes,
  };
}

/** Decoding undoes escaping and checks. Text that passed a strict test has nothing in it to decode. */
export const decoded = (taint: Taint): Taint =>
  taint.cleared & KIND.format && taint.cleared & KIND.sql
    ? taint
    : { ...taint, cleared: taint.inert | (taint.cleared & AS_TEXT), decoded: true };

export const withShape = (taint: Taint, shape: Shape): Taint => ({
  ...taint,
  cleared: taint.cleared | shape.cleared,
  shape,
});

/** A field or an element. Without a key, any of them. */
export function partOf(taint: Taint, key: string | undefined, vouches: Mask = 0): Taint {
  const part = derive(taint, `.${key ?? '*'}`, { vouches });
  const { fields, rest } = taint.shape ?? {};
  const shape = key !== undefined && fields && Object.hasOwn(fields, key) ? fields[key] : rest;
  return shape ? withShape(part, shape) : part;
}

export function clearedBy(checks: Checks, taint: Taint): Mask {
  let { cleared } = taint;
  if (checks.size === 0) return cleared;
  for (let step: Taint | undefined = taint; step; step = step.decoded ? undefined : step.parent) {
    cleared |= checks.get(step.id) ?? 0;
  }
  return completed(cleared);
}

/** Records that `taints` are harmless for `mask`, and so is whatever they vouch for. */
export function check(taints: readonly Taint[], mask: Mask, into = new Map<string, Mask>()): Map<string, Mask> {
  for (const taint of taints) {
    let left = mask;
    for (let step: Taint | undefined = taint; step && left; left &= step.vouches, step = step.parent) {
      into.set(step.id, completed((into.get(step.id) ?? 0) | left));
    }
  }
  return into;
}

/** The checks that hold once a value is known to fit a shape. */
export function checkShape(taints: readonly Taint[], shape: Shape, into = new Map<string, Mask>()): Map<string, Mask> {
  check(taints, shape.cleared, into);
  for (const [key, field] of Object.entries(shape.fields ?? {})) {
    checkShape(
      taints.map((taint) => partOf(taint, key)),
      field,
      into,
    );
  }
  return into;
}

export function bothChecks(a: Checks | undefined, b: Checks | undefined): Checks {
  if (!a?.size || a === b) return b ?? NO_CHECKS;
  if (!b?.size) return a;
  // Most often nothing is new, and the same map spares work wherever two are compared.
  let both: Map<string, Mask> | undefined;
  for (const [id, mask] of b) {
    const before = a.get(id);
    const after = completed((before ?? 0) | mask);
    if (after !== before) (both ??= new Map(a)).set(id, after);
  }
  return both ?? a;
}

/** What holds whichever of the two does. */
export function commonChecks(a: Checks, b: Checks): Checks {
  if (a === b || a.size === 0) return a;
  if (b.size === 0) return b;
  const common = new Map<string, Mask>();
  let isAllOfA = true;
  for (const [id, mask] of a) {
    const shared = mask & (b.get(id) ?? 0);
    if (shared) common.set(id, shared);
    isAllOfA &&= shared === mask;
  }
  return isAllOfA ? a : common;
}

export function sourceOf(taint: Taint): Taint {
  let source = taint;
  while (source.parent) source = source.parent;
  return source;
}

const MOST_TAINTS = 12;

function positionOf(taints: readonly Taint[], { id }: Taint): number {
  for (let position = 0; position < taints.length; position++) if (taints[position]?.id === id) return position;
  return -1;
}

export function mergeTaints(a: readonly Taint[], b: readonly Taint[]): readonly Taint[] {
  if (a.length === 0 || a === b) return b;
  if (b.length === 0) return a;
  // Paths mostly meet with the same data, and then nothing is copied.
  let merged = a;
  for (const taint of b) {
    const position = positionOf(merged, taint);
    const same = position < 0 ? undefined : merged[position];
    if (!same) merged = [...merged, taint];
    else if (same.cleared & ~taint.cleared)
      merged = merged.with(position, { ...taint, cleared: same.cleared & taint.cleared });
  }
  if (merged.length <= MOST_TAINTS) return merged;
  // One of each degree of harm is enough to find every sink.
  const isFirst = (taint: Taint) => merged.find(({ cleared }) => cleared === taint.cleared) === taint;
  return [...merged.filter(isFirst), ...merged.filter((taint) => !isFirst(taint))].slice(0, MOST_TAINTS);
}

/** Text is never an object, so it cannot carry a query operator. */
export const AS_TEXT: Mask = KIND.nosql;
