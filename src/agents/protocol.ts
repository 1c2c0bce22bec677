import { messageOf } from '../core/errors.ts';
import type { AgentName, Environment, Event } from '../core/event.ts';
import { isRecord } from '../core/text.ts';
import { explain, type Verdict } from '../core/verdict.ts';
import { isEmpty, isStop, lookUp, onWindows, paragraphs } from './adapter.ts';
import type { Adapter, Answer } from './adapter.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { Fields } from './fields.ts';
import { gemini } from './gemini.ts';
import { absolute } from './tools.ts';

export interface HookCall {
  /** The agent whose settings registered the hook. */
  agent: AgentName;
  scope?: string;
  /** The agent's own name for the event that the hook was registered for. */
  eventName?: string;
  payload: string;
  cwd: string;
  env: Environment;
}

export interface HookReply {
  stdout: string;
  stderr: string;
  exitCode: number;
}

export const adapters: Readonly<Record<AgentName, Adapter>> = { claude, codex, gemini, cursor, copilot };

/** The `source` of a prompt that is gatehook's own reply to a stop, which some agents hand back as a new prompt. */
export const STOP_FEEDBACK = 'stop-feedback';

/** Fits the smallest cap that an agent is known to have. */
export const MOST_REPLY_CHARACTERS = 6000;

const UNKNOWN_SESSION = 'unknown';

/** Other agents run the hooks in Claude Code's settings and plugins. The most distinctive payloads come first. */
const GUESTS = ['cursor', 'gemini', 'codex', 'copilot'] as const;

const senderOf = (call: HookCall, payload: Event['payload']): AgentName =>
  (call.agent === 'claude' && GUESTS.find((guest) => adapters[guest].sent?.(payload))) || call.agent;

function parse(text: string): Fields {
  // Cursor on Windows sends two byte order marks, which `trim` takes for space.
  const json = text.trim();
  if (!json) throw new Error('the payload is empty');
  let payload: unknown;
  try {
    payload = JSON.parse(json);
  } catch (error) {
    // The parser's own message may quote the payload, and with it a secret.
    const position = / at position \d+/.exec(messageOf(error))?.[0] ?? '';
    throw new Error(`the payload is not valid JSON${position}`, { cause: error });
  }
  return new Fields(payload, 'the payload');
}

/** Text from a start-up file voids a JSON reply. PowerShell loses exit code 2, so on Windows JSON is still safer. */
const isNoisy = (agent: AgentName, env: Environment): boolean =>
  !onWindows(env) && adapters[agent].hasNoisyShell?.(env) === true;

const asks = (agent: AgentName, name: string, env: Environment): boolean =>
  adapters[agent].asks(name) && !isNoisy(agent, env);

/** Throws an error that names the cause when the payload is malformed. */
export function decode(call: HookCall): Event {
  const payload = parse(call.payload);
  const agent = senderOf(call, payload.values);
  const adapter = adapters[agent];
  const { env } = call;
  const name = payload.optionalText('hook_event_name') || call.eventName || adapter.eventName?.(payload);
  if (!name) throw new Error('the payload has no "hook_event_name"');
  const moment = lookUp(adapter.moments, name) ?? 'other';
  const cwd = absolute((adapter.cwd ? adapter.cwd(payload) : payload.optionalText('cwd')) ?? '.', call);
  const { replacesOutput = false, sessionId, ...details } = adapter.read(payload, { name, moment, cwd, env });
  const prompt = moment === 'prompt' ? payload.text('prompt') : undefined;
  return {
    agent,
    moment,
    name,
    sessionId: sessionId || payload.optionalText('session_id') || UNKNOWN_SESSION,
    cwd,
    env,
    actions: [],
    prompt,
    source: prompt?.startsWith('gatehook [') ? STOP_FEEDBACK : payload.optionalText('source'),
    ...details,
    accepts: { ask: asks(agent, name, env), replacedOutput: replacesOutput },
    payload: payload.values,
  };
}

