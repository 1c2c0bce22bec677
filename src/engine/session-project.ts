import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Event } from '../core/event.ts';
import { StoredPaths } from '../secrets/stored-paths.ts';
import { sessionFolder } from '../state/folders.ts';
import type { Locations } from '../state/locations.ts';
import { findProject, type Project } from '../workspace/project.ts';
import { projectPolicyPath } from './load-policy.ts';

/**
 * The project whose policy judges an event: the one around its directory. An agent that steps into a submodule or a
 * plain folder with no policy of its own stays under the project in which its session began.
 */
export function projectOf(event: Event, locations: Locations): Project {
  const here = findProject(event.cwd);
  const origin = { root: here.root, env: event.env };
  const stored = new StoredPaths<string>(join(sessionFolder(locations, event), 'project.json'), 1, origin);
  const began = stored.read();
  if (began === undefined) {
    try {
      stored.write(here.root);
    } catch {
      // The audit log's failure tells the person about the state folder.
    }
    return here;
  }
  if (began === here.root || !existsSync(began) || existsSync(projectPolicyPath(here))) return here;
  const first = findProject(began);
  const isNested = first.git && here.root.startsWith(first.root + sep) && here.git?.common !== first.git.common;
  return !here.git || isNested ? first : here;
}
