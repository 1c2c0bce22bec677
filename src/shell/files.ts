import { basename, isAbsolute, join, posix, relative, resolve } from 'node:path';
import type { PermissionsEffect, ReadEffect, Search, WriteEffect } from '../core/effect.ts';
import { hasDisposableName } from '../workspace/disposable.ts';
import { textOf, type EntryType, type Listing } from '../workspace/facts.ts';
import { isWithin } from '../workspace/paths.ts';
import { holdsSecrets, isPlainSetting, secretKind } from '../workspace/secret-files.ts';
import type { GlobOptions } from './disk.ts';
import type { Context, Simulation } from './simulation.ts';
import {
  concat,
  display,
  EMPTY,
  fillHoles,
  isDefinite,
  isKnown,
  startsKnown,
  stored,
  UNKNOWN,
  unknownStream,
  type Origin,
  type Stream,
} from './values.ts';

type Mode = WriteEffect['mode'];

const MOST_PATH_LENGTH = 4096;
const STANDARD_INPUT = /^\/(?:dev\/stdin|(?:dev|proc\/self)\/fd\/0)$/;
const TERMINAL = /^\/(?:dev\/(?:stderr|tty|pts\/\d+)|(?:dev|proc\/self)\/fd\/2)$/;
const STANDARD_OUTPUT = /^\/(?:dev\/stdout|(?:dev|proc\/self)\/fd\/1)$/;
const SINK = /^\/dev\/(?:null|zero|full|u?random|fd\/\d)$|^\/proc\/self\/fd\//;
const REMOTE_SCRATCH = /^\/(?:var\/)?tmp\/.|\/\.?cache\/|^\/var\/lib\/apt\/lists/;
const INSTALLED =
  /[\\/](?:node_modules|site-packages|\.?venv|\.nvm|\.sdkman)[\\/]|^\/(?:usr\/(?!src)|s?bin\/|nix\/|etc\/)/;

/** An env file with a hole for each value that may be a secret. */
function maskValues(text: string): string {
  const mask = (line: string) => {
    const start = /^\s*(?:export\s+)?\w+=/.exec(line)?.[0];
    return start === undefined ? '' : `${isPlainSetting(line) ? line : start + UNKNOWN}\n`;
  };
  return text.split(/\r?\n/).map(mask).join('');
}

/** The files as one program sees them. Every method takes a path as the command spells it, holes and all. */
export class Files {
  constructor(
    private readonly program: string,
    private readonly simulation: Simulation,
    private readonly cwd: string,
    private readonly context: Context,
  ) {}

  /** The absolute path on this machine, which may have holes. */
  private place(spelled: string): string | undefined {
    // A program's argument ends at a NUL, as when `xargs` reads `-print0` without `-0`.
    const [word = ''] = spelled.split('\0', 1);
    if (word === '' || word.length + this.cwd.length > MOST_PATH_LENGTH || !startsKnown(word)) return undefined;
    const absolute = isAbsolute(word) ? word : `${this.cwd}/${word}`;
    if (!isAbsolute(absolute)) return undefined;
    if (!this.context.remote) return absolute;
    const inside = posix.normalize(absolute);
    const mount = this.context.remote.mounts?.findLast((each) => isWithin(inside, each.inside));
    return mount && join(mount.outside, relative(mount.inside, inside));
  }

  /** The real path, unless it is unknown or on another machine. */
  resolve(word: string, followLast = true): string | undefined {
    const path = this.place(word);
    return path !== undefined && isDefinite(path) ? this.simulation.disk.resolve('', path, followLast) : undefined;
  }

  type(word: string, followLast = true): EntryType {
    const path = this.resolve(word, followLast);
    if (path === undefined) return word === '' ? 'missing' : 'unknown';
    return this.simulation.disk.entry(path).type;
  }

  list(folder: string): Listing {
    const path = this.resolve(folder);
    return path === undefined ? [] : this.simulation.disk.list(path);
  }

  /** The matches of a shell pattern, or `undefined` when they cannot be known. */
  glob(pattern: string, options?: GlobOptions): string[] | undefined {
    const cwd = this.resolve('.');
    const knowable = isAbsolute(pattern) ? !this.context.remote : cwd !== undefined;
    return knowable && pattern.length <= MOST_PATH_LENGTH && isDefinite(pattern)
      ? this.simulation.disk.glob(cwd ?? '', pattern, options)
      : undefined;
  }

