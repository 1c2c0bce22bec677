import { pathToFileURL } from 'node:url';
import type { ArtifactLocation, Log, PhysicalLocation, ReportingDescriptor, Result } from 'sarif';
import manifest from '../../package.json' with { type: 'json' };
import type { Finding, Location, Severity } from '../core/finding.ts';
import type { RuleInfo } from '../core/rule.ts';
import { secretsIn } from '../secrets/redact.ts';
import { groupBy } from './groups.ts';
import type { Report } from './report.ts';
import { gravestFirst } from './wording.ts';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const ROOT = '%SRCROOT%';

const LEVELS: Record<Severity, Result.level> = { low: 'note', medium: 'warning', high: 'error', critical: 'error' };
/** GitHub's code scanning turns these back into the same four words. */
const SCORES: Record<Severity, string> = { low: '2.0', medium: '5.5', high: '8.0', critical: '9.5' };

/** A single brace would be read as a placeholder. */
const message = (text: string) => ({ text: text.replace(/[{}]/g, '$&$&') });

const artifact = (path: string) => ({ uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT });

const physical = ({ path, line, column }: Location): PhysicalLocation => ({
  artifactLocation: artifact(path),
  region: { startLine: line, startColumn: column },
});

/** `findings` are those of one rule, the gravest first. */
function descriptor(findings: [Finding, ...Finding[]], info: RuleInfo | undefined): ReportingDescriptor {
  const [{ rule, severity, fix }] = findings;
  const cwes = new Set(findings.flatMap(({ cwe }) => (cwe ? `external/cwe/cwe-${cwe}` : [])));
  return {
    id: rule,
    shortDescription: message(info?.summary ?? rule),
    fullDescription: message(info?.details ?? rule),
    help: message(fix),
    defaultConfiguration: { level: LEVELS[severity] },
    properties: cwes.size > 0 ? { tags: ['security', ...cwes], 'security-severity': SCORES[severity] } : { tags: [] },
  };
}

function result(finding: Finding, ruleIndex: number): Result {
  const steps = (finding.trace ?? []).map((step) => ({
    location: { physicalLocation: physical(step), message: message(step.note) },
  }));
  return {
    ruleId: finding.rule,
    ruleIndex,
    level: LEVELS[finding.severity],
    message: message(`${finding.message} ${finding.fix}`),
    locations: [{ physicalLocation: physical(finding) }],
    partialFingerprints: { 'gatehook/v1': finding.fingerprint },
    ...(steps.length > 0 && { codeFlows: [{ threadFlows: [{ locations: steps }] }] }),
    properties: { severity: finding.severity },
  };
}

/** A marker would make the address invalid. SARIF lets it be left out, for the reader to supply. */
function baseOf(root: string): ArtifactLocation {
  if (secretsIn(root, { root, env: process.env }).length === 0) return { uri: pathToFileURL(`${root}/`).href };
  return { description: message("The project's root. Its path holds a secret.") };
}

/** Accepted findings are left out, since many readers of SARIF would show them as open. */
export function toSarif({ findings, notVerified }: Report, root: string, rules: readonly RuleInfo[]): Log {
  const byRule = groupBy(gravestFirst(findings), ({ rule }) => rule);
  const ids = [...byRule.keys()];
  const descriptors = [...byRule].map(([id, own]) =>
    descriptor(
      own,
      rules.find((rule) => rule.id === id),
    ),
  );
  const toolExecutionNotifications = notVerified.map(({ path, cause, detail }) => ({
    level: 'warning' as const,
    message: message(`Not verified: ${detail}`),
    locations: [{ physicalLocation: { artifactLocation: artifact(path) } }],
    properties: { cause },
  }));
  return {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: manifest.name, semanticVersion: manifest.version, rules: descriptors } },
        originalUriBaseIds: { [ROOT]: baseOf(root) },
        columnKind: 'utf16CodeUnits',
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results: findings.map((finding) => result(finding, ids.indexOf(finding.rule))),
      },
    ],
  };
}
