import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { GateFailure, GateRun } from '../core/command.ts';

const TAIL = { lines: 40, characters: 3000 };

/**
 * Runs the gate, `$1`, beside a watcher that ends the whole process group when descriptor 3 closes. That happens
 * even if gatehook is killed outright.
 */
const SUPERVISOR =
  '(read _ <&3; kill -s KILL 0) >/dev/null 2>&1 & gate=$1; shift; exec /bin/sh -c "$gate" sh "$@" 2>&1 3<&-';

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}

/** On Linux, finds the processes that left the group by the variable that they inherited from this run. */
async function killStrays(marker: string): Promise<void> {
  // In a sandbox, /proc may number the processes differently.
  if ((await readlink('/proc/self').catch(() => '')) !== String(process.pid)) return;
  const pids = (await readdir('/proc').catch(() => [])).filter((name) => /^\d+$/.test(name));
  for (const pid of pids) {
    if ((await readFile(`/proc/${pid}/environ`).catch(() => '')).includes(marker)) kill(Number(pid));
  }
}

function tailOf(output: string): string {
  const lines = stripVTControlCharacters(output)
    .trimEnd()
    .split(/\r?\n/)
    // A progress bar redraws its line; only the last drawing was meant to stay.
    .map((line) => line.slice(line.lastIndexOf('\r') + 1));
  return lines.slice(-TAIL.lines).join('\n').slice(-TAIL.characters);
}

function start({ command, args = [], cwd, env }: GateRun, marker: string) {
  const PATH = [join(cwd, 'node_modules', '.bin'), env['PATH'], dirname(process.execPath)]
    .filter(Boolean)
    .join(delimiter);
  const options = { cwd, env: { ...env, PATH, GATEHOOK_GATE: marker, GATEHOOK_FILE: args[0] }, windowsHide: true };
  if (process.platform === 'win32') {
    return spawn(command.replaceAll('"$@"', '"%GATEHOOK_FILE%"'), {
      ...options,
      shell: true,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
  }
  return spawn('/bin/sh', ['-c', SUPERVISOR, 'sh', command, ...args], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
}

/** Resolves to `undefined` when the gate passes. Its processes end with it. */
export async function runGate(run: GateRun): Promise<GateFailure | undefined> {
  run.signal.throwIfAborted();
  const marker = randomUUID();
  const child = start(run, marker);
  const streams = [child.stdout, child.stderr].filter((stream) => stream !== null);
  let output = '';
  for (const stream of streams) {
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-20 * TAIL.characters)));
  }
  const closed = new Promise((resolve) => child.once('close', resolve));

  let timedOut = false;
  const endGroup = () => (process.platform === 'win32' ? child.kill() : child.pid && kill(-child.pid));
  const cutShort = () => {
    timedOut = true;
    endGroup();
  };
  const timer = setTimeout(cutShort, run.seconds * 1000);
  run.signal.addEventListener('abort', cutShort);
  try {
    const status = await new Promise<number | string | null>((resolve, reject) => {
      child.once('error', reject).once('exit', (code, signal) => resolve(code ?? signal));
    });
    clearTimeout(timer);
    endGroup();
    // A build tool's own daemon may outlive a run that went well, but not one that hung.
    if (timedOut) await killStrays(marker);
    // Such a daemon may also hold the pipes open.
    const patience = setTimeout(() => child.stdio.forEach((stream) => stream?.destroy()), 500);
    await closed;
    clearTimeout(patience);
    if (status === 0 && !timedOut) return undefined;
    const ending = typeof status === 'number' ? `failed with exit code ${status}` : `was ended by ${status}`;
    const how = timedOut ? `did not finish in ${Math.round(run.seconds * 10) / 10} s` : ending;
    return { how, timedOut, tail: tailOf(output) };
  } finally {
    clearTimeout(timer);
    run.signal.removeEventListener('abort', cutShort);
  }
}
