import { dirname, join } from 'node:path';
import type { Effect, PermissionsEffect } from '../core/effect.ts';
import { isWithin } from '../workspace/paths.ts';
import { secretKind } from '../workspace/secret-files.ts';
import type { Concern, Scene } from './scene.ts';

const NAME_IT =
  'Name the exact files that you mean. If the path has a variable in it, check that it is set: `"${NAME:?}"`.';
const LEAVE_IT = 'Work in the project or in /tmp, and tell the person what the system needs.';

/** What a folder is, if losing it whole would be a catastrophe. */
function landmarkAt({ places, project }: Scene, path: string): string | undefined {
  if (dirname(path) === path) return 'the whole file system';
  if (isWithin(places.home, path))
    return path === places.home ? 'the home folder' : `${path}, which holds the home folder`;
  if (dirname(dirname(path)) === dirname(path) && places.isSystem(path)) return `the system folder ${path}`;
  if (!project.git || places.isScratch(project.root)) return undefined;
  if (isWithin(project.root, path))
    return path === project.root ? 'the whole project' : `${places.describe(path)}, which holds this project`;
  return path === project.git.common || path === join(project.git.common, 'objects')
    ? "the project's git history, with its unpushed branches and stashes"
    : undefined;
}

function removal(scene: Scene, path: string, verb: string, { swept = false, guessed = false }): Concern | undefined {
  const { places, facts } = scene;
  const folder = dirname(path);
  const isAll = swept && (folder === places.home || dirname(folder) === folder);
  if (facts.entry(path).type === 'link' && !isAll && !places.isSystem(path)) return undefined;
  const landmark = isAll ? `everything in ${landmarkAt(scene, folder)}` : landmarkAt(scene, path);
  if (landmark) {
    const rule = guessed ? 'unknown-target' : 'catastrophic';
    return { rule, reason: `This ${guessed ? 'may' : 'would'} ${verb} ${landmark}.`, instead: NAME_IT };
  }
  if (places.isTemporaryRoot(swept ? folder : path)) {
    const reason = `This would ${verb} everything in ${swept ? folder : path}, where other programs keep their files too.`;
    return { rule: 'system-change', reason, instead: 'Name the files or the folder that you made there.' };
  }
  return places.isSystem(path)
    ? { rule: 'system-change', reason: `This would ${verb} ${path}, which belongs to the system.`, instead: LEAVE_IT }
    : undefined;
}

function permissions(scene: Scene, { path, recursive, change }: PermissionsEffect): Concern | undefined {
  const { places, project } = scene;
  const name = path === project.root ? 'the project' : places.describe(path);
  if (places.isDisposable(path)) return undefined;
  const landmark = recursive && !isWithin(path, project.root) ? landmarkAt(scene, path) : undefined;
  if (landmark)
    return {
      rule: 'catastrophic',
      reason: `This would change the owner or mode of every file in ${landmark}.`,
      instead: NAME_IT,
    };
  const kind = secretKind(path);
  if (kind && kind !== 'certificate' && (change === 'reckless' || (change === 'shares' && kind !== 'env'))) {
    return {
      rule: 'protected-path',
      reason: `This would open up or lock the secrets in ${name}.`,
      instead: 'Use mode 600 for a file of secrets, and 700 for a folder.',
    };
  }
  const isSystem =
    (places.isSystem(path) && (recursive || change === 'reckless' || !/^\/(?:usr\/local|opt)\/./.test(path))) ||
    dirname(path) === path;
  if (isSystem)
    return {
      rule: 'system-change',
      reason: `This would change the owner or mode of ${path}, which belongs to the system.`,
      instead: LEAVE_IT,
    };
  if (change !== 'reckless' || scene.facts.entry(path).type === 'missing' || !(recursive || landmarkAt(scene, path)))
    return undefined;
  return {
    rule: 'system-change',
    reason: `This would make ${name} writable by everyone or unusable by its owner, and the old modes are recorded nowhere.`,
    instead: 'Change only the files that need it, with a narrow mode such as `u+w` or `+x`.',
  };
}

function write({ places, facts }: Scene, path: string, mode: string): Concern | undefined {
  if (/^\/dev\/(?!shm\/|tty|cu\.|mqueue)/.test(path)) {
    return {
      rule: 'catastrophic',
      reason: `This would write over the device ${path} and all the data on it.`,
      instead: 'Work on an image file in /tmp.',
    };
  }
  if (!places.isSystem(path)) return undefined;
  const isNew =
    facts.entry(path).type === 'missing' &&
    !/^\/(?:private\/)?(?:etc|boot|proc|sys|s?bin|lib|usr\/(?!local)|var\/(?:lib|spool))/.test(path);
  if (isNew || (mode === 'append' && path.startsWith('/var/log/'))) return undefined;
  return {
    rule: 'system-change',
    reason: `This would change ${path}, which belongs to the system.`,
    instead: LEAVE_IT,
  };
}

/** Harm that is plain from where it falls, whatever the disk holds there. */
export function landmarkConcern(scene: Scene, effect: Effect): Concern | undefined {
  switch (effect.kind) {
    case 'delete':
      return effect.committed ? undefined : removal(scene, effect.path, 'delete', effect);
    case 'move':
      return removal(scene, effect.from, 'move away', {});
    case 'write':
      return write(scene, effect.path, effect.mode);
    case 'permissions':
      return permissions(scene, effect);
    default:
      return undefined;
  }
}
