import { basename, join } from 'node:path';
import type { Effect, SaveEffect } from '../core/effect.ts';
import { isWithin } from '../workspace/paths.ts';
import { secretKind } from '../workspace/secret-files.ts';
import type { Scene } from './scene.ts';

/** One way in which a call touches one path. */
export interface Touch {
  path: string;
  verb: 'change' | 'delete' | 'move';
  /** The call itself carries the text that is written. */
  isLiteral?: boolean;
  /** It is only added to. */
  appends?: boolean;
  /** Nothing is lost by it, so only gatehook's own files are protected from it. */
  isMild?: boolean;
}

const SETTINGS_NAMES = ['.claude', '.codex', '.gemini', '.cursor', '.github', 'gatehook.yaml'];

/** The settings that a stash of untracked files would take out of the working tree. */
async function stashedSettings({ survey, places, project }: Scene, { paths, covers }: SaveEffect): Promise<Touch[]> {
  const tops = SETTINGS_NAMES.map((name) => join(project.root, name)).filter((top) =>
    paths.some((path) => isWithin(top, path)),
  );
  const holdings = (await Promise.all(tops.map((top) => survey.holdings(top)))).flat();
  const taken = holdings.filter(({ path }) => covers === 'ignored' || !places.ignores.has(project.root, path, false));
  return (await survey.unsaved(taken)).map(({ path }) => ({ path, verb: 'move', isMild: true }));
}

/** Each path that an effect changes, those in a folder that it moves or deletes included. */
export async function touchesOf(scene: Scene, effect: Effect): Promise<Touch[]> {
  const { survey, facts } = scene;
  if (effect.kind === 'save')
    return effect.stashed && effect.covers !== 'tracked' ? stashedSettings(scene, effect) : [];
  if (effect.kind === 'write') {
    const isLiteral = Boolean(effect.content);
    return [effect.path, effect.via ?? []].flat().map((path) => ({
      path,
      verb: 'change',
      isLiteral,
      appends: effect.mode === 'append',
      isMild: effect.committed,
    }));
  }
  if (effect.kind === 'permissions') {
    return [
      {
        path: effect.path,
        verb: 'change',
        isMild: effect.change !== 'reckless' || secretKind(effect.path) !== undefined,
      },
    ];
  }
  if (effect.kind !== 'delete' && effect.kind !== 'move' && effect.kind !== 'copy') return [];
  const from = effect.kind === 'delete' ? effect.path : effect.from;
  const staysOut = effect.kind === 'copy' && (effect.packed || !isWithin(effect.to, survey.places.project.root));
  if (staysOut || facts.entry(from).type === 'missing') return [];
  const paths = [...new Set([from, ...(await survey.holdings(from)).map(({ path }) => path)])];
  const verb = effect.kind === 'delete' ? 'delete' : 'move';
  const isLeft = effect.kind === 'copy';
  const arrivals =
    effect.kind === 'delete'
      ? []
      : paths.filter((path) => basename(path) !== '.git').map((path) => effect.to + path.slice(from.length));
  return [
    ...(isLeft ? [] : paths).map((path): Touch => ({ path, verb })),
    ...arrivals
      .filter((path) => isWithin(path, survey.places.project.root))
      .map((path): Touch => ({ path, verb: 'change' })),
  ];
}
