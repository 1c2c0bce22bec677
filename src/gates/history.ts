import { join } from 'node:path';
import { digest } from '../core/text.ts';
import type { CheckContext } from '../policy/check.ts';
import { projectFolder } from '../state/folders.ts';
import { Stored } from '../state/stored.ts';

/** By the digest of the command of each gate that failed when it last ran, the state of the tree on which it did. */
const failures = ({ locations }: CheckContext, root: string) =>
  new Stored<Record<string, string>>(join(projectFolder(locations, root), 'failing-gates.json'), 2);

/** `failedOn` is `undefined` for a gate that passed. */
export function noteResult(context: CheckContext, root: string, command: string, failedOn: string | undefined): void {
  const stored = failures(context, root);
  const key = digest(command);
  const { [key]: before, ...others } = stored.read() ?? {};
  if (before === failedOn) return;
  try {
    stored.write(failedOn === undefined ? others : { ...others, [key]: failedOn });
  } catch {
    // The gate's result stands. Unrecorded, a failure merely counts as new in the next turn.
  }
}

/** The digests of their commands. */
export const knownToFail = (context: CheckContext, tree: string | undefined): string[] =>
  Object.entries(failures(context, context.project.root).read() ?? {})
    .filter(([, failedOn]) => failedOn === tree)
    .map(([key]) => key);
