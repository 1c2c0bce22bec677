import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Action, Event, Replacement } from '../core/event.ts';
import { lookUp, onWindows } from './adapter.ts';
import { Fields } from './fields.ts';

/** Where a tool call is made. */
export type Place = Pick<Event, 'cwd' | 'env'>;

export type Tool = (input: Fields, place: Place) => Action[];

/** An agent's tools that touch something, by name. Hooks are registered for these alone, and for MCP calls. */
export type Tools = Readonly<Record<string, Tool>>;

export function absolute(path: string, { cwd, env }: Place): string {
  // Agents expand `~` themselves, and Cursor spells a Windows drive as /C:/.
  const expanded = path.replace(/^~(?=$|[/\\])/, () => env['HOME'] || homedir());
  return resolve(cwd, onWindows(env) ? expanded.replace(/^\/(?=[a-z]:)/i, '') : expanded);
}

export const actionsOf = (tools: Tools, name: string, input: unknown, place: Place): Action[] =>
  lookUp(tools, name)?.(new Fields(input, `the input of ${name}`), place) ?? [];

/** A command for the shell that most agents pick: PowerShell on Windows. */
export const runInDefaultShell = (command: string, place: Place, folder = '.'): Action => ({
  kind: 'run',
  command,
  shell: onWindows(place.env) ? 'powershell' : 'posix',
  cwd: absolute(folder, place),
});

export const runIn =
  (shell: 'posix' | 'powershell'): Tool =>
  (input, { cwd }) => [{ kind: 'run', command: input.text('command'), shell, cwd }];

export const pathIn = (input: Fields, place: Place): string => absolute(input.text('file_path', 'path'), place);

export const readFile: Tool = (input, place) => [{ kind: 'read', path: pathIn(input, place) }];

export const writeFile: Tool = (input, place) => [
  { kind: 'write', path: pathIn(input, place), content: input.text('content', 'contents', 'file_text') },
];

const replacementIn = (edit: Fields): Replacement => ({
  from: edit.text('old_string', 'old_str'),
  to: edit.text('new_string', 'new_str'),
});

/** One replacement, or a list of them under `edits`. */
export const editFile: Tool = (input, place) => [
  {
    kind: 'edit',
    path: pathIn(input, place),
    replacements: (input.has('edits') ? input.list('edits') : [input]).map(replacementIn),
  },
];

export const fetchUrl: Tool = (input) => [{ kind: 'fetch', url: input.text('url') }];

export const linesAround = (input: Fields, ...names: string[]) =>
  names.some((name) => Number(input.value(name)) > 0) && { context: true };

/** A tool with ripgrep's options. A search that shows only names or counts shows nothing of a file. */
export const ripgrep =
  (defaultMode: 'content' | 'files_with_matches'): Tool =>
  (input, place) => {
    const pattern = input.text('pattern');
    if ((input.optionalText('output_mode') ?? defaultMode) !== 'content') return [];
    // Several globs may share one string, apart from the commas inside braces.
    const globs = input.texts('glob').flatMap((list) => list.match(/(?:\{[^{}]*\}|[^\s,])+/g) ?? []);
    const paths = input.texts('path', 'paths', 'file_path');
    return (paths.length > 0 ? paths : ['.']).map((path) => ({
      kind: 'search',
      path: absolute(path, place),
      pattern,
      ignoreCase: input.value('-i') === true,
      ...linesAround(input, '-A', '-B', '-C', 'context'),
      ...(globs.length > 0 && { globs }),
    }));
  };

/** Claude Code and Codex name MCP tools `mcp__SERVER__TOOL`. */
export function prefixedMcpCall(name: string, input: unknown): Action[] | undefined {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? [{ kind: 'mcp', server, tool, input }] : undefined;
}
