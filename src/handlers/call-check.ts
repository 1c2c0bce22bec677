import type { Moment } from '../core/event.ts';
import { isRecord } from '../core/text.ts';
import type { CheckDefinition, CheckInput, TestResult } from './api.ts';

export const momentsOf = (check: CheckDefinition): readonly Moment[] => check.moments ?? ['before-tool'];

/** A check in JavaScript may return anything, and a slip must not pass for consent. */
export async function callCheck(check: CheckDefinition, input: CheckInput): Promise<TestResult> {
  const result: unknown = (momentsOf(check).includes(input.event.moment) ? await check.run(input) : undefined) ?? {};
  if (!isRecord(result)) throw new Error('`run` must return nothing, or an object such as `deny(reason)`');
  const { decision = 'pass' } = result;
  if (decision !== 'pass' && decision !== 'ask' && decision !== 'deny') {
    throw new Error(`the decision must be pass, ask or deny, not ${JSON.stringify(decision)}`);
  }
  const texts = ['reason', 'instead', 'context', 'message'].filter((key) => typeof result[key] === 'string');
  return { decision, ...Object.fromEntries(texts.map((key) => [key, result[key]])) };
}
