import { resolve } from 'node:path';
import { claudeViews } from '../agents/claude-terms.ts';
import { HOOK_EVENTS, hookEventOf, isToolEvent } from '../agents/events.ts';
import { decode } from '../agents/decode.ts';
import { LogReader } from '../audit/log.ts';
import { isOfProject } from '../audit/project.ts';
import type { AuditRecord, LoggedAction } from '../audit/record.ts';
import { messageOf, UsageError } from '../core/errors.ts';
import type { Action, AgentName, Event } from '../core/event.ts';
import { didYouMean } from '../policy/parse.ts';
import { readText } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';

export interface EventOptions {
  command?: string;
  file?: string;
  content?: string;
  tool?: string;
  input?: string;
  prompt?: string;
  set?: string[];
  payload?: string;
  agent: AgentName;
  id?: string;
}

const USUAL_FIELDS: Record<string, object> = {
  SessionStart: { source: 'startup' },
  UserPromptSubmit: { prompt: '' },
  PostToolUse: { tool_response: {} },
  PostToolUseFailure: { error: 'Exit code 1' },
  Stop: { stop_hook_active: false, last_assistant_message: 'Done.' },
  SubagentStop: { stop_hook_active: false },
  PreCompact: { trigger: 'auto' },
  Notification: { notification_type: 'permission_prompt', message: 'The agent needs your permission' },
  SessionEnd: { reason: 'other' },
};

function jsonOr(text: string, otherwise: () => unknown): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return otherwise();
  }
}

function decoded(agent: AgentName, payload: string, eventName?: string): Event {
  try {
    return decode({ agent, eventName, payload, cwd: process.cwd(), env: process.env });
  } catch (error) {
    throw new UsageError(`${messageOf(error)}.`);
  }
}

function callOf({ command, file, content, tool, input }: EventOptions) {
  const path = file && resolve(file);
  const given =
    input &&
    jsonOr(input, () => {
      throw new UsageError('--input is not valid JSON.');
    });
  const usual = path
    ? {
        file_path: path,
        ...(!tool || tool === 'Write'
          ? { content: content ?? readText(path) ?? '' }
          : tool === 'Edit' && { old_string: '', new_string: content ?? '' }),
      }
    : { command };
  const name = tool ?? (path ? 'Write' : command === undefined ? undefined : 'Bash');
  if (!name) throw new UsageError('say what the call is, with --command, --file or --tool.');
  return { tool_name: name, tool_input: { ...usual, ...(given as object) }, tool_use_id: 'simulated' };
}

function madeUp(name: string, options: EventOptions): Event {
  const { on } = Object.hasOwn(HOOK_EVENTS, name) ? (HOOK_EVENTS[name] ?? {}) : { on: undefined };
  if (!on) throw new UsageError(`there is no event "${name}".${didYouMean(name, Object.keys(HOOK_EVENTS))}`);
  if (options.agent !== 'claude')
    throw new UsageError("--agent goes with --payload. A made-up event is in Claude Code's terms.");
  const set = (options.set ?? []).map((pair) => {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!key) throw new UsageError(`--set takes field=value, not "${pair}".`);
    return [key, jsonOr(value, () => value)] as const;
  });
  const payload = {
    session_id: 'simulated',
    transcript_path: '',
    cwd: process.cwd(),
    permission_mode: 'default',
    hook_event_name: name,
    ...USUAL_FIELDS[name],
    ...(isToolEvent(name) && callOf(options)),
    ...(options.prompt !== undefined && { prompt: options.prompt }),
    ...Object.fromEntries(set),
  };
  return decoded(Object.keys(on)[0] as AgentName, JSON.stringify(payload));
}

/** The log keeps what was written only where the policy says so. */
function actionOf(logged: LoggedAction, record: AuditRecord): Action {
  const {
    kind,
    command = '',
    shell = 'posix',
    cwd = record.cwd,
    path = '',
    content = '',
    movedTo,
    url = '',
    server = '',
    tool = '',
  } = logged;
  if (kind === 'run') return { kind, command, shell, cwd };
  if (kind === 'write') return { kind, path, content };
  if (kind === 'edit') return { kind, path, movedTo, replacements: [{ from: '', to: content }] };
  if (kind === 'mcp') return { kind, server, tool, input: jsonOr(content, () => ({})) };
  return kind === 'fetch' ? { kind, url } : { kind, path };
}

function fromLog(id: string, root: string, locations: Locations): Event {
  const wanted = (record: AuditRecord) =>
    id === 'last' ? isOfProject(record, root) && record.moment === 'before-tool' : record.id.startsWith(id);
  const found = new LogReader(locations).latest(wanted, id === 'last' ? 1 : 2);
  const [record] = found;
  if (!record)
    throw new UsageError(id === 'last' ? 'the log has no tool call in this project.' : `the log has no event ${id}.`);
  if (found.length > 1) throw new UsageError(`more than one event's id starts with ${id}.`);
  const { agent, moment, event: name, cwd, tool, prompt = moment === 'prompt' ? '' : undefined, output = '' } = record;
  const actions = record.actions.map((action) => actionOf(action, record));
  const result = moment === 'after-tool' ? { output, failed: name.endsWith('Failure') } : undefined;
  const accepts = { ask: true, replacedOutput: false };
  const event: Event = {
    agent,
    moment,
    name,
    sessionId: 'simulated',
    cwd,
    env: process.env,
    tool,
    actions,
    prompt,
    result,
    accepts,
    payload: {},
  };
  const key = hookEventOf(event) ?? name;
  const payload = { ...USUAL_FIELDS[key], prompt };
  // The log has no payload, so one is made in Claude Code's terms as for any other agent.
  const [view] = claudeViews({ ...event, agent: 'codex', payload }, key);
  return { ...event, payload: view?.payload ?? payload };
}

export async function eventFrom(
  name: string | undefined,
  options: EventOptions,
  root: string,
  locations: Locations,
): Promise<Event> {
  const { id, payload, agent, prompt } = options;
  if (id !== undefined) return fromLog(id, root, locations);
  if (payload === undefined) return madeUp(name ?? (prompt === undefined ? 'PreToolUse' : 'UserPromptSubmit'), options);
  const text = payload === '-' ? Buffer.concat(await process.stdin.toArray()).toString() : readText(payload);
  if (text === undefined) throw new UsageError(`there is no file ${payload}.`);
  return decoded(agent, text, name);
}
