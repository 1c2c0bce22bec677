import { messageOf } from '../core/errors.ts';
import type { AgentName, Environment, Event } from '../core/event.ts';
import { isRecord } from '../core/text.ts';
import { lookUp } from './adapter.ts';
import { hookEventOf, isToolEvent, REWAKE } from './events.ts';
import { Fields } from './fields.ts';
import { adapters, isNoisy, type HookCall } from './protocol.ts';
import { absolute } from './tools.ts';

/** The `source` of a prompt that is gatehook's own reply to a stop, which some agents hand back as a new prompt. */
export const STOP_FEEDBACK = 'stop-feedback';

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
