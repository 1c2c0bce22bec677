import { basename, dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Search } from '../../core/effect.ts';
import { globMatcher } from '../../policy/globs.ts';
import { FOREIGN_FOLDERS, isIgnored, pathInside, stateOf } from '../../secrets/files.ts';
import { locator } from '../../secrets/text.ts';
import { entriesOf } from '../../state/files.ts';
import { isGeneratedName, isUsualOutputName } from '../../workspace/disposable.ts';
import type { Holding, Inquiry } from './inquiry.ts';

/** How much of a folder is looked at before a call, nearest files first. The call's output is checked in full. */
const MOST = { files: 5000, bytes: 32 * 1024 * 1024, bytesInFile: 1024 * 1024 };
const CONTEXT_LINES = 10;

/** Whether a search would print any of these lines. The pattern is the agent's, so it runs under a time limit. */
export function prints({ pattern, ignoreCase, invert = false }: Search, lines: string[]): boolean {
  if (pattern === undefined) return true;
  try {
    const values = { lines, invert, pattern: new RegExp(pattern, ignoreCase ? 'i' : '') };
    const { runInNewContext } = process.getBuiltinModule('node:vm');
    return runInNewContext('lines.some((line) => pattern.test(line) !== invert)', values, { timeout: 200 }) === true;
  } catch {
    return true;
  }
}

function narrow(holding: Holding, search: Search | undefined): Holding {
  if (search?.pattern === undefined || holding.secrets.length === 0) return holding;
  const lines = holding.text.split(/\r?\n/);
  const locate = locator(holding.text);
  const reach = search.context ? CONTEXT_LINES : 0;
  const around = holding.secrets.map(({ start, end }) =>
    lines.slice(Math.max(0, locate(start).line - 1 - reach), locate(end).line + reach),
  );
  if (!prints(search, [...new Set(around.flat())])) return { ...holding, secrets: [] };
  // With many secrets it is enough to know that one of them would show.
  if (around.length > 20) return holding;
  return { ...holding, secrets: holding.secrets.filter((_, index) => prints(search, around[index] ?? [])) };
}

function globFilter(globs: readonly string[] = []): (path: string) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const isWanted = globMatcher(wanted);
  const isLeftOut = globMatcher(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (path) => (wanted.length === 0 || isWanted(path)) && !isLeftOut(path);
}

async function* filesSearched(top: string, { globs, skipsHidden, skipsIgnored }: Search = {}) {
  const isSearched = globFilter(globs);
  const folders = [top];
  let seen = 0;
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (++seen > MOST.files) return;
      if (seen % 100 === 0) await setImmediate();
      const path = join(folder, entry.name);
      if (skipsHidden && entry.name.startsWith('.')) continue;
      if (entry.isFile() && (!globs || isSearched(pathInside(top, path) ?? entry.name))) yield path;
      const isSkipped =
        FOREIGN_FOLDERS.test(entry.name) ||
        (skipsIgnored && (isGeneratedName(entry.name) || isUsualOutputName(entry.name)));
      if (entry.isDirectory() && !isSkipped) folders.push(path);
    }
  }
}

/** Files that held no secret, each with the state of the file and of the scanner at that time. */
const clean = new Map<string, string>();

async function searchFolder(inquiry: Inquiry, folder: string, search?: Search): Promise<Holding | undefined> {
  const knowledge = inquiry.scanner.knowledge();
  let bytes = 0;
  for await (const path of filesSearched(folder, search)) {
    const { size, stamp } = stateOf(path);
    if (size > MOST.bytesInFile) continue;
    if ((bytes += size) > MOST.bytes) break;
    if (clean.get(path) === stamp + knowledge) continue;
    const holding = inquiry.holding(path);
    if (clean.size > 4 * MOST.files) clean.clear();
    if (holding.secrets.length === 0) clean.set(path, stamp + knowledge);
    const shown = narrow(holding, search);
    if (shown.secrets.length === 0) continue;
    if (!search?.skipsIgnored || !(await isIgnored(basename(path), inquiry.gitIn(dirname(path))))) return shown;
  }
  return undefined;
}

/** The first file at or under `path` from which reading, or this search, would bring out a secret. */
export async function exposure(inquiry: Inquiry, path: string, search?: Search): Promise<Holding | undefined> {
  if (inquiry.isBlind) return undefined;
  if (stateOf(path).isFolder) return searchFolder(inquiry, path, search);
  const holding = narrow(inquiry.holding(path), search);
  return holding.secrets.length > 0 ? holding : undefined;
}
