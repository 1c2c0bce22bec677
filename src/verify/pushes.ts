import { isForeign } from '../analysis/index/listing.ts';
import { git, runGit, splitNul, type GitOptions } from '../workspace/git.ts';
import { type ChangeSet, differences, emptyTree, readBlobs } from './revisions.ts';

/** Of a longer history, such as a first push, only the latest commits are looked at one by one. */
const MOST_SINGLE_COMMITS = 200;

export interface Pushed {
  /** One for each commit that the version descends from. */
  sets: ChangeSet[];
  /** Set for a single commit, whose `after` holds only the files that it changed. Otherwise it is a whole ref. */
  commit?: string;
}

async function changed(from: string, to: string, options: GitOptions) {
  return new Map([...(await differences([from, to], options))].filter(([path]) => !isForeign(path)));
}

async function setsOf(
  commit: string,
  parents: string[],
  options: GitOptions,
  whole?: ChangeSet['after'],
): Promise<ChangeSet[]> {
  const sets: ChangeSet[] = [];
  for (const parent of parents.length > 0 ? parents : [await emptyTree(options)]) {
    const old = await changed(parent, commit, options);
    const after = whole ?? (await readBlobs(await changed(commit, parent, options), options));
    sets.push({ paths: [...old.keys()], before: await readBlobs(old, options), after });
  }
  return sets;
}

/** What a push would publish, whatever is checked out. `input` is what git gives a pre-push hook. */
export async function* pushedChanges(input: string, options: GitOptions): AsyncGenerator<Pushed> {
  for (const [, local = '', remote = ''] of input.matchAll(/ ([0-9a-f]{40,64}) \S+ ([0-9a-f]{40,64})$/gm)) {
    const isCommit = async (id: string) => (await runGit(['cat-file', '-e', `${id}^{commit}`], options)).status === 0;
    if (!(await isCommit(local))) continue;
    const published = ['--remotes', ...((await isCommit(remote)) ? [remote] : [])];
    const listing = await git(['rev-list', '--parents', local, '--not', ...published, '--'], options);
    const commits = String(listing)
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split(' '));
    if (commits.length === 0) continue;

    const fresh = new Set(commits.map(([id]) => id));
    const starts = [...new Set(commits.flat())].filter((id) => !fresh.has(id));
    const untracked = splitNul(await git(['ls-files', '-z', '--others', '--exclude-standard'], options))
      .filter((path) => !path.endsWith('/'))
      .map((path) => [path, null] as const);
    const version = await readBlobs(new Map([...untracked, ...(await differences([local], options))]), options);
    yield { sets: await setsOf(local, starts, options, version) };
    for (const [commit = '', ...parents] of commits.slice(0, MOST_SINGLE_COMMITS)) {
      yield { commit, sets: await setsOf(commit, parents, options) };
    }
  }
}
