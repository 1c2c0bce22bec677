import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { gitEnvironment, splitNul } from '../../workspace/git.ts';
import { findProject } from '../../workspace/project.ts';
import { isSameStamp, stampAt } from '../../workspace/stamps.ts';

const MOST_OUTPUT_BYTES = 100_000_000;

/** The files that git tracks although a `.gitignore` covers them. git is asked only when its index has changed. */
export class TrackedDespiteRules {
  private stamp?: string;
  private paths: string[] = [];

  constructor(private readonly root: string) {}

  /** The same array for as long as it holds the same. `afresh` is for when the rules may have changed. */
  current(afresh = false): readonly string[] {
    const { root, git } = findProject(this.root);
    const stamp = git && root === this.root ? stampAt(join(git.dir, 'index')) : '';
    if (!afresh && isSameStamp(this.stamp, stamp)) return this.paths;
    this.stamp = stamp;
    const paths = stamp === '' ? [] : this.askGit();
    if (paths.join('\0') !== this.paths.join('\0')) this.paths = paths;
    return this.paths;
  }

  /** None where git is missing or refuses the repository, which the guard tells of. */
  private askGit(): string[] {
    const args = ['ls-files', '-z', '--cached', '--ignored', '--exclude-per-directory=.gitignore'];
    // It reads no file's content, so the monitor is the only program that a repository could have it run.
    const env = gitEnvironment([['core.fsmonitor', 'false']], { env: process.env });
    const { status, stdout } = spawnSync('git', args, {
      cwd: this.root,
      env,
      maxBuffer: MOST_OUTPUT_BYTES,
      windowsHide: true,
    });
    return status === 0 ? splitNul(stdout) : [];
  }
}
