import type { CommitEffect } from '../core/effect.ts';
import { plural } from '../core/text.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import { withCommitIndex } from '../workspace/commit.ts';
import { findProject } from '../workspace/project.ts';
import { keyOf } from './baseline.ts';
import { mistakes } from './history.ts';
import { Ledger } from './ledger.ts';
import { IF_WRONG, inTime, Review } from './review.ts';
import { changeSets, introducedBy } from './revisions.ts';
import { isSource } from './sources.ts';
import { introducedByAgent } from './stop.ts';
import { describeSome, gravestFirst } from './wording.ts';

/** The findings that an agent is known to have introduced in a project, in this session or another. */
async function agentsFindings(context: CheckContext, { project: { root }, surveyor }: Review): Promise<Set<string>> {
  const ledger = new Ledger(context.locations, context.event);
  const changes = ledger.open().byRoot.get(root);
  const recent = changes ? (await introducedByAgent(surveyor, ledger, changes)).introduced : [];
  return new Set([...mistakes(context.locations, root), ...recent.map(({ finding }) => finding)].map(keyOf));
}

async function gateCommit(context: CheckContext, commit: CommitEffect): Promise<Verdict | undefined> {
  const { event, signal } = context;
  const cwd = commit.cwd ?? context.project.root;
  const project = findProject(cwd);
  const sets = await withCommitIndex({ ...commit, cwd }, { env: event.env, signal }, (index) =>
    changeSets(project, { staged: true }, index),
  );
  if (!sets?.[0]?.paths.some(isSource)) return undefined;

  const review = await Review.of(context, project.root);
  const [introduced, notices] = await review.sift(await introducedBy(review.surveyor, sets, 'deep'));
  const grave = gravestFirst(introduced.filter((finding) => review.decisionOn(finding) !== 'off'));
  if (!grave[0]) return notices;

  const byAgents = await agentsFindings(context, review);
  const own = grave.filter((finding) => byAgents.has(keyOf(finding)));
  const [findings, whose, instead] = own[0]
    ? [own, '', `Nothing was run. Mend this, stage it, and commit again. ${IF_WRONG}`]
    : [grave, ' that you were not seen to write', 'Leave those changes out of the commit, or tell the person.'];
  // Whether their own work may go in as it is, is for the person to say.
  const refused = own.find((finding) => review.decisionOn(finding) === 'deny');
  const { rule } = refused ?? own[0] ?? grave[0];
  const reason = `This commit would add ${plural(findings.length, 'finding')}${whose}.\n${describeSome(findings.map(review.located))}`;
  const question = grave.some((finding) => review.decisionOn(finding) === 'defer') ? 'defer' : 'ask';
  return combine([{ decision: refused ? 'deny' : question, rule, reason, instead }, notices]);
}

/** The deep pass over what each commit of a call would add. A failure is thrown, which holds the call back. */
export async function gateCommits(context: CheckContext): Promise<Verdict> {
  const commits = context.effects.filter((effect) => effect.kind === 'commit');
  return combine(await inTime(Promise.all(commits.map((commit) => gateCommit(context, commit)))));
}
