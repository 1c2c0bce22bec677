import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode, UserError } from '../core/errors.ts';
import type { Environment } from '../core/event.ts';
import { readText } from '../state/files.ts';
import { findProject } from './project.ts';

export interface GitOptions {
  cwd: string;
  /** The event's environment. Most of its `GIT_` variables are dropped, since they may point at another repository. */
  env: Environment;
  /** Variables that this call does want, such as `GIT_INDEX_FILE`. */
  set?: Environment;
  input?: string | Uint8Array;
  signal?: AbortSignal;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

export class GitError extends UserError {}

export class GitMissingError extends GitError {
  constructor() {
    super('git is not on the PATH. Install it, or add its folder to the PATH');
  }
}

/** Node reports a missing folder just as it does a missing program. */
const startFailure = (error: Error, cwd: string): GitError =>
  hasCode(error, 'ENOENT') && existsSync(cwd)
    ? new GitMissingError()
    : new GitError(`git could not run in ${cwd}: ${error.message}`);

/** Every variable of git's but those that say where the person's own settings are. */
const POINTS_ELSEWHERE = /^GIT_(?!CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)$)/;

/** The commands that may pass a file's content through a filter, or fire a hook by writing an index or a ref. */
const RUNS_PROGRAMS =
  /^(?:status|add|diff.*|ls-files|update-.*|checkout.*|(?:read|write)-tree|rm|reset|restore|hash-object)$/;

/** Carries `config`, and nothing that points git elsewhere. */
export function gitEnvironment(config: [string, string][], options: Pick<GitOptions, 'env' | 'set'>): Environment {
  return {
    ...Object.fromEntries(Object.entries(options.env).filter(([name]) => !POINTS_ELSEWHERE.test(name))),
    ...Object.fromEntries(
      config.flatMap(([key, value], index) => [
        [`GIT_CONFIG_KEY_${index}`, key],
        [`GIT_CONFIG_VALUE_${index}`, value],
      ]),
    ),
    GIT_CONFIG_COUNT: String(config.length),
    GIT_OPTIONAL_LOCKS: '0',
    // A partial clone would fetch what it lacks, by a command of its own choosing. Older git knows only the second.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
    ...options.set,
  };
}

async function spawnGit(args: readonly string[], config: [string, string][], options: GitOptions): Promise<GitResult> {
  const { spawn } = await import('node:child_process');
  const env = gitEnvironment(config, options);
  return new Promise((resolve, reject) => {
    const child = spawn('git', args, { cwd: options.cwd, env, signal: options.signal, windowsHide: true });
    const stdout: Buffer[] = [];
    let stderr = '';
    child.stdout.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    // git may exit without reading its input; its status tells the story.
    child.stdin.on('error', () => {}).end(options.input);
    child.on('error', (error) => reject(startFailure(error, options.cwd)));
    child.on('close', (status) => resolve({ status: status ?? 1, stdout: Buffer.concat(stdout), stderr }));
  });
}

/** False only if no file that git would read its settings from speaks of filters, of hooks, or of another file. */
function mayNamePrograms({ cwd, env }: GitOptions): boolean {
  const { root, git: folders } = findProject(cwd);
  const { HOME: home, XDG_CONFIG_HOME: xdg } = env;
  if (!folders || root !== cwd || !home || env['GIT_CONFIG_GLOBAL'] || env['GIT_CONFIG_SYSTEM']) return true;
  const files = [
    join(folders.common, 'config'),
    join(folders.dir, 'config.worktree'),
    // Should git not accept `.git`, it tries the folder itself as a bare repository.
    ...(readText(join(root, 'HEAD')) === undefined ? [] : [join(root, 'config')]),
    join(home, '.gitconfig'),
    join(xdg || join(home, '.config'), 'git/config'),
    '/etc/gitconfig',
  ];
  return files.some((file) => /filter|\bhook\b|include/i.test(readText(file) ?? ''));
}

/** No one switch stops all filters, or the hooks that settings can define since git 2.54, so each is stopped by name. */
async function programsOff(options: GitOptions): Promise<[string, string][]> {
  try {
    if (!mayNamePrograms(options)) return [];
  } catch {
    // A file that cannot be read is for git to make sense of.
  }
  const listing = ['config', '-z', '--name-only', '--get-regexp', String.raw`^(filter|hook)\..*\.`];
  const { stdout } = await spawnGit(listing, [], { ...options, input: undefined });
  return splitNul(stdout).map((key) =>
    key.startsWith('hook.')
      ? [key.replace(/[^.]+$/, 'enabled'), 'false']
      : [key, key.endsWith('.required') ? 'false' : ''],
  );
}

/**
 * Runs git with the repository's fsmonitor, hooks and filters off, since a repository must not get to run code by
 * being looked at. `args` starts with the subcommand. Throws only when git cannot start.
 */
export async function runGit(args: readonly string[], options: GitOptions): Promise<GitResult> {
  const hasOwnIndex = options.set?.['GIT_INDEX_FILE'] !== undefined;
  const config: [string, string][] = [
    // Before 2.36, git takes this for the name of a program, whose failure has the same effect.
    ['core.fsmonitor', 'false'],
    ['core.hooksPath', '/dev/null'],
    // `git diff` would lock and rewrite the person's index, optional locks or not.
    ['diff.autoRefreshIndex', String(hasOwnIndex)],
    // Half of a split index would be written to the person's repository.
    ['core.splitIndex', 'false'],
    ...(RUNS_PROGRAMS.test(args[0] ?? '') ? await programsOff(options) : []),
  ];
  return spawnGit(args, config, options);
}

/** The output of a git command that must succeed. */
export async function git(args: readonly string[], options: GitOptions): Promise<Buffer> {
  const { status, stdout, stderr } = await runGit(args, options);
  if (status !== 0) throw new GitError(`git ${args[0]} failed: ${stderr.trim()}`);
  return stdout;
}

export const splitNul = (output: Buffer): string[] => output.toString().split('\0').filter(Boolean);

/** Those of `paths`, relative to `cwd`, that git ignores. A tracked file is not among them, unless `evenIfTracked`. */
export async function ignoredAmong(
  paths: readonly string[],
  { evenIfTracked, ...options }: GitOptions & { evenIfTracked?: boolean },
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  // The prefix keeps a name that starts with a colon from being read as magic.
  const input = paths.map((path) => `./${path}\0`).join('');
  const args = ['check-ignore', ...(evenIfTracked ? ['--no-index'] : []), '-z', '--stdin'];
  const { stdout } = await runGit(args, { ...options, input });
  return new Set(splitNul(stdout).map((path) => path.slice(2)));
}
