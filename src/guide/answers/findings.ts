import { backgroundAnalyzer } from '../../analysis/background.ts';
import { analysisSettings, indexFolder } from '../../analysis/settings.ts';
import { UserError } from '../../core/errors.ts';
import { isAtLeast } from '../../core/finding.ts';
import { plural } from '../../core/text.ts';
import { buildReport, type Report } from '../../verify/report.ts';
import type { Selection } from '../../verify/revisions.ts';
import { Surveyor } from '../../verify/survey.ts';
import { describeFinding, describeNotVerified, gravestFirst } from '../../verify/wording.ts';
import { type Entry, entry, paged } from '../pages.ts';
import { type Answer, projectPath, type Question, type Setting } from '../question.ts';
import type { Input } from '../tools.ts';

const TRACES_ON_A_PAGE = 10;

/** Shares the hooks' index on disk. */
export const analyzerFor = ({ project: { root }, locations }: Setting) =>
  backgroundAnalyzer({ root, folder: indexFolder(locations, root) });

function reportOn(question: Question, paths: string[], selection: Selection = {}): Promise<Report> {
  const { project, policy, env } = question;
  const surveyor = new Surveyor(project.root, analyzerFor(question), analysisSettings(policy, env));
  return buildReport({ project, policy, env, paths, depth: 'deep', ...selection }, surveyor);
}

function answer(
  { findings: open, notVerified, verified }: Report,
  entries: Entry[],
  page?: number,
  size?: number,
): Answer {
  const summary = `${open.length > 0 ? plural(open.length, 'finding') : 'No findings'}, ${plural(verified, 'file')} analysed`;
  const unknown = notVerified.length > 0 ? `, ${notVerified.length} not verified` : '';
  const all = [...entries, ...notVerified.map((file) => entry(describeNotVerified(file)))];
  return { text: `${summary}${unknown}.\n${paged(all, page, size)}`.trimEnd(), objects: open.length > 0 };
}

export async function analyze({ paths = [], base, page }: Input<'analyze'>, question: Question): Promise<Answer> {
  if (!question.project.git && (paths.length === 0 || base !== undefined)) {
    throw new UserError('outside a git repository there are no changes to tell. Name a path.');
  }
  const report = await reportOn(
    question,
    paths.map((path) => projectPath(question, path)),
    { base },
  );
  const entries = gravestFirst(report.findings).map((finding) => entry(describeFinding(finding)));
  return answer(report, entries, page, TRACES_ON_A_PAGE);
}

export async function findings(
  { under, severity = 'low', rule, page }: Input<'findings'>,
  question: Question,
): Promise<Answer> {
  const report = await reportOn(question, [under ? projectPath(question, under) : '']);
  const wanted = gravestFirst(report.findings).filter(
    (finding) => isAtLeast(finding.severity, severity) && (!rule || finding.rule === rule),
  );
  const entries = wanted.map((each) =>
    entry(`${each.path}:${each.line} ${each.severity} ${each.rule}: ${each.message}`),
  );
  return answer({ ...report, findings: wanted }, entries, page);
}
