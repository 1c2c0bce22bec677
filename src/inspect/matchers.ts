import { distance } from 'fastest-levenshtein';
import { claudeTools } from '../agents/claude.ts';
import { copilotTools } from '../agents/copilot.ts';
import { cursorTools } from '../agents/cursor.ts';
import { geminiTools } from '../agents/gemini.ts';
import type { AgentName } from '../core/event.ts';
import { words } from '../core/text.ts';
import { safeRegex } from '../shell/patterns.ts';

const TOOLS: Record<AgentName, string[]> = {
  claude: [
    ...Object.keys(claudeTools),
    ...words(
      'Glob LS Agent Task WebSearch TodoWrite TodoRead NotebookRead Skill SlashCommand AskUserQuestion EnterPlanMode ExitPlanMode BashOutput KillShell TaskCreate TaskUpdate TaskGet TaskList TaskOutput TaskStop ToolSearch LSP EnterWorktree ExitWorktree SendMessage CronCreate CronDelete CronList ListMcpResourcesTool ReadMcpResourceTool',
    ),
  ],
  codex: words('Bash apply_patch Edit Write view_image update_plan spawn_agent Agent request_user_input'),
  gemini: [
    ...Object.keys(geminiTools),
    ...words(
      'glob list_directory google_web_search invoke_agent write_todos save_memory ask_user activate_skill enter_plan_mode exit_plan_mode',
    ),
  ],
  cursor: [...Object.keys(cursorTools), ...words('Task WebSearch')],
  copilot: [...Object.keys(copilotTools), ...words('glob web_search task ask_user')],
};

/** All the values that there are, by the field that the matcher is tested on. */
const VALUES: Record<string, string[]> = {
  SessionStart: words('startup resume clear compact fork'),
  PreCompact: words('manual auto'),
  PostCompact: words('manual auto'),
  PreCompress: words('manual auto'),
};

function isRegex(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

/** Agents gain tools, so a name that is merely unknown is given the benefit of the doubt. */
function deadNames(names: string[], agent: AgentName): string | undefined {
  const known = TOOLS[agent];
  const unknown = names.filter((name) => !known.includes(name));
  for (const name of unknown) {
    const meant = known.find(
      (tool) =>
        tool.toLowerCase() === name.toLowerCase() || (name.length > 3 && tool.length > 3 && distance(tool, name) === 1),
    );
    if (meant && !names.includes(meant)) return `there is no tool "${name}". Write "${meant}"`;
    if (/^mcp__(?:(?!__).)*(?:__)?$/.test(name))
      return `"${name}" is a whole name, and no tool has it. Write "${name.replace(/_+$/, '')}__.*"`;
  }
  const isForeign = (name: string) => Object.values(TOOLS).some((tools) => tools.includes(name));
  return unknown.length === names.length && names.every(isForeign) ? 'this agent has no such tool' : undefined;
}

/** Why a matcher can never fire. `isTool` says that it is tested on a tool's name. */
export function whyDead(matcher: string, agent: AgentName, event: string, isTool: boolean): string | undefined {
  const values = VALUES[event];
  if (matcher === '' || matcher === '*' || (!isTool && !values)) return undefined;
  if (agent === 'gemini' && values)
    return values.includes(matcher) ? undefined : `it must be exactly one of ${values.join(', ')}`;
  if (agent === 'codex' && /^[\w, ]+$/.test(matcher) && matcher.includes(','))
    return 'Codex parts names with "|", not with commas';
  const isList = agent === 'claude' ? /^[\w ,|-]+$/.test(matcher) : agent === 'codex' && /^[\w|]+$/.test(matcher);
  if (isList) {
    const names = matcher.split(/[,|]/).map((name) => name.trim());
    if (!values) return deadNames(names, agent);
    return names.some((name) => values.includes(name)) ? undefined : `the values are ${values.join(', ')}`;
  }
  if (!isRegex(matcher)) return 'it is not a valid regular expression';
  const pattern = safeRegex(agent === 'copilot' ? `^(?:${matcher})$` : matcher);
  const mayBeMcp = /mcp|__/i.test(matcher) || (agent === 'copilot' && matcher.includes('-'));
  if (!pattern || mayBeMcp || (values ?? TOOLS[agent]).some((name) => pattern.test(name))) return undefined;
  if (values) return `the values are ${values.join(', ')}`;
  if (/^[\w|]+$/.test(matcher)) return deadNames(matcher.split('|'), agent);
  return /\w[(:]|\\\.|\.\w|\//.test(matcher)
    ? "it is tested on the tool's name alone, never on a command or a path"
    : 'no tool has such a name';
}
