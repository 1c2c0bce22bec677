/** Something a tool call would do, however it is spelled. Listed in the order in which it would happen. */
export type Effect =
  /** A program starts, at any depth of wrappers and scripts. `undefined` is a word that cannot be worked out. */
  | { kind: 'exec'; argv: (string | undefined)[]; cwd: string | undefined }
  /** `shown`: the content reaches the model. */
  | { kind: 'read'; path: string; shown: boolean }
  | { kind: 'write'; path: string; mode: 'replace' | 'append' | 'edit'; content?: string }
  | { kind: 'delete'; path: string }
  | { kind: 'move'; from: string; to: string }
  | CommitEffect
  /** A program with no model, which may change anything. */
  | { kind: 'unknown'; program: string };

export interface CommitEffect {
  kind: 'commit';
  /** Where git runs, or `undefined` when that cannot be worked out. */
  cwd: string | undefined;
  /**
   * The git commands (arguments after `git`) that shape the index for this commit, in order: each earlier `add`,
   * `rm --cached` or `reset` of the chain, then `add -u` for `-a`. `undefined` when they cannot be worked out.
   */
  staging: { cwd: string; args: string[] }[] | undefined;
  /** `git commit -- PATHS` commits these as they are on disk, and nothing else from the index. */
  only?: string[];
}
