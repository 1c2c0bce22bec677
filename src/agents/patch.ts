import type { Action } from '../core/event.ts';
import { absolute, runInDefaultShell, type Place } from './tools.ts';

const HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOVE = '*** Move to: ';

interface Section {
  verb: string;
  path: string;
  lines: string[];
}

function sectionsOf(patch: string): Section[] {
  const sections: Section[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const current = sections.at(-1);
    // Headers may be indented, except among an update's lines, where a leading space marks context.
    const [, verb, path] = HEADER.exec(current?.verb === 'Update' ? line.trimEnd() : line.trim()) ?? [];
    if (verb && path) sections.push({ verb, path, lines: [] });
    else current?.lines.push(line);
  }
  return sections;
}

/** The text of a hunk before (`-`) or after (`+`) the change, with its context. */
const side = (hunk: string[], mark: '-' | '+'): string =>
  hunk
    .filter((line) => line === '' || line.startsWith(' ') || line.startsWith(mark))
    .map((line) => `${line.slice(1)}\n`)
    .join('');

function update(path: string, lines: string[], place: Place): Action {
  const hunks: string[][] = [[]];
  let movedTo: string | undefined;
  for (const line of lines) {
    if (line.startsWith('*** End Patch')) break;
    if (line.startsWith(MOVE)) movedTo = absolute(line.slice(MOVE.length).trim(), place);
    else if (line.startsWith('@@')) hunks.push([]);
    else hunks.at(-1)?.push(line);
  }
  const replacements = hunks
    .map((hunk) => ({ from: side(hunk, '-'), to: side(hunk, '+') }))
    .filter(({ from, to }) => from !== to);
  return { kind: 'edit', path, replacements, ...(movedTo && { movedTo }) };
}

function actionsIn(patch: string, place: Place): Action[] {
  return sectionsOf(patch).map(({ verb, path: written, lines }) => {
    const path = absolute(written, place);
    if (verb === 'Delete') return { kind: 'delete', path };
    if (verb === 'Update') return update(path, lines, place);
    const added = lines.filter((line) => line.startsWith('+'));
    return { kind: 'write', path, content: side(added, '+') };
  });
}

/** One action for each file in a patch of the `apply_patch` format. */
export function patchActions(patch: string, place: Place): Action[] {
  const actions = actionsIn(patch, place);
  if (actions.length === 0) throw new Error('the patch has no "*** Add File:", "Update File:" or "Delete File:" line');
  return actions;
}

const LEADING_CD = /^\s*cd[ \t]+(?:'([^']*)'|"([^"$`\\]*)"|([\w./@%+=:,-]+))[ \t]*&&\s*/;
const HEREDOC = /^\s*apply_?patch[ \t]*<<[ \t]*(['"]?)(\w+)\1[ \t]*\r?\n/;
const PATCH_COMMAND = /(?:^|[\n;&|(])[ \t]*apply_?patch\b/;

/** The patch, when a script is one `apply_patch` here-document in which the shell would run nothing. */
function lonePatch(script: string): string | undefined {
  const [opening, quote, delimiter] = HEREDOC.exec(script) ?? [];
  if (!opening || !delimiter) return undefined;
  const lines = script.slice(opening.length).trimEnd().split(/\r?\n/);
  if (lines.indexOf(delimiter) !== lines.length - 1) return undefined;
  const patch = lines.slice(0, -1).join('\n');
  return quote || !/\$\(|`/.test(patch) ? patch : undefined;
}

/**
 * Codex applies a lone `apply_patch` here-document itself, so that is a patch and no command. In a longer script,
 * `apply_patch` is a program like any other, and the call is both.
 */
export function shellOrPatchActions(command: string, place: Place): Action[] {
  const run = runInDefaultShell(command, place);
  if (!PATCH_COMMAND.test(command)) return [run];
  const [cd = '', ...folders] = LEADING_CD.exec(command) ?? [];
  const patched = { ...place, cwd: absolute(folders.join(''), place) };
  const patch = lonePatch(command.slice(cd.length));
  const actions = actionsIn(patch ?? command, patched);
  return patch !== undefined && actions.length > 0 ? actions : [run, ...actions];
}
