import { isDeepStrictEqual } from 'node:util';
import { isStop, paragraphs } from '../agents/adapter.ts';
import { ownInput, type ClaudeView } from '../agents/claude-terms.ts';
import { canBlock, hookEventOf } from '../agents/events.ts';
import { combine, type Verdict } from '../core/verdict.ts';
import type { CheckContext } from '../policy/check.ts';
import { oncePerSession } from '../state/once.ts';
import type { Said } from './reply.ts';

/** Who gave an answer. */
export interface Speaker {
  /** Its rule's id, which is also what it is called in a sentence. */
  rule: string;
  label: string;
  onFailure?: 'continue' | 'block';
  asksApprover?: boolean;
  /** What a handler was shown. */
  view?: ClaudeView;
  /** Its `if` describes only a part of the call, so it cannot allow the whole. */
  isPartial?: boolean;
}

function failed(failure: string, { rule, label, onFailure }: Speaker, { event, locations }: CheckContext): Verdict {
  const sentence = `The ${rule} \`${label}\` ${failure}${/[.!?]$/.test(failure) ? '' : '.'}`;
  const name = hookEventOf(event);
  // To send the agent back to work would not mend a broken handler.
  const sendsBack = isStop(event.moment) || name === 'TaskCompleted' || name === 'TeammateIdle';
  if (onFailure === 'block' && canBlock(event) && !sendsBack) {
    return { decision: 'deny', rule, reason: sentence, instead: 'Tell the person, who can mend it.' };
  }
  return { decision: 'pass', rule, message: oncePerSession(locations, event, `gatehook [${rule}]: ${sentence}`) };
}

export function toVerdict(said: Said, speaker: Speaker, context: CheckContext): Verdict {
  const { decision = 'pass', reason, instead, failure, input: rewritten, allow, ...rest } = said;
  const extras = { ...rest, allow: allow && !speaker.isPartial };
  const { rule, label, view } = speaker;
  if (failure !== undefined) return failed(failure, speaker, context);
  if (decision !== 'pass' && !canBlock(context.event)) {
    // As an objection it would keep the later stages from running.
    const message = paragraphs(`gatehook [${rule}]: \`${label}\`: ${reason ?? 'it objects.'}`, rest.message);
    return { ...rest, decision: 'pass', rule, message };
  }
  const isChanged =
    view && rewritten && decision !== 'deny' && !isDeepStrictEqual(rewritten, view.payload['tool_input']);
  const input = isChanged ? ownInput(context.event, view, rewritten) : undefined;
  if (isChanged && !input) {
    return {
      decision: 'deny',
      rule,
      reason: `The ${rule} \`${label}\` rewrote this call, and ${context.event.tool} cannot take the change.`,
      instead: `Make the call again so that it comes to this: ${JSON.stringify(rewritten)}`,
    };
  }
  if (decision === 'pass')
    return { ...extras, input, decision, rule: input || extras.context || extras.allow ? rule : undefined };
  const given = decision === 'ask' && speaker.asksApprover ? 'defer' : decision;
  return { ...extras, input, decision: given, rule, reason: reason ?? `The ${rule} \`${label}\` objects.`, instead };
}

/** The strictest wins, with the reasons of all that are as strict. `views` are those of the whole call. */
export function merge(answers: { verdict: Verdict; view?: ClaudeView }[], views: ClaudeView[]): Verdict {
  const verdicts = answers.map(({ verdict }) => verdict);
  const merged = combine(verdicts);
  if (merged.decision !== 'pass') {
    const reasons = verdicts.flatMap((verdict) => (verdict.decision === merged.decision ? verdict.reason : []));
    return { ...merged, reason: paragraphs(...new Set(reasons)) ?? merged.reason };
  }
  // An allow holds only for what its handler saw or wrote: not for another's rewrite, nor for a patch's other files.
  const allow = merged.input
    ? verdicts.some((verdict) => verdict.allow && verdict.input === merged.input)
    : views.every((view) => answers.some((answer) => answer.view === view && answer.verdict.allow));
  return { ...merged, allow: merged.allow && allow };
}