  /** Whether this same command has written the file. */
  isNew(word: string): boolean {
    const path = this.resolve(word);
    return path !== undefined && this.simulation.disk.content(path) !== undefined;
  }

  private linkName(word: string, path: string): { via?: string } {
    const via = resolve(this.place(word) ?? path);
    return via === path ? {} : { via };
  }

  private realContent(path: string, via = path): Stream['text'] {
    const { facts } = this.simulation;
    return () => {
      const text = textOf(facts, path);
      if (text === undefined) return Promise.resolve(UNKNOWN);
      if (secretKind(path) === 'env' || secretKind(via) === 'env') return Promise.resolve(maskValues(text));
      return Promise.resolve(holdsSecrets(facts, path) ? UNKNOWN : text);
    };
  }

  /** A file's text for the model's own use, such as package.json. It is not reported as a read. */
  async peek(word: string): Promise<string | undefined> {
    const path = this.resolve(word);
    if (path === undefined) return undefined;
    const { disk } = this.simulation;
    const backing = disk.backing(path);
    const text = await (backing === undefined ? disk.content(path)?.text() : this.realContent(backing)());
    return text === UNKNOWN ? undefined : text;
  }

  /** The program reads a file, or all that is in a folder. Print or send the stream if the program does. */
  read(word: string, search?: Search): Stream {
    if (STANDARD_INPUT.test(word)) return this.context.stdin.stream;
    if (word === '/dev/null') return EMPTY;
    const { disk } = this.simulation;
    const path = this.resolve(word);
    if (path === undefined) return this.readElsewhere(word);
    const backing = disk.backing(path);
    if (backing === undefined) return disk.content(path) ?? unknownStream();
    const read: ReadEffect = { kind: 'read', path: backing, ...this.linkName(word, path), shown: false };
    if (search) read.search = search;
    this.simulation.emit(read);
    return { origins: [{ kind: 'file', read }], text: this.realContent(backing, read.via) };
  }

  private readElsewhere(word: string): Stream {
    const kind = secretKind(word);
    if (kind === undefined || kind === 'certificate' || word.endsWith('.pem')) return unknownStream();
    return unknownStream([{ kind: 'credential', command: display(`${this.program} ${word}`) }]);
  }

  /** A script that is about to be run. An installed tool's own scripts are not followed. */
  script(word: string): Stream {
    return INSTALLED.test(this.resolve(word) ?? '') && !this.isNew(word) ? unknownStream() : this.read(word);
  }

  /** The paths that a word may name, when the program is about to harm them. */
  private targets(word: string, harm: 'delete' | Mode, followLast: boolean): { path: string; guessed?: true }[] {
    if (word === '') return [];
    const path = this.resolve(word, followLast);
    if (path !== undefined) return [{ path }];
    const placed = this.place(word);
    if (placed === undefined && this.context.remote) this.harmElsewhere(word, harm);
    else {
      const { disk } = this.simulation;
      const pattern = placed && (harm === 'delete' || harm === 'replace') ? fillHoles(placed, '*') : undefined;
      const matches = pattern && disk.glob('', pattern, { dotglob: harm === 'delete' });
      if (matches) return matches.map((match) => ({ path: disk.resolve('', match, followLast), guessed: true }));
      this.harmUnknown(word, harm);
    }
    return [];
  }

  private harmUnknown(word: string, harm: 'delete' | Mode): void {
    this.simulation.emit({ kind: 'unknown', program: display(this.program) });
    const name = basename(word);
    const isNamed = fillHoles(name, '') !== '' && secretKind(name) === undefined;
    const isRisky = harm === 'delete' ? !hasDisposableName(word) : harm === 'replace' && !isNamed;
    // A project's own scripts compute paths all the time, and their author has seen them work.
    if (!isRisky || this.context.script !== undefined) return;
    this.simulation.hazard(
      'unknown-target',
      `${this.program} would ${harm === 'delete' ? 'delete' : 'overwrite'} ${isAbsolute(this.cwd) ? `"${word}", a path that` : `"${word}" in a folder that`} is only known once the command runs.`,
      'Print the paths first, then name them in a call of its own.',
    );
  }

