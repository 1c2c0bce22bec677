import { existsSync } from 'node:fs';
import { plural } from '../core/text.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import { keyOf } from './baseline.ts';
import { noteFindings } from './history.ts';
import { Ledger, overall, type Change } from './ledger.ts';
import { unmatched } from './matching.ts';
import { couldNotVerify, IF_WRONG, inTime, Review } from './review.ts';
import { presentIn, type Judged, type Surveyor } from './survey.ts';
import { describeSome, gravestFirst } from './wording.ts';

/** What the project has wrong now that one of the agent's changes introduced, whatever others did in between. */
export async function introducedByAgent(surveyor: Surveyor, ledger: Ledger, changes: readonly Change[]) {
  const { root, before, after } = overall(changes);
  const paths = Object.keys(after);
  const result = await surveyor.compare({ paths, depth: 'deep' }, () => ledger.overlay(root, before));
  // Whoever has changed a file since answers for its syntax.
  const changedSince = ledger.overlay(root, after);
  const notVerified = result.notVerified.filter(({ path }) => !(path in changedSince));
  const isUndisturbed = changes.length === 1 && Object.keys(changedSince).length === 0;
  if (isUndisturbed || result.introduced.length === 0) return { ...result, notVerified };

  const own: Judged[] = [];
  for (const [position, change] of changes.entries()) {
    // Files that the agent came to later are taken as it found them.
    const setting = overall(changes.slice(position)).before;
    const overlay = ledger.overlay(root, { ...setting, ...change.after });
    const step = await surveyor.compare({ paths, depth: 'deep', overlay }, () => ledger.overlay(root, setting));
    own.push(...step.introduced);
  }
  const others = new Set(unmatched(result.introduced, own));
  return { ...result, notVerified, introduced: result.introduced.filter((sighting) => !others.has(sighting)) };
}

async function gateProject(context: CheckContext, ledger: Ledger, root: string, changes: Change[]): Promise<Verdict> {
  const review = await Review.of(context, root);
  const result = await introducedByAgent(review.surveyor, ledger, changes);
  const [introduced, notices] = await review.sift(result);
  const present = presentIn(result);
  const untold = noteFindings(context, root, introduced, (open) => present.get(keyOf(open)));

  const [gravest] = gravestFirst(introduced.filter((finding) => review.decisionOn(finding) === 'deny'));
  const findings = introduced.filter((finding) => untold.includes(finding) || review.decisionOn(finding) === 'deny');
  if (!findings[0]) return notices;
  const listing = `${plural(findings.length, 'finding')}.\n${describeSome(findings.map(review.located))}`;
  if (!gravest) {
    const { rule } = findings[0];
    return combine([
      { decision: 'pass', rule, message: `gatehook [${rule}]: the agent's changes left ${listing}`, findings: untold },
      notices,
    ]);
  }
  const instead = `Mend this before you finish. ${IF_WRONG}`;
  return combine([
    { decision: 'deny', rule: gravest.rule, reason: `Your changes introduced ${listing}`, instead, findings: untold },
    notices,
  ]);
}

/** The deep pass over everything that the agent has changed since it last got through. */
export async function gateStop(context: CheckContext): Promise<Verdict | undefined> {
  const ledger = new Ledger(context.locations, context.event);
  const { byRoot, count } = ledger.open();
  if (byRoot.size === 0) return undefined;
  const failed = (error: unknown) => couldNotVerify(context, "the agent's changes are", error);
  const projects = [...byRoot].filter(([root]) => existsSync(root));
  const verdict = combine(
    await Promise.all(
      projects.map(([root, changes]) => inTime(gateProject(context, ledger, root, changes)).catch(failed)),
    ),
  );
  ledger.close(count, verdict.decision === 'pass');
  return verdict;
}
