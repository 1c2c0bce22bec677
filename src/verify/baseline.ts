import { join } from 'node:path';
import { UserError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { isRecord } from '../core/text.ts';
import { hideInPaths } from '../secrets/stored-paths.ts';
import { readText, writeAtomically } from '../state/files.ts';
import { restorePaths } from '../state/markers.ts';

export const BASELINE_FILE = 'gatehook-baseline.json';

const VERSION = 1;

/** No line number, so that the file changes only when the findings do. */
export type BaselineEntry = Pick<Finding, 'path' | 'rule' | 'fingerprint'>;

export const keyOf = ({ path, rule, fingerprint }: BaselineEntry): string => `${path}\0${rule}\0${fingerprint}`;

const isEntry = (value: unknown): value is BaselineEntry =>
  isRecord(value) && ['path', 'rule', 'fingerprint'].every((key) => typeof value[key] === 'string');

/** The findings that the project has accepted. */
export function readBaseline(root: string): BaselineEntry[] {
  const text = readText(join(root, BASELINE_FILE));
  if (text === undefined) return [];
  const broken = (why: string) => new UserError(`${BASELINE_FILE} ${why}. Restore it, or remove it and write it anew`);
  let stored: unknown;
  try {
    stored = JSON.parse(text);
  } catch {
    throw broken('is not valid JSON');
  }
  const { version, findings } = isRecord(stored) ? stored : {};
  if (version === VERSION && Array.isArray(findings) && findings.every(isEntry)) return restorePaths(findings, root);
  throw broken(`is not a baseline of version ${VERSION}`);
}

/** One finding a line, sorted, so that branches merge. */
export function writeBaseline(root: string, entries: readonly BaselineEntry[]): void {
  const lines = hideInPaths(entries, { root, env: process.env }).map(
    ({ path, rule, fingerprint }) => `\n    ${JSON.stringify({ path, rule, fingerprint })}`,
  );
  const text = `{\n  "version": ${VERSION},\n  "findings": [${[...new Set(lines)].sort().join(',')}\n  ]\n}\n`;
  writeAtomically(join(root, BASELINE_FILE), text, 0o644);
}
