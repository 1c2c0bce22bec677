import type { Event } from '../core/event.ts';
import { explain, type Verdict } from '../core/verdict.ts';
import { isEmpty, paragraphs, type Answer } from './adapter.ts';
import { canBlock, hookEventOf, isClaudes, traitsOf } from './events.ts';
import { mapText, replaceIn, textIn } from './fields.ts';
import { adapters, canDefer, isNoisy, type HookReply } from './protocol.ts';

/** Fits the smallest cap that an agent is known to have. */
export const MOST_REPLY_CHARACTERS = 6000;

/** Keeps both ends: a text opens with what is wrong, and closes with a check's last lines and the way forward. */
function capped(text: string | undefined, most = MOST_REPLY_CHARACTERS): string | undefined {
  if (text === undefined) return undefined;
  const gap = '\n[... shortened ...]\n';
  const half = Math.floor((most - gap.length) / 2);
  const kept = text.length <= most ? text : `${text.slice(0, half)}${gap}${text.slice(-half)}`;
  // Half a surrogate pair is no valid JSON to Codex, which would then run the tool.
  return kept.replace(/\p{Surrogate}/gu, '\uFFFD');
}

function rewriterOf(event: Event, { output = [], fields = {} }: Verdict): Answer['rewrite'] {
  // Claude Code takes a handler's output in its own shape.
  const given = event.agent === 'claude' ? undefined : fields['updatedToolOutput'];
  if (!event.accepts.replacedOutput || (output.length === 0 && given === undefined)) return undefined;
  return (shown) => replaceIn(given === undefined ? shown : mapText(shown, () => textIn(given)), output);
}

function answerTo(event: Event, verdict: Verdict): Answer {
  const { input, endTurn, allow } = verdict;
  const key = hookEventOf(event);
  const message = capped(verdict.message || undefined);
  const context = traitsOf(key).informs ? capped(verdict.context || undefined) : undefined;
  // The other fields of a handler's reply mean something only to the agent that the event is named after.
  const fields = event.agent === 'claude' || (event.moment === 'other' && !isClaudes(key)) ? verdict.fields : undefined;
  const rewrite = rewriterOf(event, verdict);
  const mayEnd = endTurn && event.moment !== 'session-end';
  if (verdict.decision === 'pass') {
    const stopReason = mayEnd ? (message ?? 'gatehook ended the turn.') : undefined;
    return { context, message, input, rewrite, stopReason, allow, fields };
  }
  // The reason for a question goes to the person, so the model needs its context apart.
  if (verdict.decision === 'ask' && event.accepts.ask) {
    const reason = capped(explain(verdict)) ?? '';
    return { objection: { decision: 'ask', reason }, context, message, input, stopReason: mayEnd ? reason : undefined };
  }
  const reason = capped(paragraphs(explain(verdict), verdict.context)) ?? '';
  const stopReason = mayEnd ? reason : undefined;
  const told = capped(paragraphs(explain(verdict), message));
  if (verdict.decision === 'defer' && canDefer(event))
    return { objection: { decision: 'defer', reason }, message: told };
  if (canBlock(event)) return { objection: { decision: 'deny', reason }, message, rewrite, stopReason, fields };
  // Nothing can be held back at this moment, so the person is told.
  return { message: told, context, stopReason };
}

export function encode(event: Event, verdict: Verdict): HookReply {
  const answer = answerTo(event, verdict);
  const adapter = adapters[event.agent];
  if (answer.objection && !answer.stopReason && adapter.refusesByExitCode?.(event)) {
    return { stdout: '', stderr: `${answer.objection.reason}\n`, exitCode: 2 };
  }
  // Claude Code reads this one reply as plain text.
  if (event.name === 'WorktreeCreate') {
    return { stdout: `${textIn(answer.fields?.['worktreePath'])}\n`, stderr: answer.message ?? '', exitCode: 0 };
  }
  const reply = adapter.reply(event, answer);
  // To a client too old for notices, a second line voids the reply. So one never goes with a reply that protects.
  const notice = answer.message && !answer.objection && !answer.rewrite ? adapter.notice?.(answer.message) : undefined;
  const lines = [notice ?? {}, reply].filter((line) => !isEmpty(line));
  const stdout = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  const refusal = event.moment === 'after-tool' ? answer.rewrite && reply['reason'] : answer.objection?.reason;
  // Exit code 2 refuses whatever else has been printed.
  return typeof refusal === 'string' && !answer.stopReason && isNoisy(event.agent, event.env)
    ? { stdout, stderr: `${refusal}\n`, exitCode: 2 }
    : { stdout, stderr: '', exitCode: 0 };
}
