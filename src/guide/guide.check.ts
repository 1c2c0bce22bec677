import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Verdict } from '../core/verdict.ts';
import type { Check, CheckContext } from '../policy/check.ts';
import { writeAtomically } from '../state/files.ts';
import { sessionFolder } from '../state/folders.ts';

/** These start no session after a compaction, so they get the brief with the next reply that the model reads. */
const hasNoRestart = ({ event }: CheckContext) => event.agent !== 'claude' && event.agent !== 'codex';

const markerOf = ({ locations, event }: CheckContext) => join(sessionFolder(locations, event), 'compacted');

const brief = async (context: CheckContext): Promise<Verdict | undefined> =>
  context.policy.guide.brief ? (await import('./brief.ts')).greet(context) : undefined;

function noteCompaction(context: CheckContext): undefined {
  // Gemini CLI announces an automatic one before every call of the model, whether or not it follows.
  const isReal = context.event.agent !== 'gemini' || context.event.source === 'manual';
  if (hasNoRestart(context) && isReal) writeAtomically(markerOf(context), '');
}

function briefAgain(context: CheckContext): Promise<Verdict | undefined> | undefined {
  if (!hasNoRestart(context) || !existsSync(markerOf(context))) return undefined;
  rmSync(markerOf(context), { force: true });
  return brief(context);
}

export const checks: Check[] = [
  { name: 'brief', stage: 'record', moments: ['session-start', 'subagent-start'], run: brief },
  { name: 'brief-due', stage: 'record', moments: ['before-compact'], run: noteCompaction },
  { name: 'brief-again', stage: 'record', moments: ['prompt', 'after-tool'], run: briefAgain },
];
