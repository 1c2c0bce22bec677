import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../core/event.ts';
import type { Locations } from '../state/locations.ts';
import { Stored } from '../state/stored.ts';

/** What `gatehook login` leaves on a machine. */
export interface Membership {
  /** The server's address, without a final slash. */
  url: string;
  /** The token's name. */
  name: string;
  /** Absent when the keychain has it. */
  token?: string;
  /** What it took at login to reach the server and the keychain. An agent may keep these from its hooks. */
  env: Environment;
}

/** For each file of the audit log, when it was made and how many of its bytes the server has. */
export type Shipped = Record<string, { born: number; offset: number }>;

export const teamFolder = ({ state }: Locations): string => join(state, 'team');

const stored = <T>(locations: Locations, name: string) => new Stored<T>(join(teamFolder(locations), `${name}.json`), 1);

export const membershipFile = (locations: Locations) => stored<Membership>(locations, 'membership');
export const teamPolicyFile = (locations: Locations) =>
  stored<{ url: string; version: number; text: string }>(locations, 'policy');
export const shippedFile = (locations: Locations) => stored<Shipped>(locations, 'shipped');
/** Why the last exchange with the server failed, while that is something which a person has to mend. */
export const troubleFile = (locations: Locations) => stored<string>(locations, 'trouble');

/** All that a hook spends on teams where there is none. */
export const isInTeam = (locations: Locations): boolean => existsSync(membershipFile(locations).path);
