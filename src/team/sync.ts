import { statSync } from 'node:fs';
import { PROBE_SESSION } from '../audit/fired.ts';
import { readSegment, segments, segmentStats } from '../audit/log.ts';
import type { AuditRecord } from '../audit/record.ts';
import type { Locations } from '../state/locations.ts';
import type { PolicyVersion, Receipt } from './api.ts';
import { Unreachable, type TeamClient } from './client.ts';
import { isInTeam, membershipFile, shippedFile, teamPolicyFile, type Shipped } from './membership.ts';

/** Below what a proxy takes by default. */
const BATCH_BYTES = 500_000;

export async function fetchPolicy(client: TeamClient) {
  const { version, text } = await client.json<Partial<PolicyVersion>>('GET', '/v1/policy');
  if (typeof version !== 'number' || typeof text !== 'string') throw new Unreachable(`${client.url} sent no policy.`);
  return { url: client.url, version, text };
}

/** Resolves to the version that is now in force. */
export async function pullPolicy(client: TeamClient, locations: Locations): Promise<number> {
  const policy = await fetchPolicy(client);
  const file = teamPolicyFile(locations);
  if (isInTeam(locations) && JSON.stringify(file.read()) !== JSON.stringify(policy)) file.write(policy);
  return policy.version;
}

/** Each file of the log, with its size and how much of it has been shipped. */
function progress(locations: Locations, shipped = shippedFile(locations).read() ?? {}) {
  return segments(locations).flatMap((number) => {
    const { size, birthtimeMs: born } = segmentStats(locations, number) ?? {};
    if (size === undefined || born === undefined) return [];
    const known = shipped[number];
    // A log that was deleted starts again under the same names.
    return { number, size, born, offset: known?.born === born && known.offset <= size ? known.offset : 0 };
  });
}

const markOf = (files: ReturnType<typeof progress>): Shipped =>
  Object.fromEntries(files.map(({ number, born, offset }) => [number, { born, offset }]));

export const unshippedBytes = (locations: Locations): number =>
  progress(locations).reduce((sum, { size, offset }) => sum + size - offset, 0);

/** What happened before a person joined is not the team's to see. */
export function shipFromNow(locations: Locations): void {
  shippedFile(locations).write(markOf(progress(locations).map((file) => ({ ...file, offset: file.size }))));
}

/**
 * Sends what the server has not acknowledged. The mark moves only after it has, and the server ignores an id that it
 * knows, so a record counts once however often it is sent.
 */
export async function shipEvents(client: TeamClient, locations: Locations): Promise<{ sent: number; lost: string[] }> {
  const result = { sent: 0, lost: [] as string[] };
  const mark = shippedFile(locations).read();
  const loggedIn = statSync(membershipFile(locations).path, { throwIfNoEntry: false })?.mtimeMs;
  if (loggedIn === undefined) return result;
  // The mark may be damaged, or a logout may have just removed it. Then only their times tell which records are the team's.
  const isTeams = ({ session, time }: AuditRecord) =>
    session !== PROBE_SESSION && (mark !== undefined || Date.parse(time) >= Math.floor(loggedIn));
  const files = progress(locations, mark ?? {});
  for (const file of files) {
    while (file.offset < file.size) {
      const { records, end } = readSegment(locations, file.number, file.offset, BATCH_BYTES);
      if (end === file.offset) break;
      const events = records.filter(isTeams);
      if (events.length > 0) {
        const sending = { json: { events }, seconds: 30 };
        const { rejected } = await client.json<Partial<Receipt>>('POST', '/v1/events', sending);
        if (!rejected) throw new Unreachable(`${client.url} sent no receipt.`);
        result.sent += events.length - rejected.length;
        result.lost.push(...rejected.map(({ problem }) => problem));
      }
      file.offset = end;
      if (!isInTeam(locations)) return result;
      if (mark) shippedFile(locations).write(markOf(files));
    }
  }
  if (!mark && isInTeam(locations)) shippedFile(locations).write(markOf(files));
  return result;
}
