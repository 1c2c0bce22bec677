import { basename, isAbsolute } from 'node:path';
import type { ClaudeView } from '../agents/claude-terms.ts';
import { parseMatcher, traitsOf } from '../agents/events.ts';
import type { Effect } from '../core/effect.ts';
import type { Action } from '../core/event.ts';
import { matchesAny } from '../guard/commands.pattern.ts';
import type { CheckContext } from '../policy/check.ts';
import { globMatcher } from '../policy/globs.ts';
import { CONDITION, type Handler } from '../policy/sections/handlers.ts';
import { escapeGlob, globTest } from '../shell/patterns.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { realPath } from '../workspace/project.ts';

/** A test in which only `*` is special. */
export const starTest = (pattern: string) => globTest(pattern.split('*').map(escapeGlob).join('*'));

/** A permission rule for the first of each list holds for them all. */
const RULE_TOOLS = [
  ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'],
  ['Read', 'Grep', 'Glob'],
];

function matcherHolds({ matcher, event }: Handler, { payload }: ClaudeView, ownTool: string | undefined): boolean {
  const { subject } = traitsOf(event);
  const parsed = parseMatcher(matcher);
  if (parsed === 'all' || subject === undefined) return true;
  const value = typeof payload[subject] === 'string' ? payload[subject] : '';
  if (!Array.isArray(parsed)) return parsed.test(event === 'FileChanged' ? basename(value) : value);
  return [value, basename(value), ownTool, value === 'Agent' && 'Task'].some((name) => name && parsed.includes(name));
}

/** A command that cannot be followed may be anything, so it fits. */
function commandFits(rule: string, effects: readonly Effect[]): boolean {
  const pattern = rule.replace(/:\*$/, ' *');
  const prefix = pattern.replace(/ \*$/, '');
  const [whole, bare] = [starTest(pattern), starTest(prefix)];
  if (prefix !== pattern && matchesAny(prefix, effects)) return true;
  return effects.some((effect) => {
    if (effect.kind !== 'exec') return effect.kind === 'hazard' && effect.rule === 'command-limit';
    const [program, ...args] = effect.argv;
    if (program === undefined) return true;
    const known = args.includes(undefined) ? args.slice(0, args.indexOf(undefined)) : args;
    return [program, basename(program)]
      .map((name) => [name, ...known].join(' '))
      .some((line) => whole(line) || bare(line) || (known !== args && pattern.startsWith(`${line} `)));
  });
}

function pathFits(rule: string, path: string, { project, locations }: CheckContext): boolean {
  const [from, pattern] = rule.startsWith('//')
    ? ['/', rule.slice(1)]
    : rule.startsWith('~/')
      ? [locations.home, rule.slice(1)]
      : [project.root, rule];
  const fits = globMatcher([pattern]);
  const candidates = [path, realPath(path)];
  if (isAbsolute(rule) && candidates.some((each) => fits(slashed('/', each)))) return true;
  return candidates.some((each) => fits(isWithin(each, from) ? slashed(from, each) : `*/${basename(each)}`));
}

async function actionFits(rule: string, action: Action, context: CheckContext): Promise<boolean> {
  if (action.kind === 'mcp') return true;
  if (action.kind === 'fetch') {
    const host = URL.parse(action.url)?.hostname ?? '';
    return rule.startsWith('domain:') ? starTest(rule.slice('domain:'.length))(host) : starTest(rule)(action.url);
  }
  if (action.kind !== 'run') {
    const paths = [action.path, ...(action.kind === 'edit' && action.movedTo ? [action.movedTo] : [])];
    return paths.some((path) => pathFits(rule, path, context));
  }
  const { event, effects, signal } = context;
  if (event.moment === 'before-tool') return effects.length === 0 || commandFits(rule, effects);
  const { effectsOf } = await import('../shell/effects.ts');
  return commandFits(rule, await effectsOf({ ...event, actions: [action] }, { signal }));
}

async function conditionHolds(condition: string, view: ClaudeView, context: CheckContext): Promise<boolean> {
  const [, name = '', rule] = CONDITION.exec(condition) ?? [];
  const tool = String(view.payload['tool_name']);
  const names = RULE_TOOLS.find(([first]) => first === name) ?? [name, `${name}__*`];
  if (!names.some((each) => starTest(each)(tool))) return false;
  if (rule === undefined || rule === '*' || view.actions.length === 0) return true;
  for (const action of view.actions) {
    // A deletion that is shown as `rm` is judged as that command.
    if (action.kind === 'delete' && tool === 'Bash') {
      return commandFits(rule, [{ kind: 'exec', argv: ['rm', action.path], cwd: undefined }]);
    }
    if (await actionFits(rule, action, context)) return true;
  }
  return false;
}

/** Whether a handler of this event is for this call. */
export async function applies(handler: Handler, view: ClaudeView, context: CheckContext): Promise<boolean> {
  if (!matcherHolds(handler, view, context.event.tool)) return false;
  return handler.if === undefined || conditionHolds(handler.if, view, context);
}

/** Whether each command is one that the rule names, as it is spelled, with no expansion or redirection. */
function isAllNamed(rule: string, command: string): boolean {
  const masked = command.replace(/'[^']*'|"[^"$`\\]*"/g, (quoted) => '_'.repeat(quoted.length));
  if (/[$`()<>{}#\\"']/.test(masked)) return false;
  const pattern = rule.replace(/:\*$/, ' *');
  const tests = [starTest(pattern), starTest(pattern.replace(/ \*$/, ''))];
  const parts = [...masked.matchAll(/[^;&|\n]+/g)].map(({ 0: part, index }) =>
    command.slice(index, index + part.length).trim(),
  );
  return parts.every((part) => part === '' || tests.some((fits) => fits(part)));
}

/**
 * Whether a handler's `if` describes all of a call that it applies to. `if` holds for a part, or in case of doubt,
 * which is right for a refusal, but an allow would then approve whatever else the call does.
 */
export function coversWhole({ if: condition = '' }: Handler, { actions }: ClaudeView, context: CheckContext): boolean {
  const rule = CONDITION.exec(condition)?.[2];
  if (rule === undefined || rule === '*') return true;
  const fits = (action: Action) => {
    if (action.kind === 'run') return isAllNamed(rule, action.command);
    if (!('path' in action)) return action.kind === 'fetch';
    const path = realPath(action.path);
    const isPlaced = /^~?\//.test(rule) || isWithin(path, context.project.root);
    return isPlaced && pathFits(rule, path, context);
  };
  return actions.length > 0 && actions.every(fits);
}
