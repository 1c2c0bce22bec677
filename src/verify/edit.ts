import type { Finding } from '../core/finding.ts';
import { listSome, plural } from '../core/text.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import { keyOf } from './baseline.ts';
import { noteFindings } from './history.ts';
import { Ledger, type Change } from './ledger.ts';
import { couldNotVerify, IF_WRONG, inTime, Review } from './review.ts';
import { placesOf, presentIn } from './survey.ts';
import { describeSome, gravestFirst } from './wording.ts';

/** How long an edit waits for a cold index. What it cannot see by then, the stop gate will. */
const PATIENCE_MILLISECONDS = 3000;

async function withoutUnfinished(findings: Finding[]): Promise<Finding[]> {
  if (findings.length === 0) return [];
  const { analysisRules } = await import('../analysis/catalog.ts');
  return findings.filter(({ rule }) => !analysisRules.find(({ id }) => id === rule)?.waitsForStop);
}

/**
 * The edit is compared with the files as they were before the agent began on them, not with its last step, which may
 * not even have parsed.
 */
async function verifyProject(context: CheckContext, ledger: Ledger, change: Change, edited: string[]) {
  const { root, before, after } = change;
  const review = await Review.of(context, root);
  // Code of a deleted file may have moved into an edited one.
  const paths = [...new Set([...edited, ...Object.keys(after).filter((path) => after[path] === null)])];
  const request = { paths, depth: 'standard', patience: PATIENCE_MILLISECONDS } as const;
  const result = await review.surveyor.compare(request, () => ledger.overlay(root, before));
  const [introduced, notices] = await review.sift(result);

  const present = presentIn(result);
  const verified = paths.filter((path) => !result.notVerified.some((file) => file.path === path));
  const wasLookedFor = (finding: Finding) => placesOf(finding).some(({ path }) => verified.includes(path));
  const refresh = (open: Finding) => present.get(keyOf(open)) ?? (wasLookedFor(open) ? undefined : open);
  const fresh = gravestFirst(noteFindings(context, root, await withoutUnfinished(introduced), refresh));
  if (!fresh[0]) return notices;

  const { rule } = fresh[0];
  const blocks = fresh.some((finding) => review.decisionOn(finding) === 'deny');
  const lines = [
    `gatehook [${rule}]: your change introduced ${plural(fresh.length, 'finding')}.`,
    describeSome(fresh.map(review.located)),
    blocks ? `Mend this now: the turn cannot end until you do. ${IF_WRONG}` : IF_WRONG,
  ];
  return combine([{ decision: 'pass', rule, context: lines.join('\n'), findings: fresh }, notices]);
}

/** Hands back what the files that a call changed have newly wrong. The edit stands. */
export async function verifyEdit(context: CheckContext, changed: Map<string, string[]>): Promise<Verdict> {
  const ledger = new Ledger(context.locations, context.event);
  const { byRoot } = ledger.open();
  const verdicts = [...changed].flatMap(([root, paths]): Promise<Verdict>[] => {
    const change = byRoot.get(root)?.at(-1);
    if (!change) return [];
    const failed = (error: unknown) => couldNotVerify(context, `the change to ${listSome(paths)} is`, error);
    return [inTime(verifyProject(context, ledger, change, paths)).catch(failed)];
  });
  return combine(await Promise.all(verdicts));
}
