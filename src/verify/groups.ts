import type { GroupedFinding } from '../analysis/api.ts';
import type { Finding } from '../core/finding.ts';

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

const MOST_OF_A_GROUP = 2;

/** Keeps the first few of the findings that have one cause, and says how many more there are. */
export function fewOfEachGroup(findings: readonly GroupedFinding[]): Finding[] {
  const keyOf = ({ rule, group }: GroupedFinding) => `${rule}\0${group}`;
  const groups = groupBy(findings, keyOf);
  return findings.flatMap((finding) => {
    const { group, ...plain } = finding;
    const members = (group !== undefined && groups.get(keyOf(finding))) || [finding];
    const [position, hidden] = [members.indexOf(finding), members.length - MOST_OF_A_GROUP];
    if (position >= MOST_OF_A_GROUP) return [];
    return position === 0 && hidden > 0
      ? { ...plain, message: `${plain.message} ${hidden} more with the same cause are not listed.` }
      : plain;
  });
}
