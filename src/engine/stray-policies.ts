import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Locations } from '../state/locations.ts';
import { isWithin, lineage } from '../workspace/paths.ts';
import { POLICY_FILE, realPath, type Project } from '../workspace/project.ts';
import { projectPolicyPath } from './load-policy.ts';

const NAMES = [POLICY_FILE, 'gatehook.yml'];

/** A sentence for each policy file between `cwd` and the root, where someone who works there takes it to be in force. */
export function strayPolicies(cwd: string, project: Project, { config }: Locations): string[] {
  return [...lineage(realPath(cwd))]
    .filter((folder) => folder !== project.root && isWithin(folder, project.root))
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .filter((path) => existsSync(path) && path !== join(realPath(config), POLICY_FILE))
    .map((path) => `${path} is not read. Move its settings to ${projectPolicyPath(project)}, with paths from there.`);
}