  private harmElsewhere(word: string, harm: 'delete' | Mode): void {
    const { remote } = this.context;
    const path = posix.resolve('/', this.cwd, word);
    for (const { inside, outside } of remote?.mounts ?? []) {
      if (harm === 'delete' && isWithin(inside, path.replace(/\/\*$/, '') || '/'))
        this.simulation.emit({ kind: 'delete', path: outside });
    }
    const isPrecious = /^\/(?:etc|dev|boot|var\/lib)\/|\.(?:db|sqlite3?)$/.test(path) || secretKind(path) !== undefined;
    if (!remote || remote.throwaway || REMOTE_SCRATCH.test(path) || hasDisposableName(path)) return;
    if (harm !== 'delete' && !(harm === 'replace' && isPrecious)) return;
    this.simulation.hazard(
      'remote-delete',
      `${this.program} would ${harm === 'delete' ? 'delete' : 'overwrite'} ${word} on ${remote.name}, where gatehook can neither see what it holds nor bring it back.`,
      'Rename it there with `mv`, and leave the deleting to a person.',
    );
  }

  /** Deletes a file, or with `recursive` a folder too. */
  remove(word: string, { recursive = false } = {}): void {
    const { disk } = this.simulation;
    for (const target of this.targets(word, 'delete', false)) {
      if (!recursive && disk.entry(target.path).type === 'folder') continue;
      const swept = this.context.swept?.has(resolve(target.path, '..'));
      this.simulation.emit({ kind: 'delete', ...target, ...(swept && { swept }) });
      if (!target.guessed) disk.remove(target.path);
    }
  }

