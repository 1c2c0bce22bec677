/** Claude Code's contract for what a hook answers. */
import { isToolEvent, traitsOf } from '../agents/events.ts';
import type { Ending } from '../core/command.ts';
import { isRecord } from '../core/text.ts';
import type { Decision } from '../core/verdict.ts';
import { failureOf, tailOf } from '../gates/run.ts';

/** What one handler or check had to say. */
export interface Said {
  decision?: Decision;
  reason?: string;
  instead?: string;
  /** Skips the agent's own permission prompt. */
  allow?: boolean;
  context?: string;
  message?: string;
  input?: Record<string, unknown>;
  endTurn?: boolean;
  /** The rest of `hookSpecificOutput`. */
  fields?: Record<string, unknown>;
  /** As in "the handler failed with exit code 1". */
  failure?: string;
}

const PERMISSIONS: Record<string, Said> = {
  allow: { allow: true },
  deny: { decision: 'deny' },
  ask: { decision: 'ask' },
  defer: { decision: 'defer' },
};

const textOf = (value: unknown) => (typeof value === 'string' && value.trim() ? value.trim() : undefined);
const recordOf = (value: unknown) => (isRecord(value) ? value : undefined);

function readJson(reply: Record<string, unknown>, event: string): Said {
  const { hookEventName: _name, ...specific } = recordOf(reply['hookSpecificOutput']) ?? {};
  const { permissionDecision, permissionDecisionReason, additionalContext, updatedInput, decision, ...fields } =
    specific;
  const { behavior, message, interrupt, updatedInput: approvedInput, updatedPermissions } = recordOf(decision) ?? {};
  const older = { approve: 'allow', block: 'deny' }[String(reply['decision'])] ?? reply['decision'];
  const decides = event === 'PreToolUse' || event === 'PreSkillShellCommand' || event === 'PreModelSwitch';
  const word =
    (event === 'PermissionRequest' ? behavior : decides ? permissionDecision : undefined) ?? older ?? undefined;
  const permission = typeof word === 'string' && Object.hasOwn(PERMISSIONS, word) ? PERMISSIONS[word] : undefined;
  if (word !== undefined && !permission)
    return { failure: `answered with the unknown decision ${JSON.stringify(word)}` };

  const { updatedMCPToolOutput, ...rest } = fields;
  const others = { updatedToolOutput: updatedMCPToolOutput, ...rest, updatedPermissions };
  const endTurn = reply['continue'] === false || interrupt === true;
  const messages = [textOf(reply['systemMessage']), endTurn && textOf(reply['stopReason'])];
  const said: Said = {
    ...permission,
    reason: textOf(permissionDecisionReason) ?? textOf(message) ?? textOf(reply['reason']),
    context: textOf(additionalContext),
    message: messages.filter(Boolean).join('\n') || undefined,
    input: isToolEvent(event) && !event.startsWith('Post') ? recordOf(approvedInput ?? updatedInput) : undefined,
    endTurn,
    fields: Object.fromEntries(Object.entries(others).filter(([, value]) => value !== undefined)),
  };
  // At a stop, context is there to be acted on.
  const goesOn = event.endsWith('Stop') && said.context && !said.decision;
  return goesOn ? { ...said, decision: 'deny', reason: said.context, context: undefined } : said;
}

/** What a command printed, a server sent or a tool returned. */
export function readOutput(output: string, event: string): Said {
  const text = output.trim();
  if (!text.startsWith('{')) {
    if (event === 'WorktreeCreate') return { fields: { worktreePath: text.split('\n').at(-1) } };
    // A log line in front must not void a refusal. Nothing else is taken from such output, which may quote anyone.
    const last = text.lastIndexOf('\n{');
    const { decision, reason } =
      last >= 0 && traitsOf(event).blocks ? readOutput(text.slice(last), event) : ({} as Said);
    if (decision) return { decision, reason };
    return /^(?:SessionStart|UserPrompt\w+)$/.test(event) ? { context: textOf(text) } : {};
  }
  let reply: Record<string, unknown>;
  try {
    reply = JSON.parse(text) as Record<string, unknown>;
  } catch {
    return { failure: 'answered with broken JSON' };
  }
  return readJson(reply, event);
}

export function describeEnding(ending: Ending, seconds: number): string | undefined {
  const failure = failureOf(ending, seconds);
  return failure && `${failure.how}${failure.tail ? `: ${failure.tail}` : ''}`;
}

/** Exit code 2 blocks whatever was printed. JSON counts on any other code, and without it only 0 is a success. */
export function readEnding(ending: Ending, event: string, seconds: number): Said {
  const { status, timedOut, stdout, stderr } = ending;
  const said = status === 0 || stdout.trimStart().startsWith('{') ? readOutput(stdout, event) : undefined;
  if (status === 2 && !timedOut) {
    const reason = (said?.decision === 'deny' ? said.reason : undefined) ?? textOf(tailOf(stderr));
    return { decision: 'deny', reason, message: said?.message, endTurn: said?.endTurn };
  }
  const stands = status === 0 || (said?.decision !== undefined && traitsOf(event).blocks);
  return said && stands && !timedOut ? said : { failure: describeEnding(ending, seconds) };
}

/** A model is asked for `{"ok": …}`, and may still wrap it in a fence or a sentence. */
export function readJudgement(answer: string): Said {
  const starts = [...answer.matchAll(/\{\s*"(?:ok|reason|decision)"/g)].map(({ index }) => index).slice(-5);
  const ends = [...answer.matchAll(/\}/g)].map(({ index }) => index + 1).slice(-20);
  for (const start of starts.toReversed()) {
    for (const end of ends) {
      try {
        const { ok, decision, reason } = JSON.parse(answer.slice(start, end)) as Record<string, unknown>;
        if (ok === true || decision === 'approve') return {};
        if (ok === false || decision === 'block') return { decision: 'deny', reason: textOf(reason) };
      } catch {
        // The object ends at another brace.
      }
    }
  }
  return { failure: 'got no {"ok": true} or {"ok": false} from the model' };
}
