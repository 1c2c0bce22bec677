import { LAST_GOOD_POLICY, loadPolicy, type LoadedPolicy } from '../engine/load-policy.ts';
import { locate, type Locations } from '../state/locations.ts';
import { findProject, type Project } from '../workspace/project.ts';
import { warn } from './terminal.ts';

/** A project, by default the one around the current directory, with its policy. Errors in policy files go to stderr. */
export async function currentSetting(
  project = findProject(process.cwd()),
): Promise<LoadedPolicy & { project: Project; locations: Locations }> {
  const locations = locate(process.env);
  const loaded = await loadPolicy(project, locations);
  if (loaded.problems.length > 0) warn([...loaded.problems, LAST_GOOD_POLICY].join('\n'));
  return { ...loaded, project, locations };
}
