import { lstatSync, type Dirent } from 'node:fs';
import { join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { entriesOf, readText } from '../../state/files.ts';
import { isSameStamp, stampAt } from '../../workspace/stamps.ts';
import { TrackedDespiteRules } from './tracked.ts';

/** Other people's code, whether or not git ignores it. */
const FOREIGN =
  /^(\.git|\.hg|\.svn|node_modules|bower_components|site-packages|__pycache__|\.next|\.nuxt|\.tox|\.yarn)$/;

interface Folder {
  stamp: string | undefined;
  /** Its entries and its `.gitignore`, to tell a real change from a file that was only saved again. */
  contents: string;
  ignoreStamp: string | undefined;
}

interface Rules {
  base: string;
  matcher: Ignore;
}

function isIgnored(rules: Rules[], path: string): boolean {
  for (const { base, matcher } of rules.toReversed()) {
    const { ignored, unignored } = matcher.test(path.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The project's files, without what git ignores. It mostly asks the disk, not git, as it is checked on every edit. */
export class Listing {
  private paths: string[] = [];
  private readonly folders = new Map<string, Folder>();
  private readonly tracked: TrackedDespiteRules;
  private forced: readonly string[] = [];
  /** Every `.gitignore` that the last scan met. */
  private rules = '';

  constructor(private readonly root: string) {
    this.tracked = new TrackedDespiteRules(root);
  }

  /** The same array for as long as no file has come or gone. */
  current(): readonly string[] {
    const holds = this.folders.size > 0 && [...this.folders].every(([path, known]) => this.isUnchanged(path, known));
    if (holds && (this.rules === '' || this.tracked.current() === this.forced)) return this.paths;
    const [paths, rulesBefore]: [string[], string] = [[], this.rules];
    this.folders.clear();
    this.rules = '';
    this.scan('', [], paths);
    this.forced = this.rules === '' ? [] : this.tracked.current(this.rules !== rulesBefore);
    const present = this.forced.filter((path) => !isForeign(path) && this.isFile(path));
    return (this.paths = [...new Set([...paths, ...present])].sort());
  }

  private isFile(path: string): boolean {
    try {
      return lstatSync(join(this.root, path)).isFile();
    } catch {
      return false;
    }
  }

  private isUnchanged(path: string, known: Folder): boolean {
    const folder = join(this.root, path);
    const isSame = (stamp: string | undefined, file: string) => isSameStamp(stamp, stampAt(file));
    const hasSameRules = known.ignoreStamp === '' || isSame(known.ignoreStamp, join(folder, '.gitignore'));
    return (hasSameRules && isSame(known.stamp, folder)) || this.look(path).contents === known.contents;
  }

  private look(path: string): Folder & { entries: Dirent[]; rules: string } {
    const folder = join(this.root, path);
    const stamp = stampAt(folder);
    const entries = entriesOf(folder);
    const hasRules = entries.some((entry) => entry.name === '.gitignore' && entry.isFile());
    const ignoreStamp = hasRules ? stampAt(join(folder, '.gitignore')) : '';
    const rules = hasRules ? (readText(join(folder, '.gitignore')) ?? '') : '';
    const contents = `${entries.map((entry) => `${entry.name}/${entry.isFile()}`).join('/')}/${rules}`;
    this.folders.set(path, { stamp, contents, ignoreStamp });
    return { stamp, contents, ignoreStamp, entries, rules };
  }

  /** `base` is empty or ends with a slash. Symbolic links are not followed: they may lead out of the project. */
  private scan(base: string, inherited: Rules[], paths: string[]): void {
    const { entries, rules: written } = this.look(base);
    const isEnvironment = entries.some(({ name }) => name === 'pyvenv.cfg' || name === 'conda-meta');
    // Agents keep other worktrees of the project inside it.
    const isWorktree = /(^|\/)\.?worktrees\/[^/]+\/$/.test(base) && entries.some(({ name }) => name === '.git');
    if (base && (isEnvironment || isWorktree)) return;
    if (written) this.rules += `${base}\0${written}\0`;
    const options = { ignorecase: false, allowRelativePaths: true };
    const rules = written ? [...inherited, { base, matcher: ignore(options).add(written) }] : inherited;
    for (const entry of entries) {
      const path = base + entry.name;
      if (entry.isFile() && !isIgnored(rules, path)) paths.push(path);
      else if (entry.isDirectory() && !FOREIGN.test(entry.name) && !isIgnored(rules, `${path}/`)) {
        this.scan(`${path}/`, rules, paths);
      }
    }
  }
}

export const isForeign = (path: string): boolean => path.split('/').some((part) => FOREIGN.test(part));
