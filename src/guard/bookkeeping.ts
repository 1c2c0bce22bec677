import { resolve } from 'node:path';
import type { CheckContext } from '../policy/check.ts';
import { callName } from '../state/folders.ts';
import { isWithin, lineage } from '../workspace/paths.ts';
import type { PendingCall } from './ledger.ts';
import { sceneOf, type Scene } from './scene.ts';

/** The paths that a call names and whose content afterwards will be the agent's alone. */
async function freePaths({ effects, survey, ledger, places }: Scene): Promise<{ free: string[]; taken: string[] }> {
  const named = new Set<string>();
  for (const effect of effects) {
    if (effect.kind === 'write') named.add(effect.path);
    if (effect.kind === 'move') named.add(effect.from).add(effect.to);
  }
  const holdings = (await Promise.all([...named].map((path) => survey.holdings(path)))).flat();
  const taken = (await survey.unsaved(holdings.filter(({ path }) => !ledger.owns(path)))).map(({ path }) => path);
  const isTaken = (path: string) => taken.some((each) => isWithin(each, path));
  const removed = effects.flatMap((effect) =>
    effect.kind === 'delete' ? effect.path : effect.kind === 'discard' ? effect.paths : [],
  );
  for (const effect of effects) {
    // A person's work stays theirs wherever it is moved, and so does a copy of it that outlives the original.
    const carries =
      effect.kind === 'move' ||
      (effect.kind === 'copy' && (named.has(effect.from) || removed.some((path) => isWithin(effect.from, path))));
    if (carries && (effect.kind === 'copy' || isTaken(effect.from))) taken.push(effect.to);
  }
  return {
    free: [...named].filter(
      (path) => !isTaken(path) && !taken.some((each) => isWithin(path, each)) && !places.isDisposable(path),
    ),
    taken,
  };
}

/** Before a call: notes which of the files that it may write hold nothing of a person's. */
export async function openCall(context: CheckContext): Promise<undefined> {
  const { effects, event, project } = context;
  const isUnknown = effects.some(({ kind }) => kind === 'unknown');
  const scene = sceneOf(context);
  const { ledger } = scene;
  const { free, taken } = await freePaths(scene);
  // A formatter may touch the agent's files, and they stay the agent's.
  const owned = isUnknown
    ? Object.keys(ledger.book.own).filter((path) => ledger.owns(path) && !taken.includes(path))
    : [];
  // git can bring back a person's work, from a stash for one, in files that look new.
  const sweeps = isUnknown && project.git && !effects.some(({ kind }) => kind === 'change' || kind === 'move');
  const call: PendingCall = {
    startedMs: ledger.now(),
    free: [...free, ...owned],
    ...(sweeps && { sweeps: project.root }),
  };
  ledger.update((book) => {
    book.startedIn ??= project.root;
    book.pending[callName(event)] = call;
    book.persons = [...new Set([...book.persons, ...taken])];
    for (const path of taken) delete book.own[path];
  });
}

/** An old folder with more entries than this is not looked through after every call. */
const MOST_SWEPT = 2000;

/** The files that git does not track, ignored ones too. A large folder stands for all that is in it. */
async function untrackedFiles(
  { facts, survey }: Scene,
  root: string,
  isNewborn?: (path: string) => boolean,
): Promise<string[]> {
  const listing = (await facts.git(root, ['ls-files', '-z', '--others', '--directory'])) ?? '';
  const files: string[][] = [];
  for (const name of listing
    .split('\0')
    .filter(Boolean)
    .slice(0, MOST_SWEPT * 5)) {
    const top = resolve(root, name);
    const holdings = await survey.holdings(top, isNewborn?.(top) ? Infinity : MOST_SWEPT);
    files.push(holdings.some(({ unseen }) => unseen) ? [top] : holdings.map(({ path }) => path));
  }
  return files.flat();
}

/** After a call: claims what it wrote. `isLast` is false while an after-edit command may yet rewrite the files. */
export async function closeCall(context: CheckContext, isLast: boolean): Promise<undefined> {
  const scene = sceneOf(context);
  const { ledger, survey, facts, event } = scene;
  const key = callName(event);
  const call = ledger.book.pending[key];
  if (!call) return;
  const persons = new Set(ledger.book.persons);
  const isPersons = (path: string) => [...lineage(path)].some((each) => persons.has(each));
  const isNewborn = (path: string) => (facts.entry(path).bornMs ?? 0) >= call.startedMs && !isPersons(path);
  const named = await Promise.all(
    call.free.map(async (top) =>
      (await survey.holdings(top)).map(({ path }) => path).filter((path) => path === top || !isPersons(path)),
    ),
  );
  const seen = isLast && call.sweeps !== undefined ? await untrackedFiles(scene, call.sweeps, isNewborn) : undefined;
  const claimed = new Set([...named.flat(), ...(seen ?? []).filter(isNewborn)]);
  ledger.update((book) => {
    Object.assign(book.own, ledger.stamps(claimed));
    if (seen) book.persons = seen.filter((path) => !claimed.has(path) && !ledger.owns(path));
    if (isLast) delete book.pending[key];
  });
}

/** At the start of a session or a turn: what is untracked, and not as the agent left it, is a person's. */
export async function takeStock(context: CheckContext): Promise<undefined> {
  const scene = sceneOf(context);
  const { project, ledger } = scene;
  const files = project.git ? await untrackedFiles(scene, project.root) : [];
  ledger.update((book) => {
    book.startedIn ??= project.root;
    book.persons = files.filter((path) => !ledger.owns(path));
  });
}
