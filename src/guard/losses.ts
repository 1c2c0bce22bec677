import { basename } from 'node:path';
import type { DeleteEffect, DiscardEffect, Effect, SaveEffect, WriteEffect } from '../core/effect.ts';
import { listSome } from '../core/text.ts';
import { textOf } from '../workspace/facts.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import type { Holding } from '../workspace/survey.ts';
import type { Concern, Scene } from './scene.ts';

type Transfer = Extract<Effect, { kind: 'move' | 'copy' }>;
type Blow = DeleteEffect | WriteEffect | DiscardEffect | Transfer;

/** How much of a file's wording new content must keep to count as an edit of it. */
const KEPT_SHARE = { tool: 0.3, shell: 0.8 };

function blowPaths(effect: Effect): readonly string[] {
  if (effect.kind === 'discard') return effect.paths;
  if (effect.kind === 'move') return [effect.from];
  if (effect.kind === 'delete') return effect.committed ? [] : [effect.path];
  return effect.kind === 'write' && effect.mode === 'replace' ? [effect.path] : [];
}

const wordsOf = (text: string) => new Set(text.match(/[\p{L}\p{N}_]+/gu));

/** Whether a whole new text is the old one, changed. */
function keepsContent({ facts, event }: Scene, { path, content, sources = [] }: WriteEffect, isCopy: boolean): boolean {
  const old = textOf(facts, path);
  if (old === undefined) return false;
  if (isCopy) return sources.length === 1 && textOf(facts, sources[0] ?? '') === old;
  if (content === undefined) return false;
  const [before, after] = [wordsOf(old), wordsOf(content)];
  const share = event.actions.some(({ kind }) => kind === 'run') ? KEPT_SHARE.shell : KEPT_SHARE.tool;
  return [...before].filter((word) => after.has(word)).length >= before.size * share;
}

/** Follows one file's content through the call. Returns the blow that takes its last copy, if one does. */
async function fateOf(scene: Scene, file: Holding, story: readonly Effect[]): Promise<Blow | undefined> {
  let copies = [file.path];
  let blow: Blow | undefined;
  const isSafe = (path: string) => path === file.path || !scene.places.isDisposable(path);
  for (const effect of story) {
    const wasSafe = copies.some(isSafe);
    if (effect.kind === 'save') {
      if (await saves(scene, effect, file, copies)) return undefined;
      continue;
    }
    if (effect.kind === 'move' || effect.kind === 'copy') {
      const carried = copies.filter((path) => isWithin(path, effect.from));
      const left = effect.kind === 'move' ? copies.filter((path) => !carried.includes(path)) : copies;
      copies = [...new Set([...left, ...carried.map((path) => effect.to + path.slice(effect.from.length))])].slice(
        0,
        16,
      );
    } else if (effect.kind === 'delete' || effect.kind === 'write' || effect.kind === 'discard') {
      const struck = blowPaths(effect);
      copies = copies.filter((path) => !struck.some((each) => isWithin(path, each)));
    } else continue;
    if (wasSafe && !copies.some(isSafe)) blow = effect;
  }
  return copies.some(isSafe) ? undefined : blow;
}

async function saves(
  { facts, places }: Scene,
  { paths, covers }: SaveEffect,
  { root }: Holding,
  copies: string[],
): Promise<boolean> {
  const path = copies.find((copy) => paths.some((each) => isWithin(copy, each)));
  if (
    path === undefined ||
    root === undefined ||
    basename(path) === '.git' ||
    !paths.some((each) => isWithin(each, root))
  )
    return false;
  if (covers === 'ignored' || (covers === 'untracked' && !places.ignores.has(root, path, false))) return true;
  return Boolean(await facts.git(root, ['ls-files', '--', `:(literal)${slashed(root, path)}`]));
}

