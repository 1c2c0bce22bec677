/** Tells the session of an `agent` handler from a person's, so that it starts no handler and changes nothing. */
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../core/event.ts';
import { digest } from '../core/text.ts';
import { writeAtomically } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';

/** With this prefix it gets past both Gemini CLI's filter of a hook's environment and the sandbox's. */
const VARIABLE = 'GEMINI_CLI_GATEHOOK_NESTED';

const markerOf = ({ state }: Locations, token: string) => join(state, 'nested', digest(token));

/** The variable alone is not enough, or an agent could set it to be rid of the handlers. */
export function isNested(env: Environment, locations: Locations): boolean {
  const token = env[VARIABLE];
  return token !== undefined && existsSync(markerOf(locations, token));
}

export async function asNested<T>(locations: Locations, work: (env: Environment) => Promise<T>): Promise<T> {
  const token = randomUUID();
  writeAtomically(markerOf(locations, token), '');
  try {
    return await work({ [VARIABLE]: token });
  } finally {
    rmSync(markerOf(locations, token), { force: true });
  }
}
