import { basename, dirname, join } from 'node:path/posix';
import type { ProjectFiles, Resolution, Resolver } from '../language.ts';
import { STANDARD_MODULES } from './standard-modules.ts';

const MANIFEST = /^(?:pyproject\.toml|setup\.(?:py|cfg)|Pipfile|requirements[\w.-]*\.txt)$/;
/** A folder that has one of these is on `sys.path` when the program runs, even if it is a package too. */
const SCRIPTS = ['manage.py', 'main.py', 'app.py', 'run.py', 'server.py'];
/** What can be imported and is not source. */
const OTHER_MODULE = /\.(?:pyx|pyi|pyd|so|c|cpp|rs|proto|py\.in)$/;
/** Modules that a build writes, or that each installation does. */
const GENERATED = /(?:_pb2(?:_grpc)?|\/_\w+|\/version|local_settings|settings_local|\/local)$/;

const ancestorsOf = (path: string): string[] => (path === '.' ? [] : [dirname(path), ...ancestorsOf(dirname(path))]);

class PythonResolver implements Resolver {
  /** Those that have Python files at any depth. */
  private readonly folders = new Set<string>();
  private readonly otherModules = new Set<string>();
  private readonly manifests: string[] = [];
  private readonly projectRoots = new Set(['.', 'src', 'lib']);
  private dependencies?: Set<string>;

  constructor(private readonly files: ProjectFiles) {
    for (const path of files.paths) {
      const name = basename(path);
      if (name.endsWith('.py')) {
        for (let folder = dirname(path); !this.folders.has(folder); folder = dirname(folder)) this.folders.add(folder);
      } else if (OTHER_MODULE.test(name)) this.otherModules.add(join(dirname(path), name.replace(/\..*/, '')));
      if (MANIFEST.test(name)) this.manifests.push(path);
      if (MANIFEST.test(name) || name === 'manage.py') this.projectRoots.add(dirname(path)).add(join(path, '../src'));
    }
  }

  resolve(specifier: string, importer: string): Resolution {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const parts = specifier.slice(dots).split('.').filter(Boolean);
    if (dots > 0) {
      const base = join(importer, '../'.repeat(dots), '.').replace(/\/$/, '');
      if (base.startsWith('..')) return { kind: 'opaque' };
      return (parts.length === 0 ? this.folder(base) : this.module(join(base, ...parts))) ?? this.absent(base, parts);
    }

    const [top = ''] = parts;
    if (STANDARD_MODULES.has(top)) return { kind: 'library', name: specifier };
    const holders = this.rootsFor(importer, top).filter((root) => this.module(join(root, top)));
    for (const root of holders) {
      const found = this.module(join(root, ...parts));
      const isItself = found?.kind === 'file' && found.path === importer && parts.length === 1;
      if (found && !isItself && (this.isOwn(root, top) || !this.isDependency(top))) return found;
    }
    const owner = holders.find((root) => this.isPackage(join(root, top)) && this.isOwn(root, top));
    return owner ? this.absent(owner, parts) : { kind: 'library', name: specifier };
  }

  submodule(module: string, name: string): Resolution | undefined {
    const isFile = module.endsWith('.py');
    if (isFile && basename(module) !== '__init__.py') return undefined;
    const path = join(isFile ? dirname(module) : module, name);
    return this.module(path) ?? (this.isOpaque(path) ? { kind: 'opaque' } : undefined);
  }

  private isPackage = (folder: string) => this.files.has(join(folder, '__init__.py'));

  /** Whether a top-level name is surely the project's, and not a namesake of a library's. */
  private isOwn(root: string, top: string): boolean {
    return this.projectRoots.has(root) && this.isPackage(join(root, top));
  }

  private isDependency(top: string): boolean {
    // A requirement starts a line, or a quoted string.
    const requirement = /(?:^|["'])(?:python-|py(?=yaml|jwt))?([\w-]+)(?=\s*(?:[<>=~![;]|$)|["'])/gim;
    this.dependencies ??= new Set(
      this.manifests.flatMap((path) =>
        [...(this.files.read(path) ?? '').matchAll(requirement)].map(([, name = '']) =>
          name.toLowerCase().replaceAll('-', '_'),
        ),
      ),
    );
    return this.dependencies.has(top.toLowerCase());
  }

  /** The folders that may be on `sys.path`, the likeliest first. */
  private rootsFor(importer: string, top: string): string[] {
    const ancestors = ancestorsOf(importer);
    const plain = ancestors.filter((folder) => !this.isPackage(folder));
    const scripted = ancestors.filter((folder) => SCRIPTS.some((script) => this.files.has(join(folder, script))));
    // Another project's loose modules are not installed, but its packages are.
    const others = [...this.projectRoots].filter((root) => !root.includes('/') || this.isPackage(join(root, top)));
    return [...new Set([...plain, ...scripted, ...others])];
  }

  private folder(path: string): Resolution | undefined {
    if (this.isPackage(path)) return { kind: 'file', path: join(path, '__init__.py') };
    return this.folders.has(path) ? { kind: 'package', path, files: [] } : undefined;
  }

  private module(path: string): Resolution | undefined {
    return this.files.has(`${path}.py`) && !this.isPackage(path)
      ? { kind: 'file', path: `${path}.py` }
      : this.folder(path);
  }

  private isOpaque(path: string): boolean {
    const { files, otherModules } = this;
    return (
      otherModules.has(path) || GENERATED.test(path) || files.existsOnDisk(`${path}.py`) || files.existsOnDisk(path)
    );
  }

  private absent(root: string, parts: string[]): Resolution {
    let path = root;
    for (const part of parts) {
      path = join(path, part);
      // A plain module can still register submodules, as `os` does.
      if (!this.folders.has(path)) return this.isOpaque(path) ? { kind: 'opaque' } : { kind: 'missing' };
    }
    return { kind: 'opaque' };
  }
}

export const createResolver = (files: ProjectFiles): Resolver => new PythonResolver(files);
