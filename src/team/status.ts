import { messageOf } from '../core/errors.ts';
import type { Locations } from '../state/locations.ts';
import { TeamClient, Unreachable } from './client.ts';
import { isInTeam, membershipFile, teamPolicyFile } from './membership.ts';
import { fetchPolicy, unshippedBytes } from './sync.ts';

/** For `gatehook doctor`. Being offline is no fault, and a token that the server refuses is one. */
export async function teamStatus(locations: Locations): Promise<{ problems: string[]; notes: string[] }> {
  if (!isInTeam(locations)) return { problems: [], notes: [] };
  const { url, name } = membershipFile(locations).read() ?? {};
  const version = teamPolicyFile(locations).read()?.version;
  const waiting = unshippedBytes(locations);
  const policy = version ? `policy version ${version}` : 'no policy';
  const backlog = waiting > 0 ? `${Math.ceil(waiting / 1000)} kB of the log is not shipped yet` : 'the log is shipped';
  const notes = url ? [`Team: ${url}, as ${name}, with ${policy}; ${backlog}.`] : [];
  try {
    const latest = await fetchPolicy(await TeamClient.of(locations));
    if (latest.version !== version) notes.push(`Team: version ${latest.version} is out. Run: gatehook sync`);
  } catch (error) {
    const trouble = `Team: ${messageOf(error)}`;
    return error instanceof Unreachable ? { problems: [], notes: [...notes, trouble] } : { problems: [trouble], notes };
  }
  return { problems: [], notes };
}
