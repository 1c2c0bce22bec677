/**
 * Something a tool call would do, however it is spelled. Listed in the order in which it would happen.
 * Paths are absolute and on this machine, with symlinks followed as the call would follow them.
 */
export type Effect =
  /** A program starts, at any depth of wrappers and scripts. `undefined` is a word that cannot be worked out. */
  | { kind: 'exec'; argv: (string | undefined)[]; cwd: string | undefined }
  | ReadEffect
  /** An environment variable is shown to the model, or sent `to` a host. With no name, all that `search` lets through. */
  | { kind: 'reveal'; name?: string; to?: string; search?: Search }
  | WriteEffect
  | DeleteEffect
  | { kind: 'move'; from: string; to: string }
  /** `packed`: `to` is an archive. */
  | { kind: 'copy'; from: string; to: string; packed?: boolean }
  | PermissionsEffect
  | DiscardEffect
  | SaveEffect
  /** A branch, tag or stash entry of the repository at `root` is deleted or pointed elsewhere. */
  | { kind: 'drop-ref'; root: string; ref: string }
  | CommitEffect
  | HazardEffect
  /** git changes its index, refs or settings, and no working file. */
  | { kind: 'index' }
  /**
   * A known program changes files that it does not name, as `git switch` does, and loses nothing by it.
   * One that `edits` leaves new content to be committed, as a formatter does.
   */
  | { kind: 'change'; program: string; edits?: boolean }
  /** A program with no model, which may change anything. */
  | { kind: 'unknown'; program: string };

/** Which lines of which files a search shows. */
export interface Search {
  /** The source of a JavaScript regular expression. Without one, every line counts. */
  pattern?: string;
  ignoreCase?: boolean;
  /** The lines that do not match are shown. */
  invert?: boolean;
  /** Only the part of a line that matches is shown. */
  onlyMatching?: boolean;
  /** Lines around each match are shown too. */
  context?: boolean;
  /** The files to look at; one that starts with `!` is left out. */
  globs?: string[];
  skipsHidden?: boolean;
  skipsIgnored?: boolean;
}

/** `path` is a folder when everything under it is read. */
export interface ReadEffect {
  kind: 'read';
  path: string;
  /** The symlink by which the call names it. */
  via?: string;
  /** The content reaches the model. */
  shown: boolean;
  /** The content leaves the machine, for this host or service. */
  sentTo?: string;
  search?: Search;
}

export interface WriteEffect {
  kind: 'write';
  path: string;
  via?: string;
  mode: 'replace' | 'append' | 'edit';
  /** The new text as far as it is known, with `…` for the rest. */
  content?: string;
  /** Files and folders whose content flows into this one. */
  sources?: string[];
  /** Environment variables whose values flow into it. `undefined` stands for all of them. */
  variables?: (string | undefined)[];
  /** Narrows the whole environment in `variables`. */
  search?: Search;
  /** git takes the content from a commit. */
  committed?: boolean;
  /** One of several paths that a partly unknown word may name. */
  guessed?: boolean;
}

export interface DeleteEffect {
  kind: 'delete';
  path: string;
  /** Named by a bare `*`, along with everything else in its folder. */
  swept?: boolean;
  guessed?: boolean;
  /** Only what a commit can bring back goes, as with `git rm`. */
  committed?: boolean;
}

/** A change of mode or owner. */
export interface PermissionsEffect {
  kind: 'permissions';
  path: string;
  recursive: boolean;
  /** `shares` lets everyone read. `reckless` lets everyone write, or locks the owner out. */
  change: 'plain' | 'shares' | 'reckless';
}

/** git throws away the uncommitted content of these files and folders. */
export interface DiscardEffect {
  kind: 'discard';
  command: string;
  paths: string[];
  /** The command does not name its files, as with `git reset --hard`. */
  sweeping: boolean;
  /** A way forward, where stashing is not one. */
  instead?: string;
}

/** A commit or a stash keeps the present content of what is under these paths. */
export interface SaveEffect {
  kind: 'save';
  paths: string[];
  covers: 'tracked' | 'untracked' | 'ignored';
  /** It also leaves the working tree. */
  stashed?: boolean;
}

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

/** The guard's rules that a program's model may invoke by itself. */
export type HazardRule =
  | 'database-destroy'
  | 'infra-destroy'
  | 'publish'
  | 'broad-kill'
  | 'download-to-shell'
  | 'secret-exposure'
  | 'remote-delete'
  | 'system-change'
  | 'catastrophic'
  | 'unknown-target'
  | 'git-discard'
  | 'git-history'
  | 'force-push'
  | 'skip-checks'
  | 'self-protection'
  | 'command-limit';

/** Harm that is not a matter of files on this machine. */
export interface HazardEffect {
  kind: 'hazard';
  rule: HazardRule;
  /** What is at stake, in whole sentences. */
  reason: string;
  /** A way forward that the guard lets through. */
  instead: string;
  /** The harm is confined to this file, such as an SQLite database, so there is none if the file may be lost. */
  path?: string;
}

/** Whether a call is known to change no working file and drop no ref. */
export const isReadOnly = (effects: readonly Effect[]): boolean =>
  effects.every(({ kind }) => kind === 'exec' || kind === 'read' || kind === 'reveal' || kind === 'index');
