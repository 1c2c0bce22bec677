import { combine, type Verdict } from '../../core/verdict.ts';
import type { Inquiry } from './inquiry.ts';
import { judgeReads } from './reads.ts';
import { SECRET_COMMIT } from './secrets.rules.ts';
import { judgeSends } from './sends.ts';
import { judgeWrites } from './writes.ts';

export async function judgeCall(inquiry: Inquiry): Promise<Verdict> {
  const verdicts = [await judgeReads(inquiry), await judgeWrites(inquiry), judgeSends(inquiry)];
  const commits = inquiry.context.effects.filter((effect) => effect.kind === 'commit');
  if (commits.length > 0 && !inquiry.isBlind && inquiry.isOn(SECRET_COMMIT)) {
    verdicts.push(await (await import('./commits.ts')).judgeCommits(inquiry, commits));
  }
  return combine(verdicts);
}
