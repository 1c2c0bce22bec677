import { spawn } from 'node:child_process';
import { parse } from 'node:path';
import { distFile } from './package.ts';

/**
 * Starts one of the package's entries in a process that outlives this one. Its task goes through a pipe, since it may
 * hold credentials. Resolves once the task has been handed over.
 */
export function startDetached(
  entry: string,
  task: unknown,
  env: Record<string, string | undefined> = {},
): Promise<void> {
  const { PATH, SystemRoot } = process.env;
  const child = spawn(process.execPath, [distFile(entry)], {
    cwd: parse(process.execPath).root,
    env: { PATH, SystemRoot, ...env },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  child.unref();
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.stdin.once('error', reject).end(JSON.stringify(task), resolve);
  });
}

/** The task of a process that `startDetached` started. */
export const readTask = async <Task>(): Promise<Task> =>
  JSON.parse(Buffer.concat(await process.stdin.toArray()).toString()) as Task;
