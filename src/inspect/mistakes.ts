import { statSync } from 'node:fs';
import { HOOK_EVENTS, isToolEvent } from '../agents/events.ts';
import { adapters } from '../agents/protocol.ts';
import { agentSettings } from '../agents/settings/index.ts';
import { valueAt } from '../agents/settings/settings.ts';
import type { AgentName } from '../core/event.ts';
import { isRecord, textsOf } from '../core/text.ts';
import { didYouMean } from '../policy/parse.ts';
import { scriptText, type Reading, type Script } from './command.ts';
import { eventsIn, isGrouped, mistake, type Concern, type Entry } from './entries.ts';
import { whyDead } from './matchers.ts';
import type { Source } from './sources.ts';

const TYPES: Record<AgentName, string[]> = {
  claude: ['command', 'http', 'mcp_tool', 'prompt', 'agent'],
  codex: ['command', 'mcp_tool'],
  gemini: ['command'],
  cursor: ['command', 'prompt'],
  copilot: ['command', 'http', 'prompt'],
};

const PLACE_VARIABLE =
  /^\$\{?(?:CLAUDE_PROJECT_DIR|CURSOR_PROJECT_DIR|(?:CLAUDE_)?PLUGIN_ROOT)\b|^\$\(git rev-parse --show-toplevel/;
const REFUSAL = /\bexit ?\(? ?2\b|\bexitCode ?= ?2\b|["']?decision\\?["']?\]? ?[:=] ?\\?["'](?:block|deny)/;

/** The policy's handlers are in Claude Code's terms. */
const termsOf = ({ agent }: Source): AgentName => (agent === 'gatehook' ? 'claude' : agent);

function eventNames(source: Source): string[] {
  const { agent } = source;
  if (agent === 'gatehook') return Object.keys(HOOK_EVENTS);
  const own = Object.values(HOOK_EVENTS).flatMap(({ on }) => on[agent] ?? []);
  // Copilot CLI also takes Claude Code's spelling.
  if (agent === 'copilot')
    return [
      ...own,
      ...own.map((name) => name.replace(/^./, (first) => first.toUpperCase())),
      ...Object.keys(adapters.copilot.moments),
    ];
  return agent === 'cursor'
    ? [...own, ...Object.keys(adapters.cursor.moments).filter((name) => /^[a-z]/.test(name))]
    : own;
}

export function* fileMistakes(source: Source): Generator<Concern> {
  const known = eventNames(source);
  for (const [at, name, list] of eventsIn(source)) {
    const meant = HOOK_EVENTS[name]?.on?.[termsOf(source)];
    if (!known.includes(name)) {
      yield mistake(
        'unknown-event',
        `There is no event "${name}", so its hooks never run.${meant ? ` Write "${meant}".` : didYouMean(name, known)}`,
        at,
      );
    } else if (!Array.isArray(list)) yield mistake('malformed-hook', `"${name}" must be a list.`, at);
    else if (isGrouped(source)) {
      const index = list.findIndex((group) => !Array.isArray(valueAt(group, 'hooks')));
      if (index >= 0)
        yield mistake('malformed-hook', 'A handler belongs in a group: {"matcher": …, "hooks": [handler]}.', [
          ...at,
          index,
        ]);
    }
  }
  const misplaced = Object.keys(source.value).find((key) => known.includes(key));
  if (misplaced) yield mistake('malformed-hook', `"${misplaced}" belongs under "hooks".`, [misplaced]);
  if (Array.isArray(source.value['hooks']) && source.value['hooks'].some(isRecord))
    yield mistake('malformed-hook', '"hooks" must be an object, with a list for each event.', ['hooks']);
}

function* timeoutMistakes({ source, definition, at }: Entry): Generator<Concern> {
  const key = 'timeoutSec' in definition ? 'timeoutSec' : 'timeout';
  const timeout = definition[key];
  if (typeof timeout !== 'number') return;
  if (source.agent === 'gemini' && timeout > 0 && timeout <= 600) {
    yield mistake(
      'timeout-unit',
      `Gemini CLI counts in milliseconds, so the hook is ended after ${timeout} ms. Write ${timeout * 1000}.`,
      [...at, key],
    );
  } else if (source.agent !== 'gemini' && timeout >= 1000 && (timeout % 1000 === 0 || timeout > 10_000)) {
    yield mistake(
      'timeout-unit',
      `The timeout is in seconds, so this is ${Math.round(timeout / 60)} minutes. Write ${timeout / 1000}.`,
      [...at, key],
    );
  }
}

export function* hookMistakes(entry: Entry): Generator<Concern> {
  const { source, name, matcher, definition, command } = entry;
  const agent = termsOf(source);
  const [type = 'command'] = textsOf(definition['type']);
  if (!TYPES[agent].includes(type))
    yield mistake('malformed-hook', `${agentSettings[agent].title} runs no hook of type "${type}".`);
  else if (type === 'command' && !command && !definition['powershell'])
    yield mistake('malformed-hook', 'It has no command.');

  const isTool = isToolEvent(name) || /^(?:pre|post)ToolUse|^(?:Before|After)Tool$/.test(name);
  const rules = agent === 'copilot' && /^[A-Z]/.test(name) ? 'claude' : agent;
  if (matcher !== undefined && matcher !== null && typeof matcher !== 'string')
    yield mistake('dead-matcher', 'A matcher must be text.');
  const why =
    typeof matcher === 'string' &&
    !(source.agent === 'gatehook' && /^[a-z_|]+$/.test(matcher) && matcher.includes('_')) &&
    whyDead(matcher, rules, name, isTool);
  if (why) yield mistake('dead-matcher', `The matcher "${matcher}" cannot fire: ${why}.`);
  if (definition['if'] && !isTool)
    yield mistake('dead-matcher', `"if" never holds, since ${name} is not about a tool.`);
  yield* timeoutMistakes(entry);
}

function* scriptMistakes({ path, written, isDirect }: Script, command: string): Generator<Concern> {
  let mode: number;
  try {
    ({ mode } = statSync(path));
  } catch {
    // It is installed or built later, or the command makes it or looks for it first.
    const isExpected =
      /[/\\](?:node_modules|\.?venv|vendor|dist|build|target)[/\\]/.test(path) ||
      command.indexOf(written) !== command.lastIndexOf(written) ||
      /(?:\[|\btest) +(?:! +)?-[efrsx] /.test(command);
    if (!isExpected) yield mistake('missing-script', `${written} does not exist.`);
    return;
  }
  if (!isDirect || process.platform === 'win32') return;
  if ((mode & 0o111) === 0) yield mistake('not-executable', `${written} is not executable. Run chmod +x on it.`);
  else if (/^#!.*\r\n/.test(scriptText(path)))
    yield mistake('not-executable', `${written} has Windows line ends, so its interpreter is not found.`);
}

export function* commandMistakes(entry: Entry, reading: Reading, scripts: Map<string, string>): Generator<Concern> {
  const { source, kind, name, definition, command = '' } = entry;
  const { agent } = source;
  // These may run somewhere else than at the root.
  const isPlaced = !definition['cwd'] && (kind !== 'mcp' || !source.path.endsWith('.claude.json'));
  for (const script of reading.scripts) if (isPlaced || !script.isRelative) yield* scriptMistakes(script, command);
  if (kind !== 'hook') return;

  const unquoted = reading.words.find(
    (word) => word.parts?.some((part) => PLACE_VARIABLE.test(part.text)) && !command.includes(`=${word.text}`),
  );
  // Gemini CLI pastes the path in, already quoted.
  if (unquoted && agent !== 'gemini')
    yield mistake('unquoted-path', `${unquoted.text} falls apart where the path has a space. Put it in double quotes.`);
  const relative = reading.scripts.find(({ isRelative }) => isRelative);
  if (relative && !reading.changesFolder && (agent === 'claude' || agent === 'codex') && name !== 'SessionStart') {
    const root =
      agent === 'codex'
        ? '$(git rev-parse --show-toplevel)'
        : source.isPlugin
          ? '${CLAUDE_PLUGIN_ROOT}'
          : '$CLAUDE_PROJECT_DIR';
    yield mistake(
      'relative-path',
      `${relative.written} is not found once the agent is in another folder. Start it with "${root}".`,
    );
  }

  const bashism = /(?:^|[\s;&|(])(\[\[ |<<<|<\(|source )/.exec(command.replace(/'[^']*'|"[^"]*"/g, '_'))?.[1];
  if (bashism && (agent === 'claude' || agent === 'gatehook') && !definition['shell'] && !definition['args']) {
    yield mistake(
      'bash-syntax',
      `It runs in sh, which on many systems has no ${bashism.trim()}. Move it to a bash script.`,
    );
  }

  // Cursor and gatehook count the tries themselves.
  const isStop =
    /^(?:(?:Subagent)?Stop|AfterAgent|agentStop|subagentStop)$/.test(name) &&
    agent !== 'cursor' &&
    agent !== 'gatehook';
  const code = [command, ...scripts.values()].join('\n').replace(/(?:^|[ \t])(?:#|\/\/) .*/gm, '');
  if (
    isStop &&
    !definition['async'] &&
    REFUSAL.test(code) &&
    !/stop_hook_active|stopHookActive|max_?(?:iterations|retries|attempts|tries)/i.test(code)
  ) {
    yield mistake(
      'stop-loop',
      'It can send the agent back to work, and never looks at stop_hook_active, so it may do so for ever.',
    );
  }
}
