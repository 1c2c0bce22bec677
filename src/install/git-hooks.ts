import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../core/errors.ts';
import { isSymlink, writeDurably } from '../state/files.ts';
import { runGit, splitNul } from '../workspace/git.ts';
import { isWithin } from '../workspace/paths.ts';
import { PORTABLE_LAUNCHER } from './command-launcher.ts';
import type { Setup } from './setup.ts';
import { readTheirFile, writeTheirFile } from './their-files.ts';

const [BEGIN, END] = ['# gatehook: begin', '# gatehook: end'];
const OUR_LINES = new RegExp(`${BEGIN}\\r?\\n[^]*?${END}\\r?\\n`);
const OWN_HEADER = '#!/bin/sh\n# Made by `gatehook init --git`.\n';
const SHELL_HEADER = /^#!.*\b(?:ba|da|k|z)?sh\b.*\n/;
const KEPT = '.before-gatehook';
const CHAIN = `[ ! -x "$0${KEPT}" ] || exec "$0${KEPT}" "$@"\n`;

/** They hold no path of this machine, since some projects commit their hooks. */
const linesThatRun = (command: string) => `${BEGIN}
gatehook=${PORTABLE_LAUNCHER}
if [ -x "$gatehook" ]; then
  ${command}
else
  echo 'This project uses gatehook, which is not set up here. Install it and run: gatehook init --git' >&2
fi
${END}
`;

const LINES = {
  'pre-commit': linesThatRun('"$gatehook" gate || exit'),
  // The rest of the hook gets git's input too.
  'pre-push': linesThatRun(`gatehook_refs=$(cat)
  printf '%s\\n' "$gatehook_refs" | "$gatehook" gate --push || exit
  [ -z "$gatehook_refs" ] || exec <<GATEHOOK_REFS
$gatehook_refs
GATEHOOK_REFS`),
};

export interface GitHook {
  path: string;
  lines: string;
  /** Husky hands its scripts to `sh`, so they need neither a first line nor a mode. */
  isHusky: boolean;
}

export async function gitHooks({ project, env }: Setup): Promise<GitHook[]> {
  if (!project.git) throw new UserError(`${project.root} is not a git repository.`);
  const args = ['config', '-z', '--show-scope', '--type=path', '--get-all', 'core.hooksPath'];
  // The last pair is the setting with which gatehook runs git.
  const configured = splitNul((await runGit(args, { cwd: project.root, env })).stdout).at(-3);
  const folder = configured ? resolve(project.root, configured) : join(project.git.common, 'hooks');
  if (!isWithin(folder, project.root) && !isWithin(folder, project.git.common)) {
    throw new UserError(
      `core.hooksPath is ${folder}, outside this repository. Add \`gatehook gate\` to the hooks there.`,
    );
  }
  const isHusky = basename(folder) === '_' && fs.existsSync(join(folder, 'h'));
  return Object.entries(LINES).map(([name, lines]) => ({
    path: join(isHusky ? dirname(folder) : folder, name),
    lines,
    isHusky,
  }));
}

/** A hook may be a compiled program. */
const peek = (path: string) => (fs.existsSync(path) && !isSymlink(path) ? fs.readFileSync(path, 'latin1') : '');

export const hasGitHook = ({ path }: GitHook): boolean => OUR_LINES.test(peek(path));

export const isGitHookCurrent = ({ path, lines }: GitHook): boolean => peek(path).includes(lines);

/** A shell script gains a few lines and keeps its name, which many rely on. Any other hook is renamed and run next. */
export function addGitHook(hook: GitHook): void {
  const { path, lines, isHusky } = hook;
  if (hasGitHook(hook))
    return writeTheirFile(
      path,
      (readTheirFile(path) ?? '').replace(OUR_LINES, () => lines),
    );
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  const header = SHELL_HEADER.exec(peek(path))?.[0] ?? '';
  if (stats?.isFile() && (isHusky || (header && (stats.mode & 0o100 || process.platform === 'win32')))) {
    const text = readTheirFile(path) ?? '';
    const after = header ? text.indexOf('\n') + 1 : 0;
    return writeTheirFile(path, text.slice(0, after) + lines + text.slice(after));
  }
  if (stats) {
    if (fs.lstatSync(path + KEPT, { throwIfNoEntry: false }))
      throw new UserError(`${path + KEPT} is in the way. Move or delete it.`);
    fs.renameSync(path, path + KEPT);
  }
  fs.mkdirSync(dirname(path), { recursive: true });
  writeDurably(path, OWN_HEADER + lines + (stats ? CHAIN : ''), 0o755);
}

export function removeGitHook({ path }: GitHook): void {
  const rest = (readTheirFile(path) ?? '').replace(OUR_LINES, '');
  if (rest !== OWN_HEADER && rest !== OWN_HEADER + CHAIN) return writeTheirFile(path, rest);
  if (fs.lstatSync(path + KEPT, { throwIfNoEntry: false })) fs.renameSync(path + KEPT, path);
  else fs.rmSync(path);
}
