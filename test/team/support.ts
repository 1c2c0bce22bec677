import { execFile } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { dutyFile } from '../../src/team/courier.ts';
import { readText } from '../../src/state/files.ts';
import { BIN, testHome } from '../support/home.ts';
import { isRunning } from '../support/wait.ts';

/** Runs the CLI without blocking this process, which may be the server. */
export const cli = (home, args, { input = '', env = {} } = {}) =>
  new Promise<{ status: number; stdout: string; stderr: string }>((resolve) => {
    const child = execFile(
      process.execPath,
      [BIN, ...args],
      { cwd: home.project, env: { ...home.env, ...env } },
      (_error, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
    );
    child.stdin.end(input);
  });

export function stopCourier(home, signal = 'SIGTERM') {
  const pid = Number(readText(dutyFile(home.locations)));
  if (pid && isRunning(pid)) process.kill(pid, signal);
}

/** Logs a home in, and never by way of a keychain. */
export async function logIn(home, team, secret = team.agent.secret) {
  onTestFinished(() => stopCourier(home));
  return cli(home, ['login', team.url, '--no-keychain'], { input: `${secret}\r\n` });
}

export async function memberHome(team, files = {}) {
  const home = testHome(files);
  const { status, stderr } = await logIn(home, team);
  if (status !== 0) throw new Error(stderr);
  return home;
}
