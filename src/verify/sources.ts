import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isForeign } from '../analysis/index/listing.ts';
import { languageOf } from '../analysis/languages/registry.ts';
import { isGeneratedName } from '../workspace/disposable.ts';
import { git, splitNul, type GitOptions } from '../workspace/git.ts';
import type { Project } from '../workspace/project.ts';

/** Without git, a folder this large is more likely a home than a project. */
const MOST_ENTRIES_WITHOUT_GIT = 20_000;

/** Whether a path in a project is code of its own that can be analysed. */
export const isSource = (path: string): boolean => languageOf(path) !== undefined && !isForeign(path);

export async function sourcesOutsideGit(root: string): Promise<string[]> {
  const sources: string[] = [];
  const folders = [''];
  let count = 0;
  for (const folder of folders) {
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
    if (folder && entries.some(({ name }) => name === 'pyvenv.cfg')) continue;
    count += entries.length;
    if (count > MOST_ENTRIES_WITHOUT_GIT) {
      throw new Error(`${root} is no git repository and holds more than ${MOST_ENTRIES_WITHOUT_GIT} files`);
    }
    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.isFile() && isSource(path)) sources.push(path);
      else if (entry.isDirectory() && !isGeneratedName(entry.name) && !isForeign(path)) folders.push(`${path}/`);
    }
  }
  return sources;
}

export async function hasSources(project: Project, options: GitOptions): Promise<boolean> {
  if (!project.git) return (await sourcesOutsideGit(project.root)).length > 0;
  return splitNul(await git(['ls-files', '-z', '--cached', '--others', '--exclude-standard'], options)).some(isSource);
}
