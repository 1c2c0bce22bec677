import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { NotVerified } from '../analysis/api.ts';
import { backgroundAnalyzer } from '../analysis/background.ts';
import { analysisSettings, indexFolder } from '../analysis/settings.ts';
import { redactAll } from '../core/strings.ts';
import { UsageError } from '../core/errors.ts';
import { plural } from '../core/text.ts';
import { allRules } from '../engine/rule-catalogue.ts';
import { redactorFor } from '../secrets/redact.ts';
import { BASELINE_FILE, readBaseline, writeBaseline } from '../verify/baseline.ts';
import { fewOfEachGroup } from '../verify/groups.ts';
import { buildReport, isUnder, type Report, type Subject } from '../verify/report.ts';
import { toSarif } from '../verify/sarif.ts';
import { Surveyor } from '../verify/survey.ts';
import { describeFinding, describeNotVerified } from '../verify/wording.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { findProject, realPath, type Project } from '../workspace/project.ts';
import { EXIT } from './exit-codes.ts';
import { showProgress } from './progress.ts';
import { currentSetting } from './setting.ts';
import { isFolder, print, printJson } from './terminal.ts';

export interface AnalyzeOptions extends Pick<Subject, 'staged' | 'base' | 'depth'> {
  format: 'text' | 'json' | 'sarif';
  updateBaseline?: boolean;
}

/** The repository that holds the paths, wherever the command is run. Outside git, the current project comes first. */
function projectAround(paths: string[]): Project | undefined {
  const here = findProject(process.cwd());
  const own = paths.map((path) => findProject(isFolder(path) ? path : dirname(path)));
  const candidates = [...own.filter((project) => project.git), here, ...own];
  return candidates.find(({ root }) => paths.every((path) => isWithin(path, root)));
}

function asText({ findings, suppressed, baselined, notVerified, verified }: Report): string {
  const counts = [
    `${findings.length > 0 ? plural(findings.length, 'finding') : 'No findings'}, ${plural(verified, 'file')} analysed`,
    notVerified.length > 0 && `${notVerified.length} not verified`,
    suppressed.length > 0 && `${suppressed.length} suppressed`,
    baselined.length > 0 && `${baselined.length} in the baseline`,
  ];
  const parts = [...findings.map(describeFinding), notVerified.map(describeNotVerified).join('\n')];
  return [...parts, `${counts.filter(Boolean).join(', ')}.`].filter(Boolean).join('\n\n');
}

/** Entries for other files, and for those that could not be analysed, stay as they are. */
function updateBaseline({ project: { root }, paths }: Subject, { findings, baselined, notVerified }: Report): void {
  const unknown = new Set(notVerified.map(({ path }) => path));
  const kept = readBaseline(root).filter(({ path }) => !isUnder(path, paths) || unknown.has(path));
  writeBaseline(root, [...kept, ...baselined, ...findings]);
  const summary = `${BASELINE_FILE} now accepts ${plural(findings.length, 'more finding')}.`;
  print([...notVerified.map(describeNotVerified), summary].join('\n'));
}

function exitCode({ findings, notVerified }: Report, named: string[]): number {
  if (findings.length > 0) return EXIT.findings;
  // A bundle that merely lies in a folder is no one's source. Anything else that was skipped may hide a flaw.
  const matters = ({ path, cause }: NotVerified) => named.includes(path) || cause !== 'generated';
  return notVerified.some(matters) ? EXIT.failure : EXIT.clean;
}

export async function runAnalyze(named: string[], options: AnalyzeOptions): Promise<void> {
  const isSelection = options.staged || options.base !== undefined;
  const missing = isSelection ? undefined : named.find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`there is no file or folder "${missing}".`);
  const absolute = named.map((path) => realPath(resolve(path)));
  const project = projectAround(absolute);
  if (!project) throw new UsageError('the paths are not all in one project.');
  const { root } = project;
  const paths = options.updateBaseline && named.length === 0 ? [''] : absolute.map((path) => slashed(root, path));
  if (!project.git && (isSelection || paths.length === 0)) {
    throw new UsageError(
      'outside a git repository there are no changes to tell. Name a path, as in `gatehook analyze .`',
    );
  }

  const { policy, locations } = await currentSetting(project);
  const subject = { ...options, project, policy, env: process.env, paths };
  // A thread has the deeper stack that hooks analyse with, and so gives the same findings.
  const analyzer = backgroundAnalyzer({ root, folder: indexFolder(locations, root) });
  let report: Report;
  try {
    if (process.stderr.isTTY) await analyzer.index(analysisSettings(policy), showProgress);
    report = await buildReport(subject, new Surveyor(root, analyzer, analysisSettings(policy)));
  } finally {
    await analyzer.close();
  }

  if (options.updateBaseline) return updateBaseline(subject, report);
  report.findings = fewOfEachGroup(report.findings);
  process.exitCode = exitCode(report, paths);
  const shown = redactAll(report, redactorFor({ root, env: process.env }));
  if (options.format === 'json') return printJson(shown);
  if (options.format === 'sarif') return printJson(toSarif(shown, root, await allRules()));
  print(asText(shown));
  if (paths.length === 0 && !isSelection && report.verified === 0 && report.findings.length === 0)
    print('Without a path, only changes are analysed. For the whole project, run: gatehook analyze .');
}
