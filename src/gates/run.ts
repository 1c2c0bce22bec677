import { spawn, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import type { Ending, GateFailure, GateRun } from '../core/command.ts';
import { MOST_PAYLOAD_BYTES } from '../core/limits.ts';

const TAIL = { lines: 40, characters: 3000 };

/**
 * Runs the command, `$1`, beside a watcher that ends the whole process group when descriptor 3 closes with no line
 * written to it. That happens even if gatehook is killed outright.
 */
const SUPERVISOR =
  '(read _ <&3 || kill -s KILL 0) >/dev/null 2>&1 & gate=$1; shift; exec /bin/sh -c "$gate" sh "$@" 3<&-';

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

export function tailOf(output: string): string {
  const lines = stripVTControlCharacters(output)
    .trimEnd()
    .split(/\r?\n/)
    // A progress bar redraws its line; only the last drawing was meant to stay.
    .map((line) => line.slice(line.lastIndexOf('\r') + 1));
  return lines.slice(-TAIL.lines).join('\n').slice(-TAIL.characters);
}

/** Starts a command that ends when this process does. */
export function start({ command, args = [], input, cwd, env }: Omit<GateRun, 'seconds' | 'signal'>, marker?: string) {
  const isGate = input === undefined;
  const PATH = [isGate && join(cwd, 'node_modules', '.bin'), env['PATH'], dirname(process.execPath)]
    .filter(Boolean)
    .join(delimiter);
  const GATEHOOK_FILE = isGate ? args[0] : undefined;
  const options = { cwd, env: { ...env, PATH, GATEHOOK_GATE: marker, GATEHOOK_FILE }, windowsHide: true };
  const stdin = isGate ? 'ignore' : 'pipe';
  if (process.platform === 'win32') {
    const words = isGate ? '"%GATEHOOK_FILE%"' : args.map((arg) => `"${arg.replaceAll('"', '""')}"`).join(' ');
    const line = command.replace(/^exec /, '').replaceAll('"$@"', () => words);
    return spawn(line, { ...options, shell: true, stdio: [stdin, 'pipe', 'pipe'] });
  }
  return spawn('/bin/sh', ['-c', `${SUPERVISOR}${isGate ? ' 2>&1' : ''}`, 'sh', command, ...args], {
    ...options,
    detached: true,
    stdio: [stdin, 'pipe', 'pipe', 'pipe'],
  });
}

export function endGroup(child: ChildProcess): void {
  if (process.platform === 'win32') child.kill();
  else if (child.pid) kill(-child.pid);
}

/** Keeps the end of what a stream carries. */
function collect(stream: Readable | null, most: number, output = { text: '' }) {
  stream?.setEncoding('utf8').on('data', (text: string) => {
    output.text += text;
    if (output.text.length > 2 * most) output.text = output.text.slice(-most);
  });
  return output;
}

/** Runs a gate or a hook to its end. A gate's processes end with it. */
export async function runCommand(run: GateRun): Promise<Ending> {
  run.signal.throwIfAborted();
  const marker = randomUUID();
  const child = start(run, marker);
  const isGate = run.input === undefined;
  const stdout = collect(child.stdout, isGate ? 20 * TAIL.characters : MOST_PAYLOAD_BYTES);
  const stderr = collect(child.stderr, 20 * TAIL.characters, isGate ? stdout : undefined);
  // Many hooks exit without reading their input.
  child.stdin?.on('error', () => {}).end(run.input);
  const closed = new Promise((resolve) => child.once('close', resolve));

  let timedOut = false;
  const cutShort = () => {
    timedOut = true;
    endGroup(child);
  };
  const timer = setTimeout(cutShort, run.seconds * 1000);
  run.signal.addEventListener('abort', cutShort);
  try {
    const status = await new Promise<number | string>((resolve, reject) => {
      child.once('error', reject).once('exit', (code, signal) => resolve(code ?? String(signal)));
    });
    clearTimeout(timer);
    if (isGate) endGroup(child);
    else (child.stdio[3] as Writable | undefined)?.on('error', () => {}).end('\n');
    // A build tool's own daemon may outlive a run that went well, but not one that hung.
    if (timedOut) await killStrays(marker);
    // Such a daemon may also hold the pipes open.
    const patience = setTimeout(() => child.stdio.forEach((stream) => stream?.destroy()), 500);
    await closed;
    clearTimeout(patience);
    return { status, timedOut, stdout: stdout.text, stderr: isGate ? '' : stderr.text };
  } finally {
    clearTimeout(timer);
    run.signal.removeEventListener('abort', cutShort);
  }
}

/** `undefined` when the command passed. */
export function failureOf({ status, timedOut, stdout, stderr }: Ending, seconds: number): GateFailure | undefined {
  if (status === 0 && !timedOut) return undefined;
  const ending = typeof status === 'number' ? `failed with exit code ${status}` : `was ended by ${status}`;
  const how = timedOut ? `did not finish in ${Math.round(seconds * 10) / 10} s` : ending;
  return { how, timedOut, tail: tailOf(stderr || stdout) };
}
