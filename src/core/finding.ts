/** From the mildest to the gravest. */
export const SEVERITIES = ['low', 'medium', 'high', 'critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const isAtLeast = (severity: Severity, least: Severity): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(least);

/** `path` is relative to the project, with forward slashes. Lines and columns count from 1. */
export interface Location {
  path: string;
  line: number;
  column: number;
}

/** A flaw in the project's files. Nothing in it quotes a secret. */
export interface Finding extends Location {
  rule: string;
  severity: Severity;
  cwe?: number;
  message: string;
  fix: string;
  /** From source to sink. */
  trace?: (Location & { note: string })[];
  /** Stays the same when lines move. */
  fingerprint: string;
}
