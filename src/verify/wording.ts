import type { NotVerified } from '../analysis/api.ts';
import { SEVERITIES, type Finding, type Location } from '../core/finding.ts';
import { fewOfEachGroup } from './groups.ts';

/** A longer trace keeps its two ends. */
const MOST_STEPS = 8;
/** An agent's reply has room for about this many. */
const MOST_LISTED = 6;

const place = ({ path, line }: Location) => `${path}:${line}`;

export const gravestFirst = (findings: readonly Finding[]): Finding[] =>
  findings.toSorted((a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity));

export function describeFinding(finding: Finding): string {
  const { rule, severity, cwe, message, fix, trace = [] } = finding;
  const steps = trace.map((step) => `    ${place(step)} ${step.note}`);
  if (steps.length > MOST_STEPS) steps.splice(MOST_STEPS / 2, steps.length - MOST_STEPS, '    ...');
  const heading = `${place(finding)} ${severity} ${rule}${cwe ? ` (CWE-${cwe})` : ''}: ${message}`;
  return [heading, ...steps, `  Fix: ${fix}`].join('\n');
}

/** The gravest in full, and a count of the rest. */
export function describeSome(all: readonly Finding[]): string {
  const findings = fewOfEachGroup(all);
  const rest = findings.length - MOST_LISTED;
  const listed = gravestFirst(findings).slice(0, MOST_LISTED).map(describeFinding);
  return [...listed, ...(rest > 0 ? [`And ${rest} more, which \`gatehook analyze\` lists.`] : [])].join('\n');
}

export const describeNotVerified = ({ path, detail }: NotVerified): string => `${path} is not verified: ${detail}`;