/** Whether a `defer` holds. Elsewhere it is sent as a `deny`. */
export const canDefer = (event: Event): boolean => adapters[event.agent].defers?.(event) === true;

function salvage(text: string): Event['payload'] {
  try {
    const payload: unknown = JSON.parse(text.trim());
    return isRecord(payload) ? payload : {};
  } catch {
    return {};
  }
}

/** The best guess at a call whose payload did not decode, so that the failure can be put in the agent's terms. */
export function undecodedEvent(call: HookCall): Event {
  const payload = salvage(call.payload);
  const text = (...keys: string[]) => keys.map((key) => payload[key]).find((value) => typeof value === 'string');
  const agent = senderOf(call, payload);
  const { moments } = adapters[agent];
  const beforeTool = Object.keys(moments).find((known) => moments[known] === 'before-tool') ?? '';
  const name = text('hook_event_name') || call.eventName || beforeTool;
  return {
    agent,
    moment: lookUp(moments, name) ?? 'before-tool',
    name,
    sessionId: text('conversation_id', 'session_id', 'sessionId') || UNKNOWN_SESSION,
    cwd: absolute(text('cwd') ?? '.', call),
    env: call.env,
    actions: [],
    accepts: { ask: asks(agent, name, call.env), replacedOutput: false },
    payload,
  };
}

/** Keeps both ends: a text opens with what is wrong, and closes with a check's last lines and the way forward. */
function capped(text: string | undefined, most = MOST_REPLY_CHARACTERS): string | undefined {
  if (text === undefined) return undefined;
  const gap = '\n[... shortened ...]\n';
  const half = Math.floor((most - gap.length) / 2);
  const kept = text.length <= most ? text : `${text.slice(0, half)}${gap}${text.slice(-half)}`;
  // Half a surrogate pair is no valid JSON to Codex, which would then run the tool.
  return kept.replace(/\p{Surrogate}/gu, '\uFFFD');
}

function answerTo(event: Event, verdict: Verdict): Answer {
  const { output = [], input, endTurn } = verdict;
  const message = capped(verdict.message || undefined);
  const replaced = (text: string) => output.reduce((rest, { from, to }) => rest.replaceAll(from, () => to), text);
  const rewrite = event.accepts.replacedOutput && output.length > 0 ? replaced : undefined;
  if (verdict.decision === 'pass') {
    const stopReason = endTurn ? (message ?? 'gatehook ended the turn.') : undefined;
    return { context: capped(verdict.context || undefined), message, input, rewrite, stopReason };
  }
  const decision = verdict.decision === 'ask' && event.accepts.ask ? 'ask' : 'deny';
  const reason = capped(decision === 'ask' ? explain(verdict) : paragraphs(explain(verdict), verdict.context)) ?? '';
  const stopReason = endTurn ? reason : undefined;
  if (verdict.decision === 'defer' && canDefer(event)) {
    return { objection: { decision: 'defer', reason }, message: capped(paragraphs(explain(verdict), message)) };
  }
  // The reason for a question goes to the person, so the model needs its context apart.
  if (decision === 'ask') {
    return { objection: { decision, reason }, context: capped(verdict.context), message, input, stopReason };
  }
  if (event.moment === 'before-tool' || event.moment === 'prompt' || event.moment === 'after-tool') {
    return { objection: { decision, reason }, message, rewrite, stopReason };
  }
  if (isStop(event.moment) || event.moment === 'config-change') {
    return { objection: { decision, reason }, message, stopReason };
  }
  // Nothing can be held back at this moment, so the person is told.
  return { message: capped(paragraphs(explain(verdict), message)), context: capped(verdict.context), stopReason };
}

export function encode(event: Event, verdict: Verdict): HookReply {
  const answer = answerTo(event, verdict);
  const hasNoSay = event.moment === 'other' || event.moment === 'session-end';
  const adapter = adapters[event.agent];
  const reply = adapter.reply(event, hasNoSay ? { message: answer.message } : answer);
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
