import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Effect } from '../core/effect.ts';
import type { Action } from '../core/event.ts';
import type { CheckContext } from '../policy/check.ts';
import { hideInPaths } from '../secrets/stored-paths.ts';
import { readText } from '../state/files.ts';
import { callName } from '../state/folders.ts';
import { restorePaths } from '../state/markers.ts';
import { Stored } from '../state/stored.ts';
import { statusMark } from '../workspace/checkpoints/mark.ts';
import { Store } from '../workspace/checkpoints/store.ts';
import { runGit, type GitOptions } from '../workspace/git.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { findProject, realPath, type Project } from '../workspace/project.ts';
import { Ledger, type Version, type Versions } from './ledger.ts';
import { changeSince, stampedVersions, stampsFolder, takeSnapshot, type Snapshot } from './snapshot.ts';
import { isSource } from './sources.ts';

/** How things stood before a call that has not ended yet, by project. */
interface Watch {
  /** The files that the call names. */
  named: Record<string, Versions>;
  /** Where it may write files that it does not name. */
  snapshots: Record<string, Snapshot>;
  /** It has git put content in the working tree. */
  restores: boolean;
}

const RESTORING = /^(?:am|checkout|cherry-pick|merge|pull|rebase|reset|restore|revert|stash)$/;

const watchFolder = (ledger: Ledger) => join(ledger.folder, 'calls');
const watchIn = (ledger: Ledger, name: string) => new Stored<Watch>(join(watchFolder(ledger), name), 1);

/** The paths of each project count from its own root. */
function takeWatch(ledger: Ledger, name: string): Watch | undefined {
  const watch = watchIn(ledger, name).read();
  watchIn(ledger, name).remove();
  const restored = <T>(byRoot: Record<string, T>) =>
    Object.fromEntries(Object.entries(restorePaths(byRoot)).map(([root, each]) => [root, restorePaths(each, root)]));
  return watch && { ...watch, named: restored(watch.named), snapshots: restored(watch.snapshots) };
}

export const gitOptions = ({ event, signal }: CheckContext, cwd: string): GitOptions => ({
  cwd,
  env: event.env,
  signal,
});

/** Another repository, such as a worktree, is a project of its own. A loose file elsewhere belongs to none. */
function projectHolding(folder: string, current: Project): Project | undefined {
  const project = findProject(folder);
  if (project.git) return project;
  return isWithin(folder, current.root) ? current : undefined;
}

function* sourcesAmong(files: readonly string[], current: Project): Generator<[root: string, path: string]> {
  for (const file of new Set(files.map(realPath))) {
    const project = projectHolding(dirname(file), current);
    if (project && isSource(slashed(project.root, file))) yield [project.root, slashed(project.root, file)];
  }
}

function pathsOf(effect: Effect): string[] {
  if (effect.kind === 'write' || effect.kind === 'delete') return [effect.path];
  if (effect.kind === 'move') return [effect.from, effect.to];
  return effect.kind === 'copy' ? [effect.to] : [];
}

const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();

function hidesItsFiles(effect: Effect): boolean {
  if (effect.kind === 'unknown' || effect.kind === 'change' || ('guessed' in effect && effect.guessed)) return true;
  return (effect.kind === 'copy' && isFolder(effect.from)) || pathsOf(effect).some(isFolder);
}

function restoresFiles(effect: Effect): boolean {
  if (effect.kind !== 'exec' || !/^(?:git|gh)$/.test(basename(effect.argv[0] ?? '', '.exe'))) return false;
  return effect.argv.some((word) => RESTORING.test(word ?? '')) && !effect.argv.includes('-b');
}

/** A checkpoint that fails says so itself. */
async function markOf(project: Project, { policy, locations, event }: CheckContext): Promise<string | undefined> {
  if (!policy.checkpoints.enabled) return undefined;
  return statusMark(event, project, new Store(locations, project.root, event.env), policy.checkpoints).catch(
    () => undefined,
  );
}

