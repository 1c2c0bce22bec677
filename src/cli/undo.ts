import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import { listSome, plural } from '../core/text.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import { locate } from '../state/locations.ts';
import { listCheckpoints, listStores, namesIn, type Checkpoint } from '../workspace/checkpoints/checkpoint.ts';
import { toText } from '../workspace/checkpoints/raw-paths.ts';
import type { Step } from '../workspace/checkpoints/restore.ts';
import { EMPTY_TREE, type Store } from '../workspace/checkpoints/store.ts';
import { History, type Plan, type Selection } from '../workspace/checkpoints/undo.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { findProject, realPath } from '../workspace/project.ts';
import { EXIT } from './exit-codes.ts';
import { confirm, print, printJson } from './terminal.ts';

export interface UndoOptions {
  list?: boolean;
  limit: number;
  path?: string[];
  all?: boolean;
  yes?: boolean;
  format: string;
}

interface Line {
  action: 'restore' | 'revert' | 'remove' | 'skip';
  path: string;
  why?: string;
}

const MOST_LINES = 200;

/** The shell still knows the name of a folder that was removed from under it. */
function workingFolder(): string {
  try {
    return process.cwd();
  } catch {
    return realPath(process.env['PWD'] ?? locate(process.env).home);
  }
}

const isGone = (root: string) => !existsSync(root) || readdirSync(root).length === 0;

/** The project around `cwd` in which an agent worked last, or one that has vanished from under `cwd`. */
function chooseStore(cwd: string, id: string | undefined): Store | undefined {
  const callsOf = (store: Store) => namesIn(store.path('calls'));
  const stores = listStores(locate(process.env), process.env).filter((store) => callsOf(store).length > 0);
  if (id) return stores.find((store) => callsOf(store).some((name) => name.endsWith(`-${id}.json`)));
  const project = findProject(cwd);
  const around = stores.filter(({ root }) => isWithin(cwd, root));
  const own = around.filter(({ root }) => project.git && isWithin(root, project.root));
  const gone = stores.filter(({ root }) => isGone(root));
  const near = [...(own.length > 0 ? own : around), ...gone.filter(({ root }) => isWithin(root, cwd))];
  const lastCall = (store: Store) => Number.parseInt(callsOf(store).sort().at(-1) ?? '');
  return near.sort((a, b) => lastCall(b) - lastCall(a))[0];
}

const shown = (path: string, { root }: Store) => (isWithin(path, root) ? slashed(root, path) || '.' : path);

/** Swedish dates are written as in ISO 8601. */
const when = (time: number) => new Date(time).toLocaleString('sv');

async function list(history: History, selection: Selection, { limit, format }: UndoOptions): Promise<void> {
  const rows = [];
  for (const checkpoint of history.checkpoints.slice(0, limit)) {
    const changed = (await history.changes(checkpoint, selection)).map((path) => shown(path, history.store));
    const { id, time, call, precedesLoss = false } = checkpoint;
    rows.push({ id, time: new Date(time).toISOString(), call, changed, lostWork: precedesLoss });
  }
  if (format === 'json') return printJson(rows);
  for (const { id, time, call, changed, lostWork } of rows) {
    print(`${id}  ${when(Date.parse(time))}  ${call}`);
    if (changed.length > 0) print(`          ${lostWork ? 'lost work; ' : ''}changed ${listSome(changed)}`);
  }
  const older = history.checkpoints.length - rows.length;
  if (older > 0) print(`${plural(older, 'older checkpoint')} not shown. Raise --limit to see more.`);
}

function linesOf({ areas, refs }: Plan, store: Store): Line[] {
  const actionOf = ({ from, to }: Step) => (from ? (to ? 'revert' : 'remove') : 'restore');
  const lines = areas.flatMap(({ root, steps, repositories, skipped }): Line[] => {
    const name = (path: string) => shown(join(root, toText(path)), store);
    const ending = ({ from, to }: Step) => ((to ?? from)?.type === 'folder' ? '/' : '');
    return [
      ...steps.map((step) => ({ action: actionOf(step), path: name(step.path) + ending(step) }) as const),
      ...repositories.map(([path]) => ({ action: 'restore', path: name(path) }) as const),
      ...skipped.map(({ path, why }) => ({ action: 'skip', path: name(path), why }) as const),
    ];
  });
  for (const { name, isStash } of refs.flatMap((each) => each.refs)) {
    lines.push({ action: 'restore', path: isStash ? `stash "${name}"` : name });
  }
  return lines.sort((a, b) => Number(a.action === 'skip') - Number(b.action === 'skip') || (a.path < b.path ? -1 : 1));
}

