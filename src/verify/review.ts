import type { NotVerified } from '../analysis/api.ts';
import { backgroundAnalyzer } from '../analysis/background.ts';
import { analysisSettings, indexFolder } from '../analysis/settings.ts';
import { messageOf } from '../core/errors.ts';
import { isAtLeast, type Finding } from '../core/finding.ts';
import { waitAtMost } from '../core/patience.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import type { Policy } from '../policy/policy.ts';
import { ruleSetting, type SettingInForce } from '../policy/sections/rules.ts';
import { oncePerSession } from '../state/once.ts';
import { teamIndexFor } from '../team/indexes.ts';
import { ignoredAmong } from '../workspace/git.ts';
import { findProject, type Project } from '../workspace/project.ts';
import { keyOf, readBaseline } from './baseline.ts';
import { gitOptions } from './calls.ts';
import { hasSources, sourcesOutsideGit } from './sources.ts';
import { SUPPRESSION_FORM } from './suppressions.ts';
import { Surveyor, type Judged } from './survey.ts';
import { NOT_VERIFIED, SUPPRESSED } from './verify.rules.ts';
import { describeNotVerified } from './wording.ts';

/** Below the stage's own limit, so that the cause can be named. */
const MOST_SECONDS = 45;
const MOST_NOTICES = 10;

export const IF_WRONG = `If a finding is wrong, say why in a comment on its line (\`${SUPPRESSION_FORM}\`). The person is shown it.`;

const analyzerOf = ({ locations }: CheckContext, root: string) =>
  backgroundAnalyzer({ root, folder: indexFolder(locations, root) });

/** Brings the index up to date in the background, in a project that has something to analyse. */
export async function warmIndex(context: CheckContext): Promise<void> {
  const { project, policy, event, locations } = context;
  if (!(await hasSources(project, { cwd: project.root, env: event.env }))) return;
  const [analyzer, settings] = [analyzerOf(context, project.root), analysisSettings(policy, event.env)];
  const uploaded = await teamIndexFor(locations, project.root, indexFolder(locations, project.root), event.env);
  // One that another release of gatehook made is of no use.
  if (uploaded) await analyzer.importIndex(settings, uploaded).catch(() => {});
  await analyzer.index(settings);
}

const TOO_SLOW = `the analysis took more than ${MOST_SECONDS} s. \`gatehook index\` builds the index ahead of time`;

export const inTime = <T>(work: Promise<T>): Promise<T> => waitAtMost(MOST_SECONDS, work, TOO_SLOW);

/** To the agent and the person, once a session. */
export function couldNotVerify({ locations, event }: CheckContext, what: string, error: unknown): Verdict {
  const { id: rule } = NOT_VERIFIED;
  const text = `gatehook [${rule}]: ${what} not verified: ${messageOf(error)}.`;
  const told = event.moment === 'stop' ? text : oncePerSession(locations, event, text);
  return { decision: 'pass', rule, context: event.moment === 'stop' ? undefined : told, message: told };
}

/** One hook's look at one project. */
export class Review {
  readonly surveyor: Surveyor;

  private constructor(
    private readonly context: CheckContext,
    readonly project: Project,
    private readonly policy: Policy,
  ) {
    this.surveyor = new Surveyor(
      project.root,
      analyzerOf(context, project.root),
      analysisSettings(policy, context.event.env),
    );
  }

  static async of(context: CheckContext, root: string): Promise<Review> {
    const isCurrent = root === context.project.root;
    const project = isCurrent ? context.project : { ...findProject(root), root };
    // It throws for a folder that is too large to be a project.
    if (!project.git) await sourcesOutsideGit(root);
    return new Review(context, project, isCurrent ? context.policy : await context.policyOf(project));
  }

  /** What the policy does about a finding at a gate. */
  decisionOn({ rule, severity }: Finding): SettingInForce {
    const isGrave = isAtLeast(severity, this.policy.analysis.blockAt);
    return isGrave ? ruleSetting(this.policy, { id: rule, decision: 'deny' }) : 'off';
  }

  /** A finding with paths that the agent can open, wherever its session is. */
  located = (finding: Finding): Finding => ({
    ...this.placed(finding),
    trace: finding.trace?.map((step) => this.placed(step)),
  });

  /** The findings that count, and a verdict that tells of what was suppressed or not verified. */
  async sift(result: { introduced: Judged[]; notVerified: NotVerified[] }): Promise<[Finding[], Verdict]> {
    const { root } = this.project;
    const paths = [...result.introduced.map(({ finding }) => finding), ...result.notVerified].map(({ path }) => path);
    const ignored = await ignoredAmong(this.project.git ? paths : [], gitOptions(this.context, root));
    const accepted = new Set(result.introduced.length > 0 ? this.baseline().map(keyOf) : []);
    const introduced = result.introduced.filter(
      ({ finding }) => !ignored.has(finding.path) && !accepted.has(keyOf(finding)),
    );
    const notices = [
      ...introduced.flatMap(({ finding, suppressed }) => (suppressed ? this.tellSuppressed(finding, suppressed) : [])),
      ...result.notVerified.filter(({ path }) => !ignored.has(path)).map((each) => this.tellNotVerified(each)),
    ].filter(({ context, message }) => context ?? message);
    if (notices.length > MOST_NOTICES) {
      const rest = `gatehook: and ${notices.length - MOST_NOTICES} more, which \`gatehook analyze\` counts.`;
      notices.splice(MOST_NOTICES, Infinity, { decision: 'pass', message: rest });
    }
    return [
      introduced.flatMap(({ finding, suppressed }) => (suppressed ? [] : finding)),
      combine([...notices, this.trouble]),
    ];
  }

  private trouble?: Verdict;

  /** A broken baseline accepts nothing, and never keeps a finding from being told. */
  private baseline() {
    try {
      return readBaseline(this.project.root);
    } catch (error) {
      const { locations, event } = this.context;
      this.trouble = { decision: 'pass', message: oncePerSession(locations, event, `gatehook: ${messageOf(error)}.`) };
      return [];
    }
  }

  private placed<T extends { path: string }>(place: T): T {
    const { root } = this.project;
    return root === this.context.project.root ? place : { ...place, path: `${root}/${place.path}` };
  }

  private isNews(...identity: string[]): boolean {
    const { locations, event } = this.context;
    return oncePerSession(locations, event, [this.project.root, ...identity].join('\0')) !== undefined;
  }

  /** When it happens, and again at the end of the turn, which is when most people look. */
  private tellSuppressed(finding: Finding, reason: string): Verdict {
    const { rule, path, line, severity } = this.placed(finding);
    if (!this.isNews(String(this.context.event.moment === 'stop'), keyOf(finding), reason)) return { decision: 'pass' };
    const message = `gatehook [${SUPPRESSED.id}]: ${rule} (${severity}) is now suppressed at ${path}:${line}: "${reason}"`;
    return { decision: 'pass', rule: SUPPRESSED.id, message };
  }

  /** A syntax error is for the agent to mend, so it hears of it each time. The person hears again at the end of the turn. */
  private tellNotVerified(file: NotVerified): Verdict {
    const { id: rule } = NOT_VERIFIED;
    const text = `gatehook [${rule}]: ${describeNotVerified(this.placed(file))}`;
    const [isBroken, isStop] = [file.cause === 'syntax-error', this.context.event.moment === 'stop'];
    const isNews = (isBroken && isStop) || this.isNews(String(isStop), file.path, file.cause);
    const context = !isStop && (isNews || isBroken) ? text : undefined;
    return { decision: 'pass', rule, context, message: isNews ? text : undefined };
  }
}
