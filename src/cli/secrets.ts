import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { isMendable, UsageError, UserError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { plural } from '../core/text.ts';
import { loadPolicy } from '../engine/load-policy.ts';
import { extractSecrets } from '../secrets/extract.ts';
import { filesUnder, pathInside } from '../secrets/files.ts';
import { ProjectScanner } from '../secrets/findings.ts';
import { redactedCopy } from '../secrets/redacted-copy.ts';
import { stagedFindings } from '../secrets/staged.ts';
import { decode, isBinary, MOST_SCANNED_BYTES } from '../secrets/text.ts';
import { locate } from '../state/locations.ts';
import { findProject, type Project, realPath } from '../workspace/project.ts';
import { EXIT } from './exit-codes.ts';
import { print, printJson, warn } from './terminal.ts';

interface Options {
  stdin?: boolean;
  staged?: boolean;
  redact?: string;
  extract?: string;
  format?: string;
}

const { env } = process;
const TOO_LARGE = `is larger than ${MOST_SCANNED_BYTES / 1024 ** 2} MB, the most that is scanned`;

async function scannerFor(project: Project): Promise<ProjectScanner> {
  const { policy, problems, waiting } = await loadPolicy(project, locate(env));
  problems.forEach(warn);
  if (waiting.includes('secrets')) warn("the policy's `secrets` section takes effect after `gatehook trust`.");
  return new ProjectScanner({ root: project.root, env }, policy.secrets);
}

function statOf(path: string) {
  if (!existsSync(path)) throw new UsageError(`there is no file or folder "${path}".`);
  return statSync(path);
}

function checkedFile(path: string): string {
  const stats = statOf(path);
  if (stats.isDirectory()) throw new UserError(`${path} is a folder. Name a file.`);
  if (stats.size > MOST_SCANNED_BYTES) throw new UserError(`${path} ${TOO_LARGE}.`);
  return path;
}

async function readInput(): Promise<Buffer> {
  const bytes = await buffer(process.stdin);
  if (bytes.length > MOST_SCANNED_BYTES) throw new UserError(`the input ${TOO_LARGE}.`);
  return bytes;
}

/** Each path is judged by its own project's policy and env files. */
async function scanPaths(paths: string[], here: Project): Promise<Finding[]> {
  const scanners = new Map<string, ProjectScanner>();
  const byFile = new Map<string, Finding[]>();
  for (const named of paths) {
    const isFolder = statOf(named).isDirectory();
    const target = realPath(resolve(named));
    const project =
      pathInside(here.root, target) === undefined ? findProject(isFolder ? target : dirname(target)) : here;
    const scanner = scanners.get(project.root) ?? (await scannerFor(project));
    scanners.set(project.root, scanner);
    for (const file of isFolder ? await filesUnder({ cwd: target, env }) : [target]) {
      const inside = pathInside(project.root, file) ?? file;
      if (scanner.isAllowedPath(inside)) continue;
      try {
        const findings = scanner.findings(inside, readFileSync(checkedFile(file)));
        const path = findings.length > 0 ? relative('.', file) : file;
        byFile.set(
          file,
          findings.map((finding) => ({ ...finding, path })),
        );
      } catch (error) {
        if (!isMendable(error)) throw error;
        warn(`not scanned: ${error.message}`);
        process.exitCode = EXIT.failure;
      }
    }
  }
  return [...byFile.values()].flat();
}

async function find(paths: string[], options: Options, project: Project): Promise<Finding[]> {
  if (options.stdin)
    return (await scannerFor(project)).findings('stdin', decode(await readInput()).replaceAll('\0', ' '));
  if (!options.staged) return scanPaths(paths.length > 0 ? paths : ['.'], project);
  if (!project.git) throw new UserError('--staged needs a git repository.');
  // In a pre-commit hook, `git commit -a` keeps the index to be committed in a file of its own.
  const set = env['GIT_INDEX_FILE'] ? { GIT_INDEX_FILE: resolve(env['GIT_INDEX_FILE']) } : {};
  return stagedFindings(await scannerFor(project), { cwd: project.root, env, set });
}

async function redact(path: string, project: Project): Promise<void> {
  const text = decode(path === '-' ? await readInput() : readFileSync(checkedFile(path)));
  if (isBinary(text)) throw new UserError(`${path} is not text, so it cannot be redacted.`);
  process.stdout.write(redactedCopy(text, path, { root: project.root, env }));
}

async function extract(path: string, project: Project): Promise<void> {
  const { envFile, moved } = await extractSecrets(
    realPath(resolve(checkedFile(path))),
    project,
    env,
    await scannerFor(project),
  );
  for (const { line, name, variable } of moved)
    print(`${path}:${line}: moved the ${name} to ${envFile} as ${variable}`);
  print(
    moved.length > 0
      ? `Each place now holds \${NAME}. Edit ${path} to read that variable from the environment.`
      : `${path} holds no secret.`,
  );
}

export async function runSecrets(paths: string[], options: Options): Promise<void> {
  const project = findProject(process.cwd());
  if (options.redact !== undefined) return redact(options.redact, project);
  if (options.extract !== undefined) return extract(options.extract, project);
  const findings = await find(paths, options, project);
  if (findings.length > 0) process.exitCode = EXIT.findings;
  if (options.format === 'json') return printJson({ findings });
  // Scripts and git's hooks get silence.
  if (findings.length === 0) return process.stdout.isTTY && !options.staged ? print('Found no secret.') : undefined;
  for (const { path, line, column, message, fingerprint } of findings) {
    print(`${path}:${line}:${column}: ${message} [${fingerprint}]`);
  }
  print(
    `\n${plural(findings.length, 'secret')}. \`gatehook secrets --extract FILE\` moves a file's secrets to .env.\n` +
      'For a value that is no secret, add the fingerprint in brackets to `secrets.allow` in gatehook.yaml.',
  );
}
