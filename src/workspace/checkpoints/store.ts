import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../core/event.ts';
import { digest } from '../../core/text.ts';
import { makePrivateFolder, writeAtomically } from '../../state/files.ts';
import type { Locations } from '../../state/locations.ts';
import { Stored } from '../../state/stored.ts';
import { GitError, runGit } from '../git.ts';

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

const CONFIG = `[core]
repositoryFormatVersion = 0
sharedRepository = 0600
compression = 1
protectNTFS = false
fileMode = ${process.platform !== 'win32'}
[index]
version = 4
skipHash = true
[pack]
window = 0
[gc]
writeCommitGraph = false
[repack]
writeBitmaps = false
updateServerInfo = false
`;

/** Outranks the project's own attributes, so that every file is kept byte for byte. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding\n';

export const checkpointsFolder = ({ state }: Locations): string => join(state, 'checkpoints');

export const rootFile = (folder: string): Stored<string> => new Stored(join(folder, 'root.json'), 1);

interface GitCall {
  /** The folder that `index` describes. */
  root?: string;
  index?: string;
  input?: string | Uint8Array;
  settings?: string[];
}

const queues = new Map<string, Promise<unknown>>();

/**
 * The checkpoints of one project: a git object store that shares nothing with the project's own, and our records.
 * Every file in it is written whole and then renamed, so it needs no lock, and a kill leaves only litter.
 */
export class Store {
  readonly folder: string;

  constructor(
    readonly locations: Locations,
    readonly root: string,
    readonly env: Environment,
  ) {
    this.folder = join(checkpointsFolder(locations), digest(root));
  }

  path(...names: string[]): string {
    return join(this.folder, ...names);
  }

  create(): void {
    if (existsSync(rootFile(this.folder).path)) return;
    for (const name of ['git/objects', 'git/refs', 'indexes']) makePrivateFolder(this.path(name));
    writeAtomically(this.path('git/config'), CONFIG);
    writeAtomically(this.path('git/info/attributes'), ATTRIBUTES);
    writeAtomically(this.path('git/HEAD'), 'ref: refs/heads/none\n');
    rootFile(this.folder).write(this.root);
  }

  /** One at a time in this process, so that parallel calls do not each record the same files. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = (queues.get(this.folder) ?? Promise.resolve()).then(work);
    const done: Promise<unknown> = result
      .catch(() => {})
      .then(() => queues.get(this.folder) === done && queues.delete(this.folder));
    queues.set(this.folder, done);
    return result;
  }

  /** Reads no configuration but the store's own, so there are no filters to look for and turn off. */
  async git(args: readonly string[], { root, index, input, settings = [] }: GitCall = {}): Promise<Buffer> {
    const { PATH, SystemRoot } = this.env;
    const options = [`--git-dir=${this.path('git')}`, ...settings.flatMap((setting) => ['-c', setting])];
    const { status, stdout, stderr } = await runGit([...options, ...args], {
      cwd: root ?? this.folder,
      env: { PATH, SystemRoot },
      set: { GIT_CONFIG_NOSYSTEM: '1', GIT_WORK_TREE: root, GIT_INDEX_FILE: index },
      input,
    });
    if (status !== 0) throw new GitError(`git ${args[0]} failed: ${stderr.trim().split('\n')[0]}`);
    return stdout;
  }

  /** The content of each object, in order. */
  async contents(ids: readonly string[]): Promise<Buffer[]> {
    const output = await this.git(['cat-file', '--batch'], { input: ids.map((id) => `${id}\n`).join('') });
    let position = 0;
    return ids.map((id) => {
      const start = output.indexOf('\n', position) + 1;
      const size = Number(output.toString('latin1', position, start - 1).split(' ')[2]);
      if (Number.isNaN(size)) throw new GitError(`object ${id} is missing from ${this.folder}`);
      position = start + size + 1;
      return output.subarray(start, start + size);
    });
  }
}