  /** Opens a file for writing, as a redirection does before its command runs. Call the result with the content. */
  open(word: string, mode: Mode): (content: Stream) => void {
    const { simulation, context } = this;
    if (TERMINAL.test(word)) return (content) => context.stderr.push(content);
    if (STANDARD_OUTPUT.test(word)) return (content) => context.stdout.push(content);
    if (/^\/dev\/(?:tcp|udp)\//.test(word)) return (content) => simulation.expose(content, word.split('/')[3]);
    if (SINK.test(word)) return () => {};
    if (word.startsWith('/dev/fd/')) return (content) => simulation.disk.write(word, content);
    const closers = this.targets(word, mode, true)
      .filter(({ path }) => simulation.disk.entry(path).type !== 'folder' && !SINK.test(path))
      .map((target) =>
        this.begin({ kind: 'write', ...target, ...(!target.guessed && this.linkName(word, target.path)), mode }),
      );
    return (content) => closers.forEach((close) => close(content));
  }

  private begin(effect: WriteEffect): (content: Stream) => void {
    const { disk } = this.simulation;
    const { path, mode } = effect;
    const backing = disk.entry(path).type === 'missing' ? undefined : disk.backing(path);
    const kept: Origin[] = backing === undefined ? [] : [this.keptOrigin(backing)];
    const before =
      disk.content(path) ?? (backing === undefined ? EMPTY : { origins: kept, text: this.realContent(backing) });
    this.simulation.emit(effect);
    if (effect.guessed) return () => {};
    if (mode === 'replace') disk.write(path, EMPTY);
    return (content) => {
      const sources = content.origins.flatMap((origin) => (origin.kind === 'file' ? origin.read.path : []));
      if (sources.length > 0) effect.sources = [...new Set(sources)];
      const variables = content.origins.filter((origin) => origin.kind === 'variable');
      if (variables.length > 0) effect.variables = variables.map(({ name }) => name);
      const [whole, ...others] = variables.filter(({ name }) => name === undefined);
      if (whole?.search && others.length === 0) effect.search = whole.search;
      if (mode === 'replace' && this.derivesFrom(content, path)) effect.mode = 'edit';
      if (!content.origins.some(({ kind }) => kind === 'file'))
        this.simulation.memory(pendingContent).set(effect, content);
      const written = { origins: stored(content.origins), text: (effort?: number) => content.text(effort) };
      if (mode === 'edit') disk.write(path, unknownStream([...before.origins, ...written.origins]));
      else disk.write(path, mode === 'append' ? concat([before, written]) : written);
    };
  }

  /** The origin of what stays in a file that is added to. It is reported only if it is shown later. */
  private keptOrigin(path: string): Origin {
    const read: ReadEffect = { kind: 'read', path, shown: false };
    this.simulation.emit(read);
    return { kind: 'file', read, stored: true };
  }

  /** Whether new content was made from the file that it replaces, as in `sed … f > tmp && mv tmp f`. */
  private derivesFrom({ origins }: Stream, path: string): boolean {
    return origins.some(
      (origin) => origin.kind === 'file' && origin.stored && !origin.committed && origin.read.path === path,
    );
  }

  /** `edit` changes a file and keeps what is in it, as `sed -i` does. */
  write(word: string, mode: Mode, content: Stream | string = UNKNOWN): void {
    this.open(word, mode)(typeof content === 'string' ? this.simulation.holes.stream(content) : content);
  }

  /** `opaque`: the program fills it with files that cannot be listed. */
  makeFolder(word: string, opaque = false): void {
    const path = this.resolve(word);
    if (path === undefined) return;
    if (this.simulation.disk.entry(path).type !== 'folder')
      this.simulation.emit({ kind: 'write', path, mode: 'append' });
    this.simulation.disk.makeFolder(path, opaque);
  }

  /** Puts a copy of a file or a folder at exactly `to`. A folder is merged into one that is there. */
  copy(from: string, to: string, keep: (from: string, to: string) => boolean = () => true): void {
    const [source, target] = [this.resolve(from), this.resolve(to)];
    if (source !== undefined && source === target) return;
    const type = this.type(from);
    if (type === 'missing' && !this.simulation.disturbed && this.type(to) === 'folder') return;
    if (type === 'folder' && this.type(to) === 'folder') {
      if (
        source !== undefined &&
        target !== undefined &&
        hasDisposableName(basename(target)) &&
        hasDisposableName(basename(source))
      ) {
        this.simulation.emit({ kind: 'write', path: target, mode: 'append' });
        return;
      }
      for (const { name } of this.list(from)) {
        const [childFrom, childTo] = [`${from}/${name}`, `${to}/${name}`];
        if (keep(childFrom, childTo) && this.type(childFrom, false) !== 'link') this.copy(childFrom, childTo, keep);
      }
      return;
    }
    this.write(to, 'replace', type === 'folder' && !secretKind(source ?? '') ? unknownStream() : this.read(from));
    if (source === undefined || target === undefined || type === 'missing' || SINK.test(target) || SINK.test(source))
      return;
    this.simulation.emit({ kind: 'copy', from: source, to: target });
    if (type === 'folder') this.simulation.disk.copy(source, target);
  }

  /** Renames a file or a folder to exactly `to`. */
  move(from: string, to: string): void {
    const { disk } = this.simulation;
    const [source, target] = [this.resolve(from, false), this.resolve(to, false)];
    if (source !== undefined && source === target) return;
    if (target !== undefined && SINK.test(target)) return this.remove(from, { recursive: true });
    if (source === undefined || target === undefined) {
      if (this.context.remote && source === undefined) return;
      this.write(to, source === undefined && !isKnown(to) ? 'edit' : 'replace');
      return;
    }
    if (!['link', 'folder'].includes(disk.entry(target).type)) {
      const content = disk.content(source) ?? unknownStream();
      const wasNamed = content.origins.some(
        (origin) => origin.kind === 'output' && origin.argv.includes(to) && !origin.argv[0]?.startsWith('git'),
      );
      this.write(to, wasNamed && this.type(to) === 'file' ? 'edit' : 'replace', content);
    }
    this.simulation.emit({ kind: 'move', from: source, to: target });
    if (disk.entry(source).type !== 'missing') disk.copy(source, target);
    disk.remove(source);
  }

  /** Makes a symlink at exactly `word`, in place of any file there. */
  link(word: string, target: string): void {
    const path = this.resolve(word, false);
    if (path !== undefined && this.type(word, false) === 'link') this.remove(word);
    this.write(word, 'replace');
    if (path !== undefined) this.simulation.disk.link(path, target);
  }

  changePermissions(word: string, change: Pick<PermissionsEffect, 'recursive' | 'change'>): void {
    const path = this.resolve(word);
    if (path === undefined) this.targets(word, 'edit', true);
    else this.simulation.emit({ kind: 'permissions', path, ...change });
  }
}

/** What each write puts in its file. It is filled into the effects at the end, since streams are lazy. */
export const pendingContent = () => new Map<WriteEffect, Stream>();
