import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isForeign } from '../analysis/index/listing.ts';
import { UsageError, UserError } from '../core/errors.ts';
import { decode, MOST_SCANNED_BYTES } from '../secrets/text.ts';
import { splitBatch } from '../workspace/blobs.ts';
import { git, runGit, splitNul, type GitOptions } from '../workspace/git.ts';
import type { Project } from '../workspace/project.ts';
import { keyOf } from './baseline.ts';
import type { Judged, Overlay, Survey, Surveyor } from './survey.ts';

/** Two versions of the project, each as an overlay on the disk, and the files in which they differ. */
export interface ChangeSet {
  paths: string[];
  before: Overlay;
  after: Overlay;
}

/** For each file, the id of its blob. `null` where there is no regular file. */
export type Blobs = Map<string, string | null>;

const lines = (ids: readonly string[]) => ids.map((id) => `${id}\n`).join('');

/** The size of each of the objects that the repository has. */
export async function objectSizes(ids: readonly string[], options: GitOptions): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const output = await git(['cat-file', '--batch-check'], { ...options, input: lines(ids) });
  const rows = [...output.toString().matchAll(/^(\w+) \w+ (\d+)$/gm)];
  return new Map(rows.map(([, id = '', size]) => [id, Number(size)]));
}

/** A blob that is too large to be looked at, or that a partial clone lacks, is left out. */
export async function readBlobs(blobs: Blobs, options: GitOptions): Promise<Overlay> {
  const ids = [...new Set(blobs.values())].filter((id) => id !== null);
  const wanted = [...(await objectSizes(ids, options))].filter(([, size]) => size <= MOST_SCANNED_BYTES);
  const texts = new Map<string | null, string | null>([[null, null]]);
  if (wanted.length > 0) {
    const output = await git(['cat-file', '--batch'], { ...options, input: lines(wanted.map(([id]) => id)) });
    const contents = splitBatch(output);
    for (const [position, [id]] of wanted.entries()) {
      const content = contents[position];
      if (content) texts.set(id, decode(content));
    }
  }
  return Object.fromEntries([...blobs].flatMap(([path, id]) => (texts.has(id) ? [[path, texts.get(id) ?? null]] : [])));
}

/** The older side of each file that `git diff ARGS` lists. */
export async function differences(args: readonly string[], options: GitOptions): Promise<Blobs> {
  const format = ['--raw', '-z', '--no-abbrev', '--no-renames', '--no-relative', '--ignore-submodules'];
  const fields = splitNul(await git(['diff', ...format, ...args, '--'], options));
  const blobs: Blobs = new Map();
  for (let position = 0; position < fields.length; position += 2) {
    const [mode = '', , id = '', , status] = (fields[position] ?? '').split(' ');
    if (status !== 'U') blobs.set(fields[position + 1] ?? '', mode.startsWith(':100') ? id : null);
  }
  return blobs;
}

export const emptyTree = async (options: GitOptions): Promise<string> =>
  String(await git(['hash-object', '-t', 'tree', '--stdin'], options)).trim();

async function commitId(name: string, options: GitOptions): Promise<string | undefined> {
  const { status, stdout } = await runGit(
    ['rev-parse', '-q', '--verify', '--end-of-options', `${name}^{commit}`],
    options,
  );
  return status === 0 ? String(stdout).trim() : undefined;
}

/** What the next commit starts from: HEAD, and also whatever is being merged or picked. */
async function parents(project: Project, options: GitOptions): Promise<string[]> {
  const joining = ['MERGE_HEAD', 'CHERRY_PICK_HEAD'].filter((name) => existsSync(join(project.git?.dir ?? '', name)));
  const [head, ...others] = await Promise.all(['HEAD', ...joining].map((name) => commitId(name, options)));
  return [head ?? (await emptyTree(options)), ...others.filter((id) => id !== undefined)];
}

async function forkPoint(base: string, options: GitOptions): Promise<string> {
  const id = await commitId(base, options);
  if (!id) throw new UsageError(`"${base}" names no commit in this repository.`);
  const { status, stdout } = await runGit(['merge-base', id, 'HEAD'], options);
  if (status === 0) return String(stdout).trim();
  throw new UserError(`"${base}" shares no history with HEAD. In a shallow clone, fetch more of it.`);
}

export interface Selection {
  /** git's index takes the place of the working tree. */
  staged?: boolean;
  /** Changes count from where HEAD left this commit. */
  base?: string;
}

/** One change set for each commit that the selected version descends from. */
export async function changeSets(project: Project, { staged, base }: Selection, options: GitOptions) {
  const untracked = splitNul(await git(['ls-files', '-z', '--others', '--exclude-standard'], options))
    .filter((path) => !path.endsWith('/') && !isForeign(path))
    .map((path) => [path, null] as const);
  const after = staged ? await readBlobs(new Map([...untracked, ...(await differences([], options))]), options) : {};
  const sets: ChangeSet[] = [];
  for (const commit of base === undefined ? await parents(project, options) : [await forkPoint(base, options)]) {
    const tracked = await differences(staged ? ['--cached', commit] : [commit], options);
    const old = new Map([...(staged ? [] : untracked), ...tracked].filter(([path]) => !isForeign(path)));
    sets.push({ paths: [...old.keys()], before: await readBlobs(old, options), after });
  }
  return sets;
}

/** In a merge, only what neither side had is new. */
export async function introducedBy(
  surveyor: Surveyor,
  sets: readonly ChangeSet[],
  depth: 'standard' | 'deep',
): Promise<Pick<Survey, 'notVerified' | 'verified'> & { introduced: Judged[] }> {
  const [first, ...others] = await Promise.all(
    sets.map(({ paths, before, after }) =>
      surveyor.compare({ paths, depth, overlay: after }, () => ({ ...after, ...before })),
    ),
  );
  const { introduced = [], notVerified = [], verified = 0 } = first ?? {};
  const alsoNew = others.map((other) => new Set(other.introduced.map(({ finding }) => keyOf(finding))));
  return {
    introduced: introduced.filter(({ finding }) => alsoNew.every((keys) => keys.has(keyOf(finding)))),
    notVerified: notVerified.filter(({ path }) => sets.every(({ paths }) => paths.includes(path))),
    verified,
  };
}
