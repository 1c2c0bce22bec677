import { messageOf } from '../core/errors.ts';
import type { AgentName, Environment, Event } from '../core/event.ts';
import { isRecord } from '../core/text.ts';
import { explain, type Verdict } from '../core/verdict.ts';
import { isEmpty, lookUp, onWindows, paragraphs } from './adapter.ts';
import type { Adapter, Answer } from './adapter.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { cursor } from './cursor.ts';
import { canBlock, hookEventOf, isClaudes, isToolEvent, REWAKE, traitsOf } from './events.ts';
import { Fields, textIn } from './fields.ts';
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
  const name =
    (call.eventName === REWAKE ? REWAKE : payload.optionalText('hook_event_name')) ||
    call.eventName ||
    adapter.eventName?.(payload);
  if (!name) throw new Error('the payload has no "hook_event_name"');
  const moment = lookUp(adapter.moments, name) ?? 'other';
  const cwd = absolute((adapter.cwd ? adapter.cwd(payload) : payload.optionalText('cwd')) ?? '.', call);
  // A permission request is read like the call that it is about.
  const isAboutCall =
    moment === 'other' && isToolEvent(hookEventOf({ agent, moment, name })) && payload.value('tool_name', 'toolName');
  const envelope = { name, moment: isAboutCall ? 'before-tool' : moment, cwd, env } as const;
  const { replacesOutput = false, sessionId, ...details } = adapter.read(payload, envelope);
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
    source: prompt?.startsWith('gatehook [')
      ? STOP_FEEDBACK
      : payload.optionalText(moment === 'before-compact' ? 'trigger' : 'source'),
    ...details,
    accepts: { ask: asks(agent, name, env), replacedOutput: replacesOutput },
    payload: payload.values,
  };
}

/** The event of the same call with another input. Throws when its tool would not take that. */
export function withInput(event: Event, input: Record<string, unknown>): Event {
  const payload = { ...event.payload, ['toolArgs' in event.payload ? 'toolArgs' : 'tool_input']: input };
  const { actions = [] } = adapters[event.agent].read(new Fields(payload, 'the payload'), {
    ...event,
    moment: 'before-tool',
  });
  return { ...event, actions, payload };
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
    moment:
      lookUp(moments, name) ??
      (name === REWAKE || hookEventOf({ agent, moment: 'other', name }) ? 'other' : 'before-tool'),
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

function rewriterOf(event: Event, { output = [], fields = {} }: Verdict): Answer['rewrite'] {
  // Claude Code takes a handler's output in its own shape.
  const given = event.agent === 'claude' ? undefined : fields['updatedToolOutput'];
  if (!event.accepts.replacedOutput || (output.length === 0 && given === undefined)) return undefined;
  return (text) =>
    output.reduce((rest, { from, to }) => rest.replaceAll(from, () => to), given === undefined ? text : textIn(given));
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
