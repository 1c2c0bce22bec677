import type { Finding, Location } from '../core/finding.ts';
import { groupBy } from './groups.ts';

/** A place, with the lines of its file. */
export interface Spot extends Location {
  lines: readonly string[];
}

/** A finding in one version of the project. */
export interface Sighting {
  finding: Finding;
  /** Where it is and, for a flow, where that starts. */
  ends: Spot[];
}

/** The share of its words that a line must keep to count as the same line, edited. */
const LEAST_LIKENESS = 0.5;
/** A formatter may wrap one line over about this many. */
const MOST_WRAPPED_LINES = 10;

/** Without what a formatter changes. */
export const squash = (line = ''): string => line.replace(/[\s;,]/g, '').replace(/['`]/g, '"');

const codeAt = ({ lines, line }: Spot, offset = 0) => squash(lines[line - 1 + offset]);

/**
 * From the surest sign that two findings are one to the weakest. Surroundings come first, since among equal lines a
 * fingerprint cannot tell which one was added. The last follows code into another file.
 */
const IDENTITIES: ((sighting: Sighting) => unknown[])[] = [
  ({ ends }) => ends.map((end) => [end.path, [-2, -1, 0, 1].map((offset) => codeAt(end, offset))]),
  ({ finding }) => [finding.path, finding.fingerprint],
  ({ ends }) => ends.map((end) => codeAt(end)),
];

const wordsOf = (line = '') => new Set(line.match(/[\p{L}\p{N}_]+/gu));

function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared / (a.size + b.size - shared || 1);
}

/** Whether the line of `now` is what the line of `old` became, through an edit or by being wrapped anew. */
function isSuccessor(old: Spot, now: Spot | undefined): boolean {
  if (old.path !== now?.path) return false;
  const following = ({ line, lines }: Spot) => squash(lines.slice(line - 1, line - 1 + MOST_WRAPPED_LINES).join(''));
  const longer = Math.max(codeAt(old).length, codeAt(now).length);
  if (following(old).slice(0, longer) === following(now).slice(0, longer)) return true;

  const words = wordsOf(old.lines[old.line - 1]);
  const score = likeness(words, wordsOf(now.lines[now.line - 1]));
  if (score < LEAST_LIKENESS) return false;
  // If another new line is closer, the old flaw was mended there, and this one is a second.
  const unchanged = new Set(old.lines);
  return !now.lines.some((line) => !unchanged.has(line) && likeness(words, wordsOf(line)) > score);
}

const isEdited = (old: Sighting, now: Sighting) =>
  old.finding.rule === now.finding.rule && old.ends.every((end, position) => isSuccessor(end, now.ends[position]));

/** The words on a flow's way, within the files of its two ends. */
function wordsAlong({ finding, ends }: Sighting): Set<string> {
  const lineOf = ({ path, line }: Location) => ends.find((end) => end.path === path)?.lines[line - 1] ?? '';
  return wordsOf((finding.trace ?? []).map(lineOf).join(' '));
}

/** Whether a flow was only spread over more statements or drawn into fewer, as when a variable is extracted. */
function isRegrouped(old: Sighting, now: Sighting): boolean {
  if (old.finding.rule !== now.finding.rule || !old.finding.trace) return false;
  if (!old.ends.every(({ path }, position) => path === now.ends[position]?.path)) return false;
  const [before, after] = [wordsAlong(old), wordsAlong(now)];
  return [...before].every((word) => after.has(word)) || [...after].every((word) => before.has(word));
}

/** Those of `now` that are none of `old`. Each old finding accounts for one, so a copy of a flaw is new. */
export function unmatched<T extends Sighting>(now: readonly T[], old: readonly Sighting[]): T[] {
  let left = [...now];
  const spare = new Set(old);
  const takes = (match: Sighting | undefined) => match !== undefined && spare.delete(match);
  for (const identity of IDENTITIES) {
    const keyOf = (sighting: Sighting) => JSON.stringify([sighting.finding.rule, identity(sighting)]);
    const byKey = groupBy(spare, keyOf);
    left = left.filter((sighting) => !takes(byKey.get(keyOf(sighting))?.shift()));
  }
  for (const isSame of [isEdited, isRegrouped])
    left = left.filter((sighting) => !takes([...spare].find((each) => isSame(each, sighting))));
  return left;
}
