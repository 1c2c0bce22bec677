/** Whether the project's own repositories still have some content. */
import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { Environment } from '../../core/event.ts';
import { readText } from '../../state/files.ts';
import { blobId, withUnixLineEnds } from '../../workspace/blobs.ts';
import { runGit } from '../../workspace/git.ts';
import { findProject, type Project } from '../../workspace/project.ts';
import { mayHaveMovedSince, movesOf } from '../../workspace/reflog.ts';

/** Groups files by the repository, nested or not, that each belongs to. */
export function byProject<T extends { file: string }>(files: readonly T[]): [Project, T[]][] {
  const projects = new Map<string, Project>();
  const groups = new Map<string, [Project, T[]]>();
  for (const each of files) {
    const folder = dirname(each.file);
    const project = projects.get(folder) ?? findProject(folder);
    projects.set(folder, project);
    const key = project.git ? project.root : '';
    if (!groups.has(key)) groups.set(key, [project, []]);
    groups.get(key)?.[1].push(each);
  }
  return [...groups.values()];
}

/** The id of each object that the repository has, by the name that it was asked for. */
export async function resolveObjects({ root, git }: Project, names: readonly string[], env: Environment) {
  const asked = names.filter((name) => !name.includes('\n'));
  if (!git || asked.length === 0) return new Map<string, string>();
  const input = asked.map((name) => `${name}\n`).join('');
  const { stdout } = await runGit(['cat-file', '--batch-check=%(objectname)'], { cwd: root, env, input });
  const answers = stdout.toString().split('\n');
  return new Map(
    asked.flatMap((name, line) => (/^\w+$/.test(answers[line] ?? '') ? [[name, answers[line] ?? '']] : [])),
  );
}

/** The ids under which a repository may hold a file: as it is, with line ends converted, or as a pointer into LFS. */
export function possibleIds({ git }: Project, content: Buffer): string[] {
  const isSha256 = git && /\bobjectformat\s*=\s*sha256/i.test(readText(join(git.common, 'config')) ?? '');
  const lfsId = createHash('sha256').update(content).digest('hex');
  const forms = [
    content,
    withUnixLineEnds(content),
    Buffer.from(`version https://git-lfs.github.com/spec/v1\noid sha256:${lfsId}\nsize ${content.length}\n`),
  ];
  return forms.map((form) => blobId(form, isSha256 ? 'sha256' : 'sha1'));
}

export async function hasCommittedSince(project: Project, time: number, env: Environment): Promise<boolean> {
  const [last] = mayHaveMovedSince(project, time) ? await movesOf('HEAD', { cwd: project.root, env }, 1) : [];
  return /^(?:commit|rebase|merge|pull)/.test(last?.why ?? '');
}
