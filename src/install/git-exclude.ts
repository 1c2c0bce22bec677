import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git, runGit } from '../workspace/git.ts';
import type { Setup, Slot } from './setup.ts';
import { readTheirFile, writeTheirFile } from './their-files.ts';

const block = (name: string) => `# gatehook's hooks for this machine\n/${name}\n`;

function editExcludes({ project }: Setup, edit: (text: string) => string): void {
  if (!project.git) return;
  const path = join(project.git.common, 'info', 'exclude');
  const text = readTheirFile(path) ?? '';
  const edited = edit(text);
  if (edited !== text) writeTheirFile(path, edited);
}

async function gitSays(args: string[], { project, env }: Setup, { checkout }: Slot): Promise<boolean> {
  if (!project.git || !checkout) return false;
  return (await runGit([...args, '--', checkout.name], { cwd: checkout.root, env })).status === 0;
}

export const isTracked = (setup: Setup, slot: Slot): Promise<boolean> =>
  gitSays(['ls-files', '--error-unmatch'], setup, slot);

export const isIgnored = (setup: Setup, slot: Slot): Promise<boolean> => gitSays(['check-ignore', '-q'], setup, slot);

/** Uses the repository's own list, which is not committed and which all its worktrees share. */
export function exclude(setup: Setup, name: string): void {
  editExcludes(setup, (text) => {
    if (text.includes(block(name))) return text;
    return `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${block(name)}`;
  });
}

export function stopExcluding(setup: Setup, name: string): void {
  editExcludes(setup, (text) => text.replace(block(name), ''));
}

/** Whether another worktree has a file of this name, which the same line keeps out of git. */
export async function isInAnotherWorktree({ project, env }: Setup, { checkout }: Slot): Promise<boolean> {
  if (!project.git || !checkout) return false;
  const listing = await git(['worktree', 'list', '--porcelain'], { cwd: checkout.root, env });
  const roots = [...listing.toString().matchAll(/^worktree (.+)$/gm)].map(([, root = '']) => resolve(root));
  return roots.some((root) => root !== checkout.root && existsSync(join(root, checkout.name)));
}
