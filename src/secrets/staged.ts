import type { Finding } from '../core/finding.ts';
import { stagedContents } from '../workspace/commit.ts';
import { git, type GitOptions, runGit, splitNul } from '../workspace/git.ts';
import { findingsOf, type ProjectScanner } from './findings.ts';
import { decode, isBinary, MOST_SCANNED_BYTES } from './text.ts';

/** The secrets that committing an index would add. One that its file held already, under any name, is no news. */
export async function stagedFindings(scanner: ProjectScanner, index: GitOptions): Promise<Finding[]> {
  const findings: Finding[][] = [];
  let removed: string | undefined;
  for (const { path, content } of await stagedContents(index)) {
    const text = content.length <= MOST_SCANNED_BYTES ? decode(content) : '';
    if (isBinary(text) || scanner.added(text, () => '', path).length === 0) continue;
    removed ??= await removedText(index);
    const before = decode((await runGit(['cat-file', 'blob', `HEAD:${path}`], index)).stdout) || removed;
    findings.push(
      findingsOf(
        scanner.added(text, () => before, path),
        text,
        path,
      ),
    );
  }
  return findings.flat();
}

async function removedText(index: GitOptions): Promise<string> {
  const paths = splitNul(
    await git(['diff', '--cached', '--name-only', '-z', '--no-renames', '--diff-filter=D'], index),
  );
  const input = paths.map((path) => `HEAD:${path}\n`).join('');
  return (await git(['cat-file', '--batch'], { ...index, input })).toString();
}
