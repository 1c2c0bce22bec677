import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Environment } from '../core/event.ts';
import type { Locations } from '../state/locations.ts';
import { runGit } from '../workspace/git.ts';
import type { TeamClient } from './client.ts';
import { runErrand } from './courier.ts';
import { isInTeam, teamFolder } from './membership.ts';

const TRANSFER_SECONDS = 300;

export interface IndexName {
  project: string;
  branch: string;
}

/** The same for every way to clone a repository, and free of credentials: `github.com/acme/shop`. */
export const projectNameOf = (remote: string): string =>
  remote
    .replace(/^[\w+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d*)?/, '$1')
    .replace(/^(?:[^/]*@)?([^/:]+):\/?/, '$1/')
    .replace(/(?:\.git)?\/*$/, '')
    .toLowerCase();

/** CI checks out a commit, and names its branch in a variable. */
const BRANCH_VARIABLES = ['GITHUB_HEAD_REF', 'GITHUB_REF_NAME', 'CI_COMMIT_REF_NAME', 'BRANCH_NAME'];

export async function indexNameOf(root: string, env: Environment): Promise<IndexName> {
  const ask = async (...args: string[]) => (await runGit(args, { cwd: root, env })).stdout.toString().trim();
  const remote = await ask('config', '--get', 'remote.origin.url');
  const branch = await ask('symbolic-ref', '--quiet', '--short', 'HEAD');
  return {
    project: projectNameOf(remote) || basename(root),
    branch: branch || BRANCH_VARIABLES.map((name) => env[name]).find(Boolean) || 'HEAD',
  };
}

const pathOf = ({ project, branch }: IndexName) => `/v1/indexes?${new URLSearchParams({ project, branch }).toString()}`;

export async function uploadIndex(client: TeamClient, name: IndexName, bytes: Uint8Array): Promise<void> {
  await client.send('PUT', pathOf(name), { bytes, seconds: TRANSFER_SECONDS });
}

/** The branch's own index, or else the nearest that the project has. */
export async function downloadIndex(client: TeamClient, name: IndexName) {
  const { status, headers, body } = await client.send('GET', pathOf(name), {
    accept: [404],
    seconds: TRANSFER_SECONDS,
  });
  return status === 404 ? undefined : { data: body, branch: decodeURIComponent(headers.get('gatehook-branch') ?? '') };
}

/** For a hook: the team's index of a project that has none in `folder` yet. Without one, the index is simply built. */
export async function teamIndexFor(locations: Locations, root: string, folder: string, env: Environment) {
  if (!isInTeam(locations) || existsSync(folder)) return undefined;
  const file = join(teamFolder(locations), `index-${crypto.randomUUID()}`);
  try {
    return (await runErrand(locations, 'index', { root, file, path: env['PATH'] })) ? readFileSync(file) : undefined;
  } catch {
    return undefined;
  } finally {
    rmSync(file, { force: true });
  }
}
