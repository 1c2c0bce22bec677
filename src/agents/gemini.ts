import { existsSync } from 'node:fs';
import type { Action, Event } from '../core/event.ts';
import { escapeRegex, isRecord } from '../core/text.ts';
import { besideOrInstead, endOfTurn, isToolMoment, readsBashEnv, specificOutput } from './adapter.ts';
import type { Adapter, Answer, Details, Envelope, Reply } from './adapter.ts';
import { Fields, resultFrom, textIn } from './fields.ts';
import { absolute, actionsOf, editFile, linesAround, readFile, runInDefaultShell, writeFile } from './tools.ts';
import type { Place, Tool, Tools } from './tools.ts';

/** Gemini CLI also takes a path as an `@` mention or a URL, and undoes percent-encoding in any path. */
function plainPath(written: string, place: Place): string {
  const isMention = written.startsWith('@') && !existsSync(absolute(written.replace(/[/\\].*/s, ''), place));
  const path = isMention ? written.replace(/^@[/\\]*/, '') : written.replace(/^file:\/\//, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

const onFile =
  (tool: Tool): Tool =>
  (input, place) =>
    tool(input.with('file_path', plainPath(input.text('file_path'), place)), place);

const grep: Tool = (input, place) => {
  const pattern = input.text('pattern');
  if (input.value('names_only') === true) return [];
  const globs = input.texts('include_pattern', 'include');
  return [
    {
      kind: 'search',
      path: absolute(input.optionalText('dir_path') ?? '.', place),
      pattern: input.value('fixed_strings') === true ? escapeRegex(pattern) : pattern,
      ignoreCase: input.value('case_sensitive') !== true,
      ...linesAround(input, 'context', 'before', 'after'),
      ...(globs.length > 0 && { globs }),
    },
  ];
};

/** A file, a folder or a glob, which is searched from the last folder before its first wildcard. */
function readMany(include: string, place: Place): Action {
  const parts = include.split('/');
  const wild = parts.findIndex((part) => /[*?{[]/.test(part));
  if (wild < 0) return { kind: 'search', path: absolute(include, place) };
  const folder = parts.slice(0, wild).join('/') || (wild > 0 ? '/' : '.');
  return { kind: 'search', path: absolute(folder, place), globs: [parts.slice(wild).join('/')] };
}

export const geminiTools: Tools = {
  run_shell_command: (input, place) => [
    runInDefaultShell(input.text('command'), place, input.optionalText('dir_path')),
  ],
  read_file: onFile(readFile),
  read_many_files: (input, place) => input.texts('include').map((include) => readMany(include, place)),
  grep_search: grep,
  search_file_content: grep,
  write_file: onFile(writeFile),
  replace: onFile(editFile),
  web_fetch: (input) =>
    (input.text('url', 'prompt').match(/https?:\/\/\S+/g) ?? []).map((url) => ({ kind: 'fetch', url })),
};

/** The tool's name may have been shortened, so the server and the tool are taken from the call's context. */
function mcpCall(payload: Fields): Action[] | undefined {
  if (!payload.has('mcp_context')) return undefined;
  const context = new Fields(payload.value('mcp_context'), '"mcp_context"');
  const input = payload.value('tool_input');
  return [{ kind: 'mcp', server: context.text('server_name'), tool: context.text('tool_name'), input }];
}

function readToolCall(payload: Fields, envelope: Envelope): Details {
  const tool = payload.text('tool_name');
  const actions = mcpCall(payload) ?? actionsOf(geminiTools, tool, payload.value('tool_input'), envelope);
  if (envelope.moment === 'before-tool') return { tool, actions };
  const response = payload.value('tool_response');
  const { llmContent, error } = isRecord(response) ? response : {};
  const failed = Boolean(error) || (tool === 'run_shell_command' && /^Exit Code: [1-9]/m.test(textIn(llmContent)));
  return { tool, actions, result: resultFrom(llmContent, failed), replacesOutput: true };
}

function decide(event: Event, answer: Answer): Reply {
  if (event.moment === 'after-tool') return besideOrInstead(event, answer, 'deny');
  const { objection, context, input, fields } = answer;
  if (objection) return { decision: 'deny', reason: objection.reason };
  if (event.moment === 'stop') return {};
  if (event.moment === 'other') return specificOutput(event, { ...fields });
  return specificOutput(event, event.moment === 'before-tool' ? { tool_input: input } : { additionalContext: context });
}

export const gemini: Adapter = {
  moments: {
    SessionStart: 'session-start',
    BeforeAgent: 'prompt',
    BeforeTool: 'before-tool',
    AfterTool: 'after-tool',
    AfterAgent: 'stop',
    PreCompress: 'before-compact',
    SessionEnd: 'session-end',
  },
  // `gemini hooks migrate` copies Claude Code's commands.
  sent: ({ hook_event_name: name, transcript_path: transcript }) =>
    /^(?:Before|After)(?:Agent|Tool)$/.test(textIn(name)) || /[/\\]chats[/\\]session-/.test(textIn(transcript)),
  read: (payload, envelope) => (isToolMoment(envelope.moment) ? readToolCall(payload, envelope) : {}),
  // Without a terminal, Gemini CLI would wait for the answer for ever.
  asks: () => false,
  reply: (event, answer) => ({ ...decide(event, answer), ...endOfTurn(answer), systemMessage: answer.message }),
  hasNoisyShell: readsBashEnv,
};