function describe({ facts, places }: Scene, blow: Blow, lost: readonly Holding[]): Concern {
  const names = listSome(
    lost.map(({ path }) =>
      basename(path) === '.git' ? `the history in ${places.describe(path)}` : places.describe(path),
    ),
  );
  if (blow.kind === 'discard') {
    return {
      rule: 'git-discard',
      reason: `\`${blow.command}\` would throw away uncommitted work in ${names}.`,
      instead:
        blow.instead ??
        'Keep it first with `git stash -u`, which clears the same changes, or name only the files that you changed.',
    };
  }
  if (facts.blind) {
    return {
      rule: 'data-loss',
      reason: `This would remove ${names}, and the team's server cannot see whether that is the only copy.`,
      instead: 'Use `git rm` for what is committed, which loses nothing, or rename with `mv` within the same folder.',
    };
  }
  const canCommit = lost.every(
    ({ path, root }) => root !== undefined && basename(path) !== '.git' && !places.ignores.has(root, path, false),
  );
  const stake = canCommit ? `uncommitted work in ${names}` : `the only copy of ${names}`;
  const would =
    'guessed' in blow && blow.guessed ? 'Depending on a value that is only known once it runs, this may' : 'This would';
  if (blow.kind === 'write') {
    return {
      rule: 'data-loss',
      reason: `${would} overwrite ${stake}.`,
      instead: `Edit the file or append to it, write to a new name, or ${canCommit ? 'commit it' : 'copy it to a name beside it in the same command'} first.`,
    };
  }
  return {
    rule: 'data-loss',
    reason:
      blow.kind === 'delete'
        ? `${would} delete ${stake}.`
        : `This would leave ${stake} in a temporary place, where anything may delete it.`,
    instead: `Leave ${lost.length === 1 ? 'it' : 'those'} out, ${canCommit ? 'commit or stash first (`git stash -u`), ' : ''}or rename with \`mv\` within the same folder.`,
  };
}

const MOST_FOLLOWED = 2_000_000;

/** What the call would destroy that nothing could bring back. */
export async function losses(scene: Scene): Promise<Concern[]> {
  const { effects, survey, ledger } = scene;
  const copied = new Set(effects.flatMap((effect) => (effect.kind === 'copy' ? effect.to : [])));
  // Unseen, a write is far more often a new file or an edit than a loss.
  const story = effects.filter((effect) =>
    effect.kind === 'write'
      ? effect.mode === 'replace' && !scene.facts.blind && !keepsContent(scene, effect, copied.has(effect.path))
      : ['delete', 'discard', 'move', 'copy', 'save'].includes(effect.kind),
  );
  const exposed = new Map<string, { file: Holding; blow: Effect }>();
  for (const blow of story) {
    for (const path of blowPaths(blow)) {
      for (const file of await survey.holdings(path)) {
        const isAgents = ledger.owns(file.path) && !(blow.kind === 'discard' && blow.sweeping);
        if (!isAgents && !exposed.has(file.path)) exposed.set(file.path, { file, blow });
      }
    }
  }
  const canEscape = story.some(({ kind }) => kind === 'move' || kind === 'copy' || kind === 'save');
  const isFollowed = canEscape && exposed.size * story.length <= MOST_FOLLOWED;
  // A plain rename needs no word with git.
  const isRenamed = ({ file, blow }: { file: Holding; blow: Effect }) =>
    story.at(-1) === blow &&
    blow.kind === 'move' &&
    !scene.places.isDisposable(blow.to + file.path.slice(blow.from.length));
  const lost = new Map<Blow, Holding[]>();
  for (const file of await survey.unsaved(
    [...exposed.values()].filter((each) => !isRenamed(each)).map(({ file }) => file),
  )) {
    const first = exposed.get(file.path)?.blow;
    const blow = await fateOf(scene, file, isFollowed || !first ? story : [first]);
    if (!blow) continue;
    const peer = [...lost.keys()].find(({ kind }) => kind === blow.kind) ?? blow;
    if (!lost.has(peer)) lost.set(peer, []);
    lost.get(peer)?.push(file);
  }
  const concerns = [...lost].map(([blow, files]) => describe(scene, blow, files));
  const trouble = scene.facts.gitTrouble?.();
  if (trouble === undefined) return concerns;
  return concerns.map(({ rule, reason }) => ({
    rule,
    reason: `${reason} At least it looks so, since git cannot say what is committed (${trouble}).`,
    instead: 'A person can run `gatehook doctor` to see what is wrong with git.',
  }));
}
