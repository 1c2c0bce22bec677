import type { Finding, Location } from '../core/finding.ts';
import { digest } from '../core/text.ts';
import type { GroupedFinding } from './api.ts';
import type { FileIR } from './ir/nodes.ts';
import type { AnalysisRule, Report } from './rule.ts';

const LONGEST_QUOTE = 300;

/** The line around an offset, without what a formatter would change. */
export function lineAt({ text }: FileIR, offset: number): string {
  const start = Math.max(text.lastIndexOf('\n', offset - 1) + 1, offset - LONGEST_QUOTE);
  return normalised(text.slice(start, offset + LONGEST_QUOTE));
}

export const normalised = (code: string): string =>
  (code.split('\n', 1)[0] ?? '').replaceAll(/\s(\/\/|#)\s.*|[\s"'`;,]/g, '');

export const fingerprintOf = (...parts: string[]): string => digest(parts.join('\0')).slice(0, 20);

export function findingOf(
  rule: AnalysisRule,
  { path, line, column }: Location,
  identity: string,
  report: Report,
): GroupedFinding {
  const { message, fix = rule.fix, severity = rule.severity, trace, group } = report;
  return {
    path,
    line,
    column,
    rule: rule.id,
    severity,
    cwe: rule.cwe,
    message,
    fix,
    ...(trace && { trace }),
    ...(group !== undefined && { group }),
    fingerprint: fingerprintOf(rule.id, path, identity),
  };
}

const compare = (a: string, b: string) => Number(a > b) - Number(a < b);
const sourceOf = ({ trace }: Finding) => trace?.[0];

function byPlace(a: Finding, b: Finding): number {
  const [from, otherFrom] = [sourceOf(a), sourceOf(b)];
  const bySource = from && otherFrom ? compare(from.path, otherFrom.path) || from.line - otherFrom.line : 0;
  return compare(a.path, b.path) || a.line - b.line || a.column - b.column || compare(a.rule, b.rule) || bySource;
}

/** Sorts, drops what was found twice, and numbers findings on identical lines so that each has its own fingerprint. */
export function tidied(findings: readonly Finding[]): Finding[] {
  const [seen, counts] = [new Set<string>(), new Map<string, number>()];
  return findings.toSorted(byPlace).flatMap((finding) => {
    const { fingerprint, line, column } = finding;
    const place = `${fingerprint} ${line} ${column} ${sourceOf(finding)?.line}`;
    if (seen.has(place)) return [];
    seen.add(place);
    const count = (counts.get(fingerprint) ?? 0) + 1;
    counts.set(fingerprint, count);
    return count === 1 ? finding : { ...finding, fingerprint: fingerprintOf(fingerprint, String(count)) };
  });
}
