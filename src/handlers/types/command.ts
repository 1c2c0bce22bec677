import { runCommand } from '../../gates/run.ts';
import type { Job, Means } from '../job.ts';
import { readEnding, type Said } from '../reply.ts';

const SHELLS = { bash: ['bash', '-c'], powershell: ['pwsh', '-NoProfile', '-Command'] };

/** Starts a program with no shell between. */
export const direct = (...args: string[]) => ({ command: 'exec "$@"', args });

function commandOf({ handler: { command = '', args, shell }, env }: Job) {
  const filled = (word: string) => word.replaceAll('${CLAUDE_PROJECT_DIR}', () => env['CLAUDE_PROJECT_DIR'] ?? '');
  if (args) return direct(...[command, ...args].map(filled));
  return shell ? direct(...SHELLS[shell], command) : { command };
}

export async function run(job: Job, { signal, runGate = runCommand }: Means): Promise<Said> {
  const { handler, payload, cwd, env, seconds } = job;
  const ending = await runGate({ ...commandOf(job), input: `${JSON.stringify(payload)}\n`, cwd, env, seconds, signal });
  return readEnding(ending, handler.event, seconds);
}
