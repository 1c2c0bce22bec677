/**
 * A hook never talks to the server or the keychain itself. A process of its own does, the courier, which has the
 * environment that it takes: the daemon has none of the person's, and Node reads extra certificates only as it starts.
 */
import { statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { distFile } from '../core/package.ts';
import { writeAtomically } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import type { ApprovalAnswer, ApprovalRequest } from './api.ts';
import { membershipFile, teamFolder, troubleFile } from './membership.ts';

export const COURIER_VARIABLES = ['DBUS_SESSION_BUS_ADDRESS', 'XDG_RUNTIME_DIR', 'NODE_EXTRA_CA_CERTS', 'SystemRoot'];

/** A courier that has not touched its file for this long is gone. */
export const SILENCE_MILLISECONDS = 10_000;

/** Holds the process id of the courier that keeps the machine in step. */
export const dutyFile = (locations: Locations): string => join(teamFolder(locations), 'courier');

/** The jobs that a hook waits for. */
export interface Errands {
  approval(request: ApprovalRequest): Promise<ApprovalAnswer>;
  /** Resolves to whether the server had an index, which is then in `file`. */
  index(request: { root: string; file: string; path?: string }): Promise<boolean>;
}

export type ErrandReply = { result: unknown } | { error: string };

async function spawnCourier(locations: Locations, job: 'sync' | keyof Errands, signal?: AbortSignal) {
  const { spawn } = await import('node:child_process');
  const isLasting = job === 'sync';
  return spawn(process.execPath, [distFile('courier.js'), job, JSON.stringify(locations)], {
    cwd: parse(process.execPath).root,
    env: { ...membershipFile(locations).read()?.env, HOME: locations.home },
    detached: isLasting,
    stdio: isLasting ? 'ignore' : ['pipe', 'pipe', 'ignore'],
    windowsHide: true,
    signal,
  });
}

/** Sees to it that the log is shipped and the policy pulled. Resolves to what the person should know. */
export async function keepInStep(locations: Locations): Promise<string[]> {
  try {
    const touched = statSync(dutyFile(locations), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Math.abs(Date.now() - touched) > SILENCE_MILLISECONDS) {
      writeAtomically(dutyFile(locations), '');
      (await spawnCourier(locations, 'sync')).on('error', () => {}).unref();
    }
    const trouble = troubleFile(locations).read();
    return trouble ? [`gatehook: ${trouble}\nThe team's last policy stays in force, and the log waits on disk.`] : [];
  } catch {
    // The audit log's failure tells the person about the state folder.
    return [];
  }
}

export async function runErrand<Job extends keyof Errands>(
  locations: Locations,
  job: Job,
  request: Parameters<Errands[Job]>[0],
  signal?: AbortSignal,
): Promise<Awaited<ReturnType<Errands[Job]>>> {
  const child = await spawnCourier(locations, job, signal);
  child.on('error', () => {});
  child.stdin?.on('error', () => {}).end(JSON.stringify(request));
  const output = Buffer.concat((await child.stdout?.toArray()) ?? []).toString();
  const reply = JSON.parse(output || '{ "error": "the request was cut short." }') as ErrandReply;
  if ('error' in reply) throw new Error(reply.error);
  return reply.result as Awaited<ReturnType<Errands[Job]>>;
}
