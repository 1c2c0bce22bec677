import { join, resolve } from 'node:path';
import type { CommitEffect, HazardRule, SaveEffect } from '../../core/effect.ts';
import { listSome, plural } from '../../core/text.ts';
import { changesIn, matchHead, type Change } from '../../workspace/changes.ts';
import { textOf } from '../../workspace/facts.ts';
import { lineage } from '../../workspace/paths.ts';
import type { Call } from '../call.ts';
import { isKnown } from '../values.ts';

/** What earlier parts of the same command have done to a repository. */
interface History {
  staging: CommitEffect['staging'];
  /** The paths that `git add` has covered. */
  added: SaveEffect[];
  /** What each new commit and stash entry keeps. */
  commits: SaveEffect[];
  stashes: SaveEffect[];
  /** The stash entry that was applied last. */
  applied?: string;
  branch?: string;
  /** The refs whose commits a new branch, a merge or a push has made safe. */
  kept: Set<string>;
  /** The branches that are gone, and so keep no commit for another. */
  deleted: Set<string>;
  config: Map<string, string>;
}

const histories = () => new Map<string, History>();

/** One git command, and the repository that it acts on. */
export class Git {
  /** Where git runs, if that is known and on this machine. */
  readonly folder: string | undefined;
  /** The working tree, if it was there before this call. In any other, there is nothing to lose. */
  readonly root: string | undefined;
  readonly history: History;

  /** `call` holds the arguments after the subcommand, and `config` the `-c` settings with their keys in lower case. */
  constructor(
    readonly call: Call,
    readonly config: ReadonlyMap<string, string>,
  ) {
    const { disk, facts } = call.simulation;
    this.folder = call.files.resolve('.');
    const exists = this.folder !== undefined && disk.entry(this.folder).type === 'folder';
    const top = exists
      ? [...lineage(this.folder)].find((each) => disk.entry(join(each, '.git')).type !== 'missing')
      : undefined;
    const isReal = top !== undefined && disk.backing(join(top, '.git')) === join(top, '.git');
    this.root = isReal && facts.repository(top)?.root === top ? top : undefined;
    const all = call.simulation.memory(histories);
    this.history = all.get(top ?? '') ?? {
      staging: [],
      added: [],
      commits: [],
      stashes: [],
      kept: new Set(),
      deleted: new Set(),
      config: new Map(),
    };
    all.set(top ?? '', this.history);
  }

  /** Where git can be asked: the command may have made the folder in which it runs. */
  private get realFolder(): string | undefined {
    const { facts } = this.call.simulation;
    return this.root && this.folder && (facts.entry(this.folder).type === 'folder' ? this.folder : this.root);
  }

  /** The output of a git command that only reads. */
  ask(...args: string[]): Promise<string | undefined> {
    const cwd = this.realFolder;
    return cwd && args.every(isKnown) ? this.call.simulation.facts.git(cwd, args) : Promise.resolve(undefined);
  }

  /** A file in the git folder that all worktrees share, or with `own` in this worktree's. */
  gitFile(name: string, own = false): string | undefined {
    const folders = this.root === undefined ? undefined : this.call.simulation.facts.repository(this.root)?.git;
    return folders && join(own ? folders.dir : folders.common, name);
  }

  get branch(): string | undefined {
    const head = this.gitFile('HEAD', true);
    return (
      this.history.branch ??
      (head && /^ref: refs\/heads\/(.*)/.exec(textOf(this.call.simulation.facts, head) ?? '')?.[1])
    );
  }

  /** The paths that pathspecs cover, at most. */
  scope(pathspecs: readonly string[]): string[] {
    return pathspecs.flatMap((spec) =>
      spec.startsWith(':/') ? resolve(this.root ?? '/', spec.slice(2)) : (this.call.files.resolve(spec, false) ?? []),
    );
  }

  /** Objects, unless the repository is scratch or the agent's own. */
  object(rule: HazardRule, reason: string, instead: string): void {
    if (this.root !== undefined || this.folder === undefined) this.call.hazard(rule, reason, instead, this.gitFile(''));
  }

  changed({ edits = false } = {}): void {
    if (!this.call.remote) this.call.simulation.emit({ kind: 'change', program: this.call.name, edits });
  }

  /** What was saved is in the working tree again, and nowhere else. */
  unsave(saves: readonly SaveEffect[]): void {
    const { effects } = this.call.simulation;
    for (const save of saves) if (effects.includes(save)) effects.splice(effects.indexOf(save), 1);
  }

  /** The command throws away the uncommitted changes under `pathspecs` that `select` picks. */
  async discard(pathspecs: readonly string[], select: (change: Change) => boolean, instead?: string): Promise<void> {
    const { call, root, realFolder } = this;
    this.changed();
    if (this.folder === undefined) return this.discardUnseen();
    if (root === undefined || realFolder === undefined) return;
    const { facts } = call.simulation;
    const specs = pathspecs.every(isKnown)
      ? pathspecs.map((spec) => (realFolder === this.folder ? spec : resolve(this.folder ?? '', spec)))
      : [];
    const named = this.scope(specs);
    const sweeping =
      specs.length === 0 ||
      named.length < specs.length ||
      specs.some((spec) => /^:|[*?]/.test(spec) || call.files.type(spec, false) === 'folder');
    if (!sweeping && (await matchHead(facts, root, named))?.size === named.length) return;
    const changes = await changesIn(facts, root, realFolder, specs);
    if (!changes) return this.discardUnseen();
    const paths = changes.filter(select).map(({ path }) => path);
    if (paths.length > 0)
      call.simulation.emit({ kind: 'discard', command: call.summary, paths, sweeping, ...(instead && { instead }) });
  }

  private discardUnseen(): void {
    const { call } = this;
    if (call.remote?.throwaway || call.context.script !== undefined) return;
    call.hazard(
      'git-discard',
      `\`${call.summary}\` would throw away any uncommitted work in a repository that gatehook cannot look into.`,
      'Use `git stash -u`, which clears the same changes and keeps them.',
    );
  }

  /** The command deletes a ref, or points it `to` something else. Objects if that strands commits. */
  async dropRef(ref: string, instead: string, to?: string): Promise<void> {
    const { call, root, history } = this;
    const name = ref.replace(/^refs\/heads\//, '');
    if (root !== undefined && isKnown(ref)) call.simulation.emit({ kind: 'drop-ref', root, ref });
    if (history.kept.has(name)) return;
    if (!isKnown(ref) || this.folder === undefined) {
      return this.object('git-history', `\`${call.summary}\` may drop commits that no other branch holds.`, instead);
    }
    const log = await this.ask(
      'rev-list',
      '--format=%s',
      '-n',
      '100',
      ref,
      '--not',
      ...(to !== undefined && isKnown(to) && !to.startsWith('-') ? [to] : []),
      ...[name, ...history.deleted].map((branch) => `--exclude=${branch}`),
      '--branches',
      '--remotes',
      '--tags',
      '--',
    );
    const subjects = (log ?? '').split('\n').filter((_, index) => index % 2 === 1);
    if (subjects.length === 0) return;
    const some = listSome(
      subjects.map((subject) => `"${subject.slice(0, 60)}"`),
      2,
    );
    this.object(
      'git-history',
      `\`${call.summary}\` would drop ${plural(subjects.length, 'commit')} that only ${name} holds: ${some}.`,
      instead,
    );
  }
}

export type Subcommand = (git: Git) => void | Promise<void>;
