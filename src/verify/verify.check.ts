import { combine, type Verdict } from '../core/verdict.ts';
import type { Check, CheckContext } from '../policy/check.ts';

const CHANGING_EFFECTS = new Set(['write', 'delete', 'move', 'copy', 'change', 'unknown']);
const READING_ACTIONS = new Set(['read', 'search', 'fetch']);

async function lostTrack(context: CheckContext, error: unknown): Promise<Verdict> {
  const { couldNotVerify } = await import('./review.ts');
  return couldNotVerify(context, "the agent's changes are", error);
}

function startIndex(context: CheckContext): undefined {
  // Nobody waits for it. Whatever keeps the index from being built is told at the first edit.
  import('./review.ts').then(({ warmIndex }) => warmIndex(context)).catch(() => {});
}

async function beginTurn(context: CheckContext): Promise<undefined> {
  (await import('./calls.ts')).beginTurn(context);
}

/** In the stage before the checkpoint, so that the two work side by side. */
async function foresee(context: CheckContext): Promise<undefined> {
  if (!context.event.actions.some(({ kind }) => kind === 'write' || kind === 'edit')) return;
  // Whatever fails here fails again after the edit, and is told then.
  await import('./foresee.ts').then(({ foreseeEdit }) => foreseeEdit(context)).catch(() => {});
}

async function beforeCall(context: CheckContext): Promise<Verdict | undefined> {
  if (!context.effects.some(({ kind }) => CHANGING_EFFECTS.has(kind))) return undefined;
  const { watchCall } = await import('./calls.ts');
  return watchCall(context).then(
    () => undefined,
    (error: unknown) => lostTrack(context, error),
  );
}

async function afterCall(context: CheckContext): Promise<Verdict | undefined> {
  if (context.event.actions.every(({ kind }) => READING_ACTIONS.has(kind))) return undefined;
  const { settleCall } = await import('./calls.ts');
  try {
    const changed = await settleCall(context);
    return changed.size > 0 ? await (await import('./edit.ts')).verifyEdit(context, changed) : undefined;
  } catch (error) {
    return lostTrack(context, error);
  }
}

async function atStop(context: CheckContext): Promise<Verdict | undefined> {
  const { settleUnfinishedCalls } = await import('./calls.ts');
  const trouble = await settleUnfinishedCalls(context).then(
    () => undefined,
    (error: unknown) => lostTrack(context, error),
  );
  const { gateStop } = await import('./stop.ts');
  return combine([await gateStop(context), trouble]);
}

async function beforeCommit(context: CheckContext): Promise<Verdict | undefined> {
  if (!context.effects.some(({ kind }) => kind === 'commit')) return undefined;
  return (await import('./commit.ts')).gateCommits(context);
}

export const checks: Check[] = [
  { name: 'index-start', stage: 'record', moments: ['session-start'], run: startIndex },
  { name: 'verify-turn', stage: 'record', moments: ['prompt', 'session-end'], run: beginTurn },
  { name: 'verify-foresee', stage: 'verify', moments: ['before-tool'], run: foresee },
  { name: 'verify-watch', stage: 'record', moments: ['before-tool'], run: beforeCall },
  { name: 'verify-edit', stage: 'verify', moments: ['after-tool'], run: afterCall },
  { name: 'verify-stop', stage: 'verify', moments: ['stop'], run: atStop },
  { name: 'verify-commit', stage: 'verify', moments: ['before-tool'], run: beforeCommit },
];
