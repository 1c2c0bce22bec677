import { existsSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentName, Event } from '../core/event.ts';
import { writeAtomically } from '../state/files.ts';
import { projectFolder } from '../state/folders.ts';
import type { Locations } from '../state/locations.ts';

/** The session of the events that `init` and `doctor` fire. They prove nothing about the agent. */
export const PROBE_SESSION = 'gatehook-probe';

/** An empty file, whose time of change is the record. */
const marker = (locations: Locations, agent: AgentName, root?: string) =>
  join(root === undefined ? locations.state : projectFolder(locations, root), `fired-${agent}`);

export function noteFired(locations: Locations, { agent, sessionId }: Event, root: string): void {
  if (sessionId === PROBE_SESSION) return;
  const now = new Date();
  for (const path of [marker(locations, agent), marker(locations, agent, root)]) {
    if (existsSync(path)) utimesSync(path, now, now);
    else writeAtomically(path, '');
  }
}

/** When the agent last sent an event, in one project or in any. */
export const lastFired = (locations: Locations, agent: AgentName, projectRoot?: string): Date | undefined =>
  statSync(marker(locations, agent, projectRoot), { throwIfNoEntry: false })?.mtime;
