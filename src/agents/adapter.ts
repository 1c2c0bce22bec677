import type { Environment, Event, Moment } from '../core/event.ts';
import { textIn, type Fields } from './fields.ts';

/** What is known of an event before its adapter reads the payload. */
export type Envelope = Pick<Event, 'name' | 'moment' | 'cwd' | 'env'>;

/** What an adapter finds in a payload. */
export interface Details extends Partial<Omit<Event, 'agent' | 'name' | 'cwd' | 'env' | 'accepts' | 'payload'>> {
  /** Whether the reply can change what the model sees of this call's result. */
  replacesOutput?: boolean;
}

/** A verdict as one agent can take it: its texts are joined and capped, and `ask` is left only where it holds. */
export interface Answer {
  /** Holds back a tool call or a prompt, reports on a finished call, or sends the agent back to work. */
  objection?: { decision: 'ask' | 'defer' | 'deny'; reason: string };
  context?: string;
  message?: string;
  input?: Record<string, unknown>;
  /** Applies the verdict's replacements to the tool's output, and keeps its shape. */
  rewrite?: (output: unknown) => unknown;
  /** Why the turn ends. */
  stopReason?: string;
  /** Skips the agent's own permission prompt. */
  allow?: boolean;
  /** A handler's other fields, where they are in this agent's terms. */
  fields?: Reply;
}

/** Fields that are `undefined` are left out. A reply with no fields is silence. */
export type Reply = Record<string, unknown>;

/** One agent's side of the hook protocol. */
export interface Adapter {
  /** By the agent's own event names. */
  moments: Readonly<Record<string, Moment>>;
  /** Whether this agent sent a payload that arrived through a hook registered with Claude Code. */
  sent?(payload: Readonly<Record<string, unknown>>): boolean;
  /** For payloads that do not name their event. */
  eventName?(payload: Fields): string | undefined;
  /** For payloads without a plain `cwd`. */
  cwd?(payload: Fields): string | undefined;
  read(payload: Fields, envelope: Envelope): Details;
  /** Whether the agent stops and asks the person when this event's reply says so. */
  asks(name: string): boolean;
  /** Whether the agent would set this call aside, to be resumed later, when the reply says so. */
  defers?(event: Event): boolean;
  reply(event: Event, answer: Answer): Reply;
  /** Whether only exit code 2 refuses at this event. */
  refusesByExitCode?(event: Event): boolean;
  /** A line of its own that shows a message to the person, where the reply has no field for one. */
  notice?(message: string): Reply;
  /** Whether the shell that starts the hook reads a start-up file, which may print something before our reply. */
  hasNoisyShell?: (env: Environment) => boolean;
}

/** Looks up a name from a payload, which may be `constructor`. */
export const lookUp = <T>(table: Readonly<Record<string, T>>, name: string): T | undefined =>
  Object.hasOwn(table, name) ? table[name] : undefined;

export const isToolMoment = (moment: Moment): boolean => moment === 'before-tool' || moment === 'after-tool';

export const isStop = (moment: Moment): boolean => moment === 'stop' || moment === 'subagent-stop';

export const onWindows = (env: Environment): boolean => env['OS'] === 'Windows_NT';

export const readsBashEnv = (env: Environment): boolean => Boolean(env['BASH_ENV']);

export const paragraphs = (...texts: (string | undefined)[]): string | undefined =>
  texts.filter(Boolean).join('\n\n') || undefined;

export const isEmpty = (reply: Reply): boolean => Object.values(reply).every((value) => value === undefined);

/** The part of a reply that Claude Code, Codex and Gemini CLI want nested under the event's name. */
export const specificOutput = (event: Event, fields: Reply): Reply =>
  isEmpty(fields) ? {} : { hookSpecificOutput: { hookEventName: event.name, ...fields } };

/** The answer to a permission request. With neither an objection nor an allow, the person is asked. */
export const permission = ({ objection, allow }: Answer): Reply | undefined =>
  objection ? { behavior: 'deny', message: objection.reason } : allow ? { behavior: 'allow' } : undefined;

export const endOfTurn = ({ stopReason }: Answer): Reply =>
  stopReason === undefined ? {} : { continue: false, stopReason };

/**
 * After a tool, Codex and Gemini CLI put the reason for a refusal in place of the result. So findings travel as context,
 * and a refusal serves only to replace the output.
 */
export function besideOrInstead(event: Event, { objection, context, rewrite }: Answer, decision: string): Reply {
  const said = paragraphs(objection?.reason, context);
  if (!rewrite) return specificOutput(event, { additionalContext: said });
  return { decision, reason: paragraphs(textIn(rewrite(event.result?.output)), said) ?? '(no output)' };
}
