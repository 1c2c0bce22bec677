import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import { listSome, plural } from '../core/text.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import { ownValues } from '../secrets/own-values.ts';
import { markerOf, replaceSecrets } from '../secrets/redact.ts';
import { scan } from '../secrets/scan.ts';
import { locate } from '../state/locations.ts';
import {
  isInDoubt,
  listCheckpoints,
  listStores,
  namesIn,
  type Checkpoint,
} from '../workspace/checkpoints/checkpoint.ts';
import type { Selection } from '../workspace/checkpoints/plan.ts';
import { toText } from '../workspace/checkpoints/raw-paths.ts';
import type { Step } from '../workspace/checkpoints/restore.ts';
import { EMPTY_TREE, type Store } from '../workspace/checkpoints/store.ts';
import { History, type Plan } from '../workspace/checkpoints/undo.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { findProject, realPath } from '../workspace/project.ts';
import { EXIT } from './exit-codes.ts';
import { confirm, print, printJson, warn } from './terminal.ts';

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

/** Gives a path, or a text with one in it, as it may be shown. A name can hold a secret too. */
function namer({ root, env }: Store): (path: string) => string {
  const own = ownValues({ root, env });
  return (path) => {
    const name = isAbsolute(path) && isWithin(path, root) ? slashed(root, path) || '.' : path;
    return replaceSecrets(name, scan(name, own), markerOf);
  };
}

/** A name with a line break in it must not pass for two lines. */
const printLine = (text: string) => print(text.replaceAll('\n', '\\n').replaceAll('\t', '\\t'));

/** Swedish dates are written as in ISO 8601. */
const when = (time: number) => new Date(time).toLocaleString('sv');

function mentionDamage({ damaged }: History): void {
  for (const [id, why] of damaged) warn(`checkpoint ${id} cannot be read: ${why}`);
}

async function list(history: History, selection: Selection, { limit, format }: UndoOptions): Promise<void> {
  const shown = namer(history.store);
  const rows = [];
  for (const checkpoint of history.checkpoints.slice(0, limit)) {
    const changed = (await history.changes(checkpoint, selection)).map(shown);
    const { id, time, call, precedesLoss = false } = checkpoint;
    const ended = !isInDoubt(checkpoint);
    rows.push({ id, time: new Date(time).toISOString(), call, ended, changed, lostWork: precedesLoss });
  }
  mentionDamage(history);
  if (format === 'json') return printJson(rows);
  for (const { id, time, call, ended, changed, lostWork } of rows) {
    printLine(`${id}  ${when(Date.parse(time))}  ${call}${ended ? '' : '  (not seen to end)'}`);
    if (changed.length > 0) printLine(`          ${lostWork ? 'lost work; ' : ''}changed ${listSome(changed)}`);
  }
  const older = history.checkpoints.length - rows.length;
  if (older > 0) print(`${plural(older, 'older checkpoint')} not shown. Raise --limit to see more.`);
}

function linesOf({ areas, refs }: Plan, store: Store): Line[] {
  const shown = namer(store);
  const actionOf = ({ from, to }: Step) => (from ? (to ? 'revert' : 'remove') : 'restore');
  const lines = areas.flatMap(({ root, steps, repositories, madeRepositories, skipped }): Line[] => {
    const name = (path: string) => shown(join(root, toText(path)));
    const ending = ({ from, to }: Step) => ((to ?? from)?.type === 'folder' ? '/' : '');
    return [
      ...steps.map((step) => ({ action: actionOf(step), path: name(step.path) + ending(step) }) as const),
      ...repositories.map(([path]) => ({ action: 'restore', path: name(path) }) as const),
      ...madeRepositories.map((path) => ({ action: 'remove', path: name(path) }) as const),
      ...skipped.map(({ path, why }) => ({ action: 'skip', path: name(path), why }) as const),
    ];
  });
  for (const { name, isStash } of refs.flatMap((each) => each.refs)) {
    lines.push({ action: 'restore', path: shown(isStash ? `stash "${name}"` : name) });
  }
  return lines.sort((a, b) => Number(a.action === 'skip') - Number(b.action === 'skip') || (a.path < b.path ? -1 : 1));
}

function preview({ id, time, call }: Checkpoint, lines: Line[], { root }: Store): void {
  printLine(`Checkpoint ${id} of ${root}, taken ${when(time)} before: ${call}`);
  for (const action of ['restore', 'revert', 'remove', 'skip']) {
    const some = lines.filter((line) => line.action === action);
    for (const { path, why } of some.slice(0, MOST_LINES))
      printLine(`  ${action.padEnd(7)}  ${path}${why ? ` (${why})` : ''}`);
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

/** An interrupted call looks just like a declined one, and only the person knows which it was. */
async function mentionDoubt(history: History, chosen: Checkpoint | undefined, selection: Selection, isNamed: boolean) {
  const since = history.checkpoints.slice(0, chosen && history.checkpoints.indexOf(chosen) + 1);
  const doubtful = since.slice(isNamed ? -1 : 0).find(isInDoubt);
  if (!doubtful) return;
  const changes = await Promise.all([false, true].map((all) => history.changes(doubtful, { ...selection, all })));
  if (changes[0]?.length === changes[1]?.length) return;
  printLine(`\`${doubtful.call}\` was not seen to end, so what changed after it may be your own work, and stays.`);
  print(`To see all that has changed since, and take it back: gatehook undo ${doubtful.id} --all`);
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
  store.create();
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
  mentionDamage(history);
  if (!isJson && !selection.all) await mentionDoubt(history, checkpoint, selection, Boolean(id));
  if (!checkpoint) {
    const call = history.damaged.size > 0 ? 'call whose checkpoint can be read' : 'recorded call';
    throw new UserError(`no ${call} has changed ${paths ? 'that path' : 'any file'}.`);
  }

  const isWork = ({ action }: Line) => action !== 'skip';
  const isAllSkipped = (lines: Line[]) => lines.length > 0 && !lines.some(isWork);
  if (!options.yes) {
    const lines = linesOf(await history.plan(checkpoint, selection), store);
    if (isJson) return printJson({ id: checkpoint.id, call: checkpoint.call, done: false, paths: lines });
    preview(checkpoint, lines, store);
    if (isAllSkipped(lines)) process.exitCode = EXIT.failure;
    if (!lines.some(isWork)) return print('Nothing to put back.');
    if (!(await confirm('Go ahead?'))) return print('Nothing changed.');
  }

  const { own, plan, ...result } = await history.undo(checkpoint, selection);
  const failed = result.failed.map(namer(store));
  const lines = linesOf(plan, store);
  if (failed.length > 0 || isAllSkipped(lines)) process.exitCode = EXIT.failure;
  if (isJson)
    return printJson({ id: checkpoint.id, call: checkpoint.call, done: true, paths: lines, failed, redo: own.id });
  if (options.yes) preview(checkpoint, lines, store);
  for (const failure of failed) printLine(`Could not put back ${failure}`);
  const skipped = lines.filter((line) => !isWork(line)).length;
  if (failed.length > 0) return print(`Nothing is lost. Mend that, and run \`gatehook undo ${checkpoint.id}\` again.`);
  if (!lines.some(isWork)) return print('Nothing to put back.');
  print(
    `Done${skipped > 0 ? `, with ${plural(skipped, 'path')} skipped` : ''}. To take this back: gatehook undo ${own.id}`,
  );
}
