/** What a user's check is made of. The package exports it, so a change here is a change of the public interface. */
import type { Effect } from '../core/effect.ts';
import type { Event, Moment } from '../core/event.ts';

export type { Effect } from '../core/effect.ts';
export type { Action, AgentName } from '../core/event.ts';

/** The moments for which gatehook is always registered. */
export type CheckMoment = Exclude<Moment, 'session-end' | 'other'>;

/** An event in terms that no agent owns. */
export type CheckEvent = Omit<Event, 'accepts' | 'payload'>;

export interface CheckInput {
  event: CheckEvent;
  /** What the call would do, however it is spelled. Empty unless the moment is `before-tool`. */
  effects: readonly Effect[];
  /** The project's root, which is also the current directory. */
  root: string;
}

export interface CheckResult {
  /** It is `pass` when left out. At a stop, `deny` sends the agent back to work. */
  decision?: 'pass' | 'ask' | 'deny';
  /** What is at stake. */
  reason?: string;
  /** A safer way forward. */
  instead?: string;
  /** For the model. */
  context?: string;
  /** For the person. */
  message?: string;
}

export interface CheckDefinition {
  /** It is `['before-tool']` when left out. */
  moments?: readonly CheckMoment[];
  run(input: CheckInput): CheckResult | undefined | void | Promise<CheckResult | undefined | void>;
}

/** A made-up event for `testCheck`. Without a `moment`, it is a prompt if it has one, and otherwise comes before a tool. */
export interface TestEvent extends Partial<CheckEvent> {
  /** Short for an action that runs this command. */
  command?: string;
  /** Short for an action that writes this file. */
  write?: { path: string; content?: string };
}

/** A check's result, with the decision filled in. */
export type TestResult = CheckResult & Required<Pick<CheckResult, 'decision'>>;

export const defineCheck = (check: CheckDefinition): CheckDefinition => check;

export const deny = (reason: string, instead?: string): CheckResult => ({ decision: 'deny', reason, instead });

export const ask = (reason: string, instead?: string): CheckResult => ({ decision: 'ask', reason, instead });
