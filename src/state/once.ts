import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Event } from '../core/event.ts';
import { digest } from '../core/text.ts';
import { makePrivateFolder } from './files.ts';
import { sessionFolder } from './folders.ts';
import type { Locations } from './locations.ts';

/** Where the disk cannot remember, this process does. */
const unrecorded = new Set<string>();

/** Returns `message` the first time that a session meets it, and `undefined` after that. */
export function oncePerSession(locations: Locations, event: Event, message: string): string | undefined {
  const folder = sessionFolder(locations, event);
  const marker = join(folder, `told-${digest(message)}`);
  if (unrecorded.has(marker) || existsSync(marker)) return undefined;
  try {
    makePrivateFolder(folder);
    writeFileSync(marker, '', { mode: 0o600 });
  } catch {
    if (unrecorded.size > 1000) unrecorded.clear();
    unrecorded.add(marker);
  }
  return message;
}
