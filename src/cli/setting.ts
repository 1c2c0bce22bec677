import { loadPolicy, type LoadedPolicy } from '../engine/load-policy.ts';
import { locate, type Locations } from '../state/locations.ts';
import { findProject, type Project } from '../workspace/project.ts';
import { printable } from './terminal.ts';

/** The project around the current directory, with its policy. Errors in policy files go to stderr. */
export async function currentSetting(): Promise<LoadedPolicy & { project: Project; locations: Locations }> {
  const locations = locate(process.env);
  const project = findProject(process.cwd());
  const loaded = await loadPolicy(project, locations);
  for (const problem of loaded.problems) console.error(printable(`gatehook: ${problem}`));
  return { ...loaded, project, locations };
}
