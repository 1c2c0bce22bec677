import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import type { Environment } from '../core/event.ts';
import { isGeneratedName, isOutputFileName, isOutputFolderName, isUsualOutputName } from './disposable.ts';
import type { Facts } from './facts.ts';
import { Ignores } from './ignores.ts';
import { isWithin, lineage, slashed } from './paths.ts';
import type { Project } from './project.ts';

const TEMPORARY = ['/tmp', '/var/tmp', '/private/tmp', '/private/var/tmp', '/private/var/folders', '/dev/shm'];
const SYSTEM_CACHES = ['/var/cache', '/var/lib/apt/lists'];

const HOME_CACHES = `.cache .npm .pnpm-store .local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache
  .node-gyp .m2/repository .gradle/caches .gradle/daemon .ivy2/cache .cargo/registry .cargo/git .nuget/packages go/pkg
  Library/Caches Library/Developer/Xcode/DerivedData AppData/Local/Temp`
  .split(/\s+/)
  .map((folder) => join(sep, folder));

const SYSTEM =
  /^\/(?:private\/)?(?:bin|boot|dev|etc|lib\w*|nix|opt|proc|root|run|sbin|snap|srv|sys|usr|var|System|Library|Applications)(?:\/|$)|^[A-Z]:\\(?:Windows|Program)/;

const MANIFESTS = [
  'package.json',
  'pyproject.toml',
  'setup.py',
  'Cargo.toml',
  'pom.xml',
  'build.gradle',
  'CMakeLists.txt',
  'Makefile',
  'go.mod',
];

const TOOL_MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG', 'CMakeCache.txt'];
const SOURCE_ENDINGS = ['.ts', '.tsx', '.d.ts', '.js.map', '.scss', '.less'];

/** What sort of place a path is in. */
export class Places {
  readonly home: string;
  readonly ignores: Ignores;
  private readonly temporary: string[];
  private readonly caches: string[];
  /** The folders that are never scratch, even when they lie in a temporary one. */
  private readonly kept: string[];

  /** `startedIn` is the project of the session's first event. An agent that has moved into /tmp has not made that a project. */
  constructor(
    private readonly facts: Facts,
    readonly project: Project,
    home: string,
    env: Environment,
    startedIn = project.root,
  ) {
    this.home = facts.realPath(home);
    this.ignores = new Ignores(facts);
    const named = [env['TMPDIR'], env['TEMP']].flatMap((folder) =>
      folder && isAbsolute(folder) ? facts.realPath(folder) : [],
    );
    this.temporary = [...TEMPORARY, ...named.filter((folder) => !isWithin(this.home, folder) || /te?mp/i.test(folder))];
    this.caches = [...SYSTEM_CACHES, ...HOME_CACHES.map((folder) => this.home + folder)];
    this.kept = [startedIn, this.home].filter((folder) => !this.temporary.includes(folder));
  }

  /** Whether the path is the temporary folder itself, which other programs share. */
  isTemporaryRoot(path: string): boolean {
    return this.temporary.includes(path);
  }

  isScratch(path: string): boolean {
    const isIn = (folder: string) =>
      isWithin(path, folder) &&
      !this.kept.some((kept) => isWithin(kept, folder) && (isWithin(path, kept) || isWithin(kept, path)));
    return !this.isTemporaryRoot(path) && (this.temporary.some(isIn) || this.caches.some(isIn));
  }

  /** Part of the operating system, and of no project. */
  isSystem(path: string): boolean {
    if (!SYSTEM.test(path) || isWithin(path, this.home) || this.isScratch(path)) return false;
    const isInProject =
      isWithin(path, this.project.root) && dirname(dirname(this.project.root)) !== dirname(this.project.root);
    return !isInProject && !this.facts.repository(path);
  }

  /** Whether a tool made this one file or folder, by its name and what git makes of it. */
  isOutput(path: string, isFolder: boolean, root: string | undefined): boolean {
    const name = basename(path);
    if (isGeneratedName(name)) return true;
    const holds = (folder: string, file: string) => this.facts.entry(join(folder, file)).type !== 'missing';
    const mayBeTools = this.facts.blind ? /^\.?venv$/ : /env|build|target/;
    if (isFolder && mayBeTools.test(name) && TOOL_MARKERS.some((marker) => holds(path, marker))) return true;
    const isIgnored = () => this.ignores.has(root ?? this.project.root, path, isFolder);
    if (!isFolder) return (isOutputFileName(name) || this.isCompiled(path)) && isIgnored();
    if (isOutputFolderName(name) && isIgnored()) return true;
    const lacksIgnoreFiles = root === undefined || this.facts.blind === true;
    return lacksIgnoreFiles && isUsualOutputName(name) && MANIFESTS.some((manifest) => holds(dirname(path), manifest));
  }

  /** A program, or a script or style sheet that has a source beside it or lies where compilers put them. */
  private isCompiled(path: string): boolean {
    const stem = /^(.*)\.(?:[cm]?js|css)$/.exec(path)?.[1];
    if (stem !== undefined) {
      const hasSibling = SOURCE_ENDINGS.some((ending) => this.facts.entry(stem + ending).type === 'file');
      return hasSibling || /[\\/](?:lib|es|public)[\\/]/.test(path.slice(this.project.root.length));
    }
    const { executable, size = 0 } = basename(path).includes('.') ? {} : this.facts.entry(path);
    return executable === true && size > 8192;
  }

  /** Whether the path is scratch or build output, or lies in some. */
  isDisposable(path: string): boolean {
    if (this.isScratch(path)) return true;
    const root = this.facts.repository(path)?.root;
    const top =
      [this.project.root, root, this.home].find((folder) => folder !== undefined && isWithin(path, folder)) ??
      dirname(path);
    for (const each of lineage(path)) {
      if (each === top || each === root) break;
      if (this.isOutput(each, each !== path || this.facts.entry(path).type !== 'file', root)) return true;
    }
    return false;
  }

  /** A path as a message spells it. */
  describe(path: string): string {
    if (isWithin(path, this.project.root) && path !== this.project.root) return slashed(this.project.root, path);
    return isWithin(path, this.home) && path !== this.home ? `~/${slashed(this.home, path)}` : path;
  }
}
