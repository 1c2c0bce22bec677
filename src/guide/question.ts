import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { UsageError } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import type { Policy } from '../policy/policy.ts';
import type { Locations } from '../state/locations.ts';
import { isWithin, slashed } from '../workspace/paths.ts';
import { realPath, type Project } from '../workspace/project.ts';

/** Where a question is asked. */
export interface Setting {
  project: Project;
  locations: Locations;
  cwd: string;
  env: Environment;
}

export interface Question extends Setting {
  policy: Policy;
}

export interface Answer {
  text: string;
  /** It names findings, a command that would be stopped, or a package to avoid. */
  objects?: boolean;
}

/** A path as the project knows it. Answers give paths from the root, so those are taken as well as ones from `cwd`. */
export function projectPath({ project: { root }, cwd }: Setting, written: string, { mustExist = true } = {}): string {
  const candidates = [resolve(cwd, written), resolve(root, written)]
    .map(realPath)
    .filter((path) => isWithin(path, root));
  if (!candidates[0]) throw new UsageError(`"${written}" is outside the project, ${root}.`);
  const existing = candidates.find((path) => existsSync(path));
  if (mustExist && !existing) throw new UsageError(`there is no file or folder "${written}".`);
  return slashed(root, existing ?? candidates[0]);
}

/** A test for paths in the project. Without a folder, all pass. */
export function underFilter(setting: Setting, under: string | undefined): (path: string) => boolean {
  const base = under ? projectPath(setting, under) : '';
  return (path) => base === '' || path === base || path.startsWith(`${base}/`);
}
