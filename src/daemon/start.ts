import { rmSync, statSync, writeFileSync } from 'node:fs';
import { parse } from 'node:path';
import { distFile } from '../core/package.ts';
import { makePrivateFolder } from '../state/files.ts';
import type { Locations } from '../state/locations.ts';
import { addressFile, daemonsFolder, START_MILLISECONDS, startMarker } from './address.ts';

/** Whether it falls to this process to start a daemon, since no other is starting one. */
export function claimStart(locations: Locations): boolean {
  try {
    const marker = startMarker(addressFile(locations));
    const marked = statSync(marker, { throwIfNoEntry: false });
    if (marked && Math.abs(Date.now() - marked.mtimeMs) < START_MILLISECONDS) return false;
    if (marked) rmSync(marker, { force: true });
    makePrivateFolder(daemonsFolder(locations));
    writeFileSync(marker, '', { flag: 'wx', mode: 0o600 });
    return true;
  } catch {
    // Another hook got there first, or the state folder cannot be written, which the verdict already reports.
    return false;
  }
}

/** Starts a daemon in the background. A failure is no matter: hooks work without one. */
export async function spawnDaemon(locations: Locations): Promise<void> {
  const { spawn } = await import('node:child_process');
  // It outlives this agent, so it gets none of the agent's credentials and holds none of its folders open.
  const { PATH, SystemRoot } = process.env;
  spawn(process.execPath, [distFile('daemon.js'), JSON.stringify(locations)], {
    cwd: parse(process.execPath).root,
    env: { HOME: locations.home, PATH, SystemRoot },
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', () => {})
    .unref();
}