/** Notes how the source files that a call may change stand before it. */
export async function watchCall(context: CheckContext): Promise<void> {
  const { effects, project, event } = context;
  const ledger = new Ledger(context.locations, event);
  const watch: Watch = { named: {}, snapshots: {}, restores: effects.some(restoresFiles) };
  const save = () => watchIn(ledger, callName(event)).write(hideInPaths(watch, ledger.originOf(project.root)));
  for (const [root, path] of sourcesAmong(effects.flatMap(pathsOf), project)) {
    (watch.named[root] ??= {})[path] = ledger.keepFile(root, path);
  }
  // Saved first, so that the named files are verified even if no snapshot can be taken.
  if (Object.keys(watch.named).length > 0) save();
  if (!effects.some(hidesItsFiles)) return;

  const folders = new Set(effects.flatMap((effect) => (effect.kind === 'exec' && effect.cwd) || []));
  for (const each of [project, ...[...folders].map((folder) => projectHolding(folder, project))]) {
    if (!each || each.root in watch.snapshots) continue;
    const mark = await markOf(each, context);
    watch.snapshots[each.root] = await takeSnapshot(each, ledger, gitOptions(context, each.root), mark);
  }
  save();
}

/** The paths that changed, by project. */
type Changed = Map<string, string[]>;

async function settle({ named, snapshots, restores }: Watch, ledger: Ledger, context: CheckContext): Promise<Changed> {
  const changed: Changed = new Map();
  for (const [root, snapshot] of Object.entries(snapshots)) {
    if (!existsSync(root)) continue;
    const project = { ...findProject(root), root };
    const { before, after } = await changeSince(snapshot, { project, restores }, ledger, gitOptions(context, root));
    changed.set(root, ledger.add(root, before, after));
  }
  for (const [root, before] of Object.entries(named)) {
    if (root in snapshots) continue;
    const after = Object.keys(before).map((path) => [path, ledger.keepFile(root, path)] as const);
    changed.set(root, ledger.add(root, before, Object.fromEntries(after)));
  }
  return new Map([...changed].filter(([, paths]) => paths.length > 0));
}

/** The text before an edit, if each replacement can be found in the text after it. */
function undone(text: string | undefined, action: Action): string | undefined {
  if (action.kind !== 'edit') return undefined;
  return action.replacements.reduceRight<string | undefined>(
    (rest, { from, to }) => (to && rest?.split(to).length === 2 ? rest.replace(to, () => from) : undefined),
    text,
  );
}

/** For an edit that was not seen to start, as when the hooks were installed meanwhile or only fire afterwards. */
async function reconstruct(ledger: Ledger, context: CheckContext): Promise<Watch> {
  const named: Watch['named'] = {};
  const { byRoot } = ledger.open();
  async function earlier(root: string, path: string, action: Action): Promise<Version> {
    const text = undone(readText(join(root, path)), action);
    if (text !== undefined) return ledger.keep(root, text);
    const last = byRoot.get(root)?.findLast(({ after }) => path in after);
    if (last) return last.after[path] ?? null;
    const { status, stdout } = await runGit(['cat-file', 'blob', `HEAD:./${path}`], gitOptions(context, root));
    return status === 0 ? ledger.keep(root, new TextDecoder().decode(stdout)) : null;
  }
  for (const action of context.event.result?.failed ? [] : context.event.actions) {
    if (action.kind !== 'write' && action.kind !== 'edit' && action.kind !== 'delete') continue;
    const files = [action.path, ...(action.kind === 'edit' && action.movedTo ? [action.movedTo] : [])];
    for (const [root, path] of sourcesAmong(files, context.project)) {
      (named[root] ??= {})[path] = await earlier(root, path, action);
    }
  }
  return { named, snapshots: {}, restores: false };
}

/** Enters what the call that has just ended changed. */
export async function settleCall(context: CheckContext): Promise<Changed> {
  const ledger = new Ledger(context.locations, context.event);
  const watch = takeWatch(ledger, callName(context.event));
  return settle(watch ?? (await reconstruct(ledger, context)), ledger, context);
}

/** The same for calls whose end was never reported, or that are still running. */
export async function settleUnfinishedCalls(context: CheckContext): Promise<void> {
  const ledger = new Ledger(context.locations, context.event);
  for (const name of existsSync(watchFolder(ledger)) ? readdirSync(watchFolder(ledger)) : []) {
    const watch = takeWatch(ledger, name);
    if (watch) await settle(watch, ledger, context);
  }
}

/** The person may have changed anything since a call of the last turn began, so none is watched any longer. */
export function beginTurn({ locations, event }: CheckContext): void {
  const ledger = new Ledger(locations, event);
  if (!existsSync(ledger.folder)) return;
  rmSync(watchFolder(ledger), { recursive: true, force: true });
  if (event.moment === 'session-end') rmSync(stampsFolder(ledger), { recursive: true, force: true });
  ledger.beginTurn(() => stampedVersions(ledger));
}