function preview({ id, time, call }: Checkpoint, lines: Line[], { root }: Store): void {
  print(`Checkpoint ${id} of ${root}, taken ${when(time)} before: ${call}`);
  for (const action of ['restore', 'revert', 'remove', 'skip']) {
    const some = lines.filter((line) => line.action === action);
    for (const { path, why } of some.slice(0, MOST_LINES))
      print(`  ${action.padEnd(7)}  ${path}${why ? ` (${why})` : ''}`);
    if (some.length > MOST_LINES)
      print(`  ${action.padEnd(7)}  ${some.length - MOST_LINES} more; --format json lists all`);
  }
}

/** A project that vanished between calls comes back as it was last seen. */
function lastSight({ checkpoints }: History): Checkpoint | undefined {
  for (const checkpoint of checkpoints.filter(({ isUndo, areas }) => !isUndo || areas.every(({ after }) => after))) {
    const area = checkpoint.areas.find(({ isProject }) => isProject);
    if (!area) continue;
    const before = [area.after, area.before].find((snapshot) => snapshot && snapshot.tree !== EMPTY_TREE);
    if (before) return { ...checkpoint, areas: [{ ...area, before }] };
  }
  return undefined;
}

export async function undo(id: string | undefined, options: UndoOptions): Promise<void> {
  const cwd = workingFolder();
  const isJson = options.format === 'json';
  const store = chooseStore(cwd, id);
  if (!store) {
    if (id) throw new UserError(`there is no checkpoint ${id}. \`gatehook undo --list\` shows those there are.`);
    if (!options.list) throw new UserError(`there are no checkpoints for ${findProject(cwd).root}.`);
    return isJson ? printJson([]) : print('No checkpoints yet.');
  }
  const { policy } = await loadPolicy(findProject(store.root), store.locations);
  const history = new History(store, listCheckpoints(store), policy.checkpoints);
  // A symlink is meant itself, not what it points at.
  const paths = options.path
    ?.map((path) => resolve(cwd, path))
    .map((path) => join(realPath(dirname(path)), basename(path)));
  const isWholeLoss = !id && isGone(store.root);
  const selection = { paths, all: options.all || isWholeLoss };
  if (options.list) return list(history, selection, options);

  const named = id && history.checkpoints.find((each) => each.id === id);
  const checkpoint = named || (isWholeLoss ? lastSight(history) : await history.lastChange(selection));
  if (!checkpoint) throw new UserError(`no recorded call has changed ${paths ? 'that path' : 'any file'}.`);

  const isWork = ({ action }: Line) => action !== 'skip';
  if (!options.yes) {
    const lines = linesOf(await history.plan(checkpoint, selection), store);
    if (isJson) return printJson({ id: checkpoint.id, call: checkpoint.call, done: false, paths: lines });
    preview(checkpoint, lines, store);
    if (!lines.some(isWork)) return print('Nothing to put back.');
    if (!(await confirm('Go ahead?'))) return print('Nothing changed.');
  }

  const { own, plan, failed } = await history.undo(checkpoint, selection);
  const lines = linesOf(plan, store);
  if (failed.length > 0) process.exitCode = EXIT.failure;
  if (isJson)
    return printJson({ id: checkpoint.id, call: checkpoint.call, done: true, paths: lines, failed, redo: own.id });
  if (options.yes) preview(checkpoint, lines, store);
  for (const failure of failed) print(`Could not put back ${failure}`);
  const skipped = lines.filter((line) => !isWork(line)).length;
  if (failed.length > 0) return print(`Nothing is lost. Mend that, and run \`gatehook undo ${checkpoint.id}\` again.`);
  if (!lines.some(isWork)) return print('Nothing to put back.');
  print(
    `Done${skipped > 0 ? `, with ${plural(skipped, 'path')} skipped` : ''}. To take this back: gatehook undo ${own.id}`,
  );
}
