import { existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../core/event.ts';
import { digest } from '../../core/text.ts';
import { entriesOf, makePrivateFolder, readText, writeAtomically } from '../../state/files.ts';
import type { Locations } from '../../state/locations.ts';
import { Stored } from '../../state/stored.ts';
import { splitBatch } from '../blobs.ts';
import { GitError, runGit } from '../git.ts';

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

const CONFIG = `[core]
repositoryFormatVersion = 0
sharedRepository = 0600
compression = 1
protectNTFS = false
useReplaceRefs = false
warnAmbiguousRefs = false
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

const FRAME = { 'git/config': CONFIG, 'git/info/attributes': ATTRIBUTES, 'git/HEAD': 'ref: refs/heads/none\n' };

const DAMAGED_OBJECT =
  /^.*(?:corrupt loose object|object corrupt or missing|is corrupt$|object file .* is empty$|unable to (?:unpack|parse) \w+ header).*$/gm;

const MISSING_TREE = /unable to read tree|not a tree object/;

/** Not git's drafts, which another process may be about to fill. */
const OBJECT_FILE = /^(?:[\da-f]{38}$|pack-)/;

/** What a checkpoint recorded cannot be read back. */
export class DamageError extends GitError {
  constructor() {
    super('its stored content is damaged, as after a power cut');
  }
}

export const checkpointsFolder = ({ state }: Locations): string => join(state, 'checkpoints');

const rootFile = (folder: string): Stored<string> => new Stored(join(folder, 'root.json'), 1);

interface GitCall {
  /** The folder that `index` describes. */
  root?: string;
  index?: string;
  input?: string | Uint8Array;
  settings?: string[];
}

const queues = new Map<string, Promise<unknown>>();
const swept = new Set<string>();

/**
 * The checkpoints of one project: a git object store that shares nothing with the project's own, and our records.
 * Every file in it is written whole and then renamed, so it needs no lock, and a kill leaves only litter.
 */
export class Store {
  /** Of its folder. It gives nothing of the root away. */
  readonly name: string;
  readonly folder: string;

  constructor(
    readonly locations: Locations,
    readonly root: string,
    readonly env: Environment,
  ) {
    this.name = digest(root);
    this.folder = join(checkpointsFolder(locations), this.name);
  }

  static named(name: string, locations: Locations, env: Environment): Store | undefined {
    const root = rootFile(join(checkpointsFolder(locations), name)).read();
    return root === undefined ? undefined : new Store(locations, root, env);
  }

  path(...names: string[]): string {
    return join(this.folder, ...names);
  }

  /** Also puts right whatever of the store's frame is damaged. */
  create(): void {
    for (const name of ['git/objects', 'git/refs', 'indexes']) {
      if (!existsSync(this.path(name))) makePrivateFolder(this.path(name));
    }
    for (const [name, text] of Object.entries(FRAME)) {
      if (readText(this.path(name)) !== text) writeAtomically(this.path(name), text);
    }
    if (rootFile(this.folder).read() !== this.root) rootFile(this.folder).write(this.root);
    if (!swept.has(this.folder)) this.forgetEmptied();
    swept.add(this.folder);
  }

  /** The next snapshot then reads every file, and takes no object for granted. */
  startAfresh(): void {
    rmSync(this.path('head.json'), { force: true });
  }

  /** A power cut empties the newest objects. It ends every process too, so each needs to look only once. */
  private forgetEmptied(): void {
    const objects = this.path('git/objects');
    for (const folder of entriesOf(objects)) {
      for (const { name } of entriesOf(join(objects, folder.name))) {
        const path = join(objects, folder.name, name);
        if (!OBJECT_FILE.test(name) || statSync(path, { throwIfNoEntry: false })?.size !== 0) continue;
        this.startAfresh();
        rmSync(path, { force: true });
      }
    }
  }

  /** git never writes an object that it has a file for. So a damaged one goes, and all is recorded afresh next time. */
  private forgetDamaged(stderr: string): void {
    for (const [line] of stderr.matchAll(DAMAGED_OBJECT)) {
      const [, folder, name] = /\b([\da-f]{2})\/?([\da-f]{38})\b/.exec(line) ?? [];
      if (folder && name) rmSync(this.path('git/objects', folder, name), { force: true });
      this.startAfresh();
    }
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
    const run = (words: readonly string[], input?: GitCall['input']) =>
      runGit([...options, ...words], {
        cwd: root ?? this.folder,
        env: { PATH, SystemRoot },
        set: { GIT_CONFIG_NOSYSTEM: '1', GIT_WORK_TREE: root, GIT_INDEX_FILE: index },
        input,
      });
    const { status, stdout, stderr } = await run(args, input);
    if (stderr.search(DAMAGED_OBJECT) >= 0) {
      this.forgetDamaged(stderr + (await run(['fsck', '--no-dangling'])).stderr);
      if (status !== 0) throw new DamageError();
    }
    if (status !== 0 && MISSING_TREE.test(stderr)) throw new DamageError();
    if (status !== 0) throw new GitError(`git ${args[0]} failed: ${stderr.trim().split('\n')[0]}`);
    return stdout;
  }

  /** The content of each object, in order. */
  async contents(ids: readonly string[]): Promise<Buffer[]> {
    const output = await this.git(['cat-file', '--batch'], { input: ids.map((id) => `${id}\n`).join('') });
    const contents = splitBatch(output);
    return ids.map((id, position) => {
      const content = contents[position];
      if (!content) throw new GitError(`object ${id} is missing from ${this.folder}`);
      return content;
    });
  }
}
