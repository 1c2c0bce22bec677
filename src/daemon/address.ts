import { join } from 'node:path';
import { buildId } from '../core/package.ts';
import { readText, writeAtomically } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';

/**
 * Where a daemon listens, in a file that only its user can read. A client sends `knock` and trusts the listener only
 * if it answers `proof`. Both die with the daemon, so a stranger who takes over the port learns nothing of use.
 */
export interface Address {
  port: number;
  knock: string;
  proof: string;
  pid: number;
}

const FORMAT = '1';

export const daemonsFolder = ({ state }: Locations): string => join(state, 'daemons');

/** One for each build, so that two versions never meet. */
export const addressFile = (locations: Locations): string => join(daemonsFolder(locations), buildId());

/** Exists while a daemon is starting. */
export const startMarker = (address: string): string => `${address}.starting`;

export const START_MILLISECONDS = 10_000;

/** Inside `gatehook sandbox`, this variable holds the address of the only listener that may answer. */
export const SANDBOX_VARIABLE = 'GATEHOOK_SANDBOX';

function parseAddress(text: string | undefined): Address | undefined {
  const [format, port, knock, proof, pid] = text?.trim().split(' ') ?? [];
  return format === FORMAT && knock && proof ? { port: Number(port), knock, proof, pid: Number(pid) } : undefined;
}

export const formatAddress = ({ port, knock, proof, pid }: Address): string =>
  `${FORMAT} ${port} ${knock} ${proof} ${pid}`;

export const readAddress = (file: string): Address | undefined => parseAddress(readText(file));

export function writeAddress(file: string, address: Address): void {
  writeAtomically(file, `${formatAddress(address)}\n`);
}
