import type { Expression, Span } from '../ir/nodes.ts';
import { assumePresent } from './conditions.ts';
import { END, type FaultKind, type Frame, type Run } from './run.ts';
import { type Absence, type Cause, type Cell, type Release, type Value } from './store.ts';

/** The variable or field that holds a pointer. */
export function nameOf(node: Expression | undefined): string {
  if (node?.kind === 'name' || node?.kind === 'member') return node.name;
  // An address inside a struct is worked out from the struct's pointer.
  if (node?.kind === 'cast')
    return nameOf(node.address && !node.bytes && node.value.kind === 'member' ? node.value.object : node.value);
  return node?.kind === 'index' ? nameOf(node.object) : node?.kind === 'binary' ? nameOf(node.left) : '';
}

function fail(run: Run, kind: FaultKind, cause: Cause, at: Span, subject: string): never {
  if (!cause.isDoubted) run.report({ kind, frame: run.frame, at, cause, subject });
  throw END;
}

export function releaseOf(cell: Cell | undefined): Release | undefined {
  const release = cell?.block.release;
  return release?.unless?.constant === 0 ? undefined : release;
}

function isGuardedSince(frame: Frame | undefined, guesses: number): boolean {
  return (
    frame !== undefined &&
    (frame.guards.some(({ number }) => number >= guesses) || isGuardedSince(frame.caller, guesses))
  );
}

/**
 * Whether the run shows that the null can reach this point. A condition in between may stand for "it was set" in ways
 * that the code does not show, unless the null came straight from a call.
 */
function isConvincing(run: Run, absence: Absence): boolean {
  if (absence.kind === 'tested') return run.guesses.slice(absence.guesses).every(({ frame }) => frame.hasReturned);
  if (absence.kind === 'assigned') return !isGuardedSince(run.frame, absence.guesses);
  // A callee may use it only in cases that its caller does not ask for.
  return !run.frame.caller || run.frame === absence.frame || run.frame.guards.length === 0;
}

/** The memory behind a pointer is read or written. */
export function checkUse(run: Run, pointer: Value, at: Span, holder: Expression | undefined): void {
  const { origin } = pointer;
  const { absence } = origin;
  if (origin.mayBe(0)) {
    const kind =
      absence?.kind === 'allocation' && (origin.constant !== 0 || absence.frame !== run.frame)
        ? 'unchecked-allocation'
        : 'null-use';
    // A null that is written on the spot is an address that is meant.
    if (absence && holder?.kind !== 'literal' && !absence.isDoubted && isConvincing(run, absence))
      run.report({ kind, frame: run.frame, at, cause: absence, subject: nameOf(holder) });
    // A number that is 0 may be the first part of a sum.
    if (origin.constant === 0 && (absence ?? origin === pointer)) throw END;
    if (origin.constant !== 0 && (absence ?? !pointer.root.from)) assumePresent(origin);
  }
  checkLive(run, origin.target, at, holder);
}

export function checkLive(run: Run, cell: Cell | undefined, at: Span, holder: Expression | undefined): void {
  const release = releaseOf(cell);
  if (release) fail(run, 'freed-use', release, at, nameOf(holder));
}

export function free(
  run: Run,
  pointer: Value,
  at: Span,
  holder: Expression | undefined,
  note = 'freed',
): Release | undefined {
  if (pointer.origin.constant === 0) return undefined;
  const cell = pointer.pointee;
  const earlier = releaseOf(cell);
  if (earlier) fail(run, 'second-free', earlier, at, nameOf(holder));
  // A variable is freed only on a way that the program does not take, as when a buffer is either it or the heap's.
  if (cell.block.frame) throw END;
  return (cell.block.release = run.watch(run.cause(at, note)));
}
