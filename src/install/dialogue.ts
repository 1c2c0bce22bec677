import { sep } from 'node:path';
import type { Setup } from './setup.ts';

/** The person at the terminal. */
export interface Dialogue {
  print(text: string): void;
  /** For what went wrong. */
  warn(text: string): void;
  confirm(question: string): Promise<boolean>;
  /** Whether `confirm` has anyone to ask. */
  isInteractive: boolean;
}

/** A path as short as it can be shown: from the project, or from the home folder. */
export function shortPath({ project, home }: Setup, path: string): string {
  if (path.startsWith(project.root + sep) && project.root !== home) return path.slice(project.root.length + 1);
  return path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
}
