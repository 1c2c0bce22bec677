import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../core/errors.ts';
import { relayProblem } from '../daemon/launcher.ts';
import { writeAtomically } from '../state/files.ts';
import { runGit } from '../workspace/git.ts';
import type { Setup } from './setup.ts';

/** More than a full disk has left in a block that it has already given out. */
const TRIAL_BYTES = 64 * 1024;

async function gitProblem({ project, env }: Setup): Promise<string | undefined> {
  try {
    const { status, stderr } = await runGit(['rev-parse', '--git-dir'], { cwd: project.root, env });
    // Outside a repository, only the checkpoints need git.
    if (!project.git) return undefined;
    const mend = 'Run `git status` here, and do as it says.';
    if (status !== 0) return `git refuses this repository (${stderr.split('\n')[0]}). ${mend}`;
    // Only a git that takes settings from the environment can have a repository's own hooks turned off.
    const { stdout } = await runGit(['config', 'core.hooksPath'], { cwd: project.root, env });
    return String(stdout).trim() === '/dev/null' ? undefined : 'gatehook needs git 2.31 or later. Upgrade git.';
  } catch {
    return 'git could not be started. Install it, or put it on the PATH that the agents have.';
  }
}

function stateProblem({ locations: { state } }: Setup): string | undefined {
  const trial = join(state, 'doctor');
  try {
    writeAtomically(trial, new Uint8Array(TRIAL_BYTES));
    rmSync(trial, { force: true });
    return undefined;
  } catch (error) {
    const cause = messageOf(error).split(',')[0];
    return `${state} cannot be written to (${cause}), so there are no checkpoints and no log. Make it writable, or free some space.`;
  }
}

/** What gatehook needs of the machine and does not have, each with its mend. */
export const machineProblems = async (setup: Setup): Promise<string[]> =>
  [await gitProblem(setup), stateProblem(setup), relayProblem()].filter((problem) => problem !== undefined);
