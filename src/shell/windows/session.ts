import { basename, isAbsolute } from 'node:path';
import { hasDisposableName } from '../../workspace/disposable.ts';
import type { Call } from '../call.ts';
import { escapeGlob, globTest } from '../patterns.ts';
import { concat, UNKNOWN, type Stream } from '../values.ts';

const DRIVE = /^[a-z]:(?:\/|$)/i;
const MOST_LISTED = 5_000;

/** What PowerShell and cmd have in common: a folder, an environment, and paths with backslashes and wildcards. */
export class Session {
  private cwd = '.';
  private readonly earlierFolders: string[] = [];
  readonly env: Record<string, string> = {};

  constructor(readonly call: Call) {}

  variable(name: string): string | undefined {
    const upper = name.toUpperCase();
    const value = this.env[upper] ?? this.call.env(name) ?? this.call.env(upper);
    if (value !== undefined) return value;
    if (upper === 'USERPROFILE') return this.call.env('HOME');
    return upper === 'TEMP' || upper === 'TMP' ? '/tmp' : undefined;
  }

  get folder(): string {
    return this.call.files.resolve(this.cwd) ?? UNKNOWN;
  }

  place(word: string): string {
    const path = word.replaceAll('\\', '/').replace(/^~(?=\/|$)/, () => this.variable('USERPROFILE') ?? UNKNOWN);
    if (/^nul:?$/i.test(path)) return '/dev/null';
    return this.cwd === '.' || path === '' || isAbsolute(path) || DRIVE.test(path) ? path : `${this.cwd}/${path}`;
  }

  /** A change to a folder that is not there fails, and the next command runs where it was. Returns whether it works. */
  enter(word: string): boolean {
    const exists = this.call.files.type(this.place(word)) !== 'missing' || DRIVE.test(this.place(word));
    this.earlierFolders.push(this.cwd);
    if (exists) this.cwd = this.call.files.resolve(this.place(word)) ?? this.place(word);
    return exists;
  }

  leave(): void {
    this.cwd = this.earlierFolders.pop() ?? this.cwd;
  }

  /** The paths that a word names. A wildcard here also matches names that start with a dot. */
  expand(word: string): string[] {
    const path = this.place(word);
    if (!/[*?]/.test(path) || DRIVE.test(path)) return [path];
    const pattern = escapeGlob(path.replace(/\*\.\*$/, '*')).replace(/\\([*?])/g, '$1');
    return this.call.files.glob(pattern, { dotglob: true }) ?? [path.replace(/[*?]+/g, UNKNOWN)];
  }

  /** What is in a folder, as absolute paths, where the name fits one of the patterns. */
  list(folder: string, isRecursive: boolean, patterns: readonly string[]): string[] {
    const { files } = this.call;
    const top = files.resolve(folder);
    const tooMany = (patterns.length > 0 ? patterns : ['*']).map(
      (pattern) => `${UNKNOWN}/${pattern.replaceAll('*', UNKNOWN)}`,
    );
    if (top === undefined) return tooMany;
    const tests = patterns.map((pattern) => globTest(pattern.replace('*.*', '*'), true));
    const found: string[] = [];
    const pending = [top];
    for (const next of pending) {
      for (const { name, type } of files.list(next)) {
        found.push(`${next}/${name}`);
        if (isRecursive && type === 'folder' && name !== '.git') pending.push(`${next}/${name}`);
      }
      if (found.length > MOST_LISTED) return tooMany;
    }
    return found.filter((path) => tests.length === 0 || tests.some((test) => test(basename(path))));
  }

  remove(path: string, recursive: boolean): void {
    if (isAbsolute(path) || !DRIVE.test(path)) this.call.files.remove(path, { recursive });
    else if (!hasDisposableName(path) && !/\/temp\/./i.test(path)) {
      this.call.hazard(
        'remote-delete',
        `This would delete ${path} on a Windows drive, where gatehook can neither see what it holds nor bring it back.`,
        'Rename it, and leave the deleting to a person.',
      );
    }
  }

  transfer(action: 'copy' | 'move', sources: readonly string[], destination: string): void {
    const { files } = this.call;
    const target = this.place(destination);
    for (const source of sources.flatMap((word) => this.expand(word))) {
      files[action](source, files.type(target) === 'folder' ? `${target}/${basename(source)}` : target);
    }
  }

  read(words: readonly string[]): Stream {
    return concat(words.flatMap((word) => this.expand(word)).map((path) => this.call.files.read(path)));
  }

  /** Starts a program, and resolves to its output. */
  async exec(argv: readonly string[], stdin: Stream): Promise<Stream> {
    const stdout: Stream[] = [];
    const words = argv.map((word) => (/^[\w.:~\\*-]+$/.test(word) ? word.replaceAll('\\', '/') : word));
    await this.call.exec(words, { cwd: this.cwd, env: this.env, stdin, stdout });
    return concat(stdout);
  }

  refuseFormat(): void {
    this.call.hazard('catastrophic', 'This would erase a whole disk or volume.', 'Leave it to a person.');
  }
}
